package markup

import (
	"regexp"
	"sort"
	"strings"

	"lingmess/internal/offsets"
)

// TurnAt returns the one of Turns that holds the byte of Text at an offset, or nil.
func (p *Prose) TurnAt(at int) *Turn {
	if i := sort.Search(len(p.Turns), func(i int) bool { return p.Turns[i].End > at }); i < len(p.Turns) && p.Turns[i].Start <= at {
		return &p.Turns[i]
	}
	return nil
}

// SpeakerAt returns who says the byte of Text at an offset, or "".
func (p *Prose) SpeakerAt(at int) string {
	if turn := p.TurnAt(at); turn != nil {
		return turn.Speaker
	}
	return ""
}

// MayBeStranger reports whether a byte of Text that is in no turn may be said by someone whose label was not understood.
func (p *Prose) MayBeStranger(at int) bool {
	return p.HasStrangers && len(p.Turns) > 0 && at > p.Turns[0].Start
}

var (
	quotedElement = `(?is:<blockquote\b.*?(?:</blockquote>|\z)|<q[\s>].*?(?:</q>|\z))`
	quotedInHTML  = regexp.MustCompile(quotedElement)
	quotedBlock   = regexp.MustCompile(quotedElement + `|(?m:^[ \t]*>.*(?:\n.*\S.*)*)`)
)

// BlockQuotes returns, in order, the ranges of a source that quote with ">" or with an element of HTML.
func BlockQuotes(source string, kind Kind) []offsets.Range {
	if kind == HTML {
		return matches(quotedInHTML, source)
	}
	return matches(quotedBlock, source)
}

var quotedLine = regexp.MustCompile(`(?:^|[\r\n]) {0,3}>[ >]*\pL`)

// isQuoted reports whether a byte of Text starts a line that the source quotes with ">".
func (p *Prose) isQuoted(at int) bool {
	from, _ := p.ToSource(at, at+1)
	before := p.source().Text[:from]
	rest := strings.TrimRight(before, "> \t*_")
	return strings.Contains(before[len(rest):], ">") && strings.TrimRight(rest, "\r\n") != rest
}

// HasOneVoice reports whether "I" can be taken for one person throughout. That is not so in a chat or a mail, in a text
// that quotes lines, or in one that could be a chat in a layout that is not understood.
func (p *Prose) HasOneVoice() bool {
	if p.isSpoken || quotedLine.MatchString(p.source().Text) {
		return false
	}
	lines, openers, names := parseChat(p.Text), 0, map[string]int{}
	for _, l := range lines {
		line := strings.TrimSuffix(l.In(p.Text), addedStop)
		if name := readName(line).speaker; name != "" { // a heading, unless it comes again
			if names[name]++; names[name] == 2 {
				openers += 2
			} else if names[name] > 2 {
				openers++
			}
		} else if l.speaker != "" || l.byStranger || l.stamp > 0 {
			openers++
		}
	}
	return openers < 2 || 10*openers < len(lines)
}

var (
	firstPerson = regexp.MustCompile(`(?i)\b(?:i(?:[ '’,]|\.?$)|my\b|me\b)`)
	talk        = regexp.MustCompile(`(?i)^\s*(?:yes|yeah|ok|okay|hi|hello|thanks)\b|\b(?:we|our|you|your)\b|\?(?: |$)`)
)

func soundsSpoken(text string) bool { return firstPerson.MatchString(text) || talk.MatchString(text) }
