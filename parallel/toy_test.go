package parallel

import (
	"context"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"

	"lingmess/internal/tensor"
)

const toyWidth = 6

// A toy scores all pairs of a document's spans, so its shapes differ from one document to the next.
type toy struct {
	device       tensor.Device
	hidden       *tensor.Linear
	gain, rare   tensor.Tensor // rare is reached only by documents of over 8 spans
	neverReached tensor.Tensor
}

// newToy draws new weights on each call.
func newToy(vs *nn.VarStore) (*toy, error) { return seededToy(rand.Uint64())(vs) }

func seededToy(seed uint64) func(vs *nn.VarStore) (*toy, error) {
	return func(vs *nn.VarStore) (*toy, error) {
		m := &toy{device: tensor.DeviceOf(vs.Device())}
		return m, tensor.Run(func(s *tensor.Scope) {
			p := tensor.Params{Scope: s, Path: vs.Root(), Seed: seed}
			m.hidden = p.Linear("hidden", toyWidth, 5, 0.5)
			m.gain = p.New("gain", tensor.Normal{Mean: 1}, []int{}...) // a scalar
			m.rare = p.New("rare", tensor.Normal{Deviation: 0.5}, 5)
			m.neverReached = p.New("never_reached", tensor.Normal{Deviation: 1}, 3)
		})
	}
}

// A document is its number of spans, which also seeds their features.
type document int

func (m *toy) scores(s *tensor.Scope, spans document) tensor.Tensor {
	random := rand.New(rand.NewPCG(uint64(spans), 0))
	features := make([]float32, int(spans)*toyWidth)
	for i := range features {
		features[i] = float32(random.NormFloat64())
	}
	h := s.Linear(m.hidden, tensor.Of(s, m.device, features, int(spans), toyWidth))
	if spans > 8 {
		h = s.Add(h, m.rare)
	}
	return s.Mul(s.MatMul(h, s.Transpose(h)), m.gain) // [spans, spans]
}

func (m *toy) backward(documents []document) error {
	return tensor.Run(func(s *tensor.Scope) {
		for _, spans := range documents {
			rows := s.LogSumExp(s.Full(m.device, tensor.Bool, 1), m.scores(s, spans), s.Full(m.device, tensor.Float32, tensor.NegativeInfinity))
			s.Backward(s.Scale(s.Sum(rows), 1/float64(len(documents))))
		}
	})
}

func toyGradients(ctx context.Context, r *Replicas[*toy], shares [][]document) error {
	sizes := make([]float64, len(shares))
	for i, share := range shares {
		sizes[i] = float64(len(share))
	}
	return r.Gradients(ctx, sizes, func(_ context.Context, i int, m *toy) error { return m.backward(shares[i]) })
}

func descend(_ *toy, vs *nn.VarStore) error {
	return tensor.Run(func(s *tensor.Scope) {
		s.RecordGradients(false)
		for _, v := range tensor.Variables(vs) {
			if gradient := s.Grad(v.Tensor); gradient.Defined() {
				s.AddInto(v.Tensor, s.Scale(gradient, -0.005))
			}
		}
	})
}

type numbers map[string][]float32

func read(t *testing.T, vs *nn.VarStore, pick func(*tensor.Scope, tensor.Tensor) tensor.Tensor) numbers {
	t.Helper()
	values := numbers{}
	require.NoError(t, tensor.Run(func(s *tensor.Scope) {
		for _, v := range tensor.Variables(vs) {
			if picked := pick(s, v.Tensor); picked.Defined() {
				values[v.Name] = tensor.Values[float32](s, picked)
			}
		}
	}))
	return values
}

func weightsOf(t *testing.T, vs *nn.VarStore) numbers   { return read(t, vs, (*tensor.Scope).Detach) }
func gradientsOf(t *testing.T, vs *nn.VarStore) numbers { return read(t, vs, (*tensor.Scope).Grad) }

// relativeError is the largest ‖got − want‖ / ‖want‖ of any variable.
func relativeError(t *testing.T, want, got numbers) (worst float64) {
	t.Helper()
	require.NotEmpty(t, want)
	require.Len(t, got, len(want))
	for name, values := range want {
		require.Len(t, got[name], len(values), name)
		var difference, norm float64
		for i, value := range values {
			difference = math.Hypot(difference, float64(got[name][i]-value))
			norm = math.Hypot(norm, float64(value))
		}
		worst = max(worst, difference/norm)
	}
	return worst
}

func cpus(n int) string { return strings.TrimSuffix(strings.Repeat("cpu,", n), ",") }

// onDevices runs a test on two and three CPU replicas, and on those of LINGMESS_TEST_DEVICES.
func onDevices(t *testing.T, test func(t *testing.T, list string)) {
	lists := []string{cpus(2), cpus(3)}
	if list := os.Getenv("LINGMESS_TEST_DEVICES"); list != "" {
		if !strings.Contains(list, ",") {
			list += "," + list
		}
		lists = append(lists, list)
	}
	for _, list := range lists {
		t.Run(list, func(t *testing.T) {
			checkNoLeak(t)
			test(t, list)
		})
	}
}

func checkNoLeak(t *testing.T) {
	before := tensor.Live()
	t.Cleanup(func() { assert.Equal(t, before, tensor.Live(), "live tensors") })
}

func mustParse(t testing.TB, list string) []gotch.Device {
	t.Helper()
	devices, err := ParseDevices(list)
	require.NoError(t, err)
	return devices
}

func start[M any](t testing.TB, list string, build func(*nn.VarStore) (M, error), opts ...Option) *Replicas[M] {
	t.Helper()
	r, err := NewReplicas(mustParse(t, list), build, opts...)
	require.NoError(t, err)
	t.Cleanup(r.Close)
	return r
}

func withBucketSize(elements int) Option { return func(s *settings) { s.bucketSize = elements } }
