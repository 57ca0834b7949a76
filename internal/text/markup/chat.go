package markup

import (
	"strings"

	"lingmess/internal/offsets"
)

// A chatLine is a line of a chat, of subtitles or of a mail that is not blank.
// Once its speaker is settled, its range leaves out the label or time before the words.
type chatLine struct {
	offsets.Range
	label
	stamp      int  // the bytes of the time that it starts with
	breaks     int  // line ends since the line before
	opensTurn  bool // it ends the turn before, even if it names no speaker
	byStranger bool // that turn may be of someone whom no label names
	frozen     bool // it must not be rewritten
}

func (l chatLine) isTime() bool { return l.stamp > 0 && l.stamp == l.Len() }

// chatLines returns the lines that are not blank, with no labels read.
func chatLines(text string) (lines []chatLine) {
	breaks := 0
	for _, line := range splitLines(text) {
		if strings.TrimSpace(line.In(text)) != "" {
			lines, breaks = append(lines, chatLine{Range: line, breaks: breaks}), 0
		}
		breaks++
	}
	return lines
}

// parseChat finds each line's speaker.
func parseChat(text string) []chatLine {
	lines := chatLines(text)
	for i := range lines {
		l := &lines[i]
		l.End = l.Start + len(strings.TrimSuffix(l.In(text), "</v>"))
		if head := headOf(l.In(text)); strings.Contains(head, ":") {
			l.stamp = len(leadingStamp().FindString(head))
		}
		if !l.isTime() {
			l.label = readLabel(l.In(text))
		}
	}
	settleSpeakers(text, lines)
	return lines
}

// readTurns leaves out labels and times, and notes who says what. A line that opens no turn goes on with the one before.
// In a document whose markup was read already, a heading or a quotation ends a turn, and code is known.
func readTurns(under *Prose, lines []chatLine, s syntax) *Prose {
	hadMarkup := s == inMarkedChat
	w := newWriter(under, s)
	w.isSpoken = true
	speaker, role, opened := "", "", false
	for i := 0; i < len(lines); i++ {
		l := lines[i]
		if l.breaks > 1 {
			w.pause(blockBreak)
		}
		if l.opensTurn || hadMarkup && (l.breaks >= len(sectionBreak) || l.breaks > 1 && under.isQuoted(l.Start)) {
			if speaker != "" || l.speaker != "" || l.form != noLabel {
				w.pause(blockBreak)
			}
			speaker, role, opened = l.speaker, l.role, false
		}
		w.pause(lineBreak)
		w.HasStrangers = w.HasStrangers || l.byStranger

		first := len(w.pieces)
		if w.syntax = s; l.frozen {
			w.syntax |= frozen
		}
		if hadMarkup {
			w.word(l.In(under.Text), l.Start, l.End, copied)
		} else {
			i = skipFence(under.Text, lines, i)
			w.prose(under.Text[l.Start:lines[i].End], l.Start)
		}
		if speaker == "" || len(w.pieces) == first {
			continue
		}
		if !opened {
			if w.pieces[first].origin == added {
				first++
			}
			w.Turns, opened = append(w.Turns, Turn{Speaker: speaker, Role: role, Start: w.pieces[first].start}), true
		}
		w.Turns[len(w.Turns)-1].End = w.text.Len()
	}
	return joinHyphenated(w.finish())
}

// skipFence returns the line that closes the code which lines[i] opens with "```", or i if it opens none.
// Code does not run into what is plainly another turn.
func skipFence(text string, lines []chatLine, i int) int {
	const fence = "```"
	if strings.Count(lines[i].In(text), fence)%2 == 0 {
		return i
	}
	for j := i + 1; j < len(lines); j++ {
		line := lines[j].In(text)
		hasFence := strings.Contains(line, fence)
		if lines[j].form > named || lines[j].speaker != "" && (hasFence || soundsSpoken(line)) {
			break
		}
		if hasFence {
			return j
		}
	}
	return i
}
