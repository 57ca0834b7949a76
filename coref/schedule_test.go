package coref

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref/corpus"
	"lingmess/internal/link"
	"lingmess/internal/tensor"
	"lingmess/internal/testutil"
)

const (
	sentence = "Mara Voss kept the lighthouse for thirty years. She painted it every spring."
	patience = 5 * time.Minute // only a test that fails waits so long
)

// A gated resolver holds each pass until the test lets it go.
type gated struct {
	*Resolver
	t      *testing.T
	passes chan heldPass
}

type heldPass struct {
	ctx     context.Context
	texts   int
	verdict chan error // nil runs the pass; an error fails it, after it has spoilt its readings
}

func newGated(t *testing.T, name string, opts ...Option) gated {
	r, err := Load(t.Context(), name, append([]Option{WithDevices("cpu"), WithThreads(1)}, opts...)...)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, r.Close()) })
	g := gated{r, t, make(chan heldPass, 100)}
	r.pool.advance = func(ctx context.Context, device tensor.Device, between func(), readings []*link.Reading) (verdict error) {
		pass := heldPass{ctx, len(readings), make(chan error)}
		g.passes <- pass
		select {
		case verdict = <-pass.verdict:
		case <-t.Context().Done():
		}
		if err := r.pool.readWindows(ctx, device, between, readings); err != nil {
			return err
		}
		return verdict
	}
	return g
}

// next returns the next pass, which must have that many texts.
func (g gated) next(texts int) heldPass {
	g.t.Helper()
	select {
	case pass := <-g.passes:
		require.Equal(g.t, texts, pass.texts)
		return pass
	case <-time.After(patience):
		panic("no pass started")
	}
}

func (g gated) allow(texts int) {
	g.t.Helper()
	g.next(texts).verdict <- nil
}

func (g gated) awaitQueue(turns int) {
	g.t.Helper()
	require.Eventually(g.t, func() bool {
		g.pool.mutex.Lock()
		defer g.pool.mutex.Unlock()
		return len(g.pool.waiting) == turns
	}, patience, time.Millisecond)
}

// async starts a call, and returns a function that waits for its results.
func async[T any](call func() (T, error)) func() (T, error) {
	wait := sync.OnceValues(call)
	go func() { _, _ = wait() }()
	return wait
}

type call = func() (*Document, error)

func (g gated) call(ctx context.Context, text string) call {
	return async(func() (*Document, error) { return g.Resolve(ctx, text) })
}

func (g gated) succeed(c call) *Document {
	g.t.Helper()
	doc, err := c()
	require.NoError(g.t, err)
	return doc
}

func (g gated) alone(text string) *Document {
	c := g.call(g.t.Context(), text)
	g.allow(1)
	return g.succeed(c)
}

// queued keeps the lane busy until start has made its calls and that many wait.
func (g gated) queued(turns int, start func()) {
	g.call(g.t.Context(), sentence)
	first := g.next(1)
	start()
	g.awaitQueue(turns)
	first.verdict <- nil
}

// AssertSameAnswer lets only the last digits of the scores differ.
func AssertSameAnswer(t *testing.T, want, got *Document) {
	t.Helper()
	if !assert.Equal(t, want.Clusters(), got.Clusters()) {
		return
	}
	for i, entity := range want.Entities {
		assert.Equal(t, entity.Name, got.Entities[i].Name)
		for j, m := range entity.Mentions {
			other := got.Entities[i].Mentions[j]
			assert.InDelta(t, m.Confidence, other.Confidence, 1e-4)
			if m.Link != nil {
				assert.InDelta(t, m.Link.Score(), other.Link.Score(), 1e-3)
			}
		}
	}
}

func TestConcurrentCallersShareAPassAndKeepTheirAnswers(t *testing.T) {
	texts := []string{sentence, "Omar sold his bike.", strings.Repeat(sentence+" ", 4), "Zoë left. She smiled, 1,000,000 times!!!"}
	for _, precision := range []Precision{Float32, Int8} {
		g, calls := newGated(t, "builtin", WithPrecision(precision)), []call(nil)
		g.queued(len(texts), func() {
			for _, text := range texts {
				calls = append(calls, g.call(t.Context(), text))
			}
		})
		g.allow(len(texts))
		for i, text := range texts {
			shared := g.succeed(calls[i])
			require.NotEmpty(t, shared.Entities)
			AssertSameAnswer(t, g.alone(text), shared)
		}
	}
}

