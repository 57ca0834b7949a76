package markup

import (
	"regexp"
	"slices"
	"strings"

	"lingmess/internal/offsets"
)

var (
	// statement is an assignment, a call, or a line that ends as only code does.
	statement = regexp.MustCompile(`^(?:[\w.*,\[\]<>]+ ){1,4}(?:[-+*/:|]?=|<-) \S|^[\w.]+=\S|^(?:\w+ )?[\w.]+\(.*\)[;:]?$|[{}]$|\);$`)
	// command is a prompt, a comment, or JavaScript's import or export, as MDX has them.
	command = regexp.MustCompile(`^(?:\$ |>>> |//|#!)|` + moduleLine.String())

	moduleLine     = regexp.MustCompile(`^import (?:.* from )?["']|^import \{|^export (?:const|default|function|let|var|\{|\*)`)
	startsSentence = regexp.MustCompile(`^\s*([-*+•] |\d+[.)] )?[*_"'“‘(\[]*[\p{Lu}\p{Lo}\d]`)
	endsSentence   = regexp.MustCompile(`[.!?…]["'”’)*_]*(?:\s|$)|。|:\s*$`)

	// opensCode is a line under which all that is indented is code: in reStructuredText, and a tab of MkDocs.
	opensCode   = regexp.MustCompile(`^\.\. |::$|^===[+!]* ["']`)
	admonition  = regexp.MustCompile(`^\.\. (?:admonition|attention|caution|danger|hint|important|note|seealso|tip|warning)::`)
	headingLine = regexp.MustCompile(`^(?:#{1,6}|={1,6}) |^\[[^\[\]]+\]: \S+$`) // or a link's definition
	// fenceLine is a fence of tildes, or AsciiDoc's.
	fenceLine = regexp.MustCompile(`^(?:[>*+-] *|\d+[.)] +)*?(~{3,}|-{4}$|\.{4}$)([^~]*)$`)
)

func isCodeLine(line string) bool {
	line = strings.TrimSpace(line)
	return command.MatchString(line) || statement.MatchString(line) && strings.TrimRight(line, ".!?") == line
}

// readsAsProse tells an indented quotation, note or list from indented code.
func readsAsProse(paragraph string) bool {
	start := startsSentence.FindStringSubmatch(paragraph)
	return start != nil && (start[1] != "" || endsSentence.MatchString(paragraph)) &&
		!slices.ContainsFunc(splitLines(paragraph), func(line offsets.Range) bool { return isCodeLine(line.In(paragraph)) })
}

// findVerbatimLines finds code by its indentation or its look, and headings, whose words make their anchors.
func findVerbatimLines(text string) (found []offsets.Range) {
	page := page{text, splitLines(text)}
	for i := 0; i < len(page.lines); i++ {
		if last, ok := page.verbatimFrom(i); ok {
			first := i
			if line := page.line(i); strings.HasSuffix(line, "::") && readsAsProse(line) { // the sentence before a literal block
				first++
			}
			if first <= last {
				found = append(found, offsets.Range{Start: page.lines[first].Start, End: page.lines[last].End})
			}
			i = last
		}
	}
	return found
}

// verbatimFrom returns the last line of the code or heading that starts at line i, if there is one.
func (p page) verbatimFrom(i int) (last int, ok bool) {
	line, opensParagraph := p.line(i), p.line(i-1) == ""
	if line == "" {
		return i, false
	}
	if fence := fenceLine.FindStringSubmatch(line); fence != nil && p.opensFence(i, fence[2]) {
		last = p.lastWhile(i, func(j int) bool { return !strings.HasPrefix(strings.TrimLeft(p.line(j), "> "), fence[1]) })
		return min(last+1, len(p.lines)-1), true
	}
	if opensCode.MatchString(line) && !admonition.MatchString(line) {
		indent := p.indent(i)
		return p.lastWhile(i, func(j int) bool { return p.line(j) == "" || p.indent(j) > indent }), true
	}
	if opensParagraph && moduleLine.MatchString(line) {
		return p.lastWhile(i, func(j int) bool { return p.line(j) != "" }), true
	}
	if opensParagraph && i > 0 && p.isIndented(i) {
		last = p.lastWhile(i, p.isIndented)
		if paragraph := p.text[p.lines[i].Start:p.lines[last].End]; (last > i || p.line(i+1) == "") && !readsAsProse(paragraph) {
			return last, true
		}
	}
	isUnderlined := isRule(p.line(i+1)) && !strings.HasSuffix(line, ".") && !strings.HasSuffix(line, ":")
	return i, isUnderlined || headingLine.MatchString(line) || isCodeLine(line)
}

// opensFence tells a fence from a line under a heading, or between two scenes.
func (p page) opensFence(i int, language string) bool {
	before := p.line(i - 1)
	isTildes := strings.Contains(p.line(i), "~")
	return language != "" || strings.HasSuffix(before, ":") || strings.HasSuffix(before, "]") ||
		isTildes && p.line(i+1) != "" && (before == "" || strings.HasSuffix(before, "."))
}

func isRule(line string) bool {
	return len(line) >= 3 && strings.Contains(`=-~^"*+#`, line[:1]) && strings.Trim(line, line[:1]) == ""
}
