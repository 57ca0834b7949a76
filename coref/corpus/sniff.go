package corpus

import (
	"bufio"
	"bytes"
	"regexp"
	"strings"
)

// plainText is the format of a file that is no corpus.
const plainText Format = -1

var (
	// jsonStart is an object with a quoted key, or one whose quotes went wrong around a key of ours, or an empty one.
	jsonStart  = regexp.MustCompile(`^(\[\s*)?\{\s*("[^"\n]*"\s*:|["'“]?(doc_key|text|tokens|sentences)["'”]?\s*:|"(doc_key|text|tokens|sentences)("|\s*$)|\}\s*$)`)
	jsonRecord = regexp.MustCompile(`^\{(\s*".*)?\s*"(doc_key|text|tokens|sentences)"\s*:`)
	jsonPrefix = regexp.MustCompile(`^(\[\s*)?(\{\s*)?$`)
	emptyArray = regexp.MustCompile(`^\[\s*\]$`)

	conllBegin = regexp.MustCompile(`^#(begin document\b|\s+begin document\s*($|\())`)
	conllRow   = regexp.MustCompile(`^\S+\s+\d+\s+\d+\s+\S+\s(.*\s)?(-|[|()\d]*[()][|()\d]*)$`)

	conlluComment = regexp.MustCompile(`^#\s*((newdoc id|sent_id|global\.Entity|global\.columns)\s*=|newdoc$)`)
	conlluTabs    = regexp.MustCompile(`^\d+([-.]\d+)?(\t[^\t]+){5}\t(\d+|_)(\t[^\t]+){3}$`)
	conlluSpaces  = regexp.MustCompile(`^\d+([-.]\d+)?(\s+\S+){5}\s+(\d+|_)\s+\S+\s+(_|\d\S*:\S+)\s+(_|\S+=.*)$`)
)

// sniff tells a file's format from its first lines, without consuming them. It looks past a first line that
// is of no format, so that a corpus with a damaged start is reported as that, and not resolved as prose.
func sniff(r *bufio.Reader) Format {
	lines := lookahead{r: r}
	first := lines.next()
	for jsonPrefix.MatchString(first) { // indented JSON has its first key on a later line
		more := lines.next()
		if more == "" {
			return plainText
		}
		if first += more; jsonRecord.MatchString(more) {
			return JSONL
		}
	}
	if jsonStart.MatchString(first) || emptyArray.MatchString(first) && lines.atEnd() {
		return JSONL
	}

	misfits := 0
	for line := first; line != "" && misfits < 2; line = lines.next() {
		switch {
		case line != first && (strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")):
			return plainText // Markdown that quotes a corpus
		case jsonRecord.MatchString(line):
			return JSONL
		case conllBegin.MatchString(line):
			return CoNLL
		case conlluComment.MatchString(line), conlluTabs.MatchString(line), conlluSpaces.MatchString(line):
			return CoNLLU
		case conllRow.MatchString(line) && misfits == 0 && conllRow.MatchString(lines.peek()):
			return CoNLL
		case line[0] != '#' && line[0] != '{':
			misfits++
		}
	}
	return plainText
}

// A lookahead peeks at the lines in a reader's buffer, and waits for one line at a time.
type lookahead struct {
	r      *bufio.Reader
	offset int
}

// next returns the next line that is not blank, trimmed, or "" at the end of the input or of the buffer.
func (l *lookahead) next() string {
	for searched := l.offset; ; {
		_, err := l.r.Peek(searched + 1)
		buffered, _ := l.r.Peek(l.r.Buffered())
		end := len(buffered)
		if i := bytes.IndexAny(buffered[searched:], "\r\n"); i >= 0 {
			end = searched + i + 1
		} else if err == nil {
			searched = end
			continue
		}
		line := bytes.TrimSpace(buffered[l.offset:end])
		l.offset, searched = end, end
		if len(line) > 0 || err != nil {
			return string(line)
		}
	}
}

func (l *lookahead) peek() string {
	ahead := *l
	return ahead.next()
}

func (l *lookahead) atEnd() bool { return l.peek() == "" }
