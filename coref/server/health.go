package server

import (
	"context"
	"errors"
	"log/slog"
	"net/http"
	"sync"
	"time"

	"lingmess/coref"
)

const (
	// probeText is short, so that it goes before long texts, and has a link to score.
	probeText = "Ann said that she left."
	// probeInterval is how long a probe's outcome holds, however often it is asked for.
	probeInterval = time.Second
	// probeWait is how long a poll waits for a probe. Orchestrators allow a poll one second.
	probeWait = 500 * time.Millisecond
	// probeGrace is added to the limit on a request's time. By then all that was ahead of a probe has left the queue.
	probeGrace = time.Minute
)

var errStuck = errors.New("it has stopped answering")

// A monitor knows whether the model can run, by having it resolve a sentence. One such probe is under way at most,
// and it takes no place in the queue.
type monitor struct {
	probe      func() error
	stuckAfter time.Duration

	mutex   sync.Mutex
	outcome error         // of the latest probe that ended
	since   time.Time     // when it ended, or when the one under way began
	running chan struct{} // closed when the one under way ends; nil if there is none
}

func newMonitor(probe func() error, timeout time.Duration) *monitor {
	return &monitor{probe: probe, stuckAfter: timeout + probeGrace, outcome: probe(), since: time.Now()}
}

// check gives the latest outcome if a new one is slow to come, since a model that is busy is not broken.
func (m *monitor) check() error {
	if done := m.refresh(); done != nil {
		select {
		case <-done:
		case <-time.After(probeWait):
		}
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.running != nil && time.Since(m.since) > m.stuckAfter {
		return errStuck
	}
	return m.outcome
}

// refresh starts a probe if one is due, and returns the channel of the one under way.
func (m *monitor) refresh() <-chan struct{} {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if m.running == nil && time.Since(m.since) >= probeInterval {
		m.running, m.since = make(chan struct{}), time.Now()
		go func() {
			outcome := m.probe()
			m.mutex.Lock()
			defer m.mutex.Unlock()
			close(m.running)
			m.outcome, m.since, m.running = outcome, time.Now(), nil
		}()
	}
	return m.running
}

func (h *handler) probe() error {
	_, err := h.resolver.Resolve(context.Background(), probeText)
	return err
}

func (h *handler) health(x *exchange) error {
	if err := checkOpen(x.r.Context(), h.resolver); err != nil {
		return err
	}
	if err := h.monitor.check(); err != nil {
		x.causes = append(x.causes, slog.String("cause", "the model cannot run"))
		return refusef(http.StatusServiceUnavailable, "the model cannot run: %w", err)
	}
	return x.send(http.StatusOK, jsonType, []byte(`{"status":"ok"}`+"\n"))
}

// checkOpen never waits for the model, which an empty text does not need.
func checkOpen(ctx context.Context, resolver *coref.Resolver) error {
	_, err := resolver.Resolve(ctx, "")
	return err
}
