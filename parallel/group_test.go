package parallel

import (
	"context"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"

	"lingmess/internal/tensor"
)

// goroutineRank is a Group whose ranks are goroutines. Rank 0 does the adding.
type goroutineRank struct {
	rank  int
	links []chan []float32
}

func (g goroutineRank) Rank() int { return g.rank }
func (g goroutineRank) Size() int { return len(g.links) }

func (g goroutineRank) Sum(values []float32) error {
	if g.rank > 0 {
		g.links[g.rank] <- values
		<-g.links[g.rank]
		return nil
	}
	var others [][]float32
	for _, link := range g.links[1:] {
		other := <-link
		for i := range values {
			values[i] += other[i]
		}
		others = append(others, other)
	}
	for i, link := range g.links[1:] {
		copy(others[i], values)
		link <- nil
	}
	return nil
}

// onRanks runs work as each of n ranks, and returns their errors.
func onRanks(n int, work func(g Group) error) []error {
	links, errs := make([]chan []float32, n), make([]error, n)
	for i := range links {
		links[i] = make(chan []float32)
	}
	var all sync.WaitGroup
	for rank := range n {
		all.Go(func() { errs[rank] = work(goroutineRank{rank, links}) })
	}
	all.Wait()
	return errs
}

// startRanks starts one rank for each list of devices. Only rank 0 has the weights of seed 1.
func startRanks(t *testing.T, lists ...string) []*Replicas[*toy] {
	t.Helper()
	var devices [][]gotch.Device
	for _, list := range lists {
		devices = append(devices, mustParse(t, list))
	}
	all := make([]*Replicas[*toy], len(lists))
	for rank, err := range onRanks(len(lists), func(g Group) (err error) {
		rank := g.Rank()
		all[rank], err = NewReplicas(devices[rank], seededToy(uint64(1+rank)), WithGroup(g), withBucketSize(16))
		return err
	}) {
		require.NoError(t, err)
		t.Cleanup(all[rank].Close)
	}
	return all
}

func TestConcurrentRanksGetOneDevicesGradient(t *testing.T) {
	onDevices(t, func(t *testing.T, list string) {
		all := startRanks(t, "cpu", list, "cpu")
		n := all[1].Len()
		for _, documents := range [][]document{batch, batch[:2]} { // The second leaves a whole rank idle.
			shares := scattered(t, documents, n+2)
			byRank := [][][]document{shares[:1], shares[1 : n+1], shares[n+1:]}
			errs := onRanks(3, func(g Group) error { return toyGradients(t.Context(), all[g.Rank()], byRank[g.Rank()]) })
			require.Equal(t, make([]error, 3), errs)
			got := gradientsOf(t, all[0].Store(0))
			assert.Less(t, relativeError(t, oneDeviceGradients(t, documents), got), 1e-4)
			for _, r := range all[1:] {
				assert.Equal(t, got, gradientsOf(t, r.Store(0)))
				assert.Equal(t, weightsOf(t, all[0].Store(0)), weightsOf(t, r.Store(r.Len()-1)))
			}
		}
	})
}

func TestConcurrentRanksFailTogether(t *testing.T) {
	checkNoLeak(t)
	all := startRanks(t, "cpu", "cpu")
	stopped, cancel := context.WithCancel(t.Context())
	cancel()
	for message, fail := range map[string]func(r *Replicas[*toy]) error{
		"context canceled":    func(r *Replicas[*toy]) error { return toyGradients(stopped, r, [][]document{batch}) },
		"0 shares were given": func(r *Replicas[*toy]) error { return toyGradients(t.Context(), r, nil) },
		"panic":               func(r *Replicas[*toy]) error { return toyGradients(t.Context(), r, [][]document{{-1}}) },
	} {
		errs := onRanks(2, func(g Group) error {
			if g.Rank() == 1 {
				return fail(all[1])
			}
			return toyGradients(t.Context(), all[0], [][]document{batch})
		})
		assert.ErrorContains(t, errs[0], "rank 1 failed")
		assert.ErrorContains(t, errs[1], message)
		assert.Empty(t, gradientsOf(t, all[0].Store(0)))
	}
}

func TestConcurrentRanksRefuseABadModelTogether(t *testing.T) {
	for message, change := range map[string]func(rank int, vs *nn.VarStore) error{
		"rank 1 failed": func(rank int, _ *nn.VarStore) error { return []error{nil, assert.AnError}[rank] },
		"rank 1 has other variables": func(rank int, vs *nn.VarStore) error {
			return vs.Root().Remove([]string{"rare", "gain"}[rank])
		},
		"only float32": func(_ int, vs *nn.VarStore) error {
			return tensor.Run(func(s *tensor.Scope) {
				_, err := vs.Root().Add("double", s.Lend(s.Full(tensor.CPU, tensor.Float64, 1)), true)
				tensor.Check(err)
			})
		},
	} {
		errs := onRanks(2, func(g Group) error {
			_, err := NewReplicas([]gotch.Device{gotch.CPU}, func(vs *nn.VarStore) (*toy, error) {
				m, err := newToy(vs)
				tensor.Check(err)
				return m, change(g.Rank(), vs)
			}, WithGroup(g))
			return err
		})
		assert.ErrorContains(t, errs[0], message)
		assert.Error(t, errs[1])
	}
}
