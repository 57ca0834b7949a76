package model_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/internal/model"
	"lingmess/internal/model/encoder"
	"lingmess/internal/offsets"
	"lingmess/internal/store"
	"lingmess/internal/tensor"
	"lingmess/internal/testutil"
	"lingmess/internal/text"
)

// openGolden opens the golden model, with the given section "lingmess".
func openGolden(t *testing.T, extensions store.Extensions) *store.Folder {
	t.Helper()
	folder, err := store.Open(t.Context(), testutil.EditedGolden(t, func(config map[string]any) { config["lingmess"] = extensions }), store.Watcher{})
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, folder.Close()) })
	return folder
}

func TestOnlyForcedSpansAreKeptHoweverFewOrLong(t *testing.T) {
	folder := openGolden(t, store.Extensions{})
	m, err := model.ForInference(folder.Source(), tensor.CPU, tensor.Float32)
	require.NoError(t, err)
	defer m.Close()
	windows, err := folder.Windower().Windows(t.Context(), strings.Fields(strings.Repeat("She kept the bees . ", 12)), nil, 512)
	require.NoError(t, err)

	longest := folder.Config.Head.MaxSpanLength
	for _, forced := range [][]offsets.Span{nil, {{First: 1, Last: longest}, {First: 1, Last: longest + 5}}} {
		require.NoError(t, tensor.Run(func(s *tensor.Scope) {
			s.RecordGradients(false)
			hidden := m.Encode(t.Context(), s, windows, encoder.Pass{})[0]
			scored := m.Score(s, model.Mode{}, model.Encoded{Window: windows[0], Hidden: hidden, Forced: forced, OnlyForced: true})[0]
			assert.Equal(t, forced, scored.Spans)
			assert.Equal(t, []int{len(forced), len(forced)}, scored.Total.Shape())
			if mentions := tensor.Values[float32](s, scored.Mentions); forced != nil {
				assert.Equal(t, mentions[0], mentions[1])
			}
		}))
	}
}

func TestAMentionFloorDropsOnlyTheSpansBelowItAndOnlyInPrediction(t *testing.T) {
	forced := offsets.Span{First: 1, Last: 9}
	kept := func(floor float64, mode model.Mode) map[offsets.Span]float32 {
		folder, err := store.Open(t.Context(), store.Builtin, store.Watcher{})
		require.NoError(t, err)
		defer func() { assert.NoError(t, folder.Close()) }()
		folder.Config.Extensions.MentionFloor = floor
		m, err := model.ForInference(folder.Source(), tensor.CPU, tensor.Float32)
		require.NoError(t, err)
		defer m.Close()
		windows, err := folder.Windower().Windows(t.Context(), strings.Fields("Ada kept bees , and she sold their honey ."), nil, 512)
		require.NoError(t, err)

		scores := map[offsets.Span]float32{}
		require.NoError(t, tensor.Run(func(s *tensor.Scope) {
			s.Infer()
			hidden := m.Encode(t.Context(), s, windows, encoder.Pass{})[0]
			scored := m.Score(s, mode, model.Encoded{Window: windows[0], Hidden: hidden, Forced: []offsets.Span{forced}})[0]
			for i, span := range scored.Spans {
				scores[span] = scored.MentionValues[i]
			}
		}))
		return scores
	}
	all := kept(0, model.Mode{})
	assert.Equal(t, all, kept(-2, model.Mode{Training: true}))

	want := maps.Clone(all)
	maps.DeleteFunc(want, func(span offsets.Span, score float32) bool { return score < -2 && span != forced })
	require.Less(t, all[forced], float32(-2))
	require.Less(t, len(want), len(all))
	assert.Equal(t, want, kept(-2, model.Mode{}))
}

func TestAWindowScoresTheSameAloneAndAmongOthers(t *testing.T) {
	folder, err := store.Open(t.Context(), store.Builtin, store.Watcher{})
	require.NoError(t, err)
	m, err := model.ForInference(folder.Source(), tensor.CPU, tensor.Float32)
	require.NoError(t, err)
	defer m.Close()
	var windows []text.Window
	for _, sentence := range []string{"Ada kept bees , and she sold their honey .", "No", "The goats ate his hat , so Tom fenced them in"} {
		one, err := folder.Windower().Windows(t.Context(), strings.Fields(sentence), nil, 512)
		require.NoError(t, err)
		windows = append(windows, one...)
	}
	require.NoError(t, folder.Close())

	require.NoError(t, tensor.Run(func(s *tensor.Scope) {
		s.RecordGradients(false)
		var encoded []model.Encoded
		for i, hidden := range m.Encode(t.Context(), s, windows, encoder.Pass{}) {
			encoded = append(encoded, model.Encoded{Window: windows[i], Hidden: hidden})
		}
		finite := func(x tensor.Tensor) []float32 { return tensor.Values[float32](s, s.Clamp(x, 1e6)) }
		for i, got := range m.Score(s, model.Mode{}, encoded...) {
			want := m.Score(s, model.Mode{}, encoded[i])[0]
			require.Equal(t, want.Spans, got.Spans)
			assert.InDeltaSlice(t, finite(want.Band), finite(got.Band), 1e-3)
			assert.InDeltaSlice(t, finite(want.Total), finite(got.Total), 1e-3)
			assert.Equal(t, finite(got.Mentions), got.MentionValues)
		}
	}))
}
