package subwords

import (
	"encoding/json"
	"fmt"

	sugarme "github.com/sugarme/tokenizer/model"
)

// vocabulary is model.vocab, in either of its shapes.
type vocabulary struct {
	ids    sugarme.Vocab   // WordPiece and BPE: {"subword": id}
	scored []scoredSubword // Unigram: [["subword", score]], by id
}

type scoredSubword struct {
	subword string
	score   float64
}

func (v *vocabulary) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		v.ids = make(sugarme.Vocab, min(len(data)/16, 1<<16)) // growing it would be a fifth of the time
		return json.Unmarshal(data, &v.ids)
	}
	var pairs [][2]any
	if err := json.Unmarshal(data, &pairs); err != nil {
		return err
	}
	v.scored = make([]scoredSubword, len(pairs))
	for id, pair := range pairs {
		subword, isText := pair[0].(string)
		score, isNumber := pair[1].(float64)
		if !isText || !isNumber {
			return fmt.Errorf("entry %d of model.vocab is not a subword and its score", id)
		}
		v.scored[id] = scoredSubword{subword, score}
	}
	return nil
}
