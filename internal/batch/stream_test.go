package batch

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestConcurrentStreamYieldsEachResultOrErrorInOrder(t *testing.T) {
	const count = 2000
	errUnreadable := errors.New("unreadable")
	inputsOf := func(i int) []input { return []input{input(i % 50), 600, 2}[:i%4] }
	items := func(yield func([]input, error) bool) {
		for i := range count {
			var err error
			if i%7 == 0 {
				err = errUnreadable
			}
			if !yield(inputsOf(i), err) {
				return
			}
		}
	}
	i := 0
	for got, err := range Stream(t.Context(), open(t, squares{}, 1, 3), items, sumOfSquares) {
		want := 0
		var wantErr error
		for _, x := range inputsOf(i) {
			if want += int(x * x); x == poison {
				wantErr = errPoison
			}
		}
		if i%7 == 0 {
			wantErr = errUnreadable
		}
		if require.ErrorIs(t, err, wantErr, i); err == nil {
			require.Equal(t, want, got, i)
		}
		i++
	}
	assert.Equal(t, count, i)
}

func TestConcurrentCallerJoinsAStreamsBatchButTheStreamsOwnStayApart(t *testing.T) {
	g, stalled := newGated(t, 1, 1), make(chan struct{})
	items := func(yield func([]input, error) bool) {
		yield([]input{2}, nil)
		<-stalled
		yield([]input{3}, nil)
	}
	var streamed, lone pending
	g.queued(3, func() {
		streamed = async(func() (sum int, failures error) {
			for square, err := range Stream(t.Context(), g.Pool, items, sumOfSquares) {
				sum, failures = sum+square, errors.Join(failures, err)
			}
			return sum, failures
		})
		g.awaitQueue(1)
		close(stalled)
		g.awaitQueue(2)
		lone = g.call(t.Context(), 10)
	})
	g.allow(2, 1)
	g.expect(4+9, streamed)
	g.expect(100, lone)
}

func TestConcurrentStreamThatIsLeftEndsAllItsWork(t *testing.T) {
	var unfinished atomic.Int64
	work := func(ctx context.Context, inputs []input, run Run[input, int]) (int, error) {
		unfinished.Add(1)
		defer unfinished.Add(-1)
		return sumOfSquares(ctx, inputs, run)
	}
	p := open(t, squares{}, 1, 1)
	for leaveAt := range 20 {
		sourceEnded := make(chan struct{})
		endless := func(yield func([]input, error) bool) {
			defer close(sourceEnded)
			for more := true; more; {
				more = yield([]input{100, 100}, nil)
			}
		}
		seen := 0
		for range Stream(t.Context(), p, endless, work) {
			if seen++; seen > leaveAt {
				break
			}
		}
		<-sourceEnded
		require.Eventually(t, func() bool { return unfinished.Load() == 0 }, forever, time.Millisecond)
	}
}
