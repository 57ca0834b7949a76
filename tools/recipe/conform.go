package main

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"lingmess/coref/corpus"
	"lingmess/internal/distill"
	"lingmess/internal/text/lexicon"
	"lingmess/internal/text/mention"
)

// LitBank and TNE have six times OntoGUM's words, in other schemes: their mentions have other boundaries, and they link
// predicates, appositions and indefinite phrases. Conforming keeps the links that OntoGUM would have too, between the
// spans that a teacher finds.

// conformAll returns partial copies of documents, with the teacher's probabilities for what they leave open.
func conformAll(ctx context.Context, docs []*corpus.Document, teacher string) ([]*corpus.Document, error) {
	labelled, err := label(ctx, docs, teacher)
	if err != nil {
		return nil, err
	}
	for i, doc := range labelled {
		labels, err := distill.Of(doc)
		if err != nil {
			return nil, err
		}
		labelled[i] = conform(doc, labels)
		labelled[i].Fields[distill.Field] = doc.Fields[distill.Field]
	}
	return labelled, nil
}

func conform(doc *corpus.Document, labels distill.Labels) *corpus.Document {
	labels = slices.DeleteFunc(slices.Clone(labels), func(l distill.Label) bool { return l.Mention < 0.5 })
	conformed := &corpus.Document{Key: doc.Key, Tokens: doc.Tokens, Sentences: doc.Sentences, Clusters: [][]corpus.Span{}}
	clusterOf := map[corpus.Span]int{}
	for _, cluster := range doc.Clusters {
		var kept []corpus.Span
		for _, given := range slices.SortedFunc(slices.Values(cluster), func(a, b corpus.Span) int { return cmp.Compare(a[0], b[0]) }) {
			span, found := teachersSpan(doc.Tokens, given, labels)
			if _, taken := clusterOf[span]; found && !taken && (kept == nil || mayReferBack(doc.Tokens, span, kept[len(kept)-1])) {
				kept, clusterOf[span] = append(kept, span), len(conformed.Clusters)
			}
		}
		if kept != nil {
			conformed.Clusters = append(conformed.Clusters, kept)
		}
	}
	addSurePronouns(conformed, labels, clusterOf)
	markPartial(conformed)
	return conformed
}

// teachersSpan is the given span if the teacher has it, and otherwise the teacher's first with the same head word.
func teachersSpan(words []string, given corpus.Span, labels distill.Labels) (span corpus.Span, found bool) {
	head := func(s corpus.Span) int { return s[0] + lexicon.English().Head(words[s[0]:s[1]+1]) }
	isList := func(s corpus.Span) bool { return lexicon.English().IsList(words[s[0] : s[1]+1]) }
	for _, l := range labels {
		switch {
		case l.Words == given:
			return given, true
		case !found && l.Words[0] <= given[1] && given[0] <= l.Words[1] && head(l.Words) == head(given) && !isList(l.Words) && !isList(given):
			span, found = l.Words, true
		}
	}
	return span, found
}

var (
	definites = strings.Fields("the this that these those my your his her its our their")
	copulas   = strings.Fields("am is are was were be been being 'm 're as became become called named")
)

// mayReferBack tells whether OntoGUM would link a span to an entity whose latest mention is previous.
func mayReferBack(words []string, span, previous corpus.Span) bool {
	own := words[span[0] : span[1]+1]
	if len(own) == 1 && mention.IsPronoun(own[0]) {
		return true
	}
	isApposition := span[0] <= previous[1]+2 // with at most a comma between them
	if isApposition || slices.Contains(copulas, words[span[0]-1]) {
		return false
	}
	return slices.Contains(definites, strings.ToLower(own[0])) || isNameWord(own[lexicon.English().Head(own)])
}

// addSurePronouns labels the pronouns that the teacher is sure of. TNE leaves most out, which would make them wrong antecedents.
func addSurePronouns(doc *corpus.Document, labels distill.Labels, clusterOf map[corpus.Span]int) {
	const sure = 0.8
	latest := map[int]int{} // for each of the teacher's entities, the cluster of its latest labelled mention
	for _, l := range labels {
		if cluster, labelled := clusterOf[l.Words]; labelled {
			latest[l.Entity] = cluster
			continue
		}
		cluster, known := latest[l.Entity]
		isSure := slices.ContainsFunc(l.Links, func(link distill.Link) bool { return link.Entity == l.Entity && link.Probability >= sure })
		if known && isSure && l.Words[0] == l.Words[1] && mention.IsPronoun(doc.Tokens[l.Words[0]]) {
			doc.Clusters[cluster] = append(doc.Clusters[cluster], l.Words)
		}
	}
}
