package store

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"

	"lingmess/categorize"
	"lingmess/internal/model/encoder"
	"lingmess/internal/text/lexicon"
)

// FormatVersion is written into each model folder. A folder without one is fastcoref's, or an encoder's.
// Version 2 added adapters and entity types.
const FormatVersion = 2

// DefaultWindow is the most subwords that are read at once, unless the encoder allows fewer.
const DefaultWindow = 4096

// The values of "architectures" in config.json, which are fastcoref's class names.
const (
	withExperts    = "LingMessCoref"
	withoutExperts = "FastCorefModel"
)

// Config is a model's config.json.
type Config struct {
	Encoder    encoder.Config
	Head       Head
	Experts    bool
	Extensions Extensions
	// HasHead is false for a bare encoder, which can only be trained.
	HasHead bool

	lexicon *lexicon.Lexicon           // made of Extensions.Lexicon and Extensions.Language
	fields  map[string]json.RawMessage // all of the file, so that saving loses nothing
}

// Head is the section "coref_head", as fastcoref has it.
type Head struct {
	FFNN          int     `json:"ffnn_size"`
	MaxSpanLength int     `json:"max_span_length"`
	MaxSegment    int     `json:"max_segment_len"`
	MaxDocument   int     `json:"max_doc_len,omitempty"`
	TopLambda     float64 `json:"top_lambda"`
	Dropout       float64 `json:"dropout_prob"`
}

// Extensions are the section "lingmess": what fastcoref does not know. Each default is fastcoref's behaviour.
type Extensions struct {
	FormatVersion int                 `json:"format_version"`
	Lexicon       *categorize.Lexicon `json:"lexicon,omitempty"`
	// Language holds the rest of the lexicon that the model was trained with. Nil is English.
	Language *lexicon.Rules `json:"language,omitempty"`
	// StraightQuotes makes the model read curly quotes and apostrophes as straight ones.
	StraightQuotes bool `json:"straight_quotes,omitempty"`
	// TidySpans keeps, in prediction, only spans of whole words within one sentence.
	TidySpans bool `json:"tidy_spans,omitempty"`
	// ExtraSpans are kept beyond top_lambda's share, which leaves a short sentence fewer spans than it has mentions.
	ExtraSpans int `json:"extra_spans,omitempty"`
	// MentionFloor, if not 0, is the least f_m of a span that prediction keeps. Most of top_lambda's share lies far below 0.
	MentionFloor float64 `json:"mention_floor,omitempty"`
	// Singletons says that f_m > 0 was trained to mean "a mention", whether or not anything refers to it.
	Singletons bool `json:"singletons,omitempty"`
	// Cues adds the cue scorer to the head. Such a model keeps only tidy spans, in training too.
	Cues bool `json:"cues,omitempty"`
	// Similarity says that the cue scorer's weights read head words and compare spans. Opening converts those that do not.
	Similarity bool `json:"similarity,omitempty"`
	// SegmentOverlap, if positive, makes segments end with sentences, and read this many subwords of the one before.
	SegmentOverlap int `json:"segment_overlap,omitempty"`
	// EntityLinking links each span to an entity, judged as a whole, and not to one antecedent.
	EntityLinking bool `json:"entity_linking,omitempty"`
	// EntityTypes are those that the model tells apart, in the order of its classifier's rows.
	EntityTypes []string `json:"entity_types,omitempty"`
	// MinConfidence is how sure a name must be to replace a pronoun, unless the caller says. 0 leaves it to the library.
	MinConfidence float64 `json:"min_confidence,omitempty"`
	// BaseSHA256, if set, says that the folder holds adapters in place of an encoder, and to which weights they apply.
	BaseSHA256 string `json:"base_sha256,omitempty"`
	// TokenizerSize is the number of subwords in the model's own tokenizer, or 0 if that is not known.
	TokenizerSize int `json:"tokenizer_size,omitempty"`
	// Loss is the one that the model was last trained with, or nil if that is not known.
	Loss *Loss `json:"loss,omitempty"`
	Tuning
}

