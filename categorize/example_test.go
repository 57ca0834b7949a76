package categorize_test

import (
	"fmt"
	"log"

	"lingmess/categorize"
)

func ExampleCategorizer_Pair() {
	cat, err := categorize.New(categorize.DefaultLexicon())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(cat.Pair([]string{"Ada", "Okafor"}, []string{"Okafor"}))
	fmt.Println(cat.Pair([]string{"she"}, []string{"they"}))
	// Output:
	// CONTAINS
	// PRON-PRON-NC
}

func ExampleCategorizer_Pairs() {
	cat, err := categorize.New(categorize.DefaultLexicon())
	if err != nil {
		log.Fatal(err)
	}
	spans := [][]string{{"a", "letter"}, {"it"}, {"The", "letter"}}
	types := cat.Pairs(spans)
	for q := range spans {
		for c := range q {
			fmt.Println(spans[c], spans[q], types[q*len(spans)+c])
		}
	}
	// Output:
	// [a letter] [it] ENT-PRON
	// [a letter] [The letter] MATCH
	// [it] [The letter] ENT-PRON
}

// A model that you train can know more pronouns than the published one does.
func ExampleLexicon() {
	lexicon := categorize.DefaultLexicon()
	lexicon.Pronouns = append(lexicon.Pronouns, []string{"thou", "thee", "thy", "thine"})
	cat, err := categorize.New(lexicon)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(cat.Pair([]string{"Thou"}, []string{"thee"}))
	// Output: PRON-PRON-C
}
