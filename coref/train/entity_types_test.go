package train

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref"
	"lingmess/coref/corpus"
)

// typed gives each document's first entity one type, and the others another.
func typed(docs []*corpus.Document, first, others string) {
	for _, doc := range docs {
		doc.Types = []string{first}
		for range doc.Clusters[1:] {
			doc.Types = append(doc.Types, others)
		}
	}
}

func typesIn(t *testing.T, dir string) []string {
	t.Helper()
	folder, _, _ := loadModel(t, dir, testDevices(t)[0])
	return folder.Config.Extensions.EntityTypes
}

func TestAModelLearnsTheTypesOfItsCorpus(t *testing.T) {
	c := tinyConfig(t)
	c.Train, c.Epochs, c.EncoderDropout, c.HeadDropout = c.Train[:3], 60, 0, 0
	typed(c.Train, "lead", "extra")
	mustRun(t, c)

	r, err := coref.Load(t.Context(), c.Out)
	require.NoError(t, err)
	defer func() { require.NoError(t, r.Close()) }()
	for _, doc := range c.Train {
		found, err := r.ResolveInput(t.Context(), coref.Input{Words: doc.Tokens})
		require.NoError(t, err)
		want, got := map[corpus.Span]string{}, map[corpus.Span]string{}
		for i, cluster := range doc.Clusters {
			want[cluster[0]] = doc.Types[i]
		}
		for i, cluster := range found.Clusters() {
			got[cluster[0]] = found.Entities[i].Type
		}
		assert.Equal(t, want, got)
	}

	tuning := c
	tuning.From, tuning.Out, tuning.Epochs = c.Out, t.TempDir(), 1
	typed(tuning.Train, "hero", "")
	mustRun(t, tuning)
	assert.Equal(t, []string{"extra", "lead", "hero"}, typesIn(t, tuning.Out))

	tuning.Out, tuning.Dev, tuning.LR, tuning.HeadLR, tuning.BatchTokens = t.TempDir(), tuning.Train, 0.1, 0.1, 1
	require.Zero(t, mustRun(t, tuning).BestStep)
	assert.Equal(t, []string{"extra", "lead"}, typesIn(t, tuning.Out), "a model that has learned nothing names no new type")
	assert.Equal(t, weightsIn(t, c.Out), weightsIn(t, tuning.Out))
}

func TestTypesThatCannotBeLearnedAreRefused(t *testing.T) {
	c := tinyConfig(t)
	c.Train[1].Types = make([]string, len(c.Train[1].Clusters)+1)
	_, err := Run(t.Context(), c)
	assert.ErrorContains(t, err, "types for")

	for i := range mostTypes + 1 {
		c.Train[1].Types = append(c.Train[1].Types, strconv.Itoa(i))
	}
	_, err = Run(t.Context(), c)
	assert.ErrorContains(t, err, "sample.jsonl:2: the documents up to here have more than 256 entity types")
}