func TestConcurrentCallersFillABatchAndNoMore(t *testing.T) {
	g := newGated(t, testutil.Golden())
	g.pool.batchSubwords = 3 * g.start(t.Context(), Input{Text: sentence}).reading.Next()
	g.queued(7, func() {
		for range 7 {
			g.call(t.Context(), sentence)
		}
	})
	for _, texts := range []int{3, 3, 1} {
		g.allow(texts)
	}
}

func TestEachGPUGetsSeveralLanesAndLargeBatches(t *testing.T) {
	assert.Greater(t, batchSubwordsOn(0), 8*batchSubwordsOn(tensor.CPU))
	assert.Equal(t, []tensor.Device{0, tensor.CPU, 1, 0, 1, 0, 1}, laneDevices([]tensor.Device{0, tensor.CPU, 1}))
}

func TestConcurrentCallersSplitTheCoresAndALoneOneHasAll(t *testing.T) {
	g, calls := newGated(t, testutil.Golden(), WithThreads(2)), []call(nil)
	if g.pool.split == nil {
		t.Skip("this machine has one processor")
	}
	g.queued(6, func() {
		for range 6 {
			calls = append(calls, g.call(t.Context(), sentence))
		}
	})
	for _, pass := range []heldPass{g.next(3), g.next(3)} {
		pass.verdict <- nil
	}
	for _, c := range calls {
		g.succeed(c)
	}
	g.alone(sentence)
	assert.Equal(t, g.pool.whole, g.pool.open)
}

func TestConcurrentCancellingStopsOnlyThatCall(t *testing.T) {
	g := newGated(t, testutil.Golden())
	want := g.alone(sentence)
	for _, allLeave := range []bool{false, true} {
		var calls [3]call
		var cancels [3]context.CancelFunc
		g.queued(2, func() {
			for i := range calls {
				ctx, cancel := context.WithCancel(t.Context())
				calls[i], cancels[i] = g.call(ctx, sentence), cancel
			}
			g.awaitQueue(3)
			cancels[0]()
			_, err := calls[0]() // It returns while the lane is still held.
			assert.ErrorIs(t, err, context.Canceled)
		})
		pass := g.next(2)
		cancels[1]()
		if allLeave {
			cancels[2]()
			<-pass.ctx.Done()
		}
		pass.verdict <- nil
		if doc, err := calls[2](); allLeave {
			assert.ErrorIs(t, err, context.Canceled)
			assert.NotErrorIs(t, err, ErrModel)
		} else {
			require.NoError(t, err)
			AssertSameAnswer(t, want, doc)
		}
	}
}

func TestConcurrentFailureInTheModelLeavesItsBatchAlone(t *testing.T) {
	g := newGated(t, testutil.Golden())
	want := g.alone(sentence)
	var broken func() *job
	broken = func() *job {
		windows, err := g.folder.Windows(t.Context(), []string{"Ida"}, nil, g.window)
		windows[0].IDs[1] = 1 << 30 // in no vocabulary
		return &job{reading: link.NewReading(windows), windows: 1, restart: broken, err: err}
	}
	var good call
	ofStream := []*job{broken(), g.start(t.Context(), Input{Text: sentence})}
	var read func() (any, error)
	g.queued(2, func() {
		good, read = g.call(t.Context(), sentence), async(func() (any, error) {
			g.read(t.Context(), ofStream...)
			return nil, nil
		})
	})
	for _, texts := range []int{3, 1, 1, 1} {
		g.allow(texts)
	}
	assert.Equal(t, want, g.succeed(good))
	_, _ = read()
	assert.ErrorIs(t, ofStream[0].err, ErrModel)
	assert.Equal(t, want, g.succeed(func() (*Document, error) { return g.finish(ofStream[1]) }))
}

var errNoMemory = fmt.Errorf("in a test: %w", tensor.ErrOutOfMemory)

