package loss_test

import (
	"fmt"
	"log"

	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/ts"

	"lingmess/categorize"
	"lingmess/loss"
)

// Two spans, "Ines" and "she", and a model that scores everything 0. "she" has an even chance of finding "Ines",
// so each scorer that sees the pair loses ln 2 on one span of the two.
func ExampleCompute() {
	mentions := ts.MustZeros([]int64{2}, gotch.Float, gotch.CPU)
	pairs := ts.MustZeros([]int64{2, 2}, gotch.Float, gotch.CPU)
	defer mentions.MustDrop()
	defer pairs.MustDrop()

	terms, err := loss.Compute(loss.Scores{Mentions: mentions, Shared: pairs, Expert: pairs}, []loss.Labels{{
		Entities: []int{0, 0},
		Types:    []categorize.Type{categorize.None, categorize.None, categorize.EntityPronoun, categorize.None},
	}})
	if err != nil {
		log.Fatal(err)
	}
	defer terms.Drop()
	fmt.Printf("L_COREF %.3f, L_S %.3f\n", terms.Coref.Float64Values(), terms.Shared.Float64Values())
	fmt.Printf("ENT-PRON %.3f, MATCH %.3f\n", terms.Experts[categorize.EntityPronoun].Float64Values(), terms.Experts[categorize.Match].Float64Values())
	fmt.Printf("L %.3f\n", terms.Total.Float64Values())
	// Output:
	// L_COREF [0.347], L_S [0.347]
	// ENT-PRON [0.347], MATCH [0.000]
	// L [1.040]
}
