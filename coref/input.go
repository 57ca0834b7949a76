package coref

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"lingmess/coref/corpus"
	"lingmess/internal/link"
	"lingmess/internal/text/language"
	"lingmess/internal/text/lexicon"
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
	Known []corpus.KnownEntity
	// Mentions, unless nil, are the only mentions: the model links them, and finds none. One with no prose is left out.
	Mentions []Range

	turns []Turn // that [Conversation] made it of
}

// Turn is one speaker's part of a conversation.
type Turn struct{ Speaker, Text string }

// Conversation makes the Input for a transcript. Its Text is the turns' texts, one a line, without the names.
// Its Words are English ones. Unless they are changed, a model of another language splits the turns again by its own rules.
func Conversation(turns ...Turn) Input {
	input := splitTurns(turns, lexicon.English())
	input.turns = slices.Clone(turns)
	return input
}

func splitTurns(turns []Turn, language *lexicon.Lexicon) (input Input) {
	texts := make([]string, len(turns))
	for i, turn := range turns {
		texts[i] = turn.Text
		v, _ := readProse(context.Background(), turn.Text, PlainText, language) // Plain text cannot fail.
		for _, word := range v.sourceWords() {
			input.Words, input.Speakers = append(input.Words, word), append(input.Speakers, turn.Speaker)
		}
	}
	input.Text = strings.Join(texts, "\n")
	return input
}

// prepare does all that needs no model, outside the lanes.
func (r *Resolver) prepare(ctx context.Context, input Input) *job {
	if err := ctx.Err(); err != nil {
		return &job{err: err}
	}
	v, texts, err := input.split(ctx, r.folder.Config.Lexicon())
	if err != nil {
		return &job{err: err}
	}
	mentions, err := v.givenMentions(input.Mentions)
	if err != nil {
		return &job{err: err}
	}
	known, err := r.knowledge(v.Document, input.Known, mentions)
	if err != nil {
		return &job{err: err}
	}
	v.ForeignLanguage, _ = language.Foreign(v.Text, v.Language)
	windows, err := r.folder.Windows(ctx, texts, v.Speakers, r.window)
	reading := link.NewReading(windows)
	reading.Know(known)
	return &job{doc: v, reading: reading, windows: len(windows), err: err}
}

// split finds the prose and the place of each word in it. texts are those words as the model reads them.
func (input Input) split(ctx context.Context, language *lexicon.Lexicon) (v view, texts []string, err error) {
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
func (input Input) inLanguage(language *lexicon.Lexicon) Input {
	if input.turns == nil || language.IsEnglish() {
		return input
	}
	if made := splitTurns(input.turns, lexicon.English()); slices.Equal(made.Words, input.Words) && slices.Equal(made.Speakers, input.Speakers) {
		own := splitTurns(input.turns, language)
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
