package store

import (
	"slices"
	"strings"

	"lingmess/internal/model"
	"lingmess/internal/store/weights"
)

// withSimilarity converts the head of a model whose cues, as format version 1 allows, neither read head words nor compare
// spans. It gives the same scores: the head word gets weights of 0, and all spans get one vector, so that their similarity
// is 1 and adds nothing. A checkpoint's moments, whose names end as their parameters' do, are 0 for the new parts.
type withSimilarity struct {
	set    *weights.Set
	hidden int64
}

const (
	spanWeight     = "cues.span.dense.weight" // [width, 2 × hidden] in the file
	similarityPart = "cues.similarity."
)

func (w withSimilarity) Shape(name string) ([]int64, bool) {
	shape, ok := w.set.Shape(name)
	switch {
	case strings.HasSuffix(name, spanWeight) && len(shape) == 2:
		return []int64{shape[0], shape[1] + w.hidden}, true
	case strings.HasSuffix(name, similarityPart+"dense.weight"):
		return []int64{model.SimilarityWidth, 3 * w.hidden}, true
	case strings.Contains(name, similarityPart):
		return []int64{model.SimilarityWidth}, true
	}
	return shape, ok
}

func (w withSimilarity) Read(name string, dst []float32) error {
	switch shape, _ := w.set.Shape(name); {
	case strings.HasSuffix(name, spanWeight) && len(shape) == 2:
		saved := make([]float32, shape[0]*shape[1])
		err := w.set.Read(name, saved)
		clear(dst)
		for row := range shape[0] {
			copy(dst[row*(shape[1]+w.hidden):], saved[row*shape[1]:][:shape[1]])
		}
		return err
	case name == similarityPart+"layer_norm.bias":
		copy(dst, slices.Repeat([]float32{1}, len(dst)))
	case strings.Contains(name, similarityPart):
		clear(dst)
	default:
		return w.set.Read(name, dst)
	}
	return nil
}
