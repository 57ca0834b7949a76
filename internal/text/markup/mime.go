package markup

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime"
	"mime/multipart"
	"mime/quotedprintable"
	"net/mail"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
)

// maxMailDepth bounds the parts inside one another, each level of which is read again.
const maxMailDepth = 20

var (
	wordDecoder = mime.WordDecoder{CharsetReader: charset.NewReaderLabel}
	// mailboxLine stands before each message of an mbox file.
	mailboxLine = regexp.MustCompile(`(?m)^From \S+ .*\d\d:\d\d.*\n`)
	encodedBody = regexp.MustCompile(`(?im)^(?:content-transfer-encoding:\s*(?:base64|quoted-printable)|content-type:\s*(?:multipart/|text/html))`)
	lineEnds    = strings.NewReplacer("\r\n", "\n", "\r", "\n")

	errEncodedMail = errors.New("the mail is MIME-encoded: read it as a file, which decodes it")
)

// DecodeMail returns a MIME-encoded mail as a mail program shows it: the headers that people read, the names of any
// attachments, a blank line and the body as plain text. A mail that needs no decoding is returned as it is.
func DecodeMail(source string) (string, error) {
	if !isEncodedMail(source) {
		return source, nil
	}
	messages := []string{lineEnds.Replace(trimStart(source))}
	if strings.HasPrefix(messages[0], "From ") {
		messages = slices.DeleteFunc(mailboxLine.Split(messages[0], -1), func(message string) bool { return message == "" })
	}
	for i, message := range messages {
		var err error
		if messages[i], err = decodeMessage(strings.NewReader(message), 0); err != nil {
			return "", fmt.Errorf("the mail cannot be decoded: %w", err)
		}
	}
	return strings.Join(messages, "\n"), nil
}

func trimStart(source string) string { return strings.TrimLeft(source, "\ufeff \t\r\n") }

// isEncodedMail goes by the first header, or by the whole of an mbox file.
func isEncodedMail(source string) bool {
	head := lineEnds.Replace(trimStart(source))
	if !strings.HasPrefix(head, "From ") {
		head, _, _ = strings.Cut(head, "\n\n")
	}
	return encodedBody.MatchString(head)
}

func decodeMessage(r io.Reader, depth int) (string, error) {
	message, err := mail.ReadMessage(r)
	if err != nil {
		return "", err
	}
	body, err := decodePart(message.Header, message.Body, depth)
	if err != nil {
		return "", err
	}
	var b strings.Builder
	field := func(key, value string) {
		if value != "" {
			fmt.Fprintf(&b, "%s: %s\n", key, oneLine.Replace(decodeWords(value)))
		}
	}
	for _, key := range []string{"From", "To", "Cc", "Date", "Subject"} {
		field(key, message.Header.Get(key))
	}
	field("Attachments", strings.Join(body.attachments, ", "))
	return b.String() + "\n" + strings.Join(body.texts, "\n"), nil
}

// decodeWords decodes a header's "=?utf-8?q?Zo=C3=AB?=". What it cannot decode stays.
func decodeWords(value string) string {
	if decoded, err := wordDecoder.DecodeHeader(value); err == nil {
		return decoded
	}
	return value
}

// A mailBody is what a part of a mail holds.
type mailBody struct {
	texts       []string // each ends with a line break
	attachments []string
}

func textBody(text string) mailBody {
	if strings.TrimSpace(text) == "" {
		return mailBody{}
	}
	return mailBody{texts: []string{strings.TrimRight(lineEnds.Replace(text), "\n") + "\n"}}
}

func decodePart(header mail.Header, r io.Reader, depth int) (mailBody, error) {
	if depth > maxMailDepth {
		return mailBody{}, fmt.Errorf("its parts are nested more than %d deep", maxMailDepth)
	}
	// Both calls give what they could read of a malformed value.
	mediaType, params, _ := mime.ParseMediaType(header.Get("Content-Type"))
	disposition, file, _ := mime.ParseMediaType(header.Get("Content-Disposition"))
	isText := mediaType == "" || mediaType == "text/plain" || mediaType == "text/html"
	switch {
	case strings.HasPrefix(mediaType, "multipart/"):
		return decodeParts(multipart.NewReader(r, params["boundary"]), mediaType == "multipart/alternative", depth)
	case mediaType != "message/rfc822" && (!isText || disposition == "attachment" && depth > 0):
		return mailBody{attachments: []string{cmp.Or(file["filename"], params["name"], mediaType, disposition)}}, nil
	}
	text, err := decodeText(header, r)
	switch {
	case err != nil:
		return mailBody{}, err
	case mediaType == "text/html":
		text = mailText(text)
	case mediaType == "message/rfc822":
		text, err = decodeMessage(strings.NewReader(text), depth+1)
		text = "---------- Forwarded message ----------\n" + text
	}
	return textBody(text), err
}

// decodeParts joins the parts. Of alternatives it takes the text of the first that has some, which is the plainest.
func decodeParts(parts *multipart.Reader, alternatives bool, depth int) (mailBody, error) {
	var all mailBody
	for {
		part, err := parts.NextRawPart()
		if err == io.EOF { //nolint:errorlint // A wrapped io.EOF means that the mail is cut short.
			return all, nil
		}
		if err != nil {
			return mailBody{}, fmt.Errorf("its parts are damaged or cut short: %w", err)
		}
		body, err := decodePart(mail.Header(part.Header), part, depth+1)
		if err != nil {
			return mailBody{}, err
		}
		if !alternatives || all.texts == nil {
			all.texts = append(all.texts, body.texts...)
		}
		all.attachments = append(all.attachments, body.attachments...)
	}
}

// decodeText undoes a part's transfer encoding and its character set. A part with none was decoded with the file.
func decodeText(header mail.Header, r io.Reader) (string, error) {
	raw, err := io.ReadAll(r)
	if err != nil {
		return "", fmt.Errorf("a part is cut short: %w", err)
	}
	encoding := strings.ToLower(header.Get("Content-Transfer-Encoding"))
	switch encoding {
	case "base64":
		raw, err = base64.RawStdEncoding.AppendDecode(nil, bytes.TrimRight(bytes.Join(bytes.Fields(raw), nil), "="))
	case "quoted-printable": // The buffer must hold the longest line.
		raw, err = io.ReadAll(quotedprintable.NewReader(bufio.NewReaderSize(bytes.NewReader(raw), len(raw)+1)))
	default:
		return string(raw), nil
	}
	if err != nil {
		return "", fmt.Errorf("its %s text is damaged: %w", encoding, err)
	}
	characters, _, _ := charset.DetermineEncoding(raw, header.Get("Content-Type"))
	return characters.NewDecoder().String(string(raw))
}
