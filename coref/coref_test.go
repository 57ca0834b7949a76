package coref_test

import (
	"cmp"
	"context"
	"log/slog"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/sugarme/gotch/ts"

	"lingmess/coref"
	"lingmess/internal/tensor"
	"lingmess/internal/testutil"
)

// story is a text that the golden model knows by heart.
const story = "Mara Voss kept the lighthouse for thirty years. She painted it every spring, and its lamp never failed. " +
	"When her brother came to visit, he brought two goats with him. They ate his hat, so Mara fenced them in. " +
	"The goats amused themselves in their pen. The brother blamed himself, but the keeper said the fault was hers. " +
	"She told herself the old lighthouse could look after itself."

func load(tb testing.TB, name string, opts ...coref.Option) *coref.Resolver {
	tb.Helper()
	r, err := coref.Load(tb.Context(), name, opts...)
	require.NoError(tb, err)
	tb.Cleanup(func() { assert.NoError(tb, r.Close()) })
	return r
}

// golden is tiny, so one thread is the fastest.
func golden(tb testing.TB, opts ...coref.Option) *coref.Resolver {
	tb.Helper()
	return load(tb, testutil.Golden(), append([]coref.Option{coref.WithThreads(1)}, opts...)...)
}

func resolve(tb testing.TB, r *coref.Resolver, text string) *coref.Document {
	tb.Helper()
	doc, err := r.Resolve(tb.Context(), text)
	require.NoError(tb, err)
	return doc
}

// clusters are a document's entities, in words.
func clusters(doc *coref.Document) (all [][][2]int) {
	for _, entity := range doc.Entities {
		var cluster [][2]int
		for _, m := range entity.Mentions {
			cluster = append(cluster, [2]int{m.FirstWord, m.LastWord})
		}
		all = append(all, cluster)
	}
	return all
}

// variations are texts of many lengths, an empty one first.
func variations(n int) []string {
	words := strings.Fields(story + " " + story)
	texts := make([]string, n)
	for i := range texts {
		texts[i] = strings.Join(words[:i*37%len(words)], " ")
	}
	return texts
}

// checkDocument asserts what holds for any text and any model.
func checkDocument(t require.TestingT, text string, doc *coref.Document) {
	require.Equal(t, text, doc.Text)
	seen := map[coref.Range]bool{}
	for _, entity := range doc.Entities {
		require.NotEmpty(t, entity.Name)
		require.True(t, len(entity.Mentions) >= 2 || slices.Contains(doc.Speakers, entity.Name), "%q is alone", entity.Name)
		require.True(t, slices.IsSortedFunc(entity.Mentions, func(a, b coref.Mention) int { return a.Start - b.Start }))
		for i, m := range entity.Mentions {
			require.NotEmpty(t, strings.TrimSpace(m.Text))
			require.Equal(t, text[m.Start:m.End], m.Text)
			require.Equal(t, coref.Range{Start: doc.Words[m.FirstWord].Start, End: doc.Words[m.LastWord].End}, m.Range())
			require.True(t, utf8.ValidString(m.Text) || !utf8.ValidString(text))
			require.False(t, seen[m.Range()], "%q comes twice", m.Text)
			seen[m.Range()] = true
			require.Equal(t, i > 0, m.Confidence > 0)
			require.LessOrEqual(t, m.Confidence, 1.0)
		}
	}
}

