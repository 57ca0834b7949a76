package subwords

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
)

// file is the part of tokenizer.json that decides a word's ids. It is decoded here because
// sugarme/tokenizer's own reader panics on a malformed file, logs, and ignores some settings.
type file struct {
	AddedTokens   []addedToken  `json:"added_tokens"`
	Normalizer    normalization `json:"normalizer"`
	PreTokenizer  preTokenizer  `json:"pre_tokenizer"`
	PostProcessor postProcessor `json:"post_processor"`
	Model         struct {
		Type         string     `json:"type"`
		Vocab        vocabulary `json:"-"`
		VocabTarget  any        `json:"vocab"` // a field of Vocab
		Merges       []merge    `json:"merges"`
		Unknown      string     `json:"unk_token"`
		Prefix       string     `json:"continuing_subword_prefix"`
		Suffix       string     `json:"end_of_word_suffix"`
		MaxWordRunes int        `json:"max_input_chars_per_word"`
		IgnoreMerges bool       `json:"ignore_merges"`
		UnknownID    *int       `json:"unk_id"`
		ByteFallback bool       `json:"byte_fallback"`
	} `json:"model"`
}

// preTokenizer says where a text is split before the model cuts it.
type preTokenizer struct {
	Type        string         `json:"type"`
	Steps       []preTokenizer `json:"pretokenizers"` // Sequence
	UseRegex    *bool          `json:"use_regex"`     // ByteLevel; null: true
	Replacement string         `json:"replacement"`   // Metaspace
	Split       *bool          `json:"split"`         // null: true
}

// Load reads the contents of a tokenizer.json. The file's truncation and padding are ignored.
func Load(tokenizerJSON []byte) (*Tokenizer, error) { return LoadWith(tokenizerJSON, Settings{}) }

// LoadWith is [Load] for a folder that also has a tokenizer_config.json.
func LoadWith(tokenizerJSON []byte, settings Settings) (*Tokenizer, error) {
	t, err := load(tokenizerJSON, settings)
	if err != nil {
		return nil, fmt.Errorf("tokenizer.json: %w", err)
	}
	return t, nil
}

func load(data []byte, settings Settings) (*Tokenizer, error) {
	var f file
	f.Model.VocabTarget = f.Model.Vocab.target(data)
	err := json.Unmarshal(bytes.TrimPrefix(data, []byte("\ufeff")), &f)
	if err != nil {
		return nil, err
	}
	f.Normalizer.Normalizer = f.Normalizer.With(settings)

	t := &Tokenizer{cache: map[string][]int32{}}
	if t.size, err = f.size(); err != nil {
		return nil, err
	}
	if t.model, err = f.newModel(); err != nil {
		return nil, err
	}
	if t.normalize, err = f.Normalizer.compile(); err != nil {
		return nil, err
	}
	for _, added := range f.AddedTokens {
		switch {
		case added.Special:
		case added.Normalized:
			t.addedNormalized.add(t.normalize(added.Content), added)
		default:
			t.addedRaw.add(added.Content, added)
		}
	}
	if t.start, t.end, err = f.PostProcessor.specialIDs(); err != nil {
		return nil, err
	}
	if min(t.start, t.end) < 0 || int(max(t.start, t.end)) >= t.size {
		return nil, fmt.Errorf("the special ids %d and %d are not both in the vocabulary of %d", t.start, t.end, t.size)
	}
	return t, nil
}

func (f *file) newModel() (model, error) {
	switch kind := f.Model.Type; { // Older files do not name it.
	case kind == "Unigram", kind == "" && f.Model.Vocab.scored != nil:
		return newUnigram(f)
	case kind == "BPE", kind == "" && f.Model.Merges != nil:
		return newByteLevel(f)
	case kind == "WordPiece", kind == "":
		return newWordPiece(f)
	default:
		return nil, fmt.Errorf("the model is %q; only WordPiece, byte-level BPE and Unigram are supported", kind)
	}
}

// size checks the ids and returns the largest plus one.
func (f *file) size() (int, error) {
	size := len(f.Model.Vocab.scored)
	if size+len(f.Model.Vocab.ids) == 0 {
		return 0, errors.New("model.vocab is missing or empty")
	}
	for token, id := range f.Model.Vocab.ids {
		if id < 0 || id >= math.MaxInt32 {
			return 0, fmt.Errorf("the id %d of %q is out of range", id, token)
		}
		size = max(size, id+1)
	}
	for _, added := range f.AddedTokens {
		if added.ID < 0 || added.ID >= math.MaxInt32 {
			return 0, fmt.Errorf("the id %d of the added token %q is out of range", added.ID, added.Content)
		}
		size = max(size, added.ID+1)
	}
	return size, nil
}

// merge is two subwords with a space between. Older files write "a b", newer ones ["a", "b"].
type merge string

func (m *merge) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, (*string)(m))
	}
	var pair []string
	if err := json.Unmarshal(data, &pair); err != nil || len(pair) != 2 {
		return fmt.Errorf("the merge %.80q is not a pair of strings", data)
	}
	*m = merge(pair[0] + " " + pair[1])
	return nil
}

// postProcessor says which special tokens go around a document, in one of two layouts.
type postProcessor struct {
	// BertProcessing and RobertaProcessing: a token and its id.
	Cls [2]json.RawMessage `json:"cls"`
	Sep [2]json.RawMessage `json:"sep"`

	// TemplateProcessing.
	Single []struct {
		SpecialToken struct {
			Name string `json:"id"`
		} `json:"SpecialToken"`
	} `json:"single"`
	SpecialTokens map[string]struct {
		IDs []int32 `json:"ids"`
	} `json:"special_tokens"`
}

func (p *postProcessor) specialIDs() (start, end int32, err error) {
	if len(p.Single) == 3 {
		before := p.SpecialTokens[p.Single[0].SpecialToken.Name].IDs
		after := p.SpecialTokens[p.Single[2].SpecialToken.Name].IDs
		if len(before) == 1 && len(after) == 1 {
			return before[0], after[0], nil
		}
	}
	if json.Unmarshal(p.Cls[1], &start) != nil || json.Unmarshal(p.Sep[1], &end) != nil {
		return 0, 0, errors.New("post_processor does not put one special token before a text and one after it")
	}
	return start, end, nil
}
