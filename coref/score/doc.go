// Package score measures a response's entities against a key's: MUC, B³, CEAF-m, CEAF-e, BLANC, LEA,
// and the CoNLL mean of MUC, B³ and CEAF-e.
//
// It counts as the CoNLL-2012 reference scorer, version 8.01, does. Mentions match only if their spans are equal.
// Counts are summed over documents before they are divided, and 0/0 is 0. Scores run from 0 to 1.
// A span that one side gives more than once counts once, in the first cluster that has it.
//
// Use a [Scorer] for clusters in memory, and [Documents] for two corpora. docs/metrics.md describes the metrics.
package score
