package model

import (
	"fmt"
	"reflect"

	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"

	"lingmess/categorize"
	"lingmess/internal/tensor"
	"lingmess/internal/weights"
)

// Export writes the model to another folder, with only the weights that it uses. It builds the model, so that a
// weight that is missing or misshapen is found now.
func (f *Folder) Export(dir string, encoding weights.Encoding) error {
	if err := f.RequireHead(); err != nil {
		return err
	}
	store := nn.NewVarStore(gotch.CPU)
	defer store.Destroy()
	if _, err := f.Build(store, 0); err != nil {
		return err
	}
	return f.Save(dir, Contents{Variables: tensor.Variables(store), Encoding: encoding})
}

// FastcorefClass names the class that loads this model in fastcoref.
func (c Config) FastcorefClass() string {
	if c.Experts {
		return "LingMessCoref"
	}
	return "FCoref"
}

// FastcorefDifferences says what fastcoref does differently with this model.
func (c Config) FastcorefDifferences() []string {
	window, _ := c.Window(0) // The default is always in range.
	differences := []string{
		fmt.Sprintf("A text of more than %d subwords is skipped, or read whole in memory that grows with its square.", window),
		"A span that cuts a word can come back as a repeated mention, or in two entities.",
	}
	if c.Own.StraightQuotes {
		differences = append(differences, "Curly quotes and apostrophes are not read as straight ones: straighten them first.")
	}
	if c.Own.Singletons {
		differences = append(differences, "Singletons are never returned.")
	}
	if c.Experts && !reflect.DeepEqual(*c.Own.Lexicon, categorize.DefaultLexicon()) {
		differences = append(differences, "The model's own lexicon is ignored, so some pairs go to the wrong expert.")
	}
	return differences
}
