package markup

import (
	"regexp"
	"slices"
	"strings"

	"lingmess/internal/text/english"
	"lingmess/internal/text/lexicon"
)

var (
	// roleMark parts a name, a firm and a role.
	roleMark = regexp.MustCompile(blank + `*(?:--|[–—|·•(,])` + blank + `*|` + blank + `-` + blank)
	// addressing is what a speaker says to the listeners. A list of staff or of jobs held has none.
	addressing = regexp.MustCompile(`(?i)\b(?:thanks?|welcome|hello|hi|good (?:morning|afternoon|evening|day)|you|your|question)\b|\?`)
	// hosts speak under their role alone.
	hosts       = setOf("Operator Moderator Host")
	firmEndings = setOf("Co Corp Inc LLC Ltd")
	// publicRole is that of someone who often speaks for a firm.
	publicRole = regexp.MustCompile(`\b(?:Chief|C[EFO]O|President|Chair\w*|Investor Relations)\b`)
)

// readRoleLabels finds the speakers of a transcript that has each on a line of its own, with a role:
// "Dana Whitlock -- Chief Financial Officer". The role may have the next line, and may be left out once it was given.
func readRoleLabels(text string, lines []chatLine) {
	labels := withoutRosters(lines, findRoleLabels(text, lines))
	if !isTranscript(text, lines, labels) {
		return
	}
	for _, l := range labels {
		for i := l.first; i <= l.last; i++ {
			lines[i].label = label{speaker: l.speaker, role: l.role, length: lines[i].Len(), form: withRole}
		}
	}
}

// A roleLabel takes the lines from first to last.
type roleLabel struct {
	speaker, role string
	first, last   int
}

func findRoleLabels(text string, lines []chatLine) (labels []roleLabel) {
	bare := func(i int) string {
		if i >= len(lines) || lines[i].Len() > longestLabel || lines[i].form != noLabel && lines[i].length < lines[i].Len() {
			return ""
		}
		return strings.Trim(strings.ReplaceAll(lines[i].In(text), "*", ""), " \t:_")
	}
	roles, isStacked := map[string]string{}, false // once roles have lines of their own, "Acme Bank -- Analyst" is one
	for i := 0; i < len(lines); i++ {
		l := roleLabel{speaker: bare(i), first: i, last: i}
		if mark := roleMark.FindStringIndex(l.speaker); mark != nil {
			l.speaker, l.role = l.speaker[:mark[0]], l.speaker[mark[1]:]
		} else if next := bare(i + 1); next != "" && lines[i+1].breaks == 1 && isRole(next) && !hosts[next] && (isStacked || !isRoleLine(next)) {
			l.role, l.last = next, i+1
		}
		switch role, isKnown := roles[l.speaker]; {
		case l.role == "" && (isKnown || hosts[l.speaker]):
			l.role = role
		case isRole(l.role) && isPersonsName(l.speaker):
			roles[l.speaker], isStacked = l.role, l.last > i
		default:
			continue
		}
		labels, i = append(labels, l), l.last
	}
	if len(roles) == 0 {
		return nil
	}
	return labels
}

func isRoleLine(line string) bool {
	parts := roleMark.Split(line, 2)
	return len(parts) == 2 && isPersonsName(parts[0]) && isRole(parts[1])
}

// isRole takes what follows a name, which may have a firm too.
func isRole(rest string) bool {
	const mostWords = 16
	words := wordsOf(rest)
	isSentence := strings.TrimRight(rest, ".,!?") != rest && len(words) > 0 && !firmEndings[words[len(words)-1]]
	return !isSentence && isPhrase(rest, mostWords) && !soundsSpoken(rest) && !lexicon.StartsLower(rest) &&
		slices.ContainsFunc(roleMark.Split(rest, -1), english.IsRole)
}

func isPersonsName(name string) bool {
	words := strings.Fields(name)
	return (len(words) > 1 || startsWithGivenName(name)) && !lexicon.StartsLower(name) && !isFunctionWord(words[0]) && readName(name).speaker != "" &&
		!english.IsRole(name)
}

// withoutRosters leaves out a list of those who take part. Its last entry opens a turn only if it stands apart, or repeats a name.
func withoutRosters(lines []chatLine, labels []roleLabel) (kept []roleLabel) {
	listed := map[string]bool{}
	for i, l := range labels {
		follows := i > 0 && labels[i-1].last+1 == l.first
		switch {
		case i+1 < len(labels) && labels[i+1].first == l.last+1:
			listed[l.speaker] = true
		case !follows, listed[l.speaker], hosts[l.speaker], lines[l.first].breaks > lines[labels[i-1].first].breaks && labels[i-1].first > 0:
			kept = append(kept, l)
		}
	}
	return kept
}

// isTranscript reports whether the labels stand above what their bearers say. The same lines also sign testimonials, and
// head the entries of a list of staff or of jobs held.
func isTranscript(text string, lines []chatLine, labels []roleLabel) bool {
	if len(labels) == 0 {
		return false
	}
	speakers, spoken, isTalk := map[string]bool{}, 0, false
	for i, l := range labels {
		if l.last+1 == len(lines) {
			return len(speakers) > 1 && isTalk && 2*spoken >= i && speakers[l.speaker] // The text is cut off there.
		}
		end := len(text)
		if i+1 < len(labels) {
			end = lines[labels[i+1].first].Start
		}
		said := text[lines[l.last+1].Start:end]
		if signs(text, lines, l, i == 0) {
			return false
		}
		if first, _, _ := strings.Cut(said, " "); !slices.Contains(strings.Fields(l.speaker+" He She"), first) && (soundsSpoken(said) || addressing.MatchString(said)) {
			spoken++
			isTalk = isTalk || addressing.MatchString(said) || speakers[l.speaker] || startsWithGivenName(l.speaker) || publicRole.MatchString(l.role)
		}
		speakers[l.speaker] = true
	}
	const titleLines = 3 // A lone speaker must open the text: further down, it is a letter inside some other text.
	return isTalk && 2*spoken >= len(labels) && (len(speakers) > 1 || labels[0].first <= titleLines)
}

// signs reports whether a label belongs to the words above it.
func signs(text string, lines []chatLine, l roleLabel, isFirst bool) bool {
	if l.first == 0 {
		return false
	}
	above := lines[l.first-1]
	return isFirst && above.speaker == "" && (firstPerson.MatchString(above.In(text)) || strings.HasSuffix(above.In(text), `"`) || strings.HasSuffix(above.In(text), "”")) ||
		lines[l.first].breaks == 1 && lines[l.last+1].breaks > 1 && soundsSpoken(above.In(text))
}
