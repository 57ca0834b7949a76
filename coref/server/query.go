package server

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/internal/setting"
)

// A query is what the URL asks for.
type query struct {
	input     corpus.Kind
	corpus    coref.CorpusOptions
	rewrite   bool
	rewriting coref.RewriteOptions
	chunking  coref.ChunkOptions
}

// parameters gives, for each name that a route takes, the function that reads its value.
type parameters map[string]func(value string) error

func (q *query) resolveParameters() parameters {
	return parameters{
		"input":                kind(&q.input),
		"narrator":             text(&q.corpus.Narrator),
		"singletons":           optional(&q.corpus.Singletons, boolean),
		"rewrite":              boolean(&q.rewrite),
		"last-turn":            boolean(&q.corpus.LastTurn),
		"rewrite-style":        oneOf(&q.rewriting.Style, coref.Replace, coref.Annotate),
		"rewrite-first-person": boolean(&q.rewriting.FirstAndSecondPerson),
		"rewrite-all":          boolean(&q.rewriting.AllMentions),
		"rewrite-any-language": boolean(&q.rewriting.AnyLanguage),
		"min-confidence":       threshold(&q.rewriting.MinConfidence),
	}
}

func (q *query) chunkParameters() parameters {
	return parameters{
		"input":                kind(&q.input),
		"narrator":             text(&q.corpus.Narrator),
		"singletons":           optional(&q.corpus.Singletons, boolean),
		"max-words":            positive(&q.chunking.MaxWords),
		"max-sentences":        positive(&q.chunking.MaxSentences),
		"rewrite-any-language": boolean(&q.chunking.AnyLanguage),
		"min-confidence":       threshold(&q.chunking.MinConfidence),
	}
}

// parse reads a URL's query. Its errors are refusals.
func (p parameters) parse(raw string) error {
	values, err := url.ParseQuery(raw)
	if err != nil {
		return refusef(http.StatusBadRequest, "the query is malformed: %w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(values)) {
		if p[name] == nil {
			return refusef(http.StatusBadRequest, "there is no parameter %q: they are %s", name, strings.Join(slices.Sorted(maps.Keys(p)), ", "))
		}
		for _, value := range values[name] {
			if err := p[name](value); err != nil {
				return refusef(http.StatusBadRequest, "the parameter %s is %q, but %w", name, value, err)
			}
		}
	}
	return nil
}

func kind(into *corpus.Kind) func(string) error {
	return oneOf(into, corpus.KindAuto, corpus.KindText, corpus.KindMarkdown, corpus.KindHTML, corpus.KindChat, corpus.KindMail)
}

func text(into *string) func(string) error {
	return func(value string) error {
		*into = value
		return nil
	}
}

func positive(into *int) func(string) error {
	return func(value string) (err error) {
		if *into, err = strconv.Atoi(value); err != nil || *into < 1 {
			return errors.New("must be a whole number above 0")
		}
		return nil
	}
}

// optional leaves a pointer nil unless the parameter is given.
func optional[T any](into **T, read func(*T) func(string) error) func(string) error {
	return func(value string) error {
		*into = new(T)
		return read(*into)(value)
	}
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
	return func(value string) (err error) {
		*into, err = setting.ParseMinConfidence(value)
		return err
	}
}
