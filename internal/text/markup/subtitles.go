package markup

import (
	"cmp"
	"regexp"
	"strings"

	"golang.org/x/net/html"

	"lingmess/internal/offsets"
	"lingmess/internal/text/lexicon"
)

const (
	cueTime = `(?:\d+:)?\d{1,2}:\d{1,2}(?:[.,]\d+)?`
	// cueTag is a tag of WebVTT or SubRip, or a time inside a cue. Ruby text goes with its tags.
	cueTag = `<rt>[^<]*|(?i:</?(?:[bciuv]|font|lang|rt|ruby)(?:[.\s][^<>]*)?>)|<` + cueTime + `>|\{\\[^{}]*\}`
)

var (
	cueTiming = regexp.MustCompile(`(?m)(?:^|\r)[ \t]*` + cueTime + `[ \t]*-->[ \t]*` + cueTime + `(?:[ \t]+\S+:\S+)*[ \t]*(?:\r|$)`)
	notCue    = regexp.MustCompile(`^(?:WEBVTT|NOTE|STYLE|REGION)(?:\s|$)`)
	voiceTag  = regexp.MustCompile(`<v(?:\.[^\s<>]*)?[ \t]+([^<>]*)>|</v>`)
	cueStart  = regexp.MustCompile(`^(?:\s|` + cueTag + `)*`)
	// newVoice is how subtitles show that someone else speaks.
	newVoice = regexp.MustCompile(`^(?:[-–—]|>>|&gt;&gt;)`)
)

func isWebVTT(text string) bool { return strings.HasPrefix(trimStart(text), "WEBVTT") }

func isSubtitles(text string) bool {
	return isWebVTT(text) || strings.Contains(text, "-->") && cueTiming.MatchString(text)
}

// readSubtitles reads WebVTT or SubRip. Only the text of the cues is prose.
func readSubtitles(under *Prose) *Prose {
	s := inSubRip
	if isWebVTT(under.Text) {
		s = inWebVTT
	}
	lines := parseCues(under.Text, s == inWebVTT)
	settleSpeakers(under.Text, lines)
	p := readTurns(under, lines, s)
	p.Keep(func() []offsets.Range { return findRolledEnds(p.Text) })
	return p
}

// findRolledEnds returns the last word of each line that the next one repeats, as rolling captions do.
// What follows such a word is not the rest of its sentence, by which the two kinds of "her" are told apart.
func findRolledEnds(text string) (found []offsets.Range) {
	lines := chatLines(text)
	for i := 1; i < len(lines); i++ {
		if before := lines[i-1]; strings.HasPrefix(lines[i].In(text), before.In(text)) {
			found = append(found, offsets.Range{Start: before.Start + strings.LastIndex(before.In(text), " ") + 1, End: before.End})
		}
	}
	return found
}

// parseCues leaves out the header, comments, styles, regions, and each cue's identifier and timing.
func parseCues(text string, webVTT bool) (lines []chatLine) {
	all := chatLines(text)
	isTiming := func(i int) bool {
		if i == len(all) {
			return false
		}
		start, _, hasArrow := strings.Cut(all[i].In(text), "-->")
		return hasArrow && (webVTT && !hasLetter(start) || cueTiming.MatchString(all[i].In(text)))
	}
	outsideCues, opensCue, hadVoice := false, false, false
	for i, l := range all {
		line, opensBlock := strings.TrimSpace(l.In(text)), i == 0 || l.breaks > 1
		switch {
		case isTiming(i):
			outsideCues, opensCue = false, true
		case outsideCues, webVTT && opensBlock && notCue.MatchString(line):
			outsideCues = true
		case isTiming(i+1) && all[i+1].breaks == 1 && (isNumber(line) || opensBlock && (webVTT || !strings.Contains(line, " "))): // an identifier
		default:
			parts := splitVoices(text, l.Range)
			first := &parts[0]
			// A voice ends with its cue. A name before a colon holds on while the sentence does.
			if said := first.In(text); opensCue && (hadVoice || !lexicon.StartsLower(said)) || newVoice.MatchString(said) {
				first.opensTurn, first.byStranger = true, said != "" && first.speaker == ""
			}
			hadVoice = hadVoice && !opensCue || len(parts) > 1
			for _, part := range parts {
				if part.Len() > 0 || part.opensTurn {
					lines = append(lines, part)
				}
			}
			opensCue = false
		}
	}
	return lines
}

// splitVoices cuts a line of a cue wherever a voice starts or ends. The first part is what comes before any.
func splitVoices(text string, line offsets.Range) []chatLine {
	parts := []chatLine{{Range: line, breaks: 1}}
	for _, tag := range voiceTag.FindAllStringSubmatchIndex(line.In(text), -1) {
		parts[len(parts)-1].End = line.Start + tag[0]
		part := chatLine{Range: offsets.Range{Start: line.Start + tag[1], End: line.End}, opensTurn: true, breaks: 1}
		if tag[2] >= 0 {
			part.label = voiceLabel(html.UnescapeString(line.In(text)[tag[2]:tag[3]]))
		}
		parts = append(parts, part)
	}
	first := &parts[0]
	first.Start += len(cueStart.FindString(first.In(text)))
	beforeTags, _, _ := strings.Cut(first.In(text), "<")
	if l := readLabel(beforeTags); l.form == named {
		first.label = l
	}
	return parts
}

// voiceLabel takes a voice for a speaker, whatever it is called.
func voiceLabel(voice string) label {
	words := strings.Fields(voice)
	if len(words) == 0 || anonymous[strings.ToLower(words[0])] {
		return label{}
	}
	l := matchLabel(nameAlone(), certain, voice)
	return label{speaker: cmp.Or(l.speaker, strings.Join(words, " ")), firm: l.firm, form: certain}
}

func isNumber(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }
