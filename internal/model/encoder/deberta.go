package encoder

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"

	"lingmess/internal/tensor"
)

// configureDeBERTa: BERT, whose attention knows how far apart two tokens are, and whose embeddings have no positions.
// DeBERTa-v3 has the model_type "deberta-v2". The forms of that type that v3 does not use are refused.
func configureDeBERTa(config *Config, raw []byte) error {
	fields := struct {
		Relative    bool    `json:"relative_attention"`
		Absolute    bool    `json:"position_biased_input"`
		SharedKeys  bool    `json:"share_att_key"`
		Norm        string  `json:"norm_rel_ebd"`
		Terms       terms   `json:"pos_att_type"`
		Buckets     int     `json:"position_buckets"`
		Furthest    int     `json:"max_relative_positions"`
		Convolution int     `json:"conv_kernel_size"`
		TokenTypes  int     `json:"type_vocab_size"`
		Eps         float64 `json:"layer_norm_eps"`
	}{Absolute: true, Eps: 1e-7}
	if err := json.Unmarshal(raw, &fields); err != nil {
		return err
	}
	if fields.Furthest < 1 {
		fields.Furthest = config.Positions
	}
	for _, need := range []struct {
		met  bool
		what string
	}{
		{fields.Relative, "relative_attention"},
		{fields.SharedKeys, "share_att_key"},
		{fields.Norm == "layer_norm", `the norm_rel_ebd "layer_norm"`},
		{slices.Contains(fields.Terms, "c2p") && slices.Contains(fields.Terms, "p2c"), `the pos_att_type "p2c|c2p"`},
		{fields.Buckets >= 4 && fields.Buckets/2 < fields.Furthest-1, "position_buckets of 4 or more, and fewer than twice the positions"},
		{fields.Convolution == 0, "no conv_kernel_size"},
	} {
		if !need.met {
			return fmt.Errorf("of the model_type deberta-v2, only DeBERTa-v3's form is supported, which has %s", need.what)
		}
	}
	config.Prefix, config.TokenTypes, config.LayerNormEps = "deberta", fields.TokenTypes, fields.Eps
	config.relativeOnly, config.buckets = !fields.Absolute, buckets{fields.Buckets, fields.Furthest}
	config.names = bertNames
	config.names.queryKeyValue = "attention.self.query_proj+key_proj+value_proj"
	return nil
}

// terms are a list, which config.json may also give as one string with bars.
type terms []string

func (t *terms) UnmarshalJSON(raw []byte) error {
	if joined := ""; json.Unmarshal(raw, &joined) == nil {
		*t = strings.Split(strings.ToLower(strings.ReplaceAll(joined, " ", "")), "|")
		return nil
	}
	return json.Unmarshal(raw, (*[]string)(t))
}

func newDeBERTa(p tensor.Params, c Config) *Encoder {
	e := &Encoder{embeddings: newBERTEmbeddings(p, c)}
	shared := disentangledAttention{
		heads:     c.Heads,
		buckets:   c.buckets,
		positions: p.New("encoder.rel_embeddings.weight", tensor.Normal{Deviation: freshDeviation}, 2*c.buckets.count, c.Hidden),
		norm:      p.LayerNorm("encoder.LayerNorm", c.Hidden, c.LayerNormEps),
	}
	for i := range c.Layers {
		l, a := newBERTLayer(p, c, i), shared
		a.queryKeyValue = l.queryKeyValue
		l.attend = a.attend
		e.layers = append(e.layers, l)
	}
	return e
}

// disentangledAttention scores query i and key j by their contents, and by each one's content against their distance δ:
//
//	A[i, j] = (Qc[i]·Kc[j] + Qc[i]·Kr[δ(i, j)] + Kc[j]·Qr[δ(i, j)]) / √(3 × width)
//
// Qr and Kr come from embeddings of the distances, which all layers share, through the layer's own projections.
type disentangledAttention struct {
	heads         int
	buckets       buckets
	positions     tensor.Tensor // [2 × buckets, hidden]
	norm          tensor.LayerNorm
	queryKeyValue *tensor.Linear
}

