package train

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/BurntSushi/toml"

	"lingmess/internal/setting"
	"lingmess/internal/store/atomicfile"
	"lingmess/internal/text/textfile"
)

// recipeFile, in Out, has every setting of the run, with the defaults filled in. Its first line tells it from a user's own.
const (
	recipeFile   = "recipe.toml"
	recipeHeader = "# The settings of a lingmess training run.\n"
)

// ReadRecipe returns [DefaultConfig] with the settings of a TOML file, such as the recipe.toml that every run saves in Out.
// Its keys are the tags of [Config]. Paths in it start from the working directory.
func ReadRecipe(path string) (Config, error) {
	c := DefaultConfig()
	data, err := os.ReadFile(path)
	if err != nil {
		return c, err
	}
	keys, err := toml.Decode(textfile.Decode(data), &c)
	switch unknown := keys.Undecoded(); {
	case err != nil:
		return c, fmt.Errorf("%s: %w", path, err)
	case len(unknown) > 0:
		return c, fmt.Errorf("%s: a recipe has no setting %q", path, unknown[0].String())
	case !keys.IsDefined("head-dropout"):
		c.HeadDropout = c.EncoderDropout
	}
	return c, nil
}

// saveRecipe records the run. A resumed one may have another length, but its start is the one that it began from.
func (c Config) saveRecipe(resuming bool) error {
	path := filepath.Join(c.Out, recipeFile)
	if resuming {
		if requireOwnRecipe(c.Out) != nil {
			return nil //nolint:nilerr // The user has put another file there, which stays.
		}
		if earlier, err := ReadRecipe(path); err == nil {
			c.From = earlier.From
		}
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		if _, err := io.WriteString(w, recipeHeader); err != nil {
			return err
		}
		return toml.NewEncoder(w).Encode(c)
	})
}

func requireOwnRecipe(dir string) error {
	path := filepath.Join(dir, recipeFile)
	if data, err := os.ReadFile(path); err == nil && !bytes.HasPrefix(data, []byte(recipeHeader)) {
		return setting.Errorf("the run would replace %s, which no run wrote: move it, or replace it (%v)", path, setting.Name("Overwrite"))
	}
	return nil
}
