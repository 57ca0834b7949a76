package subwords

import (
	"container/heap"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/sugarme/tokenizer/model/bpe"
	"github.com/sugarme/tokenizer/pretokenizer"
)

// byteLevel is the tokenizer of RoBERTa and ModernBERT: split as GPT-2 does, then merge each piece's bytes by rank.
type byteLevel struct {
	byteIDs [256]int
	merges  bpe.Merges
}

func newByteLevel(f *file) (*byteLevel, error) {
	switch pre := f.PreTokenizer; {
	case pre.Type != "ByteLevel":
		return nil, fmt.Errorf("the pre_tokenizer is %q; BPE is supported with ByteLevel only", pre.Type)
	case pre.UseRegex != nil && !*pre.UseRegex:
		return nil, errors.New("BPE is not supported with use_regex off")
	case f.Model.Prefix != "", f.Model.Suffix != "", f.Model.IgnoreMerges:
		return nil, errors.New("BPE is not supported with continuing_subword_prefix, end_of_word_suffix or ignore_merges")
	}
	b := &byteLevel{}
	for value := range b.byteIDs {
		id, ok := f.Model.Vocab.ids[pretokenizer.BytesChar[byte(value)]]
		if !ok && (value == 0xc0 || value == 0xc1 || value > 0xf4) { // UTF-8 has no such byte, so ModernBERT has no id for it.
			id, ok = b.byteIDs['?'], true
		}
		if !ok {
			return nil, fmt.Errorf("the vocabulary lacks the byte %#02x", value)
		}
		b.byteIDs[value] = id
	}
	lines := make([]string, len(f.Model.Merges))
	for i, line := range f.Model.Merges {
		lines[i] = string(line)
	}
	merges, err := bpe.CreateMerges(f.Model.Vocab.ids, lines)
	if err != nil {
		return nil, fmt.Errorf("model.merges: %s", strings.TrimSpace(err.Error()))
	}
	b.merges = *merges
	return b, nil
}

// maxPieceBytes bounds the memory of merging, which is about 50 times a piece's. A longer piece is merged in parts.
const maxPieceBytes = 1 << 16

func (b *byteLevel) appendText(ids []int32, text string) []int32 {
	if text[0] != ' ' {
		text = " " + text
	}
	for text != "" {
		n := pieceLength(text)
		for start := 0; start < n; start += maxPieceBytes {
			ids = b.appendPiece(ids, text[start:min(n, start+maxPieceBytes)])
		}
		text = text[n:]
	}
	return ids
}

// pieceLength returns the length of the match, at the start of s, of GPT-2's pattern:
//
//	's|'t|'re|'ve|'m|'ll|'d| ?\p{L}+| ?\p{N}+| ?[^\s\p{L}\p{N}]+|\s+(?!\S)|\s+
func pieceLength(s string) int {
	for _, clitic := range [...]string{"'s", "'t", "'re", "'ve", "'m", "'ll", "'d"} {
		if strings.HasPrefix(s, clitic) {
			return len(clitic)
		}
	}
	body := s
	if len(s) > 1 && s[0] == ' ' {
		body = s[1:]
	}
	first, _ := utf8.DecodeRuneInString(body)
	kind := classOf(first)
	n := len(s) - len(strings.TrimLeftFunc(body, func(r rune) bool { return classOf(r) == kind }))
	if _, last := utf8.DecodeLastRuneInString(s[:n]); kind == space && n < len(s) && last < n {
		return n - last // the last space goes with what follows
	}
	return n
}

type class int

const (
	letter class = iota
	number
	space
	other
)

func classOf(r rune) class {
	switch {
	case unicode.IsLetter(r):
		return letter
	case unicode.IsNumber(r):
		return number
	case unicode.IsSpace(r):
		return space
	default:
		return other
	}
}

// symbol is a node in the linked list of a piece's subwords. It sits at the index of its first byte.
type symbol struct{ id, previous, next int }

// absorbed is the id of a symbol that was merged into the one before it. No merge names it.
const absorbed = -1

// appendPiece merges by lowest rank, leftmost first, in O(n log n).
func (b *byteLevel) appendPiece(ids []int32, piece string) []int32 {
	symbols := make([]symbol, len(piece))
	for i := range symbols {
		symbols[i] = symbol{id: b.byteIDs[piece[i]], previous: i - 1, next: i + 1}
	}
	mergeAt := func(left int) (bpe.PairVal, bool) {
		if left < 0 || symbols[left].next == len(symbols) {
			return bpe.PairVal{}, false
		}
		m, ok := b.merges[bpe.Pair{C1: symbols[left].id, C2: symbols[symbols[left].next].id}]
		return m, ok
	}
	var queue mergeQueue
	offer := func(left int) {
		if m, ok := mergeAt(left); ok {
			heap.Push(&queue, candidate{rank: m.Rank, left: left})
		}
	}
	for i := range symbols {
		offer(i)
	}
	for len(queue) > 0 {
		best := queue[0]
		heap.Pop(&queue)
		m, ok := mergeAt(best.left)
		if !ok || m.Rank != best.rank {
			continue // a neighbour has merged since this was offered
		}
		left := &symbols[best.left]
		right := &symbols[left.next]
		left.id, left.next, right.id = m.NewId, right.next, absorbed
		if left.next < len(symbols) {
			symbols[left.next].previous = best.left
		}
		offer(left.previous)
		offer(best.left)
	}
	for i := 0; i < len(symbols); i = symbols[i].next {
		ids = append(ids, int32(symbols[i].id))
	}
	return ids
}

type candidate struct{ rank, left int }

// mergeQueue is a heap of candidate merges. Its user reads the best before popping it.
type mergeQueue []candidate

func (q mergeQueue) Len() int      { return len(q) }
func (q mergeQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q mergeQueue) Less(i, j int) bool {
	return q[i].rank < q[j].rank || q[i].rank == q[j].rank && q[i].left < q[j].left
}

func (q *mergeQueue) Push(x any) {
	if c, ok := x.(candidate); ok {
		*q = append(*q, c)
	}
}

func (q *mergeQueue) Pop() any {
	*q = (*q)[:len(*q)-1]
	return nil
}
