package rewrite

import (
	"lingmess/internal/text/english"
	"lingmess/internal/text/mention"
)

// A reader finds the phrases of one text's mentions. It remembers them, since each step of naming an entity needs them.
type reader struct {
	text       string
	phrases    map[reading]mention.Phrase
	quotations english.Quotations
}

type reading struct {
	start, end int
	used       english.Agreement
}

func newReader(text string) reader {
	return reader{text, map[reading]mention.Phrase{}, english.FindQuotations(text)}
}

func (r reader) read(m Mention, used english.Agreement) mention.Phrase {
	key := reading{m.Start, m.End, used}
	ph, ok := r.phrases[key]
	if !ok {
		ph = mention.Read(r.text, m.Start, m.End, used)
		r.phrases[key] = ph
	}
	return ph
}
