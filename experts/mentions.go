package experts

import (
	"runtime"

	"github.com/sugarme/gotch/ts"

	"lingmess/internal/offsets"
	"lingmess/internal/tensor"
)

// A Span runs from its first token to its last, inclusive. It is a struct of the two ints First and Last.
type Span = offsets.Span

// Mentions gives f_m of every span of up to MaxSpanLength tokens, from hidden, [tokens, Hidden].
// The result is [tokens, MaxSpanLength]: [i, w] scores the span from i to i+w, and is −∞ past the last token.
func (m *Scorer) Mentions(hidden *ts.Tensor, dropout Dropout) (band *ts.Tensor, err error) {
	defer runtime.KeepAlive(m)
	err = tensor.Run(func(s *tensor.Scope) {
		x := s.Borrow(hidden, "experts: hidden")
		m.check(x, dropout)
		starts, ends := m.mentions.vectors(s, x, tensor.Dropout(dropout))
		band = fastMentionScore(s, m.mentions, starts, ends, m.config.MaxSpanLength).Export()
	})
	return band, err
}

// vectors returns s and e of each token, [tokens, ffnn].
func (m mentionScorer) vectors(s *tensor.Scope, x tensor.Tensor, dropout tensor.Dropout) (starts, ends tensor.Tensor) {
	return s.MLP(m.startMLP, x, dropout.At(0)), s.MLP(m.endMLP, x, dropout.At(1))
}
