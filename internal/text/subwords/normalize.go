package subwords

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"github.com/sugarme/tokenizer/normalizer"
	"golang.org/x/text/unicode/norm"
)

// normalization is the normalizer section of tokenizer.json, with the fields of all its types.
type normalization struct {
	Normalizer                 // the type, and BERT's fields
	Steps      []normalization `json:"normalizers"`          // Sequence
	CharsMap   []byte          `json:"precompiled_charsmap"` // Precompiled
	StripLeft  bool            `json:"strip_left"`           // Strip
	StripRight bool            `json:"strip_right"`
	Content    string          `json:"content"` // Replace
	Pattern    struct {
		String string `json:"String"`
		Regex  string `json:"Regex"`
	} `json:"pattern"`
}

var unicodeForms = map[string]norm.Form{"NFC": norm.NFC, "NFD": norm.NFD, "NFKC": norm.NFKC, "NFKD": norm.NFKD}

// spacePatterns has, in Go's syntax, the patterns that transformers writes. Others are refused, since the same
// pattern can mean something else here: Go's \s and \w know ASCII only.
var spacePatterns = map[string]string{
	` {2,}`:           ` {2,}`,
	`\s{2,}|[\n\r\t]`: `[\t-\r\x85\p{Z}]{2,}|[\n\r\t]`,
}

// compile returns the function that normalises a text.
func (n normalization) compile() (func(string) string, error) {
	if form, ok := unicodeForms[n.Type]; ok {
		return form.String, nil
	}
	switch n.Type {
	case "", "Sequence":
		return compileSequence(n.Steps)
	case "BertNormalizer":
		return n.asBERT, nil
	case "Lowercase":
		return lowercase, nil
	case "Strip":
		return n.strip, nil
	case "Replace":
		return n.compileReplace()
	case "Precompiled":
		m, err := newCharsMap(n.CharsMap)
		if err != nil {
			return nil, err
		}
		return m.normalize, nil
	}
	return nil, fmt.Errorf("the normalizer is %q, which is not supported", n.Type)
}

func compileSequence(sequence []normalization) (_ func(string) string, err error) {
	steps := make([]func(string) string, len(sequence))
	for i, step := range sequence {
		if steps[i], err = step.compile(); err != nil {
			return nil, err
		}
	}
	return func(text string) string {
		for _, step := range steps {
			text = step(text)
		}
		return text
	}, nil
}

func (n normalization) compileReplace() (func(string) string, error) {
	if n.Pattern.String != "" {
		return strings.NewReplacer(n.Pattern.String, n.Content).Replace, nil
	}
	translated, ok := spacePatterns[n.Pattern.Regex]
	if !ok {
		return nil, fmt.Errorf("the normalizer replaces the pattern %q, which is not supported", n.Pattern.Regex)
	}
	pattern := regexp.MustCompile(translated)
	return func(text string) string { return pattern.ReplaceAllLiteralString(text, n.Content) }, nil
}

func (n normalization) strip(text string) string {
	if n.StripLeft {
		text = strings.TrimLeftFunc(text, unicode.IsSpace)
	}
	if n.StripRight {
		text = strings.TrimRightFunc(text, unicode.IsSpace)
	}
	return text
}

func (n normalization) asBERT(text string) string {
	if n.CleanText {
		text = strings.Map(clean, text)
	}
	if n.SpaceChinese {
		text = setApart(text, normalizer.IsChinese)
	}
	if n.StripAccents == nil && n.Lowercase || n.StripAccents != nil && *n.StripAccents {
		text = strings.Map(dropAccent, norm.NFD.String(text))
	}
	if n.Lowercase {
		text = lowercase(text)
	}
	return text
}

// clean drops control characters, and makes all white space alike.
func clean(r rune) rune {
	switch {
	case r == '\t', r == '\n', r == '\r':
		return ' '
	case r == unicode.ReplacementChar, unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co):
		return -1
	case unicode.IsSpace(r):
		return ' '
	}
	return r
}

func dropAccent(r rune) rune {
	if unicode.Is(unicode.Mn, r) {
		return -1
	}
	return r
}

func lowercase(text string) string {
	return strings.ToLower(strings.ReplaceAll(text, "İ", "i\u0307")) // the one letter whose lower case is two code points
}

// setApart puts spaces around each character of a kind.
func setApart(text string, is func(rune) bool) string {
	if !strings.ContainsFunc(text, is) {
		return text
	}
	var b strings.Builder
	for _, r := range text {
		if is(r) {
			b.WriteString(" " + string(r) + " ")
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
