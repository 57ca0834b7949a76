package corpus

import (
	"slices"
	"strings"
	"unicode"
)

// A source is a document as the lines of a column format, into which other labels can be written.
type source struct {
	format Format
	file   string
	joined bool // whether the file is one of several
	lines  []sourceLine
	read   Document // a copy of what the lines said, to tell whether they still hold

	// Only in CoNLL-U.
	layout    entityLayout // "" if the file has declared none
	entityIDs []string
	syntax    *syntax
	entities  [][]nodeMention
}

// A sourceLine is a comment, or a row cut in two before the column that holds labels.
type sourceLine struct {
	text, labels string
	kind         lineKind
}

type lineKind int

const (
	otherLine lineKind = iota // a comment, a blank line or a multiword token
	wordLine
	emptyNodeLine
)

// attach gives doc its source.
func (s *source) attach(doc *Document) {
	s.read = Document{
		Key: doc.Key, Tokens: slices.Clone(doc.Tokens), Sentences: slices.Clone(doc.Sentences),
		Speakers: slices.Clone(doc.Speakers), Clusters: slices.Clone(doc.Clusters), Types: slices.Clone(doc.Types),
	}
	for i, cluster := range s.read.Clusters {
		s.read.Clusters[i] = slices.Clone(cluster)
	}
	doc.source = s
}

// keptFor returns s if doc can be written in format by putting its labels into the lines of s, and otherwise nil.
func (s *source) keptFor(doc *Document, format Format) *source {
	if s == nil || s.format != format || s.read.Key != doc.Key || !s.hasWordsOf(doc) || !slices.Equal(s.read.Speakers, doc.Speakers) ||
		s.read.Sentences != nil && !slices.Equal(s.read.Sentences, doc.Sentences) {
		return nil
	}
	return s
}

func (s *source) hasWordsOf(doc *Document) bool { return slices.Equal(s.read.Tokens, doc.Tokens) }

// hasLabelsOf reports whether the lines are already labelled with the clusters of doc.
func (s *source) hasLabelsOf(doc *Document) bool {
	if doc.relabelled {
		return false
	}
	return (s.read.Clusters == nil) == (doc.Clusters == nil) && slices.Equal(s.read.Types, doc.Types) &&
		slices.EqualFunc(s.read.Clusters, doc.Clusters, slices.Equal)
}

// cell makes text fit for a column or a comment, with space standing for any run of whitespace in it.
func cell(text, space, what string, notes *tally) string {
	fit := strings.Join(strings.Fields(text), space)
	if fit == "" {
		fit = "_"
	}
	if fit != text {
		notes.add(what+" changed, as they were empty or held whitespace", 1)
	}
	return fit
}

// printable replaces the control characters that the column formats have no escape for.
func printable(text string, notes *tally) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\t' && r != '\n' {
			notes.add("control characters replaced with U+FFFD", 1)
			return unicode.ReplacementChar
		}
		return r
	}, text)
}