// assertSameAnswer lets only the last digits of the scores differ.
func assertSameAnswer(t *testing.T, want, got *coref.Document) {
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

func TestTextsThatShareAPassKeepTheirAnswers(t *testing.T) {
	const sentence = "Mara Voss kept the lighthouse for thirty years. She painted it every spring. "
	texts := []string{sentence, "Omar sold his bike.", strings.Repeat(sentence, 4), "Zoë left. She smiled, 1,000,000 times!!!"}
	for _, precision := range []coref.Precision{coref.Float32, coref.Int8} {
		r := load(t, "builtin", coref.WithPrecision(precision), coref.WithThreads(1))
		together, err := r.ResolveAll(t.Context(), texts)
		require.NoError(t, err)
		for i, text := range texts {
			require.NotEmpty(t, together[i].Entities)
			assertSameAnswer(t, resolve(t, r, text), together[i])
		}
	}
}

func TestResolveNamesEntitiesAndExplainsLinks(t *testing.T) {
	doc := resolve(t, golden(t), story)
	checkDocument(t, story, doc)
	require.Len(t, doc.Entities, 4)
	lighthouse := doc.Entities[1]
	assert.Equal(t, "the lighthouse", lighthouse.Name)
	assert.Nil(t, lighthouse.Mentions[0].Link)
	it := lighthouse.Mentions[1]
	assert.Equal(t, "it", it.Text)
	assert.Equal(t, lighthouse.Mentions[0].Range(), it.Link.Antecedent)
	assert.Equal(t, "ENT-PRON", it.Link.Type.String())
	assert.Positive(t, it.Link.Score())
}

func TestEmptyTextHasNoEntities(t *testing.T) {
	r := golden(t)
	for _, text := range []string{"", " \n\t", "a"} {
		assert.Empty(t, resolve(t, r, text).Entities)
	}
}

func TestGivenWordsAreNotSplitAgain(t *testing.T) {
	r := golden(t)
	doc, err := r.ResolveInput(t.Context(), coref.Input{Text: "Mara Voss  isn't in.", Words: []string{"Mara Voss", "isn't", "in."}})
	require.NoError(t, err)
	assert.Equal(t, []coref.Range{{Start: 0, End: 9}, {Start: 11, End: 16}, {Start: 17, End: 20}}, doc.Words)

	doc, err = r.ResolveInput(t.Context(), coref.Input{Words: []string{"Mara", "", "left", " "}})
	require.NoError(t, err)
	assert.Len(t, doc.Words, 4)

	_, err = r.ResolveInput(t.Context(), coref.Input{Text: "Mara left", Words: []string{"Ida", "left"}})
	assert.ErrorContains(t, err, "do not spell")
	_, err = r.ResolveInput(t.Context(), coref.Input{Words: []string{"Ida", "left"}, Speakers: []string{"A"}})
	assert.ErrorContains(t, err, "1 speakers were given for 2 words")
}

func TestSpeakersReachTheModelButNotTheText(t *testing.T) {
	r := golden(t)
	input := coref.Conversation(coref.Turn{Speaker: "Ida", Text: "I lost my ticket."}, coref.Turn{Speaker: "Bo", Text: "You left your ticket with me."})
	named, err := r.Explain(t.Context(), input)
	require.NoError(t, err)
	checkDocument(t, "I lost my ticket.\nYou left your ticket with me.", named.Document)
	input.Speakers = nil
	plain, err := r.Explain(t.Context(), input)
	require.NoError(t, err)
	assert.NotEqual(t, plain.Spans(), named.Spans())
}

func TestExplainAgreesWithResolve(t *testing.T) {
	for _, window := range []int{0, 48} {
		r := golden(t, coref.WithWindow(window))
		e, err := r.Explain(t.Context(), coref.Input{Text: story})
		require.NoError(t, err)
		assert.Equal(t, resolve(t, r, story), e.Document)
		require.NotEmpty(t, e.Entities)
		for _, m := range e.Entities[0].Mentions[1:] {
			candidates, ok := e.Candidates(m.Range())
			require.True(t, ok)
			assert.Equal(t, *m.Link, candidates[0])
			pair, ok := e.Pair(m.Range(), m.Link.Antecedent)
			require.True(t, ok)
			assert.Equal(t, *m.Link, pair)
		}
		_, ok := e.Pair(coref.Range{Start: 1, End: 2}, e.Spans()[0])
		assert.False(t, ok)
	}
}

func TestConfidenceIsTheEntitysShareOfTheSoftmax(t *testing.T) {
	e, err := golden(t).Explain(t.Context(), coref.Input{Text: story[48:]})
	require.NoError(t, err)
	unsure := 0
	for _, entity := range e.Entities {
		for _, m := range entity.Mentions[1:] {
			own, all := 0.0, 1.0 // "No antecedent" scores 0.
			candidates, _ := e.Candidates(m.Range())
			for _, c := range candidates {
				all += math.Exp(c.Score())
				if slices.ContainsFunc(entity.Mentions, func(other coref.Mention) bool { return other.Range() == c.Antecedent }) {
					own += math.Exp(c.Score())
				}
			}
			assert.InDelta(t, own/all, m.Confidence, 0.02, m.Text)
			if m.Confidence < 0.97 {
				unsure++
			}
		}
	}
	assert.Positive(t, unsure)
}

func TestConcurrentCallsGetTheAnswersOfOne(t *testing.T) {
	for _, devices := range []string{"cpu", "cpu,cpu,cpu"} {
		r, texts := golden(t, coref.WithDevices(devices)), variations(12)
		var want []*coref.Document
		for _, text := range texts {
			want = append(want, resolve(t, r, text))
		}
		var callers sync.WaitGroup
		for range 8 {
			callers.Go(func() {
				for i, text := range texts {
					doc, err := r.Resolve(t.Context(), text)
					if assert.NoError(t, err) {
						assertSameAnswer(t, want[i], doc)
					}
				}
			})
		}
		callers.Wait()
	}
}

func TestConcurrentCloseEndsCallsCleanly(t *testing.T) {
	before := tensor.Live()
	r := golden(t, coref.WithThreads(2))
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			var err error
			for err == nil {
				_, err = r.ResolveAll(t.Context(), variations(40))
			}
			assert.ErrorIs(t, err, coref.ErrClosed)
		})
	}
	resolve(t, r, story)
	require.NoError(t, r.Close())
	callers.Wait()
	assert.Equal(t, before, tensor.Live())
}

