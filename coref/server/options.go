package server

import (
	"cmp"
	"log/slog"
	"strings"
	"time"

	"lingmess/coref"
	"lingmess/internal/setting"
)

// Options hold a handler's token and limits. A zero field takes its default.
type Options struct {
	// Token, if set, must come as "Authorization: Bearer TOKEN" with each request to /v1/… and /metrics.
	// With none, a request from another site's page gets 403, and so does one that arrives on the loopback with a Host
	// that is not the loopback's.
	Token string
	// Hosts are further names that such a request may have, as when a proxy on the same machine passes its own on.
	Hosts []string
	// MaxBodyBytes is the size of the largest body, up to [coref.MaxTextBytes]. A larger one gets 413.
	// The default is 4 MiB.
	MaxBodyBytes int
	// MaxQueue is how many requests may be under way, whether they run or wait. One more gets 503, and so does a long
	// one that would bring the bodies under way, without the first 16 KiB of each, over four times MaxBodyBytes.
	// The default is 256.
	MaxQueue int
	// Timeout is how long a request may take, from its headers to its result. Past it, it gets 504.
	// An upload that takes as long, or 30 seconds, gets 408. The default is 5 minutes.
	Timeout time.Duration
	// Logger gets a line for each request, which holds nothing that the client wrote. By default there is no log.
	Logger *slog.Logger
}

// withDefaults also refuses what is out of range.
func (o Options) withDefaults() (Options, error) {
	invalid := func(name setting.Name, rule string, args ...any) (Options, error) {
		return o, setting.Errorf("%w: %v "+rule, append([]any{setting.ErrInvalid, name}, args...)...)
	}
	switch {
	case strings.ContainsFunc(o.Token, func(r rune) bool { return r <= ' ' || r > '~' }):
		return invalid("Token", "must be printable ASCII, with no spaces")
	case o.MaxBodyBytes < 0 || o.MaxBodyBytes > coref.MaxTextBytes:
		return invalid("MaxBodyBytes", "may be from 0 to %d", coref.MaxTextBytes)
	case o.MaxQueue < 0:
		return invalid("MaxQueue", "cannot be negative")
	case o.Timeout < 0:
		return invalid("Timeout", "cannot be negative")
	}
	o.MaxBodyBytes, o.MaxQueue, o.Timeout = cmp.Or(o.MaxBodyBytes, 4<<20), cmp.Or(o.MaxQueue, 256), cmp.Or(o.Timeout, 5*time.Minute)
	o.Logger = cmp.Or(o.Logger, slog.New(slog.DiscardHandler))
	return o, nil
}
