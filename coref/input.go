package coref

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lingmess/coref/corpus"
	"lingmess/internal/link"
	"lingmess/internal/link/entity"
	"lingmess/internal/text/language"
	"lingmess/internal/text/markup"
	"lingmess/internal/text/textfile"
	"lingmess/internal/text/words"
)

// MaxTextBytes is the size of the longest text, 32 MiB. The longest novels are a fifth of it.
const MaxTextBytes = textfile.MaxBytes

// ErrTooLarge is the error for a text of more than [MaxTextBytes].
var ErrTooLarge = textfile.ErrTooLarge

// Input is a text, with what else is known of it.
type Input struct {
	// Text may be left empty if Words are given. It is then those words, joined by spaces.
	Text string
	// Words, if given, are used as they are. White space aside, they must spell Text, which must be plain.
	Words []string
	// Speakers is nil, or names the speaker of each of Words: "" where unknown.
	Speakers []string
	// Progress, if set, is told after each window how many are read. If it panics, so does the call that was given it.
	Progress func(done, total int)
	// Markup says how Text is written. [DetectMarkup] can guess it.
	Markup Markup
	// Known lists entities that the caller knows of. A mention that spells one's name or alias is in that entity.
	// A list that comes again is only compared with the last few, and not prepared again. [WithKnown] spares even that.
	Known []corpus.KnownEntity
	// Mentions, unless nil, are the only mentions: the model links them, and finds none. One with no prose is left out.
	Mentions []Range
	// Narrator names who "I" and "we" are outside quotations, where there is no speaker. It is also the "we" of a speaker
	// whose label gives an office and no other firm, as in an earnings call. Those pronouns become one entity, which
	// [RewriteOptions.FirstAndSecondPerson] replaces.
	Narrator string
	// LastTurn has only a conversation's last turn rewritten, and only its end read: 12 turns, or fewer if they pass 6,000
	// bytes, but at least 3. The document's text, words and offsets are still those of the whole. In a text that has no
	// turns, each line is one. A mail is refused.
	LastTurn bool
	// Singletons, if set, decides for this text what [WithSingletons] decides for all.
	Singletons *bool

	turns   []Turn            // that [Conversation] made it of
	splitIn language.Language // whose rules gave their Words
	// catalog, if set, has the known entities of the whole corpus, and Known adds the document's own.
	catalog *entity.Catalog
	// keep, if set, chooses the pair scores that are kept to explain the text by.
	keep func(view) link.Filter
}

// Turn is one speaker's part of a conversation.
type Turn struct{ Speaker, Text string }

// Conversation makes the Input for a transcript. Its Text is the turns' texts, one a line, without the names.
// Its Words are English ones. Unless they are changed, a model of another language splits the turns again by its own rules.
func Conversation(turns ...Turn) Input {
	input := splitTurns(turns, language.English())
	input.turns = slices.Clone(turns)
	return input
}

func splitTurns(turns []Turn, language language.Language) (input Input) {
	texts := make([]string, len(turns))
	for i, turn := range turns {
		texts[i] = turn.Text
		v, _ := readProse(context.Background(), turn.Text, PlainText, language) // Plain text cannot fail.
		for _, word := range v.sourceWords() {
			input.Words, input.Speakers = append(input.Words, word), append(input.Speakers, turn.Speaker)
		}
	}
	input.Text, input.splitIn = strings.Join(texts, "\n"), language
	return input
}

// split finds the prose and the place of each word in it. texts are those words as the model reads them.
func (input Input) split(ctx context.Context, language language.Language) (v view, texts []string, err error) {
	input = input.inLanguage(language)
	source := input.Text
	if source == "" {
		source = strings.Join(input.Words, " ")
	}
	switch {
	case input.Speakers != nil && len(input.Speakers) != len(input.Words):
		return view{}, nil, fmt.Errorf("%d speakers were given for %d words: each word needs one", len(input.Speakers), len(input.Words))
	case len(source) > MaxTextBytes:
		return view{}, nil, fmt.Errorf("a text of %d bytes is %w", len(source), ErrTooLarge)
	case input.Words == nil:
		if v, err = readProse(ctx, source, input.Markup, language); err != nil {
			return view{}, nil, err
		}
		return v, v.modelWords(), nil
	case !input.Markup.IsPlain():
		return view{}, nil, fmt.Errorf("words can be given for a plain text, but not for %s", input.Markup)
	}

	// Words that are cut as they would be here, as a Conversation's are, lose their invisible characters too.
	if !markup.IsClean(input.Text) {
		if v, err = readProse(ctx, source, PlainText, language); err == nil && slices.Equal(v.sourceWords(), input.Words) {
			v.Speakers = slices.Clone(input.Speakers)
			return v, v.modelWords(), nil
		}
	}
	places, ok := words.Align(source, input.Words)
	if !ok {
		return view{}, nil, errors.New("the words that were given do not spell the text")
	}
	v = view{Document: newDocument(source, language), prose: &markup.Prose{Text: source}, source: source}
	v.Speakers = slices.Clone(input.Speakers)
	v.addWords(places, 0)
	return v, input.Words, nil
}

// inLanguage splits the words of a [Conversation] again, if they are still those that it found.
func (input Input) inLanguage(wanted language.Language) Input {
	if input.turns == nil || wanted.Lexicon().Code() == input.splitIn.Lexicon().Code() {
		return input
	}
	if made := splitTurns(input.turns, input.splitIn); slices.Equal(made.Words, input.Words) && slices.Equal(made.Speakers, input.Speakers) {
		own := splitTurns(input.turns, wanted)
		input.Words, input.Speakers = own.Words, own.Speakers
	}
	return input
}

// givenMentions moves the caller's mentions into the prose.
func (v view) givenMentions(mentions []Range) ([]Range, error) {
	moved := mentions[:0:0] // nil stays nil
	for i, m := range mentions {
		if m.Start < 0 || m.Start >= m.End || m.End > len(v.source) {
			return nil, fmt.Errorf("mention %d, from byte %d to %d, is empty or outside the text of %d bytes", i, m.Start, m.End, len(v.source))
		}
		if m = v.proseRange(m); m.Start < m.End && v.canMention(m) {
			moved = append(moved, m)
		}
	}
	return moved, nil
}
