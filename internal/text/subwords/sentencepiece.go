package subwords

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// The numbers of fields, and the values of enums, in SentencePiece's sentencepiece_model.proto.
const (
	modelPieces, modelTrainer, modelNormalizer = 1, 2, 3
	pieceText, pieceScore, pieceType           = 1, 2, 3
	trainerModelType                           = 3
	normalizerCharsMap                         = 2

	typeUnknown, typeControl, typeUserDefined = 2, 3, 4
	modelTypeUnigram                          = 1
)

// FromSentencePiece returns the tokenizer.json that transformers makes of DeBERTa's spm.model.
func FromSentencePiece(spmModel []byte, lowercase bool) ([]byte, error) {
	const start, end = "[CLS]", "[SEP]"
	type object = map[string]any
	model, err := parseSentencePiece(spmModel)
	if err != nil {
		return nil, err
	}
	vocab, added, unknown := make([][2]any, len(model.pieces)), []addedToken{}, -1
	for id, p := range model.pieces {
		vocab[id] = [2]any{p.subword, p.score}
		if p.kind == typeUnknown {
			unknown = id
		}
		if p.kind == typeUnknown || p.kind == typeControl || p.kind == typeUserDefined {
			special := p.kind != typeUserDefined || p.subword == start || p.subword == end
			added = append(added, addedToken{ID: id, Content: p.subword, Special: special})
		}
	}
	withID := func(subword string) []any { // −1, which loading refuses, if there is none
		return []any{subword, slices.IndexFunc(model.pieces, func(p piece) bool { return p.subword == subword })}
	}

	var steps []object
	if lowercase {
		steps = append(steps, object{"type": "Lowercase"})
	}
	steps = append(steps, object{"type": "Strip", "strip_left": true, "strip_right": true})
	if len(model.charsMap) > 0 {
		steps = append(steps, object{"type": "Precompiled", "precompiled_charsmap": model.charsMap})
	}
	steps = append(steps, object{"type": "Replace", "pattern": object{"Regex": " {2,}"}, "content": " "})
	metaspace := object{"type": "Metaspace", "replacement": "▁", "prepend_scheme": "always", "split": true}
	return json.Marshal(object{
		"version": "1.0", "added_tokens": added,
		"normalizer":    object{"type": "Sequence", "normalizers": steps},
		"pre_tokenizer": metaspace, "decoder": metaspace,
		"post_processor": object{"type": "BertProcessing", "cls": withID(start), "sep": withID(end)},
		"model":          object{"type": "Unigram", "vocab": vocab, "unk_id": unknown},
	})
}

// sentencePieceModel is the part of a SentencePiece model that decides a word's ids.
type sentencePieceModel struct {
	pieces   []piece
	charsMap []byte
}

type piece struct {
	scoredSubword
	kind uint64
}

func parseSentencePiece(data []byte) (model sentencePieceModel, err error) {
	var r protobufReader
	modelType, complete := uint64(modelTypeUnigram), false
	for number, section := range r.fields(data) {
		switch number {
		case modelPieces:
			model.pieces = append(model.pieces, parsePiece(&r, section.bytes))
		case modelTrainer:
			for number, value := range r.fields(section.bytes) {
				if number == trainerModelType {
					modelType = value.integer
				}
			}
		case modelNormalizer:
			complete = true // It comes last, and a file that was cut between two pieces is still valid protobuf.
			for number, value := range r.fields(section.bytes) {
				if number == normalizerCharsMap {
					model.charsMap = value.bytes
				}
			}
		}
	}
	switch {
	case r.err != nil, !complete:
		return model, errors.New("it is cut short, or is not a SentencePiece model")
	case modelType != modelTypeUnigram:
		return model, fmt.Errorf("its model_type is %d; only Unigram, which is %d, is supported", modelType, modelTypeUnigram)
	}
	return model, nil
}

func parsePiece(r *protobufReader, message []byte) (p piece) {
	for number, value := range r.fields(message) {
		switch number {
		case pieceText:
			p.subword = string(value.bytes)
		case pieceScore:
			p.score = float64(math.Float32frombits(uint32(value.integer)))
		case pieceType:
			p.kind = value.integer
		}
	}
	return p
}

// A protobufReader walks messages without their schema. It keeps the error that ended a walk.
type protobufReader struct{ err error }

// A protobufValue has a string or a message as bytes, and a number as its bits.
type protobufValue struct {
	bytes   []byte
	integer uint64
}

func (r *protobufReader) fields(message []byte) iter.Seq2[protowire.Number, protobufValue] {
	return func(yield func(protowire.Number, protobufValue) bool) {
		for len(message) > 0 {
			number, kind, n := protowire.ConsumeField(message)
			if n < 0 {
				r.err = protowire.ParseError(n)
				return
			}
			var value protobufValue
			switch body := message[protowire.SizeTag(number):n]; kind {
			case protowire.BytesType:
				value.bytes, _ = protowire.ConsumeBytes(body)
			case protowire.VarintType:
				value.integer, _ = protowire.ConsumeVarint(body)
			case protowire.Fixed32Type:
				bits, _ := protowire.ConsumeFixed32(body)
				value.integer = uint64(bits)
			}
			if message = message[n:]; !yield(number, value) {
				return
			}
		}
	}
}
