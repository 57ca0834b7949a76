package batch

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"lingmess/internal/tensor"
)

const forever = 5 * time.Minute // only a test that fails waits so long

// An input is its own size, and its output is its square.
type input int

func (n input) Sizes() (own, next int) { return int(n), 0 }

// poison fails every pass that it is in.
const poison input = 13

var errPoison = errors.New("poison")

// squares is a network of one layer.
type squares struct{ passes chan heldPass } // If that is not nil, each pass waits until the test lets it go.

type heldPass struct {
	ctx     context.Context
	inputs  []input
	verdict chan error // nil runs the pass; an error fails it
}

func (n squares) Pass(ctx context.Context, _ *tensor.Scope, between func(), inputs []input) (outputs []int) {
	if n.passes != nil {
		pass := heldPass{ctx, inputs, make(chan error)}
		n.passes <- pass
		tensor.Check(<-pass.verdict)
	}
	if between != nil {
		between()
	}
	for _, x := range inputs {
		if x == poison {
			tensor.Check(errPoison)
		}
		outputs = append(outputs, int(x*x))
	}
	return outputs
}

func (squares) Close() {}

func open(t *testing.T, network squares, cores, entries int) *Pool[input, int] {
	t.Helper()
	hardware := Hardware{Cores: cores}
	for range entries {
		hardware.Devices = append(hardware.Devices, tensor.CPU)
	}
	p, err := Open(hardware, func(tensor.Device) (Network[input, int], error) { return network, nil })
	require.NoError(t, err)
	t.Cleanup(func() {
		if !t.Failed() { // Else a pass may be held for ever.
			p.Close()
		}
	})
	return p
}

// sumOfSquares runs inputs one after the other.
func sumOfSquares(_ context.Context, inputs []input, run Run[input, int]) (sum int, err error) {
	for _, x := range inputs {
		if err := run(x, func(square int) { sum += square }); err != nil {
			return 0, err
		}
	}
	return sum, nil
}

// A gated pool holds each pass until the test lets it go.
type gated struct {
	*Pool[input, int]
	t      *testing.T
	passes chan heldPass
}

func newGated(t *testing.T, cores, entries int) gated {
	t.Helper()
	passes := make(chan heldPass, 100)
	return gated{open(t, squares{passes}, cores, entries), t, passes}
}

// next returns the next pass, which must have that many inputs.
func (g gated) next(inputs int) heldPass {
	g.t.Helper()
	select {
	case pass := <-g.passes:
		require.Len(g.t, pass.inputs, inputs)
		return pass
	case <-time.After(forever):
		panic("no pass started")
	}
}

// allow lets the next passes run, which must have those numbers of inputs.
func (g gated) allow(inputs ...int) {
	g.t.Helper()
	for _, n := range inputs {
		g.next(n).verdict <- nil
	}
}

func (g gated) awaitQueue(turns int) {
	g.t.Helper()
	require.Eventually(g.t, func() bool {
		g.scheduler.mutex.Lock()
		defer g.scheduler.mutex.Unlock()
		return len(g.scheduler.waiting) == turns
	}, forever, time.Millisecond)
}

// A pending call waits for the results of some work.
type pending = func() (int, error)

func async(work pending) pending {
	wait := sync.OnceValues(work)
	go func() { _, _ = wait() }()
	return wait
}

func (g gated) call(ctx context.Context, inputs ...input) pending {
	return async(func() (int, error) { return sumOfSquares(ctx, inputs, g.Runner(ctx)) })
}

func (g gated) expect(want int, call pending) {
	g.t.Helper()
	got, err := call()
	require.NoError(g.t, err)
	require.Equal(g.t, want, got)
}

// queued keeps the lane busy until start has made its calls and that many wait.
func (g gated) queued(turns int, start func()) {
	g.t.Helper()
	g.call(g.t.Context(), 1)
	first := g.next(1)
	start()
	g.awaitQueue(turns)
	first.verdict <- nil
}