// attend maps the contents' queries, keys and values, [tokens, 3 × hidden], to [tokens, hidden].
func (a disentangledAttention) attend(s *tensor.Scope, qkv tensor.Tensor, b *batch, drop dropouts) tensor.Tensor {
	if b.distances == nil {
		b.distances = a.buckets.distances(b.scope, qkv.Device(), slices.Max(b.segments))
	}
	relative := s.NormalizeCopy(a.norm, s.Narrow(a.positions, 0, b.distances.firstRow, b.distances.rows))
	if b.pass.Fixed > 0 { // They are embeddings too.
		relative = s.Detach(relative)
	}
	relative = s.Linear(a.queryKeyValue, s.Dropout(drop.hidden.At(2), relative))
	qr, kr, _ := splitHeads(s, s.Unsqueeze(relative, 0), a.heads) // [1, heads, rows, width]

	return eachSegment(s, qkv, b, func(s *tensor.Scope, i int, qkv, mask tensor.Tensor) tensor.Tensor {
		q, k, v := splitHeads(s, qkv, a.heads) // [segments, heads, tokens, width]
		tokens, scale := q.Shape()[2], 1/math.Sqrt(3*float64(q.Shape()[3]))
		delta := s.Narrow(s.Narrow(b.distances.delta, 0, 0, tokens), 1, 0, tokens)
		q = s.Scale(q, scale)

		// Each term is freed once it is added, since a GPU has them for many segments at once.
		scores := s.MatMul(q, s.Transpose(k)) // content to content: [segments, heads, tokens, tokens]
		s.Do(func(s *tensor.Scope) {          // content to position
			s.AddInto(scores, s.GatherEach(s.MatMul(q, s.Transpose(kr)), delta))
		})
		s.Do(func(s *tensor.Scope) { // position to content
			s.AddInto(scores, s.Transpose(s.GatherEach(s.MatMul(s.Scale(k, scale), s.Transpose(qr)), s.Transpose(delta))))
		})
		if mask.Defined() {
			scores = s.Where(mask, scores, tensor.NegativeInfinity)
		}
		return mergeHeads(s, s.MatMul(s.Dropout(drop.attention.At(i), s.Softmax(scores)), v))
	})
}

// buckets group distances. Each short one has a bucket of its own, and longer ones share, on a logarithmic scale.
type buckets struct {
	count    int // for each direction
	furthest int // from this distance on, all are alike
}

// row is that of the distance's embedding.
func (b buckets) row(distance int) int {
	exact, bucket := b.count/2, max(distance, -distance)
	if bucket > exact {
		share := math.Log(float64(bucket)/float64(exact)) / math.Log(float64(b.furthest-1)/float64(exact))
		bucket = exact + int(math.Ceil(share*float64(exact-1)))
	}
	if distance < 0 {
		bucket = -bucket
	}
	return min(max(b.count+bucket, 0), 2*b.count-1)
}

// distances are those within a batch's longest segment. A short one needs only the middle rows of their embeddings.
type distances struct {
	firstRow, rows int
	delta          tensor.Tensor // [tokens, tokens]: the row for i − j, counted from firstRow
}

func (b buckets) distances(s *tensor.Scope, device tensor.Device, tokens int) *distances {
	first := b.row(1 - tokens)
	descending := make([]int, 2*tokens-1) // from the distance tokens − 1 to its negative
	for i := range descending {
		descending[i] = b.row(tokens-1-i) - first
	}
	delta := make([]int, 0, tokens*tokens)
	for i := range tokens {
		delta = append(delta, descending[tokens-1-i:][:tokens]...)
	}
	return &distances{first, descending[0] + 1, tensor.Of(s, device, delta, tokens, tokens)}
}
