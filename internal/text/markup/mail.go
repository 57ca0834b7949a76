package markup

import (
	"cmp"
	"net/mail"
	"regexp"
	"strings"

	"lingmess/internal/text/lexicon"
)

// fieldNames are those of a mail's header, besides any with a hyphen.
var fieldNames = setOf(`attachments autocrypt bcc cc date from importance organization precedence priority received references
	sender sensitivity sent status subject to`)

var (
	quoteMarks  = regexp.MustCompile(`^(?:[ \t]*>)+ ?`)
	headerField = regexp.MustCompile(`^\*{0,2}([A-Za-z][\w-]*)\*{0,2}:\*{0,2}[ \t]*`)
	// separator stands above a mail that is forwarded or answered.
	separator   = regexp.MustCompile(`^(?:-{2,} ?\pL.*-{2,}|[-_]{5,}|From \S+ .*` + clock + `.*)$`)
	attribution = regexp.MustCompile(`(?:\b(?:wrote|writes)|@.*|` + clock + `.*) ?:$`)
	quotedName  = regexp.MustCompile(`^(?:On .*(?:,|` + clock + `|\d{4})` + blank + `+)?(.+?),? (?:wrote|writes):$`)
)

// A mailLine is a line without the marks that quote it.
type mailLine struct {
	chatLine
	depth int
}

// A mailParser gives each line of a mail to whoever wrote it, or to nobody where that is not plain.
type mailParser struct {
	text    string
	rest    []mailLine
	lines   []chatLine
	authors map[int]string // of the text at each depth of quotation

	depth        int  // of the last line
	interrupted  bool // the paragraph has a label, so the rest of it may be another's
	hasHeader    bool // it starts as only a mail does
	quotesAuthor bool // it quotes another mail
}

func parseMail(text string) *mailParser {
	p := &mailParser{text: text, authors: map[int]string{}}
	breaks := 0
	for _, l := range chatLines(text) {
		marks := quoteMarks.FindString(l.In(text))
		l.Start += len(marks)
		if breaks += l.breaks; strings.TrimSpace(l.In(text)) != "" {
			l.breaks, breaks = breaks, 0
			p.rest = append(p.rest, mailLine{l, strings.Count(marks, ">")})
		}
	}
	if len(p.rest) > 0 && strings.HasPrefix(p.line(0), "From ") && separator.MatchString(p.line(0)) { // of an mbox file
		p.rest = p.rest[1:]
	}
	p.readHeader(true)
	for len(p.rest) > 0 {
		if !p.readHeader(false) && !p.readAttribution() {
			p.readBodyLine()
		}
	}
	return p
}

// line returns the words of a line that is still to be read, or "".
func (p *mailParser) line(i int) string {
	if i >= len(p.rest) {
		return ""
	}
	return strings.TrimSpace(p.rest[i].In(p.text))
}

// goesOn reports whether line i is in the paragraph of the one before.
func (p *mailParser) goesOn(i int) bool {
	return i < len(p.rest) && p.rest[i].breaks == 1 && p.rest[i].depth == p.rest[i-1].depth
}

// take gives the next line to a speaker.
func (p *mailParser) take(speaker string, frozen bool) {
	l := p.rest[0]
	last := len(p.lines) - 1
	if last < 0 || p.lines[last].speaker != speaker || p.depth != l.depth || p.lines[last].frozen != frozen {
		l.opensTurn, l.form = true, certain
	}
	// A mail is read by people who have no turn in it, so "you" is never just the other speaker.
	l.speaker, l.frozen, l.byStranger = speaker, frozen, true
	p.lines, p.rest, p.depth = append(p.lines, l.chatLine), p.rest[1:], l.depth
}

// setAuthor also forgets who was quoted by the author before.
func (p *mailParser) setAuthor(depth int, author string) {
	for deeper := range p.authors {
		if deeper > depth {
			delete(p.authors, deeper)
		}
	}
	p.authors[depth], p.interrupted = author, false
}

// fieldName returns the name of the header's field that a line starts, in lower case, and where its value starts.
func fieldName(line string) (name string, length int) {
	if match := headerField.FindStringSubmatch(headOf(line)); match != nil {
		return strings.ToLower(match[1]), len(match[0])
	}
	return "", 0
}

func isKnownField(name string) bool { return fieldNames[name] || strings.Contains(name, "-") }

