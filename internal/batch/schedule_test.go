package batch

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/tensor"
)

func TestConcurrentCallersFillABatchAndNoMore(t *testing.T) {
	g, calls := newGated(t, 1, 1), map[int]pending{}
	g.queued(7, func() {
		for i := range 7 {
			size := cpuBatchSize/3 + 1 + i
			calls[size*size] = g.call(t.Context(), input(size))
		}
	})
	g.allow(3, 3, 1)
	for square, call := range calls {
		g.expect(square, call)
	}
}

func TestConcurrentCallersSplitTheCoresAndALoneOneHasAll(t *testing.T) {
	g, calls := newGated(t, 2, 1), []pending(nil)
	g.queued(6, func() {
		for range 6 {
			calls = append(calls, g.call(t.Context(), 10))
		}
	})
	for _, pass := range []heldPass{g.next(3), g.next(3)} {
		pass.verdict <- nil
	}
	for _, call := range calls {
		g.expect(100, call)
	}
	lone := g.call(t.Context(), 10)
	g.allow(1)
	g.expect(100, lone)
	assert.Equal(t, g.scheduler.whole, g.scheduler.open)
}

func TestConcurrentCancellingStopsOnlyThatCall(t *testing.T) {
	g := newGated(t, 1, 1)
	for _, allLeave := range []bool{false, true} {
		var calls [3]pending
		var cancels [3]context.CancelFunc
		g.queued(2, func() {
			for i := range calls {
				ctx, cancel := context.WithCancel(t.Context())
				calls[i], cancels[i] = g.call(ctx, 10), cancel
			}
			g.awaitQueue(3)
			cancels[0]()
			_, err := calls[0]() // It returns while the lane is still held.
			assert.Equal(t, context.Canceled, err)
		})
		pass := g.next(2)
		cancels[1]()
		if allLeave {
			cancels[2]()
			<-pass.ctx.Done()
		}
		pass.verdict <- nil
		if allLeave {
			_, err := calls[2]()
			assert.Equal(t, context.Canceled, err)
		} else {
			g.expect(100, calls[2])
		}
	}
}

func TestConcurrentFailureIsOnlyThatOfTheInputAtFault(t *testing.T) {
	g := newGated(t, 1, 1)
	var good, bad pending
	g.queued(2, func() { good, bad = g.call(t.Context(), 10), g.call(t.Context(), poison) })
	g.allow(2, 1, 1)
	g.expect(100, good)
	_, err := bad()
	assert.Equal(t, &PassError{tensor.CPU, errPoison}, err)
}

func TestConcurrentPanicInUseFailsOnlyItsCallAndRunsNothingTwice(t *testing.T) {
	g := newGated(t, 1, 1)
	var before, bad, after pending
	g.queued(3, func() {
		before = g.call(t.Context(), 2)
		g.awaitQueue(1)
		bad = async(func() (int, error) { return 0, g.Runner(t.Context())(1, func(int) { panic("mine") }) })
		g.awaitQueue(2)
		after = g.call(t.Context(), 3)
	})
	g.allow(3)
	g.expect(4, before)
	g.expect(9, after)
	_, err := bad()
	assert.ErrorContains(t, err, "mine")
}

var errNoMemory = fmt.Errorf("in a test: %w", tensor.ErrOutOfMemory)

func TestConcurrentOutOfMemoryFailsOnlyAnInputThatDoesNotFitAlone(t *testing.T) {
	g := newGated(t, 1, 2)
	hog := g.call(t.Context(), 20)
	ofHog := g.next(1)
	victim := g.call(t.Context(), 10)
	g.next(1).verdict <- errNoMemory
	g.awaitQueue(1) // A lane is idle, but the memory is not.
	ofHog.verdict <- errNoMemory
	ofVictim := g.next(1)
	g.awaitQueue(1)
	ofVictim.verdict <- nil
	g.next(1).verdict <- errNoMemory

	g.expect(100, victim)
	_, err := hog()
	assert.ErrorIs(t, err, errNoMemory)
}

func TestConcurrentOutOfMemoryHalvesTheBatchAndRepeatsOnlyTheFailedInputs(t *testing.T) {
	g := newGated(t, 1, 1)
	g.scheduler.fullSize = gpuBatchSize
	long := g.call(t.Context(), 1, 2000, 3)
	first := g.next(1)
	blocker := g.call(t.Context(), 1)
	g.awaitQueue(1)
	first.verdict <- nil
	second := g.next(1)
	other := g.call(t.Context(), 1000)
	g.awaitQueue(2)
	second.verdict <- nil
	g.next(2).verdict <- errNoMemory
	g.allow(1, 1, 1)

	g.expect(1+2000*2000+9, long)
	g.expect(1000*1000, other)
	g.expect(1, blocker)
	assert.Equal(t, 1500, g.scheduler.fullSize)
}

func TestConcurrentSmallInputPassesLargeOnesBetweenLayersOnOneThread(t *testing.T) {
	g := newGated(t, 1, 1)
	large := []pending{g.call(t.Context(), cpuBatchSize)}
	outer := g.next(1)
	large = append(large, g.call(t.Context(), cpuBatchSize))
	g.awaitQueue(1)
	small := g.call(t.Context(), 10)
	g.awaitQueue(2)
	outer.verdict <- nil

	within := g.next(1)
	require.NoError(t, outer.ctx.Err(), "the first large pass is over")
	within.verdict <- nil
	g.expect(100, small)
	g.allow(1)
	for _, call := range large {
		g.expect(cpuBatchSize*cpuBatchSize, call)
	}
}

func TestConcurrentCloseRefusesTheQueueAndFinishesThePass(t *testing.T) {
	g := newGated(t, 1, 1)
	running := g.call(t.Context(), 10)
	pass := g.next(1)
	waiting := g.call(t.Context(), 10)
	g.awaitQueue(1)
	go g.Close()
	_, err := waiting()
	assert.ErrorIs(t, err, ErrClosed)
	assert.True(t, g.Closed())
	pass.verdict <- nil
	g.expect(100, running)
}

func TestADeviceIsLoadedOnceAndItsErrorIsThatOfOpen(t *testing.T) {
	hardware, loads := Hardware{Devices: []tensor.Device{tensor.CPU, tensor.CPU}, Cores: 1}, 0
	p, err := Open(hardware, func(tensor.Device) (Network[input, int], error) {
		loads++
		return squares{}, nil
	})
	require.NoError(t, err)
	p.Close()
	assert.Equal(t, 1, loads)

	broken := errors.New("no weights")
	_, err = Open(hardware, func(tensor.Device) (Network[input, int], error) { return nil, broken })
	assert.Equal(t, broken, err)
}
