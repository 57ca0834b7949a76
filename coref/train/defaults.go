package train

import (
	"cmp"
	"errors"
	"fmt"

	"lingmess/coref/corpus"
	"lingmess/internal/setting"
	"lingmess/internal/store"
)

const defaultHeadLR = 3e-4

// A corpus of fewer words than this is fine-tuned on at lower rates. AdamW's steps are as long for two documents as for
// two thousand, and would spend what the model knows on learning those two by heart.
const (
	fullRateWords  = 20_000
	leastRateShare = 0.1
)

// defaults are the values of the settings that depend on the starting model.
type defaults struct {
	lr, headLR float64
	bilinearLR float64 // 0: it follows the head's rate
	loss       store.Loss
}

// defaultsFor fits them to the model that a run starts from.
func (c Config) defaultsFor(start store.Config) defaults {
	loss, share := store.Loss{Experts: true, Mentions: 1}, 1.0
	if start.HasHead {
		share = min(1, max(leastRateShare, float64(countWords(c.Train))/fullRateWords))
		if saved := start.Extensions.Loss; saved != nil {
			loss = *saved
			loss.SeparateMentions = saved.SeparateMentions && valueOr(c.MentionLoss, 1) > 0
		} else if start.Extensions.FormatVersion == 0 { // fastcoref's never had a mention loss.
			loss.Mentions = 0
		}
		if loss.Mentions == 0 && (valueOr(c.SeparateMentions, false) || corpus.MarksSingletons(c.Train)) {
			loss.Mentions = 1
		}
	}
	return defaults{lr: share * c.defaultLR(start.Encoder.Hidden), headLR: share * defaultHeadLR, loss: loss}
}

// defaults are those that the run began with, in whatever release.
func (s state) defaults() (d defaults, err error) {
	for name, value := range map[string]any{
		"lr": &d.lr, "head lr": &d.headLR, "bilinear lr": &d.bilinearLR, "expert loss": &d.loss.Experts,
		"mention loss": &d.loss.Mentions, "separate mentions": &d.loss.SeparateMentions, "length weight": &d.loss.LengthWeight,
	} {
		if saved, ok := s.Settings[name]; ok {
			if _, failure := fmt.Sscan(saved, value); failure != nil {
				err = errors.Join(err, fmt.Errorf("its %s is %q: %w", name, saved, failure))
			}
		}
	}
	return d, err
}

// complete fills in the settings that were left alone.
func (c *Config) complete(d defaults, head store.Head) {
	c.LR, c.HeadLR = cmp.Or(c.LR, d.lr), cmp.Or(c.HeadLR, d.headLR)
	c.BilinearLR = cmp.Or(c.BilinearLR, d.bilinearLR, defaultBilinearLR(c.HeadLR, head.FFNN))
	c.ExpertLoss, c.MentionLoss = cmp.Or(c.ExpertLoss, &d.loss.Experts), cmp.Or(c.MentionLoss, &d.loss.Mentions)
	c.SeparateMentions, c.LengthWeight = cmp.Or(c.SeparateMentions, &d.loss.SeparateMentions), cmp.Or(c.LengthWeight, &d.loss.LengthWeight)
}

func valueOr[T any](optional *T, otherwise T) T { return *cmp.Or(optional, &otherwise) }

func countWords(docs []*corpus.Document) (words int) {
	const bytesPerWord = 5
	for _, doc := range docs {
		words += cmp.Or(len(doc.Tokens), len(doc.Text)/bytesPerWord)
	}
	return words
}

// boldestRate names the rate that is furthest above what suits a new head, and gives its value.
func (c Config) boldestRate(start store.Config) (name setting.Name, rate float64) {
	encoder, head := c.LR/c.defaultLR(start.Encoder.Hidden), c.HeadLR/defaultHeadLR
	switch bilinear := c.BilinearLR / defaultBilinearLR(max(c.HeadLR, defaultHeadLR), start.Head.FFNN); max(encoder, head, bilinear) {
	case encoder:
		return "LR", c.LR
	case head:
		return "HeadLR", c.HeadLR
	default:
		return "BilinearLR", c.BilinearLR
	}
}

func defaultFFNNSize(hidden int) int {
	if hidden < 768 {
		return 256
	}
	return 1024
}

// defaultBilinearLR is far below the head's. AdamW moves every entry of W by about the rate, and so x·Wy by the rate
// times the square of the width: at the head's own rate, one step can swing a score by 20.
func defaultBilinearLR(headLR float64, ffnn int) float64 { return headLR * min(1, 16/float64(ffnn)) }

func (c Config) defaultLR(hidden int) float64 {
	switch {
	case c.LoRARank > 0:
		return adapterLR
	case hidden < 768:
		return 1e-4
	case hidden < 1024:
		return 3e-5
	default:
		return 1e-5
	}
}
