package evaluate

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/internal/text/words"
)

// A RewritingReport says how often [coref.Document.Rewrite] names the right entity.
type RewritingReport struct {
	Documents int `json:"documents"`
	// Nameable counts the third-person pronouns whose true entity has a mention that is no pronoun.
	Nameable int `json:"nameable"`
	RewritingScore
	// ByConfidence has the scores at other thresholds, from none to 0.9.
	ByConfidence []RewritingScore `json:"by_confidence"`
}

// A RewritingScore counts the replacements of third-person pronouns at one threshold.
type RewritingScore struct {
	MinConfidence float64 `json:"min_confidence"` // 0 is no threshold
	Right         int     `json:"right"`
	Wrong         int     `json:"wrong"`
	Precision     float64 `json:"precision"` // right over all replacements
	Coverage      float64 `json:"coverage"`  // right over the nameable pronouns
}

// Rewriting rewrites labelled documents with options.Rewrite, and judges each replaced third-person pronoun by the
// labels. A replacement is right if its content words mostly agree with those of a mention of the pronoun's true entity.
// The grammar is not judged.
//
// The model sees each text as a user would give it, without the corpus's own words and speakers.
func Rewriting(ctx context.Context, r *coref.Resolver, docs []*corpus.Document, options Options) (*RewritingReport, error) {
	if err := checkLabelled(docs); err != nil {
		return nil, err
	}
	scores := []RewritingScore{{MinConfidence: max(0, cmp.Or(options.Rewrite.MinConfidence, r.MinConfidence()))}}
	for tenths := range 10 {
		scores = append(scores, RewritingScore{MinConfidence: share(tenths, 10)})
	}
	report, unlabelled, keys := &RewritingReport{Documents: len(docs)}, make([]*corpus.Document, len(docs)), make([]trueNames, len(docs))
	for i, doc := range docs {
		unlabelled[i], keys[i] = splitLabels(doc)
		report.Nameable += len(keys[i])
	}

	err := resolveAll(ctx, r, unlabelled, options, func(doc int, result labelledResult) error {
		for i := range scores {
			rewrite := options.Rewrite
			rewrite.MinConfidence = cmp.Or(scores[i].MinConfidence, coref.AnyConfidence)
			scores[i].add(result.Text, result.Rewrite(rewrite).Replacements, keys[doc])
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	for i, s := range scores {
		scores[i].Precision, scores[i].Coverage = share(s.Right, s.Right+s.Wrong), share(s.Right, report.Nameable)
	}
	report.RewritingScore, report.ByConfidence = scores[0], scores[1:]
	return report, nil
}

func (s *RewritingScore) add(text string, replacements []coref.Replacement, key trueNames) {
	for _, r := range replacements {
		if replaced := lowerWords(text[r.Start:r.End]); len(replaced) == 0 || !slices.Contains(thirdPerson, replaced[0]) {
			continue
		}
		if name := contentWords(r.Text); slices.ContainsFunc(key[r.Start], name.mostlyAgrees) {
			s.Right++
		} else {
			s.Wrong++
		}
	}
}

// trueNames gives, for the byte offset of each nameable pronoun, the content words of its entity's mentions.
type trueNames map[int][]wordSet

// splitLabels parts a labelled document into what the model may see and what it is judged by.
func splitLabels(doc *corpus.Document) (*corpus.Document, trueNames) {
	unlabelled := &corpus.Document{Key: doc.Key, Place: doc.Place, Text: doc.Text, Markup: coref.DetectMarkup(doc.Text)}
	places, ok := words.Align(doc.Text, doc.Tokens)
	if !ok { // It has only words.
		unlabelled.Text, unlabelled.Tokens = strings.Join(doc.Tokens, " "), doc.Tokens
		places, _ = words.Align(unlabelled.Text, doc.Tokens)
	}
	key := trueNames{}
	for _, cluster := range doc.Clusters {
		var names []wordSet
		for _, span := range cluster {
			if name := contentWords(strings.Join(doc.Tokens[span[0]:span[1]+1], " ")); len(name) > 0 {
				names = append(names, name)
			}
		}
		for _, span := range cluster {
			if names != nil && span[0] == span[1] && slices.Contains(thirdPerson, strings.ToLower(doc.Tokens[span[0]])) {
				key[places[span[0]].Start] = names
			}
		}
	}
	return unlabelled, key
}

// These lists define the measure, so they are its own: a change to the rewriter's lexicon must not move the figures.
var (
	thirdPerson = strings.Fields("he him his she her hers it its they them their theirs")
	// noContent are the other words that say nothing of who is meant.
	noContent = strings.Fields(`i me my we us our you your himself herself itself themselves this that these those
		a an the and of s is are has have had will would mr mrs ms dr`)
)

type wordSet map[string]bool

func contentWords(text string) wordSet {
	content := wordSet{}
	for _, word := range lowerWords(text) {
		if !slices.Contains(thirdPerson, word) && !slices.Contains(noContent, word) {
			content[word] = true
		}
	}
	return content
}

func lowerWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) && r != '_' })
}

// mostlyAgrees reports whether more than half of the smaller set's words are in the other.
func (s wordSet) mostlyAgrees(other wordSet) bool {
	shared := 0
	for word := range s {
		if other[word] {
			shared++
		}
	}
	return 2*shared > min(len(s), len(other))
}