func TestConcurrentDevicesKeepTheOrder(t *testing.T) {
	one, texts := golden(t), variations(60)
	texts[7] = strings.Repeat(story+" ", 12) // several windows
	for _, devices := range []string{"cpu", "cpu,cpu,cpu", cmp.Or(os.Getenv("LINGMESS_TEST_DEVICES"), "cpu,cpu")} {
		docs, err := golden(t, coref.WithDevices(devices), coref.WithThreads(2)).ResolveAll(t.Context(), texts)
		require.NoError(t, err)
		for i, doc := range docs {
			require.Equal(t, texts[i], doc.Text)
			assert.Equal(t, clusters(resolve(t, one, texts[i])), clusters(doc), "text %d on %s", i, devices)
		}
	}
}

func TestOneBadTextLeavesTheRest(t *testing.T) {
	docs, err := golden(t).ResolveAll(t.Context(), []string{story, strings.Repeat("a", coref.MaxTextBytes+1), story})
	require.ErrorIs(t, err, coref.ErrTooLarge)
	assert.ErrorContains(t, err, "text 1")
	assert.Nil(t, docs[1])
	assert.NotEmpty(t, docs[2].Entities)
}

func TestStreamAnswersBeforeItsSourceEndsAndStaysBounded(t *testing.T) {
	r, answered := golden(t), make(chan struct{}, 3)
	lockstep := func(yield func(coref.Input) bool) {
		for range 3 {
			yield(coref.Input{Text: story})
			<-answered
		}
	}
	for _, err := range r.Stream(t.Context(), lockstep) {
		require.NoError(t, err)
		answered <- struct{}{}
	}

	var taken atomic.Int64
	endless := func(yield func(coref.Input) bool) {
		for yield(coref.Input{Text: story}) {
			taken.Add(1)
		}
	}
	given := int64(0)
	for range r.Stream(t.Context(), endless) {
		if given++; given == 300 {
			break
		}
		require.Less(t, taken.Load()-given, int64(150))
	}
}

func TestCancellingStopsALongText(t *testing.T) {
	r := golden(t)
	ctx, cancel := context.WithCancel(t.Context())
	read := 0
	_, err := r.ResolveInput(ctx, coref.Input{Text: strings.Repeat(story+" ", 100), Progress: func(done, total int) {
		assert.Greater(t, total, 10)
		read = done
		cancel()
	}})
	require.ErrorIs(t, err, context.Canceled)
	assert.Equal(t, 1, read)
	_, err = r.ResolveAll(ctx, variations(3))
	assert.ErrorIs(t, err, context.Canceled)
}

