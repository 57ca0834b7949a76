package markup

import (
	"slices"
	"strings"

	"lingmess/internal/text/lexicon"
)

// settleSpeakers holds each line's label against the others, and leaves a speaker only those that fit.
// A line whose label does not fit keeps all its words, and starts a stranger's turn.
func settleSpeakers(text string, lines []chatLine) {
	headTime := readStackedLabels(text, lines)
	readRoleLabels(text, lines)
	dropHeader(text, lines)
	turnNamesRound(lines)
	tellFirmsApart(lines)
	chat := surveyLabels(lines)
	isTimed := chat.form == above || chat.form == certain
	awaited := false // a speaker is named, and has said nothing yet
	for i := range lines {
		l := &lines[i]
		line := l.In(text)
		if l.speaker != "" && chat.fits(l.label, awaited) {
			l.Start, l.opensTurn = l.Start+l.length, true
			if awaited = l.Len() == 0; l.form == above && headTime == nil {
				headTime = &timeShape{hasLetters: hasLetter(anyClock.FindString(line))}
			}
			continue
		}
		switch {
		case l.speaker != "":
			l.label, l.byStranger = label{}, true
		case l.form != noLabel: // "Note:"
			l.opensTurn = true
		case l.isTime(): // Slack gives a speaker's further messages a shorter time, and no name.
			isFurther := chat.form == above && headTime != nil && shapeOf(line) != *headTime
			l.byStranger = isTimed && !awaited && !isFurther
		case l.stamp > 0 && isTimed, strings.HasPrefix(strings.TrimSpace(line), ">"):
			l.byStranger = true
		case !awaited:
			l.byStranger = l.byStranger || mayBeLabel(line) || !lexicon.StartsLower(line) && readName(line).speaker != ""
		}
		l.opensTurn, awaited = l.opensTurn || l.byStranger, awaited && l.isTime()
		if isTimed || l.isTime() || strings.ContainsAny(line[:l.stamp], "[(") { // not "10:30 would suit me"
			l.Start += l.stamp
		}
	}
}

// A survey says what most of a chat's labels are like.
type survey struct {
	form        form
	mostlyLower bool
	turns       map[string]int  // of each speaker
	known       map[string]bool // the speakers with a label of that form, or a certain one
}

func surveyLabels(lines []chatLine) survey {
	s := survey{turns: map[string]int{}, known: map[string]bool{}}
	var labels, lower int
	var forms [certain + 1]int
	for _, l := range lines {
		if l.speaker != "" {
			labels++
			forms[l.form]++
			s.turns[l.speaker]++
			if lexicon.StartsLower(l.speaker) {
				lower++
			}
		}
	}
	for f := named; f <= certain; f++ {
		if forms[f] > forms[s.form] {
			s.form = f
		}
	}
	s.mostlyLower = 2*lower >= labels
	for _, l := range lines {
		s.known[l.speaker] = s.known[l.speaker] || l.form == s.form || l.form >= withRole
	}
	return s
}

// fits reports whether a label names a speaker. Any doubt is settled by that speaker's having another turn.
func (s survey) fits(l label, isAwaited bool) bool {
	isDoubtful := l.weak || isAwaited || lexicon.StartsLower(l.speaker) && !s.mostlyLower
	return l.form >= withRole || s.known[l.speaker] && (!isDoubtful || s.turns[l.speaker] > 1)
}

// A timeShape is how a line that is only a time is written.
type timeShape struct{ isIndented, hasLetters bool }

func shapeOf(line string) timeShape {
	return timeShape{strings.TrimSpace(line[:1]) == "", hasLetter(line)}
}

// readStackedLabels finds names that have a line to themselves, above or below one with a time.
// It returns the shape of those times, or nil if there are no such labels.
func readStackedLabels(text string, lines []chatLine) *timeShape {
	copies := map[string]int{}
	for _, l := range lines {
		copies[l.In(text)]++
	}
	isName := func(n int) bool { // A word in lower case is a message, unless it comes again.
		return n >= 0 && n < len(lines) && lines[n].form == noLabel && readName(lines[n].In(text)).speaker != "" &&
			(!lexicon.StartsLower(lines[n].In(text)) || copies[lines[n].In(text)] > 1)
	}
	var best []int
	var bestShape *timeShape
	for _, side := range []int{-1, 1} {
		var names []int
		var shape *timeShape
		times := 0
		for i, l := range lines {
			if !l.isTime() || shape != nil && shapeOf(l.In(text)) != *shape {
				continue
			}
			times++
			if n := i + side; isName(n) {
				names, shape = append(names, n), new(shapeOf(l.In(text)))
			}
		}
		if len(names) > max(1, len(best), times/2) {
			best, bestShape = names, shape
		}
	}
	for _, n := range best {
		lines[n].label = readName(lines[n].In(text))
		lines[n].length = lines[n].Len()
	}
	return bestShape
}

// dropHeader takes back the labels of a first paragraph such as "Venue: Room 4", which never come again and say no sentence.
func dropHeader(text string, lines []chatLine) {
	end := 0
	for end < len(lines) && (end == 0 || lines[end].breaks == 1) {
		end++
	}
	if end == len(lines) {
		return
	}
	turns := surveyLabels(lines).turns
	for i, l := range lines[:end] {
		value := strings.TrimSpace(l.In(text)[l.length:])
		isSaid := value == "" || lexicon.StartsLower(value) || soundsSpoken(value) || strings.TrimRight(value, ".!") != value
		if l.form == named && turns[l.speaker] == 1 && !isSaid && !startsWithGivenName(l.speaker) {
			lines[i].label = label{form: named}
		}
	}
}

// turnNamesRound puts given names first, if one label shows that the program writes "Ruiz, Ana".
func turnNamesRound(lines []chatLine) {
	if slices.ContainsFunc(lines, func(l chatLine) bool {
		_, isSure := turnRound(l.speaker)
		return isSure
	}) {
		for i, l := range lines {
			lines[i].speaker, _ = turnRound(l.speaker)
		}
	}
}

// tellFirmsApart keeps the whole of "Acme | Ana" and "Acme | Raj", whose first part is no one's name.
func tellFirmsApart(lines []chatLine) {
	firms, shared := map[string]string{}, map[string]bool{}
	for _, l := range lines {
		if l.firm != "" {
			shared[l.speaker] = shared[l.speaker] || firms[l.speaker] != "" && firms[l.speaker] != l.firm
			firms[l.speaker] = l.firm
		}
	}
	for i, l := range lines {
		if shared[l.speaker] {
			lines[i].speaker += l.firm
		}
	}
}
