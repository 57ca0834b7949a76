// Package coref finds which words of a text name the same thing.
//
// Open a [Resolver] with [Builtin] or [Load], once, and share it between goroutines. [Resolver.Resolve] returns a
// text's entities, each with its mentions as byte offsets into that same string. A text may be of any length up to
// [MaxTextBytes]: a long one is read in windows, and its entities hold across them.
//
// [Resolver.ResolveAll] and [Resolver.Stream] are faster for many texts, [Document.Rewrite] replaces pronouns by
// names, and [Resolver.Explain] gives the scores behind each link.
//
// For files, [Resolver.ResolveCorpus] resolves what [lingmess/coref/corpus] reads, and a [Writer] writes the results as
// the command does. [Export] writes a model for Python's fastcoref, and [lingmess/coref/evaluate] scores one.
//
// To read the code, start with resolve.go, which has the whole pipeline in one function.
//
// The package prints nothing. The build tag nobuiltin leaves out the embedded model.
package coref
