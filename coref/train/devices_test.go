package train

import (
	"context"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/tensor"
)

func TestAPassOfTrainingWaitsForAGPUThreeTimes(t *testing.T) {
	defer tensor.WithoutKernels()()
	for _, documents := range []int{1, 5} {
		c := unevenBatch(t)
		c.Train, c.Cues, c.Recompute = c.Train[:documents], true, true
		trainer := startTrainer(t, c)
		transfers := tensor.CountTransfers(func() {
			_, err := trainer.step(t.Context())
			require.NoError(t, err)
		})
		assert.EqualValues(t, 3+1, transfers.ReadBacks, "and once for the gradient's norm")
		assert.LessOrEqual(t, transfers.Uploads, int64(6+22*documents))
	}
}

// The scorers take a whole pass at once. Only the loss is launched for each document, and only its one term.
func TestAFurtherDocumentAddsFewOperationsToAGPUsPass(t *testing.T) {
	defer tensor.WithoutKernels()()
	operations := func(documents int) (count int64) {
		c := unevenBatch(t)
		c.Train, c.Cues, c.ExpertLoss, c.MicroBatchTokens = slices.Repeat(c.Train[:1], documents), true, new(false), 10_000
		trainer := startTrainer(t, c)
		require.NoError(t, tensor.Run(func(s *tensor.Scope) {
			count = s.Measure(func(*tensor.Scope) {
				_, err := trainer.backward(t.Context(), trainer.replicas.Model(0), trainer.plan.examples, 1)
				require.NoError(t, err)
			}).Operations
		}))
		return count
	}
	assert.Less(t, operations(12)-operations(2), int64(10*100))
}

func TestDevicesGiveTheGradientOfTheCPUWithCues(t *testing.T) {
	c := unevenBatch(t)
	c.Cues = true
	want := firstGradient(t, c)
	defer tensor.WithoutKernels()()
	for _, device := range testDevices(t) {
		c.Devices = tensor.DeviceOf(device).String()
		assert.Less(t, relativeError(t, want, firstGradient(t, c)), 1e-3, c.Devices)
	}
}

// A GPU adds some gradients in no fixed order, so this allows a small share of what the last steps changed. Lost
// moments, or other dropout masks, would change about as much as the steps themselves.
func TestDevicesResumeWhereTheyStopped(t *testing.T) {
	for _, device := range testDevices(t) {
		c := tinyConfig(t)
		c.Devices, c.Cues, c.MaxSteps, c.Resume = tensor.DeviceOf(device).String(), true, 4, true
		ctx, cancel := context.WithCancel(t.Context())
		stopping := c
		stopping.Progress = func(p Progress) {
			if p.Step == 2 {
				cancel()
			}
		}
		_, err := Run(ctx, stopping)
		cancel()
		require.ErrorIs(t, err, context.Canceled)

		lastTwoSteps := func(c Config, from int) []float32 {
			trainer := startTrainer(t, c)
			require.Equal(t, from, trainer.state.Step)
			weightsAfter := func(step int) []float32 {
				for trainer.state.Step < step {
					_, err := trainer.step(t.Context())
					require.NoError(t, err)
				}
				return flatten(valuesOf(t, trainer.weights()))
			}
			before, change := weightsAfter(2), weightsAfter(4)
			for i := range change {
				change[i] -= before[i]
			}
			return change
		}
		resumed := lastTwoSteps(c, 2)
		c.Out = t.TempDir()
		assert.Less(t, relativeError(t, lastTwoSteps(c, 0), resumed), 0.1, c.Devices)
	}
}
