package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/internal/tensor"
)

const jsonType = "application/json"

// statusClientLeft is nginx's, for the log and the metrics.
const statusClientLeft = 499

// An exchange is a request and its answer.
type exchange struct {
	w       http.ResponseWriter
	r       *http.Request
	control *http.ResponseController // whose deadlines do nothing behind a wrapper that has no Unwrap
	start   time.Time
	unread  bool // there is a body, and it has not been read to its end

	// These are for the log and the metrics.
	status, bytes, words int
	causes               []slog.Attr
}

// begin prepares for any answer.
func (x *exchange) begin(status int) {
	x.status = status
	x.w.Header().Set("X-Content-Type-Options", "nosniff")
	if x.unread && x.r.ProtoMajor == 1 { // Else net/http would wait for the rest of the body first.
		x.w.Header().Set("Connection", "close")
	}
	_ = x.control.SetWriteDeadline(time.Now().Add(maxTransfer))
}

// send writes the answer. It returns nil, as nothing more can be said to a client that does not take it.
func (x *exchange) send(status int, contentType string, body []byte) error {
	x.begin(status)
	x.w.Header().Set("Content-Type", contentType)
	x.w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	x.w.WriteHeader(status)
	if _, err := x.w.Write(body); err != nil {
		x.status = statusClientLeft
	}
	return nil
}

// warn tells the client of something in its request that had no effect.
func (x *exchange) warn(note corpus.Note) {
	if !slices.Contains(x.w.Header().Values("Lingmess-Warning"), note.What) {
		x.w.Header().Add("Lingmess-Warning", note.What)
	}
}

func (x *exchange) refuse(r refusal) {
	if r.status == http.StatusServiceUnavailable {
		x.w.Header().Set("Retry-After", "1")
	}
	if errors.Is(r.error, tensor.ErrOutOfMemory) {
		x.causes = append(x.causes, slog.String("cause", "out of memory"))
	}
	message, _, _ := strings.Cut(r.Error(), "\n")                // The rest is a stack.
	body, _ := json.Marshal(map[string]string{"error": message}) // Strings cannot fail.
	_ = x.send(r.status, jsonType, append(body, '\n'))
}

// A refusal is an error with its status.
type refusal struct {
	status int
	error
}

func refusef(status int, format string, args ...any) error {
	return refusal{status, fmt.Errorf(format, args...)}
}

func refusalOf(err error) refusal {
	switch r, ok := errors.AsType[refusal](err); {
	case ok:
		return r
	case errors.Is(err, context.Canceled):
		return refusal{statusClientLeft, err}
	case errors.Is(err, coref.ErrClosed):
		return refusal{http.StatusServiceUnavailable, coref.ErrClosed}
	}
	return refusal{http.StatusInternalServerError, err}
}

func (r refusal) level() slog.Level {
	switch r.status {
	case http.StatusInternalServerError:
		return slog.LevelError
	case http.StatusServiceUnavailable, http.StatusRequestTimeout, http.StatusGatewayTimeout:
		return slog.LevelWarn
	}
	return slog.LevelInfo
}
