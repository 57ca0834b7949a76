package subwords

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/sugarme/tokenizer/model/wordpiece"
	"github.com/sugarme/tokenizer/normalizer"
)

// wordPiece is BERT's tokenizer: split at punctuation, then take the longest known subwords.
type wordPiece struct {
	model    wordpiece.WordPiece
	unknown  int32
	maxRunes int // a longer piece is unknown
}

func newWordPiece(f *file) (*wordPiece, error) {
	if f.PreTokenizer.Type != "BertPreTokenizer" {
		return nil, fmt.Errorf("the pre_tokenizer is %q; WordPiece is supported with BertPreTokenizer only", f.PreTokenizer.Type)
	}
	unknown, ok := f.Model.Vocab.ids[f.Model.Unknown]
	if !ok {
		return nil, fmt.Errorf("the unk_token %q is not in the vocabulary", f.Model.Unknown)
	}
	maxRunes := cmp.Or(f.Model.MaxWordRunes, 100)
	return &wordPiece{
		model: wordpiece.NewWordPieceBuilder().
			Vocab(&f.Model.Vocab.ids).
			UnkToken(f.Model.Unknown).
			ContinuingSubwordPrefix(f.Model.Prefix).
			MaxInputCharsPerWord(maxRunes).
			Build(),
		unknown:  int32(unknown),
		maxRunes: maxRunes,
	}, nil
}

func (w *wordPiece) appendText(ids []int32, text string) []int32 {
	for piece := range strings.FieldsSeq(setApart(text, normalizer.IsBertPunctuation)) {
		if len(piece) > utf8.UTFMax*w.maxRunes { // Tokenize would say the same, after copying it as runes.
			ids = append(ids, w.unknown)
			continue
		}
		tokens, err := w.model.Tokenize(piece)
		if err != nil { // only for want of an unknown token, which newWordPiece has found
			ids = append(ids, w.unknown)
		}
		for _, token := range tokens {
			ids = append(ids, int32(token.Id))
		}
	}
	return ids
}
