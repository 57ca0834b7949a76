// Package experts scores mentions and pairs of mentions as LingMess does, on top of any encoder.
//
// With q a span, c a span before it and T(c,q) their type from package categorize:
//
//	F(c,q) = f_m(c) + f_m(q) + f_a(c,q) + f_a^T(c,q)
//
// [Scorer.Mentions] gives f_m of every legal span, [Prune] keeps the best, and [Scorer.Pairs] gives the shared
// f_a, the experts' f_a^t and F. With Config.Experts off, a Scorer is the start-to-end model of F-coref.
//
// A call handles one document, or several if its name ends in Each. It borrows its tensors, returns new ones for the
// caller to drop, and records gradients if the calling thread does. A Scorer is safe for concurrent use. Its parameters
// live in the caller's VarStore, under the names of the published checkpoints, unless it comes from [LoadForInference]
// or [LoadInInt8].
//
// To read the code beside the paper, see formulas.go, which has f_m, f_a, f_a^T and F as four short functions. The files
// named fast_ compute the same with less work, or for a GPU in fewer operations.
package experts