// Loss holds the settings that decide what a model's scores mean, so that fine-tuning can keep them.
type Loss struct {
	Experts          bool    `json:"experts"`
	Mentions         float64 `json:"mentions"`
	SeparateMentions bool    `json:"separate_mentions"`
	LengthWeight     float64 `json:"length_weight"`
}

// Tuning is chosen on dev once a model is trained. The zero value changes nothing.
type Tuning struct {
	// LinkBias is added to f_a. A positive one trades precision for recall.
	LinkBias float64 `json:"link_bias,omitempty"`
	// Temperature divides the scores from which confidences are made.
	Temperature float64 `json:"temperature,omitempty"`
}

// Check fails for values that would make scores meaningless.
func (t Tuning) Check() error {
	if !(math.Abs(t.LinkBias) <= 100 && (t.Temperature == 0 || t.Temperature >= 0.01 && t.Temperature <= 100)) {
		return fmt.Errorf("the link bias is %v and the temperature %v; they can be from −100 to 100, and from 0.01 to 100", t.LinkBias, t.Temperature)
	}
	return nil
}

func parseConfig(raw []byte) (c Config, err error) {
	if err := json.Unmarshal(raw, &c.fields); err != nil {
		return c, err
	}
	file := struct {
		Architectures []string    `json:"architectures"`
		Head          *Head       `json:"coref_head"`
		Extensions    *Extensions `json:"lingmess"`
	}{Head: &c.Head, Extensions: &c.Extensions}
	c.Head = Head{MaxSpanLength: 30, MaxSegment: 512, TopLambda: 0.4}
	err = json.Unmarshal(raw, &file)
	if c.Extensions.FormatVersion > FormatVersion { // Before all else: a later format may not parse.
		return c, fmt.Errorf("format version %d is newer than this release's, %d: upgrade lingmess", c.Extensions.FormatVersion, FormatVersion)
	}
	if err != nil {
		return c, err
	}
	if c.Encoder, err = encoder.ParseConfig(raw); err != nil {
		return c, err
	}
	if c.Extensions.Lexicon == nil {
		c.Extensions.Lexicon = new(categorize.DefaultLexicon())
	}
	rules := cmp.Or(c.Extensions.Language, &lexicon.English().File().Rules)
	if c.lexicon, err = lexicon.New(lexicon.File{Lexicon: *c.Extensions.Lexicon, Rules: *rules}); err != nil {
		return c, fmt.Errorf("the lexicon: %w", err)
	}
	c.HasHead = c.fields["coref_head"] != nil
	c.Experts = slices.Contains(file.Architectures, withExperts)
	if !c.HasHead && c.Encoder.Banded() { // So that a new model reads as far without experts as with them.
		c.Head.MaxSegment = c.Encoder.MaxSegment()
	}
	c.Head.MaxSegment = min(c.Head.MaxSegment, c.Encoder.MaxSegment())
	if overlap := c.Extensions.SegmentOverlap; overlap < 0 || overlap > c.Head.MaxSegment/4 {
		return c, fmt.Errorf("segment_overlap is %d; it can be from 0 to a quarter of the segment's %d subwords", overlap, c.Head.MaxSegment)
	}
	if extra := c.Extensions.ExtraSpans; extra < 0 || extra > DefaultWindow {
		return c, fmt.Errorf("extra_spans is %d; it can be from 0 to %d", extra, DefaultWindow)
	}
	if floor := c.Extensions.MentionFloor; floor > 0 {
		return c, fmt.Errorf("mention_floor is %v; it cannot be above 0", floor)
	}
	if sure := c.Extensions.MinConfidence; sure < 0 || sure > 1 {
		return c, fmt.Errorf("min_confidence is %v; it can be from 0 to 1", sure)
	}
	if len(c.Extensions.EntityTypes) == 0 {
		c.Extensions.EntityTypes = nil
	}
	if c.HasHead {
		err = errors.Join(c.Head.check(), c.Extensions.Check())
	}
	return c, err
}

// Lexicon returns that of the model's language.
func (c Config) Lexicon() *lexicon.Lexicon { return c.lexicon }

