package scoring

// A TypeGuess is the likeliest entity type of one span. It is zero for a model without types.
type TypeGuess struct {
	Type        string
	Probability float32
}

// EntityType is the type that an entity's mentions give the most probability in all. A tie goes to the one that got there first.
func EntityType(mentions []TypeGuess) (best string) {
	votes := map[string]float32{}
	for _, guess := range mentions {
		if votes[guess.Type] += guess.Probability; votes[guess.Type] > votes[best] {
			best = guess.Type
		}
	}
	return best
}
