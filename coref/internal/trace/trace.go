// Package trace lets package evaluate ask a resolver for scores that are no part of its public API. As in
// net/http/httptrace, the wish travels in the context.
package trace

// TrueLinks is the context key of a *map[coref.Range][]coref.Link, which ResolveCorpus sets before it yields each
// result. The documents must have Tokens and Clusters.
//
// The map has an entry for each span that the model kept and that shares a word with a labelled mention: the span's
// best-scoring antecedent among the mentions of each such entity, if it was compared with any. The labels change no
// answer. They choose which scores to keep, so that a book needs little memory.
type TrueLinks struct{}
