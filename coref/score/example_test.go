package score_test

import (
	"fmt"

	"lingmess/coref/corpus"
	"lingmess/coref/score"
)

func ExampleScorer() {
	// "Ann said she lost her key", and a response that misses "her".
	key := [][]corpus.Span{{{0, 0}, {2, 2}, {4, 4}}}
	response := [][]corpus.Span{{{0, 0}, {2, 2}}}

	var s score.Scorer
	s.Add(key, response)
	r := s.Result()
	fmt.Printf("MUC recall %.2f, precision %.2f; CoNLL F1 %.2f\n", r.MUC.Recall, r.MUC.Precision, r.CoNLL)
	// Output: MUC recall 0.50, precision 1.00; CoNLL F1 0.69
}
