package train

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"lingmess/internal/setting"
	"lingmess/internal/text/language"
	"lingmess/internal/text/lexicon"
)

// chooseLanguage gives the model the lexicon that the run names, if any. A resumed run has its own in the checkpoint.
func (t *trainer) chooseLanguage(resuming bool) error {
	own := t.folder.Config.Lexicon()
	if t.Language == "" && t.Lexicon == "" && !resuming {
		if err := t.detectLanguage(own.Code()); err != nil {
			return err
		}
	}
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

// detectLanguage sets Language if most of the training documents are plainly in another one than the model's.
func (t *trainer) detectLanguage(own string) error {
	const samples = 25
	votes, sampled := map[string]int{}, 0
	for i := 0; i < len(t.Train); i += 1 + len(t.Train)/samples {
		doc := t.Train[i]
		name, _ := language.Foreign(cmp.Or(doc.Text, strings.Join(doc.Tokens, " ")), own)
		votes[name], sampled = votes[name]+1, sampled+1
	}
	if 2*votes[""] >= sampled {
		return nil
	}
	delete(votes, "")
	name := slices.MaxFunc(slices.Sorted(maps.Keys(votes)), func(a, b string) int { return votes[a] - votes[b] })
	for _, code := range lexicon.Codes() {
		if language.Name(code) == name && 2*votes[name] > sampled {
			t.Language = code
			t.Logger.Info("the training documents are in " + name + ", so the model gets that language's lexicon")
			return nil
		}
	}
	return setting.Errorf("%w: the training documents seem to be in %s, and not in %s: name their language (%v) or give a lexicon (%v)",
		ErrConfig, name, language.Name(own), setting.Name("Language"), setting.Name("Lexicon"))
}

// describeLexicon gives a lexicon's language, and a digest that tells it from any other.
func describeLexicon(l *lexicon.Lexicon) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%v", *l.File()))
	return fmt.Sprintf("%s (%x)", l.Code(), sum[:6])
}
