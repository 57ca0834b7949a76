package server

import (
	"context"
	_ "embed" // for the description
	"errors"
	"io"
	"log/slog"
	"net/http"
	"runtime/debug"
	"strings"
	"time"

	"lingmess/coref"
)

//go:embed openapi.json
var description []byte

const (
	// maxTransfer is how long a client may take to send its body, and again to read its answer.
	maxTransfer = 30 * time.Second
	// maxLinger is how long a refused body is read and dropped. Many clients read no answer until they have sent all.
	maxLinger = 5 * time.Second
)

type handler struct {
	Options
	resolver *coref.Resolver
	routes   map[string]route
	queue    *queue
	metrics  *metrics
	monitor  *monitor
	origins  *http.CrossOriginProtection
}

type route struct {
	method string
	secret bool       // it needs the token
	level  slog.Level // of the log's line for a success
	serve  func(*exchange) error
}

// New returns a handler for a resolver. The resolver stays the caller's: to use as well, and to close after the server
// has shut down.
func New(resolver *coref.Resolver, options Options) (http.Handler, error) {
	options, err := options.withDefaults()
	if err != nil {
		return nil, err
	}
	h := &handler{Options: options, resolver: resolver, queue: newQueue(options), origins: http.NewCrossOriginProtection()}
	if err := checkOpen(context.Background(), resolver); err != nil {
		return nil, err
	}
	page, err := newPage(resolver, options.Token != "")
	if err != nil {
		return nil, err
	}
	h.metrics, h.monitor = newMetrics(h.queue), newMonitor(h.probe, options.Timeout)
	h.routes = map[string]route{
		"/v1/resolve":   {http.MethodPost, true, slog.LevelInfo, h.resolve},
		"/v1/chunk":     {http.MethodPost, true, slog.LevelInfo, h.chunk},
		"/metrics":      {http.MethodGet, true, slog.LevelDebug, h.metrics.serve},
		"/healthz":      {http.MethodGet, false, slog.LevelDebug, h.health},
		"/openapi.json": {http.MethodGet, false, slog.LevelInfo, func(x *exchange) error { return x.send(http.StatusOK, jsonType, description) }},
		"/":             {http.MethodGet, false, slog.LevelInfo, page},
	}
	return h, nil
}

func (h *handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	x := &exchange{w: w, r: r, control: http.NewResponseController(w), start: time.Now(), unread: r.ContentLength != 0}
	path := "/" + strings.TrimPrefix(r.URL.Path, "/") // A prefix may have been stripped with or without its last slash.
	route, found := h.routes[path]
	var err error
	if found {
		err = h.follow(route, x)
	} else {
		path, err = "other", refusef(http.StatusNotFound, "there is no such path: texts go to POST /v1/resolve or /v1/chunk")
	}

	level := route.level
	if err != nil {
		refusal := refusalOf(err)
		level = max(level, refusal.level())
		x.refuse(refusal)
	}
	took := time.Since(x.start)
	h.metrics.count(path, x, took)
	// Errors' messages may quote the text, and so may the URL. Only numbers and fixed words are logged.
	h.Logger.LogAttrs(r.Context(), level, "request", append([]slog.Attr{
		slog.String("route", path), slog.Int("status", x.status), slog.Float64("seconds", took.Round(time.Microsecond).Seconds()),
		slog.Int("bytes", x.bytes), slog.Int("words", x.words), slog.String("client", r.RemoteAddr),
	}, x.causes...)...)

	if x.unread && x.control.SetReadDeadline(time.Now().Add(maxLinger)) == nil && x.control.Flush() == nil {
		_, _ = io.Copy(io.Discard, r.Body) // The client has its answer, whatever happens here.
	}
}

func (h *handler) follow(route route, x *exchange) (err error) {
	defer func() {
		if recover() != nil { // Its value might hold the text.
			x.causes, err = append(x.causes, slog.String("stack", string(debug.Stack()))), errors.New("the server has a bug")
		}
	}()
	if method := x.r.Method; method != route.method && (method != http.MethodHead || route.method != http.MethodGet) {
		x.w.Header().Set("Allow", route.method)
		return refusef(http.StatusMethodNotAllowed, "this path takes %s", route.method)
	}
	if err := h.admit(route, x); err != nil {
		return err
	}
	return route.serve(x)
}
