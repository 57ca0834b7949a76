package score_test

import (
	"fmt"
	"log"
	"strings"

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

func ExampleAlign() {
	const treebank = `# global.Entity = eid-etype-head-other
1	Old	_	ADJ	_	_	2	amod	_	Entity=(e1--2
2	dogs	_	NOUN	_	_	3	nsubj	_	Entity=e1)
3	nap	_	VERB	_	_	0	root	_	_
`
	for key, err := range corpus.ReadFrom(strings.NewReader(treebank), "key.conllu") {
		if err != nil {
			log.Fatal(err)
		}
		response := &corpus.Document{Tokens: key.Tokens, Clusters: [][]corpus.Span{{{1, 1}}}} // "dogs" alone
		for _, match := range []score.Match{score.MatchExact, score.MatchHead} {
			a, err := score.Align(key, response, score.Options{Match: match})
			if err != nil {
				log.Fatal(err)
			}
			fmt.Println(match, a.Key[0][0].ID == a.Response[0][0].ID)
		}
	}
	// Output:
	// exact false
	// head true
}
