package store

import (
	"fmt"
	"strings"

	"lingmess/internal/model"
	"lingmess/internal/store/weights"
)

// A folder's files can each be valid and still come from different models. Such a model runs, and is silently wrong.

// checkTokenizer fails for a tokenizer of size subwords that is not the one which the embeddings were trained with.
func (c Config) checkTokenizer(size int) error {
	rows := c.Encoder.Vocabulary
	padding := max(rows/32, 8) // Embeddings are often padded to a round number of rows.
	if rows%64 == 0 {
		padding = max(padding, 127)
	}
	if c.Extensions.FormatVersion > 0 { // The first release saved whatever tokenizer fitted, and its folders must open.
		padding = max(padding, rows/2)
	}
	switch known := c.Extensions.TokenizerSize; {
	case size > rows:
		return fmt.Errorf("%s has %d subwords, but vocab_size is %d", tokenizerFile, size, rows)
	case known != 0 && size != known:
		return fmt.Errorf("%s has %d subwords, but the model was saved with one of %d", tokenizerFile, size, known)
	case known == 0 && size < rows-padding:
		return fmt.Errorf("%s has %d subwords, but vocab_size is %d, so it seems to be another model's; "+
			"if it is the right one, set lingmess.tokenizer_size to %[2]d in %[4]s", tokenizerFile, size, rows, configFile)
	}
	return nil
}

// checkUses fails if the weights hold a part of the network that the configuration leaves out, or other entity types.
func (c Config) checkUses(set *weights.Set) error {
	if shape, _ := set.Shape(model.TypeClasses + "weight"); c.HasHead && append(shape, 0)[0] != int64(len(c.Extensions.EntityTypes)) {
		return fmt.Errorf("the weights hold %d entity types, but %s names %d", append(shape, 0)[0], configFile, len(c.Extensions.EntityTypes))
	}
	layers := 0
	for _, name := range set.Names() {
		layers = max(layers, 1+c.Encoder.LayerOf(strings.TrimPrefix(name, c.Encoder.Prefix+".")))
		if c.HasHead && !c.Extensions.Cues && strings.HasPrefix(name, "cues.") {
			return fmt.Errorf("the weights hold %s, but %s does not set lingmess.cues", name, configFile)
		}
	}
	if layers > c.Encoder.Layers {
		return fmt.Errorf("the weights hold %d layers, but %s names %d", layers, configFile, c.Encoder.Layers)
	}
	return nil
}
