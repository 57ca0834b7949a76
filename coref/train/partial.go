package train

import (
	"fmt"
	"slices"
	"strings"

	"lingmess/categorize"
	"lingmess/coref/corpus"
	"lingmess/experts"
	"lingmess/internal/model"
	"lingmess/internal/text"
	"lingmess/loss"
)

// isPartial reports whether a document says that it labels only some of its mentions.
func isPartial(doc *corpus.Document) bool {
	partial, _ := parsePartial(doc) // prepare reports the error.
	return partial
}

// parsePartial takes a truth value as JSON, data frames and spreadsheets write it.
func parsePartial(doc *corpus.Document) (bool, error) {
	switch value := doc.Fields["partial"]; strings.ToLower(strings.Trim(string(value), `" `)) {
	case "true", "t", "yes", "y", "1", "1.0":
		return true, nil
	case "false", "f", "no", "n", "0", "0.0", "", "null", "nan":
		return false, nil
	default:
		return false, fmt.Errorf(`the field "partial" is %s; it must be true or false`, value)
	}
}

// maskUnknown changes a partial document's labels so that they say only what the document does.
//
// Only a labelled mention learns its antecedent. If it has a labelled one, then an unlabelled candidate is wrong, unless
// it looks like one of the entity's mentions; if it has none, any unlabelled candidate may be right.
func (e example) maskUnknown(scored model.Scored, labels loss.Labels) loss.Labels {
	k, labelled := len(scored.Spans), labels.Entities
	masked := loss.Labels{Entities: slices.Clone(labelled), Types: slices.Repeat([]categorize.Type{categorize.None}, k*k)}
	resembles := map[[2]int]bool{} // by span and entity
	for m, entity := range labelled {
		if entity == loss.NoEntity {
			continue
		}
		for c := range k {
			if labelled[c] != loss.NoEntity {
				continue
			}
			switch labels.Types[max(c, m)*k+min(c, m)] {
			case categorize.PronounsCompatible, categorize.Match, categorize.Contains:
				resembles[[2]int{c, entity}] = true
			default:
			}
			if e.widens(scored.Spans[c], scored.Spans[m]) {
				masked.Entities[c] = entity
			}
		}
	}

	for q, entity := range labelled {
		if entity == loss.NoEntity {
			continue
		}
		anaphoric := slices.Contains(labelled[:q], entity)
		for c := range q {
			known := labelled[c] != loss.NoEntity ||
				anaphoric && scored.Spans[c].Last < scored.Spans[q].First && (masked.Entities[c] == entity || !resembles[[2]int{c, entity}])
			if known {
				masked.Types[q*k+c] = labels.Types[q*k+c]
			}
		}
	}
	return masked
}

// widens reports whether span is mention by another scheme's boundaries: "Dr. Ada Byrne, a chemist" for "Ada Byrne".
func (e example) widens(span, mention experts.Span) bool {
	if span.First > mention.First || span.Last < mention.Last {
		return false
	}
	wide := e.headWord(span)
	return wide != text.NoWord && wide == e.headWord(mention)
}

// headWord is a span's, or NoWord if it has no one head.
func (e example) headWord(span experts.Span) int {
	first, last := e.window.Words[span.First], e.window.Words[span.Last]
	if first == text.NoWord || last == text.NoWord || e.window.Lexicon.IsList(e.window.Text[first:last+1]) {
		return text.NoWord
	}
	return first + e.window.Lexicon.Head(e.window.Text[first:last+1])
}
