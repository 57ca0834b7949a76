package store

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"reflect"

	"lingmess/internal/text/subwords"
)

type object = map[string]any

// tokenizerFiles are what a folder says about its tokenizer.
type tokenizerFiles struct {
	definition []byte            // tokenizer.json
	settings   subwords.Settings // from tokenizer_config.json
	generic    object            // what tokenizer_config.json says of a tokenizer that has no class of its own, or nil
}

// genericClass is the class in transformers that takes tokenizer.json as it stands. It has no special tokens of its own.
const genericClass = "PreTrainedTokenizerFast"

// readTokenizer reads tokenizer.json, or builds one from the vocabulary files that older folders have in its place.
func readTokenizer(files fs.FS) (t tokenizerFiles, err error) {
	var config struct {
		subwords.Settings
		specialTokens
		Class string `json:"tokenizer_class"`
	}
	if err := readJSON(files, tokenizerConfigFile, &config); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return t, err
	}
	t.settings = config.Settings
	if config.Class == genericClass { // Else transformers would choose by the model_type: BERT's, for the multilingual MiniLM.
		t.generic = config.named()
		t.generic["tokenizer_class"] = genericClass
	}
	if t.definition, err = readText(files, tokenizerFile); !errors.Is(err, fs.ErrNotExist) {
		return t, err
	}
	if vocabulary, missing := readText(files, "vocab.txt"); missing == nil {
		t.definition, err = wordPieceTokenizer(string(vocabulary), config.specialTokens)
	} else if merges, missing := readText(files, "merges.txt"); missing == nil {
		t.definition, err = bpeTokenizer(files, string(merges), config.specialTokens)
	} else if model, missing := fs.ReadFile(files, "spm.model"); missing == nil {
		t.definition, err = sentencePieceTokenizer(model, t.settings)
	}
	return t, err
}

// marshal returns tokenizer.json, with the settings and without any truncation and padding, and the
// tokenizer_config.json that makes transformers read it as it stands.
func (t tokenizerFiles) marshal() (definition, config []byte, err error) {
	var fields map[string]json.RawMessage
	var file struct {
		Normalizer subwords.Normalizer `json:"normalizer"`
	}
	if err := errors.Join(json.Unmarshal(t.definition, &fields), json.Unmarshal(t.definition, &file)); err != nil {
		return nil, nil, err
	}
	normalizer := file.Normalizer.With(t.settings)
	if !reflect.DeepEqual(normalizer, file.Normalizer) {
		if fields["normalizer"], err = json.Marshal(normalizer); err != nil {
			return nil, nil, err
		}
	}
	fields["truncation"], fields["padding"] = nil, nil
	if definition, err = json.Marshal(fields); err != nil {
		return nil, nil, err
	}
	var settings any = normalizer.Settings()
	if t.generic != nil {
		settings = t.generic
	}
	config, err = json.MarshalIndent(settings, "", "  ")
	return definition, append(config, '\n'), err
}

func readJSON(files fs.FS, name string, into any) error {
	text, err := readText(files, name)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(text, into); err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}
