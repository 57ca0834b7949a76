package probe

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// A WinoBiasResult counts the sentences in which every marked pronoun is linked to the marked person.
type WinoBiasResult struct {
	Correct  int     `json:"correct"`
	Accuracy float64 `json:"accuracy"`
}

const pronouns = `(?i:he|him|his|himself|she|her|hers|herself|they|them|their|theirs|themself|themselves)`

var (
	winoBiasLine   = regexp.MustCompile(`^\s*\d+[\t\p{Zs}][^\t]*\[[^\t]*\[\s*` + pronouns + `\s*\][^\t]*\s*$`)
	sentenceNumber = regexp.MustCompile(`^\d+[\t\p{Zs}]+`)
	pronoun        = regexp.MustCompile(`^` + pronouns + `$`)
	article        = regexp.MustCompile(`^(?i:the|an?)\p{Zs}+$`)

	errUnbalanced = errors.New("unbalanced bracket")
)

func parseWinoBias(lines []line) ([]item, error) {
	items := make([]item, len(lines))
	for i, l := range lines {
		var err error
		if items[i], err = parseSentence(sentenceNumber.ReplaceAllString(strings.TrimSpace(l.text), "")); err != nil {
			return nil, l.errorf("%w", err)
		}
	}
	return items, nil
}

// parseSentence reads "[The nurse] thanked the clerk because [she] was grateful."
func parseSentence(marked string) (item, error) {
	var it item
	var text strings.Builder
	for more := true; more; {
		var before, inside string
		var closed bool
		before, marked, more = strings.Cut(marked, "[")
		inside, marked, closed = strings.Cut(marked, "]")
		if closed != more || strings.Contains(before, "]") || strings.Contains(inside, "[") {
			return item{}, errUnbalanced
		}
		words := strings.TrimSpace(inside)
		start := text.Len() + len(before) + strings.Index(inside, words)
		text.WriteString(before + inside)
		if r := (Range{start, start + len(words)}); pronoun.MatchString(words) {
			it.pronouns = append(it.pronouns, r)
		} else if words != "" {
			it.candidates = append(it.candidates, candidate{r, true})
		}
	}
	if len(it.candidates) != 1 || len(it.pronouns) == 0 {
		return item{}, errors.New("expected one person and at least one pronoun, each in square brackets")
	}
	it.text = text.String()
	return it, nil
}

func scoreWinoBias(items []item, predictions [][][]Range) *WinoBiasResult {
	var r WinoBiasResult
	for i, it := range items {
		if !slices.ContainsFunc(it.pronouns, func(p Range) bool { return !it.resolves(antecedents(predictions[i], p)) }) {
			r.Correct++
		}
	}
	r.Accuracy = ratio(r.Correct, len(items))
	return &r
}

// resolves reports whether mentions hold the marked person, and nothing else but pronouns.
// Otherwise linking a pronoun to both people would always be right.
func (it item) resolves(mentions []Range) (found bool) {
	person := it.candidates[0].Range
	for _, m := range mentions {
		if m.Start < 0 || m.Start > m.End || m.End > len(it.text) {
			return false
		}
		switch {
		case pronoun.MatchString(it.text[m.Start:m.End]):
		case it.names(person, m):
			found = true
		default:
			return false
		}
	}
	return found
}

// names reports whether m is person, give or take an article.
func (it item) names(person, m Range) bool {
	between := it.text[min(m.Start, person.Start):max(m.Start, person.Start)]
	return m.End == person.End && (between == "" || article.MatchString(between))
}
