package coref

import (
	"context"
	"fmt"
	"strings"

	"lingmess/internal/text/language"
	"lingmess/internal/text/markup"
	"lingmess/internal/text/words"
)

// readProse finds a text's prose, its words and who says them. Inline code or an address is one word.
func readProse(ctx context.Context, source string, kind Markup, language language.Language) (view, error) {
	prose, err := markup.Read(source, kind)
	if err != nil {
		return view{}, err
	}
	v := view{Document: newDocument(prose.Text, language), prose: prose, source: source}
	if !kind.IsPlain() {
		v.markup = kind
	}
	at := 0
	for _, code := range prose.Code() {
		v.splitWords(ctx, at, code.Start)
		v.Words, at = append(v.Words, code), code.End
	}
	v.splitWords(ctx, at, len(v.Text))

	if turns := prose.Turns; len(turns) > 0 {
		v.Speakers = make([]string, len(v.Words))
		for i, word := range v.Words {
			for len(turns) > 0 && turns[0].End <= word.Start {
				turns = turns[1:]
			}
			if len(turns) > 0 && turns[0].Start <= word.Start {
				v.Speakers[i] = turns[0].Speaker
			}
		}
	}
	return v, ctx.Err()
}

// splitWords goes piece by piece, so that it can be cancelled. No word holds a space, so the pieces change nothing.
func (d *Document) splitWords(ctx context.Context, start, stop int) {
	const piece = 1 << 16
	for start < stop && ctx.Err() == nil {
		end := min(start+piece, stop)
		if space := strings.IndexAny(d.Text[end:stop], " \n"); space >= 0 {
			end += space
		} else {
			end = stop
		}
		d.addWords(d.modelLanguage.Split(d.Text[start:end]), start)
		start = end
	}
}

func (d *Document) addWords(places []Range, offset int) {
	for _, word := range places {
		d.Words = append(d.Words, Range{Start: offset + word.Start, End: offset + word.End})
	}
}

// modelWords cuts long code and addresses short: they only hold their place in the sentence.
func (v view) modelWords() []string {
	const longestCode = 32 // characters
	texts, code := words.Texts(v.Text, v.Words), v.prose.Code()
	for i, word := range v.Words {
		if len(code) > 0 && word == code[0] {
			texts[i], code = fmt.Sprintf("%.*s", longestCode, strings.ReplaceAll(texts[i], " ", "_")), code[1:]
		}
	}
	return texts
}

// sourceWords returns the words as the user's text spells them.
func (v view) sourceWords() []string { return words.Texts(v.source, v.inSource().Words) }
