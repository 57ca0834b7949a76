package server

import (
	"bytes"
	"context"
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

func (h *handler) resolve(x *exchange) error {
	query, err := parseQuery(x.r.URL.RawQuery)
	if err != nil {
		return refusal{http.StatusBadRequest, err}
	}
	if language := h.resolver.Language(); query.Style == coref.Replace && !language.CanReplace() {
		return refusef(http.StatusBadRequest, "there are no grammar rules for the model's language (%s), so the only rewrite-style is annotate", language.Name())
	}
	place := &place{queue: h.queue}
	defer place.leave()
	body, err := h.receive(x, place)
	if err != nil {
		return err
	}
	if err := place.enter(); err != nil {
		return err
	}
	notes := corpus.WithNotes(func(note corpus.Note) { x.w.Header().Add("Lingmess-Warning", note.What) })
	doc, err := parseBody(body, query.input, notes)
	if err != nil {
		return badRequest(err)
	}

	ctx, cancel := context.WithDeadline(x.r.Context(), x.start.Add(h.Timeout))
	defer cancel()
	var result coref.Result
	one := func(yield func(*corpus.Document, error) bool) { yield(doc, nil) }
	for result, err = range h.resolver.ResolveCorpus(ctx, one, coref.CorpusOptions{}) {
		break
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return refusef(http.StatusRequestTimeout, "the text was not resolved within the limit of %v", h.Timeout)
	case errors.Is(err, context.Canceled), errors.Is(err, coref.ErrClosed), errors.Is(err, coref.ErrModel):
		return err
	case err != nil:
		return badRequest(err)
	case repeatedBytes(result.Document) > maxGrowth*len(body):
		return refusef(http.StatusRequestEntityTooLarge,
			"the answer would be over %d times as large as the body, since it repeats very long names or mentions", maxGrowth)
	}

	var line bytes.Buffer
	writer := coref.NewWriter(&line, corpus.JSONL, notes)
	if query.rewrite {
		writer.Rewrite = &query.RewriteOptions
	}
	if err := writer.Write(result); err != nil {
		return err
	}
	x.words = len(result.Words)
	return x.send(http.StatusOK, jsonType, line.Bytes())
}

// maxGrowth keeps the memory of an answer in proportion to its request.
const maxGrowth = 200

// repeatedBytes counts what an answer may say many times: a speaker for each word, and a name for each mention.
func repeatedBytes(doc *coref.Document) (size int) {
	for _, speaker := range doc.Speakers {
		size += len(speaker)
	}
	for _, entity := range doc.Entities {
		for _, m := range entity.Mentions {
			size += len(m.Text) + len(entity.Name)
		}
	}
	return size
}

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
