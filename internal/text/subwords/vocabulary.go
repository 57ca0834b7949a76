package subwords

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	sugarme "github.com/sugarme/tokenizer/model"
)

// vocabulary is model.vocab, in either of its shapes.
type vocabulary struct {
	ids    sugarme.Vocab   // WordPiece and BPE: {"subword": id}
	scored []scoredSubword // Unigram: [["subword", score]], by id
}

var listedVocabulary = regexp.MustCompile(`"vocab"\s*:\s*\[`)

// target returns the field that a tokenizer.json's vocabulary decodes into. An UnmarshalJSON method could choose too,
// but would have the file scanned twice more.
func (v *vocabulary) target(tokenizerJSON []byte) any {
	if listedVocabulary.Match(tokenizerJSON) {
		return &v.scored
	}
	v.ids = make(sugarme.Vocab, min(len(tokenizerJSON)/16, 1<<16)) // growing it would be a fifth of the time
	return &v.ids
}

type scoredSubword struct {
	subword string
	score   float64
}

func (s *scoredSubword) UnmarshalJSON(pair []byte) (err error) {
	if comma := bytes.LastIndexByte(pair, ','); comma > 0 && pair[0] == '[' {
		quoted := bytes.TrimSpace(pair[1:comma])
		if s.subword, err = strconv.Unquote(string(quoted)); err != nil { // Go lacks some of JSON's escapes, but is faster.
			err = json.Unmarshal(quoted, &s.subword)
		}
		if err == nil {
			s.score, err = parseScore(string(bytes.TrimSpace(pair[comma+1 : len(pair)-1])))
		}
		if err == nil {
			return nil
		}
	}
	return fmt.Errorf("model.vocab has %.80s, which is not a subword and its score", pair)
}

// parseScore rounds as Hugging Face's JSON reader does: first the digits, then their quotient by a power of ten.
// That is off in the last bit for a quarter of XLM-RoBERTa's scores, and decides between two orders of the same subwords.
func parseScore(number string) (float64, error) {
	whole, fraction, _ := strings.Cut(number, ".")
	digits, err := strconv.ParseInt(whole+fraction, 10, 64)
	if err != nil { // It has an exponent, or more digits than any tool writes.
		return strconv.ParseFloat(number, 64)
	}
	return float64(digits) / math.Pow10(len(fraction)), nil
}
