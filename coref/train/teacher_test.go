package train

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/coref/corpus"
	"lingmess/internal/testutil"
)

func TestAStudentLearnsItsTeachersAnswersFromPlainText(t *testing.T) {
	checkStudentLearns(t, false)
	checkStudentLearns(t, true)
}

func checkStudentLearns(t *testing.T, softLabels bool) {
	t.Helper()
	c := tinyConfig(t)
	c.SoftLabels = softLabels
	for i, doc := range c.Train[:3] {
		c.Train[i] = &corpus.Document{Text: strings.Join(doc.Tokens, " ")}
	}
	c.Train, c.Teacher, c.Epochs, c.EncoderDropout, c.HeadDropout = c.Train[:3], "builtin", 60, 0, 0
	c.Dev = startTrainer(t, c).labelled[taughtFile]
	assert.Equal(t, softLabels, c.Dev[0].Fields["probabilities"] != nil)
	c.Out = t.TempDir()
	result, err := Run(t.Context(), c)
	require.NoError(t, err)
	assert.Greater(t, result.Dev.CoNLL, 0.8)
	assert.Nil(t, c.Train[0].Clusters, "the caller's documents are left alone")
}

func TestTheTeacherLabelsOnlyWhatLacksLabelsAndOnlyOnce(t *testing.T) {
	c := tinyConfig(t)
	c.Teacher, c.MaxSteps = filepath.Join(t.TempDir(), "teacher"), 1
	require.NoError(t, os.CopyFS(c.Teacher, os.DirFS(testutil.Golden())))
	_, err := Run(t.Context(), c)
	require.ErrorContains(t, err, "nothing for the teacher to label")

	c.Train[1].Clusters, c.Train[2] = nil, &corpus.Document{Text: " "}
	first := startTrainer(t, c)
	assert.Same(t, c.Train[0], first.Train[0])
	assert.Equal(t, c.Train[1].Tokens, first.Train[1].Tokens)
	require.Len(t, first.labelled[taughtFile], 2)
	_, err = Run(t.Context(), c)
	require.NoError(t, err)

	require.NoError(t, os.RemoveAll(c.Teacher))
	c.Resume = true
	assert.Equal(t, first.Train[1].Clusters, startTrainer(t, c).Train[1].Clusters)
	c.Train[2].Text = "Another text."
	_, err = Run(t.Context(), c)
	assert.ErrorContains(t, err, "its training data was")
}
