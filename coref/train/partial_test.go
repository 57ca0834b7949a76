package train

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"lingmess/categorize"
	"lingmess/coref"
	"lingmess/coref/corpus"
	"lingmess/coref/internal/labelling"
	"lingmess/internal/model"
	"lingmess/internal/offsets"
	"lingmess/internal/text"
	"lingmess/internal/text/lexicon"
	"lingmess/loss"
)

func TestPartialLabelsSayOnlyWhatIsKnown(t *testing.T) {
	e := example{window: text.Window{Lexicon: lexicon.English(), Text: strings.Fields("Byrne met Dr. Ada Byrne and Tom with a kettle ; it was her gift , she said")}}
	for word := range e.window.Text {
		e.window.Words = append(e.window.Words, word)
	}
	const ada, tom, none = 0, 1, loss.NoEntity
	var scored model.Scored
	var labels loss.Labels
	for _, span := range [][3]int{
		{0, 0, none}, {2, 4, none}, {3, 4, ada}, {3, 6, none}, {6, 6, tom}, {8, 9, none}, {11, 11, none}, {13, 13, none}, {16, 16, ada},
	} {
		scored.Spans, labels.Entities = append(scored.Spans, offsets.Span{First: span[0], Last: span[1]}), append(labels.Entities, span[2])
		scored.Words = append(scored.Words, e.window.Text[span[0]:span[1]+1])
	}
	categorizer, err := categorize.New(categorize.DefaultLexicon())
	require.NoError(t, err)
	labels.Types = categorizer.Pairs(scored.Words)

	masked, taught := e.maskUnknown(scored, labels), []string{}
	for i, pairType := range masked.Types {
		if q, c := i/len(scored.Spans), i%len(scored.Spans); pairType != categorize.None {
			verdict := map[bool]string{true: " is ", false: " is not "}[masked.Entities[q] == masked.Entities[c]]
			taught = append(taught, strings.Join(scored.Words[q], " ")+verdict+strings.Join(scored.Words[c], " "))
		}
	}
	assert.Equal(t, []string{
		"Tom is not Ada Byrne", "she is Dr. Ada Byrne", "she is Ada Byrne", "she is not Tom", "she is not a kettle", "she is not it",
	}, taught)
}

func TestPartialIsReadAsPeopleWriteIt(t *testing.T) {
	with := func(value string) *corpus.Document {
		return &corpus.Document{Fields: map[string]json.RawMessage{"partial": json.RawMessage(value)}}
	}
	for _, value := range []string{`true`, `"True"`, `1`, `1.0`, `"yes"`, `"Y"`} {
		assert.True(t, isPartial(with(value)), value)
	}
	for _, value := range []string{`false`, `0.0`, `"no"`, `null`, `""`} {
		partial, err := labelling.IsPartial(with(value).Fields)
		require.NoError(t, err)
		assert.False(t, partial, value)
	}
	c := tinyConfig(t)
	c.Train[1].Fields = with(`"mostly"`).Fields
	_, err := Run(t.Context(), c)
	assert.ErrorContains(t, err, `sample.jsonl:2: the field "partial" is "mostly"`)
}

func TestSeparateMentionsKeepLinksFromTheMentionScorer(t *testing.T) {
	c := unevenBatch(t)
	gradients := func() map[string][]float32 {
		trainer := startTrainer(t, c)
		_, err := trainer.gradients(t.Context())
		require.NoError(t, err)
		return takeGradients(t, trainer.replicas.Store(0))
	}
	const mentions, links = "mention_s2e_classifier.weight", "antecedent_s2s_all_weights"
	joint := gradients()
	c.SeparateMentions = new(true)
	separate := gradients()
	assert.NotEqual(t, joint[mentions], separate[mentions])
	assert.Equal(t, joint[links], separate[links])
	c.ExpertLoss = new(false)
	assert.Equal(t, separate[mentions], gradients()[mentions])
}

func markPartial(docs []*corpus.Document) {
	for _, doc := range docs {
		doc.Fields = map[string]json.RawMessage{"partial": json.RawMessage("true")}
	}
}

func TestANewHeadLearnsNoMentionsFromPartialDocuments(t *testing.T) {
	c := unevenBatch(t)
	c.SeparateMentions = new(true)
	markPartial(c.Train[1:])
	mentions := func() []float32 {
		trainer := startTrainer(t, c)
		_, err := trainer.gradients(t.Context())
		require.NoError(t, err)
		return takeGradients(t, trainer.replicas.Store(0))["mention_start_classifier.bias"]
	}
	amongFive := mentions()
	c.Train = c.Train[:1]
	assert.InEpsilon(t, mentions()[0]/5, amongFive[0], 1e-4)

	markPartial(c.Train)
	_, err := Run(t.Context(), c)
	assert.ErrorContains(t, err, "every training document is partial")
}

func TestPartialDocumentsKeepWhatTheModelKnowsOfOtherSpans(t *testing.T) {
	c := DefaultConfig()
	c.From, c.Out, c.Devices, c.Threads, c.Freeze = "builtin", t.TempDir(), "cpu", 1, 11
	c.MaxSteps, c.LR, c.HeadLR, c.EncoderDropout, c.HeadDropout = 12, 1e-3, 1e-2, 0, 0
	for _, name := range []string{"Nora", "Edith", "Priya"} {
		words := strings.Fields(name + " sold the old boat and the oars to a fisherman because she was leaving .")
		c.Train = append(c.Train, &corpus.Document{Tokens: words, Clusters: [][]corpus.Span{{{0, 0}, {12, 12}}}})
	}
	markPartial(c.Train)
	_, err := Run(t.Context(), c)
	require.NoError(t, err)
	assert.FileExists(t, filepath.Join(c.checkpointDir(), filledFile))
	assert.Len(t, c.Train[0].Fields, 1, "the caller's documents are left alone")

	r, err := coref.Load(t.Context(), c.Out, coref.WithSingletons())
	require.NoError(t, err)
	defer func() { require.NoError(t, r.Close()) }()
	doc, err := r.Resolve(t.Context(), "Hilda gave the red kite and the string to a neighbour because she was moving.")
	require.NoError(t, err)
	var mentions []string
	for _, entity := range doc.Entities {
		for _, m := range entity.Mentions {
			mentions = append(mentions, m.Text)
		}
	}
	assert.Subset(t, mentions, []string{"Hilda", "she", "a neighbour"})
	assert.Subset(t, []string{"Hilda", "she", "the red kite", "the string", "the red kite and the string", "a neighbour"}, mentions)
}
