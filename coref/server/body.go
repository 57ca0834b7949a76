package server

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"time"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/internal/text/textfile"
)

// receive reads the body, within the limits on its size and its time, and on all the bodies under way.
func (h *handler) receive(x *exchange, place *place) ([]byte, error) {
	tooLarge := func() error {
		return refusef(http.StatusRequestEntityTooLarge, "the body is larger than the limit of %d bytes", h.MaxBodyBytes)
	}
	if encoding := x.r.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		return nil, refusef(http.StatusUnsupportedMediaType, "the body must not be compressed, but its Content-Encoding is %q", encoding)
	}
	if x.r.ContentLength > int64(h.MaxBodyBytes) {
		return nil, tooLarge()
	}
	limit := min(h.Timeout, maxTransfer)
	_ = x.control.SetReadDeadline(x.start.Add(limit))
	for body := []byte(nil); ; {
		body = slices.Grow(body, bytes.MinRead)
		n, err := x.r.Body.Read(body[len(body):min(cap(body), h.MaxBodyBytes+1)])
		body, x.bytes, x.unread = body[:len(body)+n], x.bytes+n, !errors.Is(err, io.EOF)
		if len(body) > h.MaxBodyBytes {
			return nil, tooLarge()
		}
		if err := place.grow(len(body)); err != nil {
			return nil, err
		}
		switch {
		case !x.unread:
			_ = x.control.SetReadDeadline(time.Time{}) // Else it would end the request's context.
			return body, nil
		case errors.Is(err, os.ErrDeadlineExceeded):
			return nil, refusef(http.StatusRequestTimeout, "the body did not arrive within the limit of %v", limit)
		case err != nil:
			return nil, refusef(http.StatusBadRequest, "the body could not be read: %w", err)
		}
	}
}

// The body is read as the first line of a file of this name, which makes its default key "text".
const bodyName, bodyPlace = "text.json", bodyName + ":1: "

// parseBody is strict about JSON first. The reader of files is not: it would unzip, and read on after a fault.
func parseBody(body []byte, kind corpus.Kind, notes corpus.Option) (*corpus.Document, error) {
	body = bytes.TrimPrefix(body, []byte(textfile.BOM))
	var line bytes.Buffer
	if json.Compact(&line, body) != nil {
		err := json.Unmarshal(body, new(json.RawMessage)) // which also says where
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			err = fmt.Errorf("the body is not JSON in UTF-8: %w, after %d bytes", err, syntax.Offset)
		}
		return nil, err
	}
	if kind == corpus.KindText { // That would be the body as it stands. This is JSON whose text has no markup.
		kind = corpus.KindJSON
	}
	if line.Bytes()[0] == '{' {
		for doc, err := range corpus.ReadFrom(&line, bodyName, corpus.WithKind(kind), notes) {
			return doc, err
		}
	}
	return nil, errors.New(`the body must be one JSON object, such as {"text": "..."}`)
}

func badRequest(err error) error {
	status := http.StatusBadRequest
	if errors.Is(err, coref.ErrTooLarge) {
		status = http.StatusRequestEntityTooLarge
	}
	return refusal{status, errors.New(strings.TrimPrefix(err.Error(), bodyPlace))}
}
