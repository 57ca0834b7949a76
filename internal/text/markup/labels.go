package markup

import (
	"regexp"
	"strings"
	"sync"
)

// The parts of the label that starts a line of a chat.
const (
	blank   = `[\t\p{Zs}]`
	clock   = `\d{1,2}:\d\d(?::\d\d)?(?:[.,]\d{1,6})?(?:` + blank + `?(?i:[ap]\.?` + blank + `?m\b\.?)|Z|[+-]\d\d:?\d\d| UTC| GMT)?`
	month   = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]{0,6}\.?`
	weekday = `(?:Mon|Tues?|Wed(?:nes)?|Thu(?:rs)?|Fri|Sat(?:ur)?|Sun)(?:day)?`
	day     = `\d{1,4}[./-]\d{1,2}(?:[./-]\d{1,4})?\.?|(?:` + month + ` \d{1,2}(?:st|nd|rd|th)?|\d{1,2}[ -]` + month + `)(?:,?[ -]\d{2,4})?`
	date    = `(?:(?:` + weekday + `,? )?(?:` + day + `)|` + weekday + `|Today|Yesterday)`
	when    = `(?:` + date + `(?:,? +| at |T))?` + clock
	filler  = `[^\[\]A-Za-z]*` // a date in any order, or a second time
	stamp   = `(?:\[` + filler + when + filler + `\]|\(` + when + `\)|` + when + `)`
	dash    = blank + `*(?:[-–—|,·•]` + blank + `*)?`
	name    = `(?P<name>[\pL@+~][^:：\t<>\[\]()*"“”!?;=|]{0,48}?)`
	aside   = `(?P<firm> \| [^:]+?)?(?: \([^()]+\)| \[[^\[\]]+\]| <[^<>]+>| (?i:to everyone))*` // "Ana | Acme (host)"
	bold    = `(?:\*\*|__)?`
	who     = bold + `\[?` + name + `\]?` + bold + aside
	colon   = bold + ` ?(?::` + bold + `(?:` + blank + `+|$|(?P<touching>[\pL"“]))|：` + bold + blank + `*)`
	lineEnd = `(?: \(?(?i:edited)\)?)?` + blank + `*$`
)

// A form is a way of saying who speaks. A chat keeps to one.
type form int

const (
	noLabel  form = iota
	named         // Ana: Hello
	above         // Ana  10:02, above her words
	withRole      // Ana Ruiz -- Analyst, above her words
	certain       // a time and a colon, or a tag: prose does not look like it
)

// labelForms are tried in order. They are large, so each is compiled when it is first needed.
var labelForms = []struct {
	pattern func() *regexp.Regexp
	form    form
}{
	{lineStart(stamp + blank + `+(?i:from)` + blank + `+` + name + aside + `(?:` + blank + `+(?i:to) [^:]+)?` + colon), certain}, // 10:02 From Ana to Raj:
	{lineStart(stamp + dash + who + colon), certain},                                      // [10:02] Ana:
	{lineStart(who + dash + stamp + colon), certain},                                      // Ana (10:02):
	{lineStart(`(?:` + stamp + blank + `+)?<v(?:\.\S+)? ` + name + aside + `>`), certain}, // <v Ana>
	{lineStart(stamp + blank + `+<[ @+]?` + name + `>` + blank), certain},                 // 10:02 <ana>
	{lineStart(`<[@+]?(?P<name>\pL[\w|-]{1,30})>` + blank), named},                        // <ana>
	{lineStart(`(?:[-*•] ?|>> ?)?` + who + colon + `(?:\[` + when + `\] ?)?`), named},     // Ana:
	{lineStart(who + dash + stamp + lineEnd), above},                                      // Ana  10:02
	{lineStart(stamp + dash + who + lineEnd), above},                                      // [10:02] Ana
}

var (
	leadingStamp = lineStart(stamp + `(?:` + blank + dash + `|$)`)
	nameAlone    = lineStart(who + blank + `*$`)
	anyClock     = regexp.MustCompile(clock)
)

func lineStart(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^` + blank + `*(?:` + pattern + `)`) })
}

// A label is the start of a line that says who speaks.
type label struct {
	speaker string // "" for a label such as "Note:"
	firm    string // " | Acme", which may be all that tells two speakers apart
	role    string // "Chief Financial Officer", with any firm
	length  int    // in bytes
	form    form
	weak    bool // it is a speaker's only if it comes again
}

// longestLabel bounds the part of a line that is looked at.
const longestLabel = 200

func headOf(line string) string { return line[:min(len(line), longestLabel)] }

// readLabel returns the zero label if the line has none that is understood.
func readLabel(line string) label {
	if !strings.ContainsAny(headOf(line), ":：<") {
		return label{}
	}
	for _, candidate := range labelForms {
		if l := matchLabel(candidate.pattern(), candidate.form, line); l.form != noLabel {
			return l
		}
	}
	return label{}
}

func matchLabel(pattern *regexp.Regexp, form form, line string) label {
	match := pattern.FindStringSubmatch(headOf(line))
	if match == nil || len(match[0]) == longestLabel {
		return label{}
	}
	group := func(name string) string {
		if i := pattern.SubexpIndex(name); i >= 0 {
			return match[i]
		}
		return ""
	}
	words := strings.Fields(strings.TrimLeft(group("name"), "@~"))
	switch {
	case !isName(words, form == certain):
		return label{}
	case isHeading(words):
		return label{form: form}
	}
	l := label{speaker: strings.Join(words, " "), firm: group("firm"), length: len(match[0]), form: form}
	if touching := group("touching"); touching != "" {
		l.length = strings.LastIndex(match[0], ":"+touching) + 1
	}
	l.weak = form == named && (group("touching") != "" || strings.Contains(l.speaker, ",")) // "std::map", "Paris, France:"
	return l
}

var (
	// labelEnd is what may part a name from the words that follow it, other than a colon.
	labelEnd    = regexp.MustCompile(`[\]\t|»►▶→]|^<?[^<>]*>|^\([^()]*\)| [-–—] `)
	firstColon  = regexp.MustCompile(`:(?:[^/]|$)|：`)
	parenthesis = regexp.MustCompile(`(.)\([^()]*\)`)
)

// mayBeLabel reports whether a line could start another's turn, in a layout that is not understood: it has a time,
// or a separator follows a few words that are no clause.
func mayBeLabel(line string) bool {
	const time, mostWords, fewWords = "\x00", 12, 4
	head := headOf(strings.TrimSpace(line))
	if strings.Contains(head, ":") {
		head = anyClock.ReplaceAllString(head, time)
	}
	head = parenthesis.ReplaceAllString(head, "$1")
	if end := firstColon.FindStringIndex(head); end != nil && isPhrase(head[:end[0]], mostWords) {
		return true
	}
	if end := labelEnd.FindStringIndex(head); end != nil && isPhrase(head[:end[1]], fewWords) {
		return true
	}
	before, after, isTimed := strings.Cut(head, time)
	if !isTimed || hasLetter(before) {
		return isTimed && isPhrase(before, mostWords) && (isPhrase(after, fewWords) || !hasLetter(after))
	}
	next := wordsOf(after)
	return len(next) > 0 && !isFunctionWord(next[0]) // not "10:30 would suit me"
}
