// Package loss computes LingMess's training loss, term by term.
//
// For one scorer, the loss of a span q is −log Σ P(c | q) over its true antecedents c, where P is the softmax over
// q's candidates and ε, "no antecedent". ε scores 0, and is true where no candidate is. The total is
//
//	L = L_COREF + Σ_t L_t + L_S
//
// L_COREF uses the combined score, L_S the shared scorer's, and L_t expert t's over the candidates of type t.
// Each term is a mean over a document's own spans, then over documents, so padding never changes a value and a
// batch that is split gives the gradient of the whole.
//
// Functions borrow their tensors and return new ones for the caller to drop. An infinite score counts as a very
// large one. A score that is NaN is an error, except in the two functions named Unchecked, which then return NaN.
package loss
