package train

import (
	"crypto/sha256"
	"errors"
	"fmt"

	"lingmess/internal/setting"
	"lingmess/internal/text/lexicon"
)

// chooseLanguage gives the model the lexicon that the run names, if any. A resumed run has its own in the checkpoint.
func (t *trainer) chooseLanguage(resuming bool) error {
	own := t.folder.Config.Lexicon()
	// The checkpoint's lexicon holds even if a later release ships a better one for that language.
	if code, _ := lexicon.ParseCode(t.Language); t.Lexicon == "" && (t.Language == "" || resuming && code == own.Code()) {
		return nil
	}
	wanted, err := lexicon.Load(t.Language, t.Lexicon)
	switch {
	case errors.Is(err, lexicon.ErrNotShipped):
		return setting.Errorf("%w: %w; give a file for it (%v)", ErrConfig, err, setting.Name("Lexicon"))
	case err != nil && t.Lexicon == "":
		return fmt.Errorf("%w: %w", ErrConfig, err)
	case err != nil:
		return fmt.Errorf("lexicon: %w", err)
	case resuming && describeLexicon(wanted) != describeLexicon(own):
		return fmt.Errorf("cannot resume from %s: its lexicon was %s and is now %s", t.folder.Name, describeLexicon(own), describeLexicon(wanted))
	case wanted.Code() == lexicon.Undetermined:
		setting.Warn(t.Logger, `%s has no "code", so no rules of English or of any other language are added to it; %v can name one`,
			t.Lexicon, setting.Name("Language"))
	}
	t.folder.Config.UseLexicon(wanted)
	return nil
}

// describeLexicon gives a lexicon's language, and a digest that tells it from any other.
func describeLexicon(l *lexicon.Lexicon) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%v", *l.File()))
	return fmt.Sprintf("%s (%x)", l.Code(), sum[:6])
}
