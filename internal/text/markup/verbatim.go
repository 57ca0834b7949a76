package markup

import (
	"regexp"
	"strings"

	"lingmess/internal/offsets"
)

// findVerbatim returns the ranges that may be code, or that a link may depend on, in a text of any kind.
// They are never rewritten. Since that is all that follows from it, it errs towards finding too much.
func findVerbatim(text string) []offsets.Range {
	var found []offsets.Range
	for _, find := range []func(string) []offsets.Range{findFences, findCodeSpans, findEnclosed, findBraces, findVerbatimLines} {
		found = append(found, find(text)...)
	}
	for _, pattern := range []*regexp.Regexp{frontMatter, tagOrTarget, pathOrSetting, splitWord} {
		found = append(found, matches(pattern, text)...)
	}
	return found
}

var (
	tagOrTarget   = regexp.MustCompile(`</?[a-zA-Z][^<>]*>|\]\([^()\n]*\)|\]\[[^\[\]\n]*\]`)
	pathOrSetting = regexp.MustCompile(`[\w.-]*(?:[/\\][\w.~-]*[/\\]|\w=\w)[\w./\\=&?#~-]*`)
	// splitWord is "weat- her", which is left of a line's end once the lines are joined.
	splitWord = regexp.MustCompile(`\pL+[` + hyphens + `]\s+(?:\p{Ll}+|\p{Lu}{2,})`)
	backticks = regexp.MustCompile("`+")
)

func matches(pattern *regexp.Regexp, text string) (found []offsets.Range) {
	for _, match := range pattern.FindAllStringIndex(text, -1) {
		found = append(found, offsets.Range{Start: match[0], End: match[1]})
	}
	return found
}

// findFences takes three or more backticks for a fence wherever they stand, as chat programs do.
// One that is never closed runs to the end.
func findFences(text string) (found []offsets.Range) {
	var open offsets.Range
	for _, line := range splitLines(text) {
		content := strings.TrimRight(line.In(text), " \t")
		margin := len(content) - len(strings.TrimLeft(content, " \t>"))
		for _, run := range matches(backticks, content) {
			isLast := run.End == len(content)
			standsAlone := !isLast && content[run.End] == ' '
			switch isOpen := open.End > 0; {
			case run.Len() < max(3, open.Len()):
			case isOpen && (isLast || open.Start >= line.Start || standsAlone && (run.Start == margin || content[run.Start-1] != ' ')):
				found, open = append(found, offsets.Range{Start: open.Start, End: line.Start + run.End}), offsets.Range{}
			case !isOpen && (run.Start == margin || !standsAlone || !strings.Contains(content[run.End+1:], " ")): // not "type ``` to start"
				open = offsets.Range{Start: line.Start + run.Start, End: line.Start + run.End}
			}
		}
	}
	if open.End > 0 {
		found = append(found, offsets.Range{Start: open.Start, End: len(text)})
	}
	return found
}

// findCodeSpans pairs runs of one or two backticks within a paragraph. A run that could as well open the next span
// does both, so that a stray one cannot turn the rest inside out.
func findCodeSpans(text string) (found []offsets.Range) {
	open := map[int]int{} // by the length of a run, where one that is not yet closed starts
	for _, run := range matches(backticks, text) {
		before, after := text[max(0, run.Start-1):run.Start], text[run.End:min(len(text), run.End+1)]
		couldOpen := strings.TrimSpace(strings.Trim(before, "(")) == "" && strings.TrimSpace(after) != ""
		start, isOpen := open[run.Len()]
		if run.Len() > 2 || !isOpen && isASCIILetter(before) && isASCIILetter(after) { // a fence, or "don`t"
			continue
		}
		isOpen = isOpen && !blankLine.MatchString(text[start:run.Start])
		isQuotation := isOpen && couldOpen && strings.Contains(text[start:run.Start], strings.Repeat("'", run.Len())) // ``as in TeX''
		if isOpen && !isQuotation {
			found = append(found, offsets.Range{Start: start, End: run.End})
		}
		if open[run.Len()] = run.Start; isOpen && !couldOpen {
			delete(open, run.Len())
		}
	}
	return found
}

func isASCIILetter(char string) bool { return char != "" && 'a' <= char[0]|' ' && char[0]|' ' <= 'z' }

// enclosures are the marks around wiki links, and around code in HTML, LaTeX, Org, Jira, Jekyll, Hugo and BBCode.
var enclosures = [][2]string{
	{"[[", "]]"}, {"$$", "$$"}, {"<!--", "-->"},
	{"<script", "</script"}, {"<style", "</style"}, {"<pre", "</pre"}, {"<code", "</code"}, {"<kbd", "</kbd"}, {"<tt", "</tt"},
	{`\begin{verbatim`, `\end{verbatim`}, {`\begin{lstlisting`, `\end{lstlisting`}, {`\begin{minted`, `\end{minted`},
	{"#+begin_src", "#+end_src"}, {"#+begin_example", "#+end_example"}, {"{code", "{code}"}, {"{noformat}", "{noformat}"},
	{"{% highlight", "{% endhighlight"}, {"{{< highlight", "{{< /highlight"}, {"[code", "[/code]"},
}

func findEnclosed(text string) (found []offsets.Range) {
	lower := []byte(text) // Only ASCII is changed, so that offsets hold.
	for i, c := range lower {
		if 'A' <= c && c <= 'Z' {
			lower[i] = c | ' '
		}
	}
	text = string(lower)
	for _, marks := range enclosures {
		for rest, closed := text, true; closed; {
			_, inside, _ := strings.Cut(rest, marks[0])
			if _, rest, closed = strings.Cut(inside, marks[1]); closed {
				found = append(found, offsets.Range{Start: len(text) - len(inside) - len(marks[0]), End: len(text) - len(rest)})
			}
		}
	}
	return found
}

// findBraces finds templates, the expressions of MDX, JSON and most blocks of code.
func findBraces(text string) (found []offsets.Range) {
	var open []int
	for at := range len(text) {
		if text[at] == '{' {
			open = append(open, at)
		} else if last := len(open) - 1; text[at] == '}' && last >= 0 {
			found, open = append(found, offsets.Range{Start: open[last], End: at + 1}), open[:last]
		}
	}
	return found
}