func TestConcurrentOutOfMemoryFailsOnlyATextThatDoesNotFitAlone(t *testing.T) {
	g := newGated(t, testutil.Golden(), WithDevices("cpu,cpu"))
	want := g.alone(sentence)
	hog := g.call(t.Context(), sentence)
	ofHog := g.next(1)
	victim := g.call(t.Context(), sentence)
	g.next(1).verdict <- errNoMemory
	g.awaitQueue(1) // A lane is idle, but the memory is not.
	ofHog.verdict <- errNoMemory
	ofVictim := g.next(1)
	g.awaitQueue(1)
	ofVictim.verdict <- nil
	g.next(1).verdict <- errNoMemory

	assert.Equal(t, want, g.succeed(victim))
	_, err := hog()
	assert.ErrorIs(t, err, errNoMemory)
}

func TestConcurrentOutOfMemoryShrinksTheBatchAndKeepsAnExplanation(t *testing.T) {
	g := newGated(t, testutil.Golden(), WithWindow(32))
	g.pool.batchSubwords = gpuBatchSubwords
	text := strings.Repeat(sentence+" ", 3)
	windows := g.start(t.Context(), Input{Text: text}).windows
	require.Greater(t, windows, 1)
	explain := func() ([]Link, error) {
		e, err := g.explainDocument(t.Context(), &corpus.Document{Text: text}, ExplainOptions{Top: 1})
		if err != nil {
			return nil, err
		}
		var all []Link
		for _, span := range e.Spans() {
			links, _ := e.Candidates(span)
			all = append(all, links...)
		}
		return all, nil
	}
	undisturbed := async(explain)
	for range windows {
		g.allow(1)
	}
	want, err := undisturbed()
	require.NoError(t, err)

	disturbed := async(explain)
	first := g.next(1)
	g.call(t.Context(), "Ida left.")
	g.awaitQueue(1)
	first.verdict <- nil
	second := g.next(1)
	g.call(t.Context(), "Ida left.")
	g.awaitQueue(2) // with the explanation's second window
	second.verdict <- nil
	g.next(2).verdict <- errNoMemory
	for range windows + 1 {
		g.allow(1)
	}
	got, err := disturbed()
	require.NoError(t, err)
	assert.Equal(t, want, got)
	assert.Equal(t, cpuBatchSubwords, g.pool.fullBatch())
}

func TestConcurrentSentencePassesBooksBetweenLayersOnOneThread(t *testing.T) {
	g, book := newGated(t, testutil.Golden()), strings.Repeat(sentence+" ", 8)
	wantSentence, wantBook := g.alone(sentence), g.alone(book)
	g.pool.batchSubwords = g.start(t.Context(), Input{Text: book}).reading.Next() - 1

	books := []call{g.call(t.Context(), book)}
	window := g.next(1)
	books = append(books, g.call(t.Context(), book))
	g.awaitQueue(1)
	short := g.call(t.Context(), sentence)
	g.awaitQueue(2)
	window.verdict <- nil

	within := g.next(1)
	require.NoError(t, window.ctx.Err(), "the first book's pass is over")
	within.verdict <- nil
	assert.Equal(t, wantSentence, g.succeed(short))
	g.allow(1)
	for _, c := range books {
		assert.Equal(t, wantBook, g.succeed(c))
	}
}

func TestConcurrentCallerJoinsAStreamsBatchButTheStreamsOwnStayApart(t *testing.T) {
	g, stalled := newGated(t, testutil.Golden()), make(chan struct{})
	inputs := func(yield func(Input) bool) {
		yield(Input{Text: sentence})
		<-stalled
		yield(Input{Text: sentence})
	}
	var streamed, one call
	g.queued(3, func() {
		streamed = async(func() (doc *Document, err error) {
			for doc, err = range g.Stream(t.Context(), inputs) {
				assert.NoError(t, err)
			}
			return doc, err
		})
		g.awaitQueue(1)
		close(stalled)
		g.awaitQueue(2)
		one = g.call(t.Context(), sentence)
	})
	g.allow(2)
	g.allow(1)
	AssertSameAnswer(t, g.succeed(streamed), g.succeed(one))
}

func TestConcurrentCloseRefusesTheQueueAndFinishesThePass(t *testing.T) {
	g := newGated(t, testutil.Golden())
	running := g.call(t.Context(), sentence)
	pass := g.next(1)
	waiting := g.call(t.Context(), sentence)
	g.awaitQueue(1)
	closed := async(func() (any, error) { return nil, g.Close() })
	_, err := waiting()
	assert.ErrorIs(t, err, ErrClosed)
	pass.verdict <- nil
	assert.NotEmpty(t, g.succeed(running).Entities)
	_, err = closed()
	assert.NoError(t, err)
}
