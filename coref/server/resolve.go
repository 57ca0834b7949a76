package server

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"net/http"

	"lingmess/coref"
	"lingmess/coref/corpus"
)

func (h *handler) resolve(x *exchange) error {
	var q query
	if err := q.resolveParameters().parse(x.r.URL.RawQuery); err != nil {
		return err
	}
	switch language := h.resolver.Language(); {
	case !q.rewrite && (q.rewriting != coref.RewriteOptions{} || q.corpus.LastTurn):
		return refusef(http.StatusBadRequest, "the parameters of rewriting need rewrite=true")
	case q.rewriting.Style == coref.Replace && !language.CanReplace():
		return refusef(http.StatusBadRequest, "there are no grammar rules for the model's language (%s), so the only rewrite-style is annotate", language.Name())
	}
	return h.answer(x, q, func(out *bytes.Buffer, result coref.Result) error {
		writer := coref.NewWriter(out, corpus.JSONL, corpus.WithNotes(x.warn))
		if q.rewrite {
			writer.Rewrite = &q.rewriting
		}
		return writer.Write(result)
	})
}

// answer resolves the request's document within the limits, and sends what write makes of the result.
func (h *handler) answer(x *exchange, q query, write func(*bytes.Buffer, coref.Result) error) error {
	if wanted := q.corpus.Singletons; wanted != nil && *wanted && !h.resolver.FindsSingletons() {
		x.warn(corpus.Note{What: "the model was not trained to find singletons, so it returns none"})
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
	doc, err := parseBody(body, q.input, corpus.WithNotes(x.warn))
	if err != nil {
		return badRequest(err)
	}

	ctx, cancel := context.WithDeadline(x.r.Context(), x.start.Add(h.Timeout))
	defer cancel()
	var result coref.Result
	one := func(yield func(*corpus.Document, error) bool) { yield(doc, nil) }
	for result, err = range h.resolver.ResolveCorpus(ctx, one, q.corpus) {
		break
	}
	switch {
	case errors.Is(err, context.DeadlineExceeded):
		return refusef(http.StatusGatewayTimeout, "the text was not resolved within the limit of %v: send a shorter one", h.Timeout)
	case errors.Is(err, context.Canceled), errors.Is(err, coref.ErrClosed), errors.Is(err, coref.ErrModel):
		return err
	case err != nil:
		return badRequest(err)
	case repeatedBytes(result.Document) > x.maxAnswer():
		return errLongAnswer
	}

	var out bytes.Buffer
	if err := write(&out, result); err != nil {
		return err
	}
	x.words = len(result.Words)
	x.w.Header().Set("Lingmess-Input", string(cmp.Or(result.Markup, coref.PlainText)))
	return x.send(http.StatusOK, jsonType, out.Bytes())
}

// maxGrowth keeps the memory of an answer in proportion to its request.
const maxGrowth = 200

var errLongAnswer = refusef(http.StatusRequestEntityTooLarge,
	"the answer would be over %d times as large as the request, since it repeats very long names, mentions or fields", maxGrowth)

func (x *exchange) maxAnswer() int { return maxGrowth * (x.bytes + len(x.r.URL.RawQuery)) }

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
