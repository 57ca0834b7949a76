package server

import (
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics have a registry of their own, so that a program may mount several handlers.
type metrics struct {
	handler  http.Handler
	requests *prometheus.CounterVec
	seconds  *prometheus.HistogramVec
	words    prometheus.Counter
}

func newMetrics(q *queue) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	gauge := func(name, help string, of *quota) {
		add.NewGaugeFunc(prometheus.GaugeOpts{Name: name, Help: help}, func() float64 { return float64(of.used.Load()) })
	}
	gauge("lingmess_queue_requests", "Requests that are being resolved, or wait to be.", &q.requests)
	gauge("lingmess_queue_bytes", "Bytes of the bodies under way, without the first 16 KiB of each.", &q.bytes)
	return &metrics{
		handler: promhttp.HandlerFor(registry, promhttp.HandlerOpts{}),
		requests: add.NewCounterVec(prometheus.CounterOpts{
			Name: "lingmess_requests_total", Help: "Requests that were answered. The code is 499 where the client left.",
		}, []string{"route", "code"}),
		seconds: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "lingmess_request_duration_seconds", Help: "Time from a request's headers to its answer.",
			Buckets: []float64{0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 30, 100, 300},
		}, []string{"route"}),
		words: add.NewCounter(prometheus.CounterOpts{Name: "lingmess_words_total", Help: "Words of the texts that were resolved."}),
	}
}

// count must be given a route of the handler's, or "other": a label that a client could choose would have no bound.
func (m *metrics) count(route string, x *exchange, took time.Duration) {
	m.requests.WithLabelValues(route, strconv.Itoa(x.status)).Inc()
	m.seconds.WithLabelValues(route).Observe(took.Seconds())
	m.words.Add(float64(x.words))
}

func (m *metrics) serve(x *exchange) error {
	x.begin(http.StatusOK)
	m.handler.ServeHTTP(x.w, x.r)
	return nil
}
