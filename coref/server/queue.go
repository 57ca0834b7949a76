package server

import (
	"net/http"
	"sync/atomic"
)

const (
	// shortBody is the part of each body that is not counted, so that books never take a sentence's place.
	shortBody = 16 << 10
	// longBodies is how many bodies of the largest size may be under way.
	longBodies = 4
)

// A queue bounds the memory of the requests under way. Their order is the resolver's affair.
type queue struct{ requests, bytes quota }

func newQueue(o Options) *queue {
	return &queue{quota{limit: int64(o.MaxQueue)}, quota{limit: longBodies * int64(o.MaxBodyBytes)}}
}

type quota struct {
	limit int64
	used  atomic.Int64
}

func (q *quota) take(n int64) bool {
	for {
		used := q.used.Load()
		if used+n > q.limit {
			return false
		}
		if q.used.CompareAndSwap(used, used+n) {
			return true
		}
	}
}

// A place is what one request holds of a queue.
type place struct {
	queue           *queue
	requests, bytes int64
}

// grow makes room for a body that has reached a size. Only what has arrived counts, so a slow upload holds little.
func (p *place) grow(size int) error {
	more := int64(max(size-shortBody, 0)) - p.bytes
	if !p.queue.bytes.take(more) {
		return refusef(http.StatusServiceUnavailable, "the server is full: the long texts under way have reached %d bytes", p.queue.bytes.limit)
	}
	p.bytes += more
	return nil
}

// enter is for a request that has arrived in full.
func (p *place) enter() error {
	if !p.queue.requests.take(1) {
		return refusef(http.StatusServiceUnavailable, "the server is full: it takes %d requests at a time", p.queue.requests.limit)
	}
	p.requests = 1
	return nil
}

func (p *place) leave() {
	p.queue.requests.used.Add(-p.requests)
	p.queue.bytes.used.Add(-p.bytes)
}