// UseLexicon changes the model's language. A lexicon is spelled with straight quotes, so the model is to read those.
func (c *Config) UseLexicon(l *lexicon.Lexicon) {
	file := l.File()
	c.lexicon, c.Extensions.Lexicon, c.Extensions.Language = l, &file.Lexicon, nil
	if english := lexicon.English().File(); !reflect.DeepEqual(file, english) {
		c.Extensions.Language, c.Extensions.StraightQuotes = &file.Rules, true
	}
}

// UseCues gives a new head the cue scorer, and its encoder the short, overlapping segments that small ones read best.
func (c *Config) UseCues() {
	const segment = 320
	c.Extensions.Cues, c.Extensions.Similarity, c.Extensions.ExtraSpans = true, true, 8
	if !c.Encoder.Banded() {
		c.Head.MaxSegment = min(c.Head.MaxSegment, segment)
		c.Extensions.SegmentOverlap = c.Head.MaxSegment / 10
	}
}

// KeepLayers drops all but the encoder's lowest n layers.
func (c *Config) KeepLayers(n int) error {
	key := "num_hidden_layers"
	if c.fields[key] == nil {
		key = "n_layers" // DistilBERT's
	}
	c.fields[key] = strconv.AppendInt(nil, int64(n), 10)
	var err error
	for _, key := range []string{"attention_window", "layer_types"} { // Longformer's and ModernBERT's have an entry for each layer.
		if entries := []any(nil); json.Unmarshal(c.fields[key], &entries) == nil && len(entries) > n {
			if c.fields[key], err = json.Marshal(entries[:n]); err != nil {
				return err
			}
		}
	}
	raw, err := json.Marshal(c.fields)
	if err == nil {
		c.Encoder, err = encoder.ParseConfig(raw)
	}
	return err
}

func (h Head) check() error {
	if min(h.FFNN, h.MaxSegment, h.MaxSpanLength) <= 0 || h.MaxSpanLength > DefaultWindow || h.TopLambda <= 0 || h.TopLambda > 1 {
		return fmt.Errorf("coref_head needs a positive ffnn_size, max_segment_len and max_span_length, "+
			"and a top_lambda in (0, 1]; it has %d, %d, %d and %v", h.FFNN, h.MaxSegment, h.MaxSpanLength, h.TopLambda)
	}
	return nil
}

func (c Config) marshal() ([]byte, error) {
	fields := map[string]any{}
	for name, value := range c.fields {
		fields[name] = value
	}
	architecture := withoutExperts
	if c.Experts {
		architecture = withExperts
	}
	c.Extensions.FormatVersion = FormatVersion
	maps.Copy(fields, map[string]any{"architectures": []string{architecture}, "coref_head": c.Head, "lingmess": c.Extensions})
	// fastcoref's head needs these two, which DistilBERT's configuration lacks.
	fields["layer_norm_eps"], fields["hidden_act"] = c.Encoder.LayerNormEps, c.Encoder.Activation
	if c.Encoder.Banded() || c.Encoder.ModelType == "deberta-v2" { // Else transformers 4.57 asks for an attention that they lack, and fails.
		fields["_attn_implementation"] = "eager"
	}
	for _, stale := range []string{"_name_or_path", "torch_dtype", "dtype"} {
		delete(fields, stale)
	}
	text, err := json.MarshalIndent(fields, "", "  ")
	return append(text, '\n'), err
}

// readsWhole reports whether a window is encoded in one piece, whatever max_segment_len says.
// fastcoref cuts segments for a head without experts, even on Longformer.
func (c Config) readsWhole() bool { return c.Encoder.Banded() && c.Experts }

// minWindow leaves room for a sentence.
const minWindow = 32

// Window checks a wanted window, in subwords with the special tokens. Zero asks for the default.
func (c Config) Window(wanted int) (int, error) {
	most := 4 * DefaultWindow // Pair scores take memory in the square of the window.
	if c.readsWhole() {
		most = min(most, c.Encoder.MaxSegment())
	}
	if wanted == 0 {
		return min(DefaultWindow, most), nil
	}
	if wanted < minWindow || wanted > most {
		return 0, fmt.Errorf("a window of %d subwords is outside this model's range, %d to %d", wanted, minWindow, most)
	}
	return wanted, nil
}
