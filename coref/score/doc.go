// Package score measures a response's entities against a key's: MUC, B³, CEAF-m, CEAF-e, BLANC, LEA,
// and the CoNLL mean of MUC, B³ and CEAF-e.
//
// It counts as the CoNLL-2012 reference scorer, version 8.01, does. Counts are summed over documents before they
// are divided, and 0/0 is 0. Scores run from 0 to 1. A mention that one side gives more than once counts once,
// in the first entity that has it.
//
// Mentions are matched as the CorefUD scorer does it: exactly, in part or by their heads (see [Match]),
// and with the zero mentions and discontinuous ones that a CoNLL-U file may have.
//
// Use a [Scorer] for clusters in memory, and [Documents] for two corpora. [Pair] and [Align] are the steps of
// the latter, for those who need each document's score or each mention's match. docs/evaluation.md describes the metrics.
package score