// readHeader reads the mail's own header, of which only the subject is prose, or that of a mail inside it.
func (p *mailParser) readHeader(own bool) bool {
	if name, _ := fieldName(p.line(0)); name == "" || !own && name != "from" {
		return false
	}
	var names []string // of the field that each line belongs to
	values := map[string]string{}
	for i := 0; i == 0 || p.goesOn(i); i++ {
		name, length := fieldName(p.line(i))
		if i > 0 && p.rest[i].In(p.text)[0] <= ' ' && (own || name == "") { // a folded line
			name, length = names[i-1], 0
		} else if name == "" {
			break
		}
		if names = append(names, name); isKnownField(name) {
			values[name] = headOf(values[name] + " " + p.line(i)[length:])
		}
	}
	if own && len(values) < 2 && values["from"] == "" {
		return false
	}
	isMail := values["from"] != "" && (values["subject"] != "" || values["sent"] != "" || strings.Contains(values["from"], "@"))
	p.hasHeader, p.quotesAuthor = p.hasHeader || own && isMail, p.quotesAuthor || !own && isMail
	if p.setAuthor(p.rest[0].depth, ""); own || isMail {
		p.authors[p.rest[0].depth] = senderOf(values["from"])
	}
	for _, name := range names {
		if own && name == "subject" {
			_, length := fieldName(p.rest[0].In(p.text))
			p.rest[0].Start += length
		} else if own && isKnownField(name) {
			p.rest = p.rest[1:]
			continue
		}
		p.take("", true)
	}
	return true
}

// senderOf returns the name in an address, or the address if it has none, or "" if it is not plainly one sender's.
func senderOf(from string) string {
	var name string
	if address, err := (&mail.AddressParser{WordDecoder: &wordDecoder}).Parse(from); err == nil {
		name = cmp.Or(address.Name, address.Address)
	} else { // as a mail program shows it: Ruiz, Ana [mailto:ana@example.org]
		name = decodeWords(from[:strings.IndexAny(from+"<", "<[")])
	}
	if strings.Contains(strings.ToLower(from), "on behalf of") {
		return ""
	}
	name, _, _ = strings.Cut(name, " via ")
	name = matchLabel(nameAlone(), certain, strings.Trim(name, "\"' \t")).speaker
	if turned, isSure := turnRound(name); isSure {
		return turned
	}
	return name
}

// readAttribution reads "On Monday, Ana wrote:". It names the author of what is quoted below. If no marks show where
// that ends, the rest is nobody's.
func (p *mailParser) readAttribution() bool {
	line, count := p.line(0), 1
	if strings.HasPrefix(line, "On ") && !strings.HasSuffix(line, ":") && p.goesOn(1) { // wrapped
		line, count = line+" "+p.line(1), 2
	}
	if !strings.HasSuffix(line, ":") || !attribution.MatchString(line) {
		return false
	}
	depth, author := p.rest[0].depth, ""
	if match := quotedName.FindStringSubmatch(line); match != nil {
		if words := wordsOf(match[1]); len(words) > 0 && !isFunctionWord(words[0]) && (len(words) == 1 || !lexicon.StartsLower(words[1]) || strings.Contains(match[1], "@")) {
			author = senderOf(match[1])
		}
	}
	if count < len(p.rest) && p.rest[count].depth > depth {
		p.setAuthor(depth+1, author)
		p.quotesAuthor = true
	} else {
		p.setAuthor(depth, "")
		p.quotesAuthor = p.quotesAuthor || strings.HasPrefix(line, "On ") && anyClock.MatchString(line)
	}
	for range count {
		p.take("", false)
	}
	return true
}

func (p *mailParser) readBodyLine() {
	l, line := p.rest[0], p.line(0)
	p.interrupted = p.interrupted && l.breaks == 1 && l.depth == p.depth
	isIntroduction := strings.HasSuffix(line, ":") && len(p.rest) > 1
	switch isLabel := mayBeLabel(line); {
	case separator.MatchString(line), isLabel && (strings.Contains(line, "<") && strings.Contains(line, "@") || p.interrupted && anyClock.MatchString(line)):
		p.setAuthor(l.depth, "") // a header, perhaps in another language
	case isIntroduction && p.rest[1].depth > l.depth: // "The manual says:"
		p.setAuthor(l.depth+1, "")
	case isLabel, strings.HasPrefix(line, "|"):
		p.interrupted = true
	}
	if p.interrupted {
		p.take("", false)
	} else {
		p.take(p.authors[l.depth], false)
	}
}