func TestOtherPrecisionsGiveNearlyTheSameScores(t *testing.T) {
	want := resolve(t, golden(t), story)
	// A probability moves by up to a quarter as much as a score, and int8 rounds the scorers too.
	ofConfidence := map[coref.Precision]float64{coref.Int8: 0.3 / 4, coref.BFloat16: 0.01}
	for precision, tolerance := range map[coref.Precision]float64{coref.Int8: 0.3, coref.BFloat16: 0.1} {
		got := resolve(t, golden(t, coref.WithPrecision(precision)), story)
		require.Equal(t, clusters(want), clusters(got), precision)
		furthest := 0.0
		for i, entity := range want.Entities {
			for j, m := range entity.Mentions[1:] {
				other := got.Entities[i].Mentions[j+1]
				furthest = max(furthest, math.Abs(m.Link.Score()-other.Link.Score()))
				assert.InDelta(t, m.Confidence, other.Confidence, ofConfidence[precision], precision)
			}
		}
		assert.Less(t, furthest, tolerance, precision)
		if precision == coref.BFloat16 || tensor.HasKernels(tensor.CPU) {
			assert.Positive(t, furthest, "%s was not used", precision)
		}
	}
}

func TestTheDefaultPrecisionIsThatOfTheStoredWeights(t *testing.T) {
	assert.Equal(t, resolve(t, golden(t, coref.WithPrecision(coref.Float32)), story), resolve(t, golden(t), story))

	onCPU := func(precision coref.Precision) *coref.Document {
		return resolve(t, load(t, "builtin", coref.WithDevices("cpu"), coref.WithPrecision(precision)), story)
	}
	assert.Equal(t, onCPU(coref.Int8), onCPU(""))
}

func TestBadOptionsAreNamed(t *testing.T) {
	for want, option := range map[string]coref.Option{
		`"fp8"`: coref.WithPrecision("fp8"), "cuda:99": coref.WithDevices("cuda:99"), "-1 threads": coref.WithThreads(-1),
		"WithThreads may be from 0": coref.WithThreads(100_000), "32 to 512": coref.WithWindow(513),
	} {
		_, err := coref.Load(t.Context(), testutil.Golden(), option)
		assert.ErrorContains(t, err, want)
	}
	_, err := coref.Load(t.Context(), testutil.Encoder(t))
	assert.ErrorContains(t, err, "not a coreference model")
}

func TestSingletonsNeedAModelThatLearnedThem(t *testing.T) {
	const text = "Mara Voss kept the lighthouse for thirty years."
	var log strings.Builder
	untrained := golden(t, coref.WithSingletons(), coref.WithLogger(slog.New(slog.NewTextHandler(&log, nil))))
	assert.Empty(t, resolve(t, untrained, text).Entities)
	assert.Contains(t, log.String(), "not trained to find singletons")

	dir := testutil.EditedGolden(t, func(config map[string]any) { config["lingmess"] = map[string]any{"singletons": true} })
	assert.Empty(t, resolve(t, load(t, dir), text).Entities)
	assert.Contains(t, clusters(resolve(t, load(t, dir, coref.WithSingletons()), text)), [][2]int{{0, 1}})
}

func TestMemoryIsFlatOver5000Calls(t *testing.T) {
	r, texts := golden(t), variations(50)
	measure := func(calls int) (handles int, resident float64) {
		for i := range calls {
			resolve(t, r, texts[i%len(texts)][:len(texts[i%len(texts)])/4])
		}
		return int(tensor.Live()) + len(ts.ExistingTensors) - tensor.Spare(), testutil.ResidentMiB(t)
	}
	handles, resident := measure(200)
	laterHandles, laterResident := measure(5000)
	assert.LessOrEqual(t, laterHandles, handles)
	assert.Less(t, laterResident-resident, 10.0)
}
