// Package evaluate measures a model on labelled documents.
//
// [Corpus] resolves a corpus and reports the field's metrics, the scores for each type of mention pair, and whether the
// confidences can be believed. [Rewriting] counts the right and wrong names in rewritten text.
// [OpenProbe] reads GAP and WinoBias, which label only a few pronouns in each text.
// Encoded as JSON, the reports are what the command's eval writes.
//
// An [Analysis] goes behind a score: it ranks the documents, lists the errors as data or as a web page, and compares two
// systems by a bootstrap. A report of [Corpus] has one, and [Analyze] makes one of any response, without a model.
// For the scores alone, [lingmess/coref/score] is pure Go.
//
// docs/evaluation.md defines every figure.
package evaluate
