// Package subwords turns words into the ids that an encoder reads, as Hugging Face's tokenizers
// library does for each word alone. It reads a tokenizer.json of BERT's kind (WordPiece), of
// RoBERTa's (byte-level BPE) or of XLM-RoBERTa's (Unigram).
//
// WordPiece, BPE's tables and SentencePiece's trie come from sugarme/tokenizer. Its Encode calls are not used: they keep
// accents that BERT strips, break ties between merges wrongly, apply the file's truncation and take quadratic time.
// A special token's spelling in a word, such as "[SEP]", is plain text here.
package subwords

import (
	"strings"
	"sync"
)

// The cache holds a book's vocabulary in a few megabytes, and starts again when it is full.
const (
	maxCachedWords     = 1 << 15
	maxCachedWordBytes = 32
)

// model is one way of cutting a normalised text, which is not empty, into subwords.
type model interface {
	appendText(ids []int32, text string) []int32
}

// Tokenizer encodes words. It is safe for concurrent use.
type Tokenizer struct {
	// A word goes through these four in order.
	addedRaw        addedTokens
	normalize       func(string) string
	addedNormalized addedTokens
	model           model

	start, end int32
	size       int

	mu    sync.RWMutex
	cache map[string][]int32
}

// Start returns the id that opens a document: [CLS] or <s>.
func (t *Tokenizer) Start() int32 { return t.start }

// End returns the id that closes a document: [SEP] or </s>.
func (t *Tokenizer) End() int32 { return t.end }

// Size returns the largest id plus one.
func (t *Tokenizer) Size() int { return t.size }

// Append appends a word's ids to ids. It adds none for a word that is empty, or that
// normalisation removes, as BERT's does a control character.
func (t *Tokenizer) Append(ids []int32, word string) []int32 {
	if len(word) > maxCachedWordBytes {
		return t.encode(ids, word)
	}
	t.mu.RLock()
	encoded, ok := t.cache[word]
	t.mu.RUnlock()
	if !ok {
		encoded = t.encode(nil, word)
		t.remember(word, encoded)
	}
	return append(ids, encoded...)
}

func (t *Tokenizer) encode(ids []int32, word string) []int32 {
	return t.addedRaw.appendText(ids, word, func(ids []int32, text string) []int32 {
		return t.addedNormalized.appendText(ids, t.normalize(text), t.model.appendText)
	})
}

func (t *Tokenizer) remember(word string, ids []int32) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.cache) >= maxCachedWords {
		clear(t.cache)
	}
	t.cache[strings.Clone(word)] = ids // a slice of the document would keep all of it alive
}
