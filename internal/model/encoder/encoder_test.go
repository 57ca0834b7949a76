package encoder

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"

	"lingmess/internal/tensor"
)

func configJSON(modelType string, hidden int, more string) []byte {
	return fmt.Appendf(nil, `{"model_type": %q, "vocab_size": 50, "hidden_size": %d, "num_hidden_layers": 2, "num_attention_heads": 4,
		"intermediate_size": %d, "max_position_embeddings": 4098 %s}`, modelType, hidden, 4*hidden, more)
}

const debertaV3 = `, "relative_attention": true, "share_att_key": true, "norm_rel_ebd": "layer_norm", "pos_att_type": "p2c|c2p",
	"position_buckets": 256, "max_relative_positions": 512, "position_biased_input": false`

func freshParams(tb testing.TB, s *tensor.Scope) tensor.Params {
	tb.Helper()
	store := nn.NewVarStore(gotch.CPU)
	tb.Cleanup(store.Destroy)
	return tensor.Params{Scope: s, Path: store.Root()}
}

func freshEncoder(tb testing.TB, s *tensor.Scope, raw []byte) *Encoder {
	tb.Helper()
	config, err := ParseConfig(raw)
	require.NoError(tb, err)
	return New(freshParams(tb, s), config)
}

func TestSegmentsAreEncodedAlone(t *testing.T) {
	require.NoError(t, tensor.Run(func(s *tensor.Scope) {
		e := freshEncoder(t, s, configJSON("roberta", 16, ""))
		encode := func(ids []int32, segments ...int) []float32 {
			return tensor.Values[float32](s, e.Forward(t.Context(), s, ids, segments, Pass{}))
		}
		ids := []int32{5, 6, 7, 8, 9, 10}
		assert.InDeltaSlice(t, slices.Concat(encode(ids[:5], 5), encode(ids[5:], 1)), encode(ids, 5, 1), 1e-5)
	}))
}

func TestForwardStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	assert.ErrorIs(t, tensor.Run(func(s *tensor.Scope) {
		freshEncoder(t, s, configJSON("bert", 16, "")).Forward(ctx, s, []int32{1}, []int{1}, Pass{})
	}), context.Canceled)
}

func TestUnusableConfigurationsAreNamed(t *testing.T) {
	for want, raw := range map[string][]byte{
		`model_type "gpt2"`:       configJSON("gpt2", 16, ""),
		"hidden_size is missing":  configJSON("bert", 0, ""),
		"not a multiple":          configJSON("bert", 18, ""),
		`activation "relu"`:       configJSON("bert", 16, `, "hidden_act": "relu"`),
		`"relative_key"`:          configJSON("bert", 16, `, "position_embedding_type": "relative_key"`),
		"each of the 2 layers":    configJSON("longformer", 16, `, "attention_window": [8]`),
		"max_position_embeddings": configJSON("roberta", 16, `, "pad_token_id": 5000`),
		"at most 1024":            configJSON("modernbert", 16, `, "num_hidden_layers": 2000`),
		`activation "silu"`:       configJSON("modernbert", 16, `, "hidden_activation": "silu"`),
		"mlp_bias":                configJSON("modernbert", 16, `, "mlp_bias": true`),
		"rope_scaling":            configJSON("modernbert", 16, `, "rope_scaling": {"rope_type": "yarn"}`),
		`rope_type "yarn"`:        configJSON("modernbert", 16, `, "rope_parameters": {"full_attention": {"rope_type": "yarn"}}`),
		"local_attention is 0":    configJSON("modernbert", 16, `, "local_attention": 0`),
		"names 1 of the 2 layers": configJSON("modernbert", 16, `, "layer_types": ["full_attention"]`),
		"even width":              configJSON("modernbert", 12, ""),
		"has relative_attention":  configJSON("deberta-v2", 16, ""),
		"has no conv_kernel_size": configJSON("deberta-v2", 16, debertaV3+`, "conv_kernel_size": 3`),
		"has the pos_att_type":    configJSON("deberta-v2", 16, debertaV3+`, "pos_att_type": ["c2p"]`),
	} {
		_, err := ParseConfig(raw)
		assert.ErrorContains(t, err, want)
	}
}

func TestModernBERTsLayersInEitherFormOfConfiguration(t *testing.T) {
	for more, bases := range map[string][]float64{
		``: {160_000, 10_000},
		`, "global_rope_theta": 500, "local_rope_theta": null`: {500, 500},
		`, "global_attn_every_n_layers": 1, "layer_types": ["full_attention", "sliding_attention"], "rope_parameters": {
			"full_attention": {"rope_type": "default", "rope_theta": 7}, "sliding_attention": {"rope_theta": 5}}`: {7, 5},
	} {
		config, err := ParseConfig(configJSON("modernbert", 16, more))
		require.NoError(t, err)
		assert.Equal(t, []int{0, 64}, config.radius, more)
		assert.Equal(t, bases, config.rotaryBase, more)
	}
}

// Two layers of base width. Longformer's time for a token should not grow with the length.
func BenchmarkForward(b *testing.B) {
	for _, c := range []string{"bert 90", "bert 512", "longformer 1024", "longformer 4096", "modernbert 512", "modernbert 4096", "deberta-v2 512"} {
		b.Run(c, func(b *testing.B) {
			var modelType string
			var tokens int
			_, err := fmt.Fscan(strings.NewReader(c), &modelType, &tokens)
			require.NoError(b, err)
			require.NoError(b, tensor.Run(func(s *tensor.Scope) {
				s.RecordGradients(false)
				e := freshEncoder(b, s, configJSON(modelType, 768, debertaV3+`, "attention_window": 512`))
				for b.Loop() {
					s.Free(e.Forward(b.Context(), s, make([]int32, tokens), []int{tokens}, Pass{}))
				}
			}))
			b.ReportMetric(float64(b.N*tokens)/b.Elapsed().Seconds(), "subwords/s")
		})
	}
}

// The first batch is longer than the sliding windows, and the second fits within them.
func TestAGPUsPathGivesTheStatesAndGradientsOfTheCPUs(t *testing.T) {
	for _, modelType := range []string{"bert", "longformer", "modernbert", "deberta-v2"} {
		for _, segments := range [][]int{{40, 300, 1, 140, 170}, {9, 2, 30}} {
			require.NoError(t, tensor.Run(func(s *tensor.Scope) {
				config, err := ParseConfig(configJSON(modelType, 16, debertaV3+`, "attention_window": 64`))
				require.NoError(t, err)
				vars := nn.NewVarStore(gotch.CPU)
				t.Cleanup(vars.Destroy)
				e := New(tensor.Params{Scope: s, Path: vars.Root()}, config)
				var ids []int32
				for _, length := range segments {
					for range length {
						ids = append(ids, int32(len(ids)*len(ids)%47))
					}
				}
				results := func() (states, gradients []float32) {
					x := e.Forward(t.Context(), s, ids, segments, Pass{})
					s.Backward(s.Sum(s.Exp(x)))
					for _, v := range tensor.Variables(vars) {
						gradients = append(gradients, tensor.Values[float32](s, s.Grad(v.Tensor))...)
						s.SetGrad(v.Tensor, tensor.Tensor{})
					}
					return tensor.Values[float32](s, x), gradients
				}
				want, wantGradients := results()
				defer tensor.WithoutKernels()()
				got, gradients := results()
				assert.InDeltaSlice(t, want, got, 1e-5, modelType)
				assert.InDeltaSlice(t, wantGradients, gradients, 1e-5*float64(slices.Max(wantGradients)), modelType)
			}))
		}
	}
}
