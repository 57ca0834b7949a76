package train

import (
	"fmt"
	"maps"
	"slices"

	"lingmess/coref/corpus"
	"lingmess/coref/internal/locate"
	"lingmess/internal/model"
	"lingmess/internal/tensor"
)

const (
	typeLossWeight = 0.3
	mostTypes      = 256 // More are the entities' names or numbers, and not their types.
)

// withTypesOf returns a model's entity types, and after them those that only the documents have.
func withTypesOf(docs []*corpus.Document, known []string) ([]string, error) {
	added := map[string]bool{}
	for _, doc := range docs {
		for _, name := range doc.Types {
			if name != "" && !slices.Contains(known, name) {
				added[name] = true
			}
		}
		if len(known)+len(added) > mostTypes {
			return nil, fmt.Errorf("%s: the documents up to here have more than %d entity types", locate.Document(doc.Place, doc.Key), mostTypes)
		}
	}
	return append(slices.Clip(known), slices.Sorted(maps.Keys(added))...), nil
}

// typeLoss is the cross-entropy of the types of the true mentions that were kept, for each kept span as the other losses are.
func (e example) typeLoss(s *tensor.Scope, scored model.Scored) tensor.Tensor {
	var rows, classes []int
	for i, span := range scored.Spans {
		if entity, ok := e.entities[span]; ok && entity < len(e.types) && e.types[entity] >= 0 {
			rows, classes = append(rows, i), append(classes, e.types[entity])
		}
	}
	device := scored.Band.Device()
	if rows == nil {
		return s.Full(device, tensor.Float32, 0)
	}
	logits := s.Rows(scored.EntityTypes, rows) // [rows, types]
	all := s.LogSumExp(s.Full(device, tensor.Bool, 1, logits.Shape()...), logits, s.Full(device, tensor.Float32, tensor.NegativeInfinity))
	right := s.Gather(logits, 1, tensor.Of(s, device, classes, len(rows), 1))
	return s.Scale(s.Sub(s.Sum(all), s.Sum(right)), typeLossWeight/float64(len(scored.Spans)))
}
