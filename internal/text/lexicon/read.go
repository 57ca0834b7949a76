package lexicon

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"golang.org/x/text/unicode/norm"

	"lingmess/categorize"
	"lingmess/internal/text/textfile"
)

//go:embed languages/*.json
var shipped embed.FS

// Codes lists the languages that ship.
func Codes() (codes []string) {
	entries, _ := shipped.ReadDir("languages") // It is embedded.
	for _, entry := range entries {
		codes = append(codes, strings.TrimSuffix(entry.Name(), ".json"))
	}
	return codes
}

// English is the lexicon of every model that names no language.
var English = sync.OnceValue(func() *Lexicon {
	l, err := load(DefaultCode, "")
	if err != nil {
		panic(err) // A test reads every shipped file.
	}
	return l
})

// Load returns the shipped lexicon of a language, or that in the file at path. One of the two may be "".
// The keys that a file leaves out are those of its language's shipped lexicon, if there is one.
func Load(code, path string) (*Lexicon, error) {
	if code == DefaultCode && path == "" { // It is read already.
		return English(), nil
	}
	return load(code, path)
}

func load(code, path string) (_ *Lexicon, err error) {
	if code != "" {
		if code, err = ParseCode(code); err != nil {
			return nil, err
		}
	}
	own := source{name: path}
	if path != "" {
		if err := own.read(); err != nil {
			return nil, err
		}
		if code, err = own.code(code); err != nil {
			return nil, err
		}
	}
	if text, err := shipped.ReadFile("languages/" + code + ".json"); err == nil {
		if err := own.fillIn(text); err != nil {
			return nil, fmt.Errorf("%s.json: %w", code, err)
		}
	} else if path == "" {
		return nil, fmt.Errorf("%w for the language %q, only for %s", ErrNotShipped, code, strings.Join(Codes(), ", "))
	}
	own.file.Code = code
	if err := checkPairs(own.file.Lexicon); err != nil {
		return nil, own.placed(err)
	}
	l, err := New(own.file)
	return l, own.placed(err)
}

// ErrNotShipped is in the chain of the error for a language that needs a file.
var ErrNotShipped = errors.New("no lexicon ships")

// checkPairs asks more than the pair typer does, which must go on taking what saved models have.
func checkPairs(pairs categorize.Lexicon) error {
	pronouns := slices.Concat(pairs.Pronouns...)
	if len(pronouns) == 0 {
		return keyError{"pronouns", errors.New("there are none; a lexicon needs groups of them")}
	}
	if err := checkWords(list{"pronouns", pronouns}, list{"stopwords", pairs.Stopwords}); err != nil {
		return err
	}
	if _, err := categorize.New(pairs); err != nil {
		return keyError{"pronouns", errors.New(strings.TrimPrefix(err.Error(), "categorize: "))}
	}
	return nil
}

// A source is a user's file, with the line of each key that it has.
type source struct {
	name  string
	file  File
	lines map[string]int
}

// read spells the words as a model reads a text's: with straight quotes, and accents composed.
func (s *source) read() error {
	text, err := textfile.ReadFile(s.name)
	if err != nil {
		return err
	}
	return s.parse([]byte(strings.ReplaceAll(norm.NFC.String(text), "’", "'")))
}

func (s *source) parse(text []byte) error {
	s.lines = map[string]int{}
	lineAt := func(offset int64) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		return fmt.Errorf("%s:%d: this is not JSON: %w", s.name, lineAt(max(syntax.Offset-1, 0)), syntax)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	if first, _ := decoder.Token(); first != json.Delim('{') {
		return fmt.Errorf(`%s:1: a lexicon is a JSON object, with keys such as "pronouns" and "stopwords"`, s.name)
	}
	for decoder.More() {
		token, err := decoder.Token()
		key, _ := token.(string)
		key, line := strings.ToLower(key), lineAt(decoder.InputOffset())
		var value json.RawMessage
		if err = cmp.Or(err, decoder.Decode(&value)); err == nil {
			err = decode(key, value, &s.file)
		}
		if earlier, ok := s.lines[key]; ok {
			err = keyError{key, fmt.Errorf("the key is on line %d too", earlier)}
		}
		if s.lines[key] = line; err != nil {
			return s.placed(err)
		}
	}
	return nil
}

// fillIn takes the keys that the file lacks from the text of a shipped lexicon.
func (s *source) fillIn(text []byte) error {
	var values map[string]json.RawMessage
	err := json.Unmarshal(text, &values)
	for key, value := range values {
		if err == nil && s.lines[key] == 0 {
			err = decode(key, value, &s.file)
		}
	}
	return err
}

// decode sets one key of a file.
func decode(key string, value json.RawMessage, file *File) error {
	object, err := json.Marshal(map[string]json.RawMessage{key: value})
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(object))
	decoder.DisallowUnknownFields()
	err = decoder.Decode(file)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		wanted := map[string]string{"slice": "a list in square brackets", "string": "a word in quotes", "bool": "true or false", "struct": "an object"}
		return keyError{key, fmt.Errorf("found a JSON %s where %s belongs", wrong.Value, wanted[wrong.Type.Kind().String()])}
	} else if err != nil {
		return keyError{key, errors.New(strings.Replace(err.Error(), "json: unknown field", "a lexicon has no key", 1))}
	}
	return nil
}

// code returns the language of a file, which must be the wanted one if both are named.
func (s *source) code(wanted string) (string, error) {
	if s.file.Code == "" {
		return cmp.Or(wanted, Undetermined), nil
	}
	code, err := ParseCode(s.file.Code)
	if err == nil && wanted != "" && code != wanted {
		err = fmt.Errorf("the file is for %q, but the language is to be %q", code, wanted)
	}
	if err != nil {
		return "", s.placed(keyError{"code", err})
	}
	return code, nil
}

// placed puts the file's name before an error, and the line of the key that it is about.
func (s *source) placed(err error) error {
	if err == nil {
		return nil
	}
	if fault, ok := errors.AsType[keyError](err); ok && s.lines[fault.key] > 0 {
		return fmt.Errorf("%s:%d: %w", s.name, s.lines[fault.key], err)
	}
	return fmt.Errorf("%s: %w", s.name, err)
}
