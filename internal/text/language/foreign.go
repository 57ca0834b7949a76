package language

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/abadojack/whatlanggo"
)

const (
	sampleBytes = 1500 // from each of three places
	fewestWords = 6    // names aside
	// tellingShare is how many of a text's words must be in one of the lists below to count.
	tellingShare = 0.12
	// leastLead is how sure the detector must be, from 0 to 1, of another language against the model's.
	leastLead = 0.8
)

// commonEnglish leaves out words that are also common in other languages, such as "a", "in", "is", "was" and "he".
var commonEnglish = strings.Fields(`about after and any are at be because been before but can could did does each from had have him his how
	if into it its more must not of only other our said she should some than that the their them then there these they this those to
	two very were what when where which while who with would you your`)

// commonElsewhere are short words of other languages in the Latin alphabet that are not English words too.
var commonElsewhere = strings.Fields(`aber al att auch auf av aan bir bu che como con cu da dan dari das dat de dei del della dem den
	der des det di du een ein eine el ela ele ella elle em en er es est et ett fue gli haar har het hij ich ik il ils ini itu ja je jest kwa la las
	le les lo los maar mais mit na naar nach ne nel nem ni nicht nie niet non och og oli op ou para pas por que qui se ses si sich sie
	sind su sur sus te uma un una und une va ve von voor ya yang ze zich zij zijn zu`)

var quotation = regexp.MustCompile(`"[^"\n]*"|“[^”\n]*”`)

// Foreign reports whether prose is plainly not in the language with an ISO 639 code, and if so which it seems to be in.
// The code "" means English. For a code that it does not know, no text is foreign.
// A false alarm stops a good text from being rewritten, so doubt counts for the model's language.
func Foreign(prose, code string) (name string, foreign bool) {
	code, _, _ = strings.Cut(strings.ToLower(code), "-")
	own, ok := byCode()[cmp.Or(code, "en")]
	if !ok {
		return "", false
	}
	text := sample(prose)
	words := commonWords(quotation.ReplaceAllString(text, " "))
	if len(words) < fewestWords || own == whatlanggo.Eng && mayBeEnglish(words, commonWords(text)) {
		return "", false
	}
	text = strings.Join(words, " ")
	best := whatlanggo.DetectLang(text)
	if best < 0 || best == own {
		return "", false
	}
	// The detector's confidence is its lead over the second best, which says little between Spanish and Portuguese.
	duel := whatlanggo.DetectWithOptions(text, whatlanggo.Options{Whitelist: map[whatlanggo.Lang]bool{own: true, best: true}})
	if duel.Lang != best || duel.Confidence < leastLead {
		return "", false
	}
	return best.String(), true
}

// Name returns the English name of the language with an ISO 639 code, or the code if it is not known.
func Name(code string) string {
	if lang, ok := byCode()[code]; ok && code != "" {
		return lang.String()
	}
	return code
}

var byCode = sync.OnceValue(func() map[string]whatlanggo.Lang {
	languages := map[string]whatlanggo.Lang{}
	for lang := range whatlanggo.Langs {
		languages[lang.Iso6391()], languages[lang.Iso6393()] = lang, lang
	}
	return languages
})

// sample takes the start, the middle and the end, so that a long text costs no more than a short one.
func sample(text string) string {
	if len(text) <= 3*sampleBytes {
		return text
	}
	return text[:sampleBytes] + "\n" + text[len(text)/2:][:sampleBytes] + "\n" + text[len(text)-sampleBytes:]
}

// commonWords leaves out what belongs to no language: names, numbers, addresses and identifiers.
// In a text mostly in a script without spaces, each character counts as a word.
func commonWords(text string) (words []string) {
	if unspaced := strings.Map(keepUnspaced, text); 2*len(unspaced) > len(text) {
		return strings.Split(unspaced, "")
	}
	opening := true
	for field := range strings.FieldsSeq(text) {
		word := strings.TrimFunc(field, unicode.IsPunct)
		lower := strings.ToLower(word)
		if word != "" && (word == lower || opening) && !strings.ContainsFunc(word, isNotSpelling) {
			words = append(words, lower)
		}
		opening = strings.ContainsAny(field[len(field)-1:], ".!?")
	}
	return words
}

func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func keepUnspaced(r rune) rune {
	if isUnspaced(r) {
		return r
	}
	return -1
}

func isNotSpelling(r rune) bool {
	return isUnspaced(r) || !unicode.IsLetter(r) && !unicode.IsMark(r) && !strings.ContainsRune("'’-", r)
}

// mayBeEnglish guards the detector, which knows only triples of letters, and takes a list of pasta for Italian.
func mayBeEnglish(unquoted, all []string) bool {
	isEnglish := func(word string) bool { return slices.Contains(commonEnglish, word) }
	isOther := func(word string) bool {
		return slices.Contains(commonElsewhere, word) || strings.ContainsFunc(word, func(r rune) bool { return r > unicode.MaxASCII && r != '’' })
	}
	english := max(share(unquoted, isEnglish), share(all, isEnglish))
	return english >= tellingShare || share(unquoted, isOther) < tellingShare+english
}

func share(words []string, is func(string) bool) float64 {
	count := 0
	for _, word := range words {
		if is(word) {
			count++
		}
	}
	return float64(count) / float64(len(words))
}
