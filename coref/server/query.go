package server

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"lingmess/coref"
	"lingmess/coref/corpus"
)

// A query is what the URL asks of /v1/resolve.
type query struct {
	input   corpus.Kind
	rewrite bool
	coref.RewriteOptions
}

// parameters gives, for each name, the function that reads its value into q.
func (q *query) parameters() map[string]func(value string) error {
	return map[string]func(string) error{
		"input":                oneOf(&q.input, corpus.KindAuto, corpus.KindText, corpus.KindMarkdown, corpus.KindHTML, corpus.KindChat),
		"rewrite":              boolean(&q.rewrite),
		"rewrite-style":        oneOf(&q.Style, coref.Replace, coref.Annotate),
		"rewrite-first-person": boolean(&q.FirstAndSecondPerson),
		"rewrite-all":          boolean(&q.AllMentions),
		"rewrite-any-language": boolean(&q.AnyLanguage),
		"min-confidence":       threshold(&q.MinConfidence),
	}
}

func parseQuery(raw string) (q query, err error) {
	values, err := url.ParseQuery(raw)
	if err != nil {
		return q, fmt.Errorf("the query is malformed: %w", err)
	}
	parameters := q.parameters()
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if parameters[name] == nil {
			return q, fmt.Errorf("there is no parameter %q: they are %s", name, strings.Join(slices.Sorted(maps.Keys(parameters)), ", "))
		}
		for _, value := range values[name] {
			if err := parameters[name](value); err != nil {
				return q, fmt.Errorf("the parameter %s is %q, but %w", name, value, err)
			}
		}
	}
	if !q.rewrite && q.RewriteOptions != (coref.RewriteOptions{}) {
		return q, errors.New("the parameters of rewriting need rewrite=true")
	}
	if q.input == corpus.KindText { // That would be the body as it stands. This is JSON whose text has no markup.
		q.input = corpus.KindJSON
	}
	return q, nil
}

func oneOf[T ~string](into *T, choices ...T) func(string) error {
	return func(value string) error {
		if *into = T(value); !slices.Contains(choices, *into) {
			return fmt.Errorf("must be one of %v", choices)
		}
		return nil
	}
}

// boolean takes a name with no value for true.
func boolean(into *bool) func(string) error {
	return func(value string) (err error) {
		if *into, err = strconv.ParseBool(cmp.Or(value, "true")); err != nil {
			return errors.New("must be true or false")
		}
		return nil
	}
}

func threshold(into *float64) func(string) error {
	return func(value string) error {
		number, err := strconv.ParseFloat(value, 64)
		if inRange := number >= 0 && number <= 1; err != nil || !inRange {
			return errors.New("must be from 0 to 1")
		}
		*into = cmp.Or(number, coref.AnyConfidence)
		return nil
	}
}
