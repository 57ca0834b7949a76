package train

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"

	"lingmess/coref/corpus"
	"lingmess/internal/model/encoder"
	"lingmess/internal/store"
	"lingmess/internal/tensor"
	"lingmess/internal/testutil"
	"lingmess/internal/text"
)

// joinedSample is one document of the sample's passages, repeated up to the given number of words or a few more.
func joinedSample(docs []*corpus.Document, words int) []*corpus.Document {
	joined := &corpus.Document{}
	for i := 0; len(joined.Tokens) < words; i++ {
		doc, offset := docs[i%len(docs)], len(joined.Tokens)
		for _, cluster := range doc.Clusters {
			cluster = slices.Clone(cluster)
			for j := range cluster {
				cluster[j] = corpus.Span{cluster[j][0] + offset, cluster[j][1] + offset}
			}
			joined.Clusters = append(joined.Clusters, cluster)
		}
		joined.Tokens = append(joined.Tokens, doc.Tokens...)
	}
	return []*corpus.Document{joined}
}

// One step of the built-in model on a document of 1,000 words.
func BenchmarkStep(b *testing.B) {
	c := tinyConfig(b)
	c.From, c.FFNNSize, c.Threads, c.Devices, c.Train, c.Epochs = store.Builtin, 0, 0, "", joinedSample(c.Train, 1000), 10_000
	t := startTrainer(b, c)
	for b.Loop() {
		_, err := t.step(b.Context())
		require.NoError(b, err)
	}
	b.ReportMetric(testutil.PeakMiB(b), "peak-MiB")
}

const longformerLarge = `{"model_type": "longformer", "vocab_size": 50265, "hidden_size": 1024, "num_hidden_layers": 24,
	"num_attention_heads": 16, "intermediate_size": 4096, "max_position_embeddings": 4098, "type_vocab_size": 1,
	"attention_window": 512, "layer_norm_eps": 1e-5, "lingmess": {"tokenizer_size": 520}}`

// One whole step, optimiser included, of a model of biu-nlp/lingmess-coref's shape on 4,096 subwords, with the
// paper's dropout. It takes minutes on a CPU. Run it alone, with -benchtime 1x: the peak is the process's.
func BenchmarkLargeStep(b *testing.B) {
	c := tinyConfig(b)
	c.From, c.FFNNSize, c.Threads, c.Devices, c.Train = randomEncoder(b, longformerLarge), 2048, 0, "", joinedSample(c.Train, 2500)
	c.Recompute, c.AttentionDropout, c.HeadDropout = true, 0.1, 0.3
	t := startTrainer(b, c)

	// Windows end between sentences, so fill the longest one up to exactly 4,096.
	longest := slices.MaxFunc(t.plan.examples, func(a, b example) int { return a.length() - b.length() })
	for w := &longest.window; len(w.IDs) < 4096; {
		w.IDs, w.Words = append(w.IDs, w.IDs[1]), append(w.Words, text.NoWord)
	}
	t.plan = &plan{steps: 1000, examples: []example{longest}}
	for b.Loop() {
		_, err := t.step(b.Context())
		require.NoError(b, err)
	}
	b.ReportMetric(testutil.PeakMiB(b)/1024, "peak-GiB")
}

// randomEncoder saves an encoder with fresh weights and the golden model's tokenizer.
func randomEncoder(b *testing.B, configJSON string) string {
	b.Helper()
	config, err := encoder.ParseConfig([]byte(configJSON))
	require.NoError(b, err)
	vars := nn.NewVarStore(gotch.CPU)
	defer vars.Destroy()
	require.NoError(b, tensor.Run(func(s *tensor.Scope) { encoder.New(tensor.Params{Scope: s, Path: vars.Root()}, config) }))

	folder, _, _ := loadModel(b, testutil.Golden(), gotch.CPU)
	dir := b.TempDir()
	require.NoError(b, folder.Save(dir, store.Contents{Variables: tensor.Variables(vars)}))
	require.NoError(b, os.WriteFile(filepath.Join(dir, "config.json"), []byte(configJSON), 0o600))
	return dir
}
