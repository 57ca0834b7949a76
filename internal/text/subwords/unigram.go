package subwords

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// unigram is SentencePiece's tokenizer, which XLM-RoBERTa and DeBERTa-v3 use: mark the start of each word, then take
// the subwords whose scores have the highest sum.
//
// The one in sugarme/tokenizer gives other ids: it adds a bonus for length, and knows no subword of over 20 bytes.
type unigram struct {
	ids      map[string]int32
	scores   []float64 // log probabilities, by id
	unknown  int32
	maxRunes int // of any subword

	mark        string // stands for a space: "▁"
	splitFields bool   // any white space separates, and a run of it counts once
}

// unknownPenalty is how far an unknown character scores below the rarest subword.
const unknownPenalty = 10

func newUnigram(f *file) (*unigram, error) {
	entries := f.Model.Vocab.scored
	switch unknown := f.Model.UnknownID; {
	case unknown == nil || *unknown < 0 || *unknown >= len(entries):
		return nil, fmt.Errorf("the unk_id is missing, or not in the vocabulary of %d", len(entries))
	case f.Model.ByteFallback:
		return nil, errors.New("a Unigram model is not supported with byte_fallback")
	}
	u := &unigram{
		ids:     make(map[string]int32, len(entries)),
		scores:  make([]float64, len(entries)),
		unknown: int32(*f.Model.UnknownID),
	}
	if err := u.setPreTokenizer(f.PreTokenizer); err != nil {
		return nil, err
	}
	for id, entry := range entries {
		u.ids[entry.subword], u.scores[id] = int32(id), entry.score
		u.maxRunes = max(u.maxRunes, utf8.RuneCountInString(entry.subword))
	}
	u.scores[u.unknown] = slices.Min(u.scores) - unknownPenalty
	delete(u.ids, entries[u.unknown].subword)
	for _, added := range f.AddedTokens {
		if added.Special { // The vocabulary lists "</s>" too, with the best score of all.
			delete(u.ids, added.Content)
		}
	}
	return u, nil
}

func (u *unigram) setPreTokenizer(pre preTokenizer) error {
	steps := []preTokenizer{pre}
	if pre.Type == "Sequence" && len(pre.Steps) > 0 {
		steps = pre.Steps
	}
	if len(steps) > 1 && steps[0].Type == "WhitespaceSplit" {
		u.splitFields, steps = true, steps[1:]
	}
	for i, step := range steps {
		if i > 0 || step.Type != "Metaspace" {
			return fmt.Errorf("the pre_tokenizer has %q; Unigram is supported with Metaspace only, alone or after WhitespaceSplit", step.Type)
		}
	}
	if u.mark = steps[0].Replacement; utf8.RuneCountInString(u.mark) != 1 {
		return fmt.Errorf("the replacement %q of Metaspace is not one character", u.mark)
	}
	if split := steps[0].Split; split != nil && !*split {
		return errors.New("a Unigram model is not supported with Metaspace's split off")
	}
	return nil
}

func (u *unigram) appendText(ids []int32, text string) []int32 {
	if !u.splitFields {
		return u.appendMarked(ids, strings.ReplaceAll(text, " ", u.mark))
	}
	for field := range strings.FieldsSeq(text) {
		ids = u.appendMarked(ids, field)
	}
	return ids
}

// appendMarked starts a piece at the start of text, and at each mark in it.
func (u *unigram) appendMarked(ids []int32, text string) []int32 {
	for piece := range strings.SplitSeq(strings.TrimPrefix(text, u.mark), u.mark) {
		ids = u.appendPiece(ids, u.mark+piece)
	}
	return ids
}

// A path is the best way found to cut a piece up to some byte. It holds its last subword.
type path struct {
	score     float64
	id, bytes int32
}

// appendPiece is Viterbi's algorithm, in O(n × maxRunes). Of equal paths, the one with the longer last subword wins.
func (u *unigram) appendPiece(ids []int32, piece string) []int32 {
	best := make([]path, len(piece)+1)
	for start := range piece {
		for end, runes := start, 1; end < len(piece) && runes <= max(u.maxRunes, 1); runes++ {
			_, size := utf8.DecodeRuneInString(piece[end:])
			end += size
			id, ok := u.ids[piece[start:end]]
			if !ok {
				if runes > 1 {
					continue
				}
				id = u.unknown
			}
			if score := best[start].score + u.scores[id]; best[end].bytes == 0 || score > best[end].score {
				best[end] = path{score: score, id: id, bytes: int32(end - start)}
			}
		}
	}
	first := len(ids)
	for end := len(piece); end > 0; end -= int(best[end].bytes) {
		if id := best[end].id; id != u.unknown || len(ids) == first || ids[len(ids)-1] != id { // Unknown neighbours are one.
			ids = append(ids, id)
		}
	}
	slices.Reverse(ids[first:])
	return ids
}
