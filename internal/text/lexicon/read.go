package lexicon

import (
	"bytes"
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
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
	l, err := Load(english, "")
	if err != nil {
		panic(err) // A test reads every shipped file.
	}
	return l
})

// Load returns the shipped lexicon of a language, or that in the file at path. One of the two may be "".
// The keys that a file leaves out are those of its language's shipped lexicon, if there is one.
func Load(code, path string) (_ *Lexicon, err error) {
	if code != "" {
		if code, err = ParseCode(code); err != nil {
			return nil, err
		}
	}
	own := source{name: path}
	if path != "" {
		if own, err = readSource(path); err != nil {
			return nil, err
		}
		if code, err = own.code(code); err != nil {
			return nil, err
		}
	}
	base := source{values: map[string]json.RawMessage{}}
	if text, err := shipped.ReadFile("languages/" + code + ".json"); err == nil {
		if base, err = parse(code+".json", text); err != nil {
			return nil, err
		}
	} else if path == "" {
		return nil, fmt.Errorf("%w for the language %q, only for %s", ErrNotShipped, code, strings.Join(Codes(), ", "))
	}
	maps.Copy(base.values, own.values)
	var file File
	for key, value := range base.values {
		if err := decode(key, value, &file); err != nil {
			return nil, err
		}
	}
	file.Code = code
	if err := checkPairs(file.Lexicon); err != nil {
		return nil, own.placed(err)
	}
	l, err := New(file)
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

// A source is a file's keys, each with its value and its line.
type source struct {
	name   string
	values map[string]json.RawMessage
	lines  map[string]int
}

// readSource spells the words as a model reads a text's: with straight quotes, and accents composed.
func readSource(path string) (source, error) {
	text, err := textfile.ReadFile(path)
	if err != nil {
		return source{}, err
	}
	return parse(path, []byte(strings.ReplaceAll(norm.NFC.String(text), "’", "'")))
}

func parse(name string, text []byte) (source, error) {
	s := source{name, map[string]json.RawMessage{}, map[string]int{}}
	lineAt := func(offset int64) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	if syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal(text, new(json.RawMessage))); ok {
		return s, fmt.Errorf("%s:%d: this is not JSON: %w", name, lineAt(max(syntax.Offset-1, 0)), syntax)
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	if first, _ := decoder.Token(); first != json.Delim('{') {
		return s, fmt.Errorf(`%s:1: a lexicon is a JSON object, with keys such as "pronouns" and "stopwords"`, name)
	}
	for decoder.More() {
		token, err := decoder.Token()
		key, _ := token.(string)
		key, line := strings.ToLower(key), lineAt(decoder.InputOffset())
		var value json.RawMessage
		if err = cmp.Or(err, decoder.Decode(&value)); err == nil {
			err = decode(key, value, new(File))
		}
		if earlier, ok := s.lines[key]; ok {
			err = keyError{key, fmt.Errorf("the key is on line %d too", earlier)}
		}
		if s.values[key], s.lines[key] = value, line; err != nil {
			return s, s.placed(err)
		}
	}
	return s, nil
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
func (s source) code(wanted string) (string, error) {
	var written string
	if _ = json.Unmarshal(s.values["code"], &written); written == "" { // It is absent, or known to be a string.
		return cmp.Or(wanted, Undetermined), nil
	}
	code, err := ParseCode(written)
	if err == nil && wanted != "" && code != wanted {
		err = fmt.Errorf("the file is for %q, but the language is to be %q", code, wanted)
	}
	if err != nil {
		return "", s.placed(keyError{"code", err})
	}
	return code, nil
}

// placed puts the file's name before an error, and the line of the key that it is about.
func (s source) placed(err error) error {
	if err == nil {
		return nil
	}
	if fault, ok := errors.AsType[keyError](err); ok && s.lines[fault.key] > 0 {
		return fmt.Errorf("%s:%d: %w", s.name, s.lines[fault.key], err)
	}
	return fmt.Errorf("%s: %w", s.name, err)
}
