package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"strings"

	"lingmess/internal/text/subwords"
)

// Older folders, and DeBERTa's, have no tokenizer.json. This file builds one from their vocabulary files,
// as transformers does.

// specialTokens are the names that tokenizer_config.json may give to some entries of a vocabulary.
type specialTokens struct {
	Start   specialToken `json:"cls_token"`
	End     specialToken `json:"sep_token"`
	Unknown specialToken `json:"unk_token"`
	Padding specialToken `json:"pad_token"`
	Mask    specialToken `json:"mask_token"`
}

// named returns those that have a name, by their keys.
func (s specialTokens) named() object {
	all := object{"cls_token": s.Start, "sep_token": s.End, "unk_token": s.Unknown, "pad_token": s.Padding, "mask_token": s.Mask}
	maps.DeleteFunc(all, func(_ string, token any) bool { return token == specialToken("") })
	return all
}

// A specialToken is written as a string, or as an object that has it as its content.
type specialToken string

func (t *specialToken) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		return json.Unmarshal(data, &struct {
			Content *string `json:"content"`
		}{(*string)(t)})
	}
	return json.Unmarshal(data, (*string)(t))
}

// withID returns the token, or else the usual one, and its id. That is −1, which loading refuses, if there is none.
func (t specialToken) withID(usual string, ids map[string]int) []any {
	token := cmp.Or(string(t), usual)
	if id, ok := ids[token]; ok {
		return []any{token, id}
	}
	return []any{token, -1}
}

func wordPieceTokenizer(vocabulary string, special specialTokens) ([]byte, error) {
	ids := map[string]int{}
	for id, subword := range lines(vocabulary) {
		ids[subword] = id
	}
	return json.Marshal(object{
		"version": "1.0", "added_tokens": []any{},
		"normalizer": object{
			"type": "BertNormalizer", "clean_text": true, "handle_chinese_chars": true,
			"lowercase": true, "strip_accents": nil,
		},
		"pre_tokenizer": object{"type": "BertPreTokenizer"},
		"post_processor": object{
			"type": "BertProcessing", "cls": special.Start.withID("[CLS]", ids), "sep": special.End.withID("[SEP]", ids),
		},
		"model": object{
			"type": "WordPiece", "vocab": ids, "unk_token": cmp.Or(special.Unknown, "[UNK]"),
			"continuing_subword_prefix": "##", "max_input_chars_per_word": 100,
		},
	})
}

func bpeTokenizer(files fs.FS, merges string, special specialTokens) ([]byte, error) {
	var ids map[string]int
	if err := readJSON(files, "vocab.json", &ids); err != nil {
		return nil, err
	}
	if strings.HasPrefix(merges, "#version") {
		_, merges, _ = strings.Cut(merges, "\n")
	}
	return json.Marshal(object{
		"version": "1.0", "added_tokens": []any{},
		"pre_tokenizer": object{"type": "ByteLevel", "add_prefix_space": true, "trim_offsets": true},
		"post_processor": object{
			"type": "RobertaProcessing", "cls": special.Start.withID("<s>", ids), "sep": special.End.withID("</s>", ids),
			"add_prefix_space": true, "trim_offsets": true,
		},
		"model": object{"type": "BPE", "vocab": ids, "merges": lines(merges)},
	})
}

func sentencePieceTokenizer(model []byte, settings subwords.Settings) ([]byte, error) {
	definition, err := subwords.FromSentencePiece(model, settings.Lowercase != nil && *settings.Lowercase)
	if err != nil {
		return nil, fmt.Errorf("spm.model: %w", err)
	}
	return definition, nil
}

func lines(text string) []string {
	return strings.Split(strings.TrimRight(strings.ReplaceAll(text, "\r\n", "\n"), "\n"), "\n")
}
