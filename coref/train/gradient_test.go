package train

import (
	"cmp"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/tensor"
)

// firstGradient is that of a run's first batch, before clipping, as one vector.
func firstGradient(t *testing.T, c Config) []float32 {
	t.Helper()
	trainer := startTrainer(t, c)
	_, err := trainer.gradients(t.Context())
	require.NoError(t, err)
	return flatten(takeGradients(t, trainer.replicas.Store(0)))
}

func flatten(named map[string][]float32) (all []float32) {
	for _, name := range slices.Sorted(maps.Keys(named)) {
		all = append(all, named[name]...)
	}
	return all
}

func relativeError(t *testing.T, want, got []float32) float64 {
	t.Helper()
	require.Len(t, got, len(want))
	difference := make([]float32, len(want))
	for i := range want {
		difference[i] = want[i] - got[i]
	}
	return l2(difference) / l2(want)
}

// unevenBatch is one batch of five documents of different lengths, with no dropout.
func unevenBatch(t *testing.T) Config {
	t.Helper()
	c := tinyConfig(t)
	c.Train, c.BatchTokens, c.EncoderDropout, c.HeadDropout = c.Train[:5], 10_000, 0, 0
	return c
}

func TestReplicasGiveTheGradientOfOneDevice(t *testing.T) {
	c := unevenBatch(t)
	want := firstGradient(t, c)
	for _, devices := range []string{"cpu,cpu", "cpu,cpu,cpu", strings.Repeat("cpu,", 6) + "cpu", cmp.Or(os.Getenv("LINGMESS_TEST_DEVICES"), "cpu")} {
		c.Devices = devices
		assert.Less(t, relativeError(t, want, firstGradient(t, c)), 1e-4, devices)
	}

	// The same batch as three documents and two, averaged plainly.
	first, second := c, c
	first.Devices, second.Devices = "cpu", "cpu"
	first.Train, second.Train = c.Train[:3], c.Train[3:]
	average := firstGradient(t, first)
	for i, value := range firstGradient(t, second) {
		average[i] = (average[i] + value) / 2
	}
	assert.Greater(t, relativeError(t, want, average), 1e-2)
}

func TestAccumulationGivesTheSameGradient(t *testing.T) {
	c := unevenBatch(t)
	want := firstGradient(t, c)
	c.MicroBatchTokens = 1
	assert.Less(t, relativeError(t, want, firstGradient(t, c)), 1e-4)
}

func TestWeightedDocumentsGiveTheSameGradientHoweverTheyAreSplit(t *testing.T) {
	c := unevenBatch(t)
	c.Cues, c.LengthWeight = true, new(0.75)
	want := firstGradient(t, c)
	c.MicroBatchTokens, c.Devices = 1, "cpu,cpu"
	assert.Less(t, relativeError(t, want, firstGradient(t, c)), 1e-4)
}

// repeatable is how far two passes over one batch may differ. A GPU adds in no fixed order, and in bfloat16 the last bit
// of a sum can then move a value by a 256th.
func repeatable(device tensor.Device, bfloat16 bool) float64 {
	switch {
	case device == tensor.CPU:
		return 1e-5
	case bfloat16:
		return 0.02
	default:
		return 1e-4
	}
}

func TestRecomputingGivesTheSameGradientWithDropout(t *testing.T) {
	for _, device := range testDevices(t) {
		c := unevenBatch(t)
		c.Devices = tensor.DeviceOf(device).String()
		undropped := firstGradient(t, c)
		c.EncoderDropout, c.AttentionDropout, c.HeadDropout = 0.2, 0.2, 0.2
		for _, c.BFloat16 = range []bool{false, true} {
			c.Recompute = false
			want := firstGradient(t, c)
			require.Greater(t, relativeError(t, want, undropped), 0.05)
			c.Recompute = true
			assert.Less(t, relativeError(t, want, firstGradient(t, c)), repeatable(tensor.DeviceOf(device), c.BFloat16))
		}
	}
}

func TestBFloat16IsCloseToFloat32(t *testing.T) {
	c := unevenBatch(t)
	want := firstGradient(t, c)
	for _, device := range testDevices(t) {
		c.Devices, c.BFloat16 = tensor.DeviceOf(device).String(), true
		difference := relativeError(t, want, firstGradient(t, c))
		assert.Greater(t, difference, 1e-4)
		assert.Less(t, difference, 0.2)
	}
}
