package train

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"lingmess/coref/corpus"
	"lingmess/coref/internal/labelling"
	"lingmess/coref/internal/locate"
	"lingmess/internal/concurrent"
	"lingmess/internal/distill"
	"lingmess/internal/offsets"
	"lingmess/internal/setting"
	"lingmess/internal/store"
	"lingmess/internal/text"
)

// An example is one window of a training document.
type example struct {
	id       int
	window   text.Window
	entities map[offsets.Span]int // of its true mentions, in subwords
	types    []int                // of each entity: its place among the model's, or −1; nil if none is known
	partial  bool                 // it has other mentions too, which are not labelled
	soft     softLabels           // a model's probabilities, to learn in place of the entities or, if partial, around them; or nil
	// sparesSingletons says that the model knows singletons and the corpus does not label them.
	sparesSingletons bool
}

func (e example) length() int { return len(e.window.IDs) }

// mentions lists the true mentions, in order.
func (e example) mentions() []offsets.Span {
	return slices.SortedFunc(maps.Keys(e.entities), offsets.ByPlace)
}

func prepare(ctx context.Context, folder *store.Folder, doc *corpus.Document, window int) ([]text.Window, error) {
	fail := func(format string, args ...any) error {
		return fmt.Errorf("%s: %s", locate.Document(doc.Place, doc.Key), fmt.Sprintf(format, args...))
	}
	if doc.Clusters == nil {
		return nil, setting.Errorf("%s: the document has no clusters to learn from or to score; a teacher (%v) can label training documents",
			locate.Document(doc.Place, doc.Key), setting.Name("Teacher"))
	}
	if _, err := labelling.IsPartial(doc.Fields); err != nil {
		return nil, fail("%v", err)
	}
	if doc.Speakers != nil && len(doc.Speakers) != len(doc.Tokens) {
		return nil, fail("%d speakers for %d words", len(doc.Speakers), len(doc.Tokens))
	}
	if doc.Types != nil && len(doc.Types) != len(doc.Clusters) {
		return nil, fail("%d types for %d clusters", len(doc.Types), len(doc.Clusters))
	}
	for _, span := range slices.Concat(doc.Clusters...) {
		if span[0] < 0 || span[1] < span[0] || span[1] >= len(doc.Tokens) {
			return nil, fail("the span %v is outside the document's %d words", span, len(doc.Tokens))
		}
	}
	return folder.Windower().Windows(ctx, doc.Tokens, doc.Speakers, window)
}

// makeExamples cuts documents into windows, and reports the labels that the model cannot learn.
func (t *trainer) makeExamples(ctx context.Context) (examples []example, err error) {
	losses := make([]map[string]int, len(t.Train))
	byDocument, err := concurrent.Map(t.Threads, t.Train, func(i int, doc *corpus.Document) (examples []example, err error) {
		windows, err := prepare(ctx, t.folder, doc, t.Window)
		if err != nil {
			return nil, err
		}
		var types []int
		for _, name := range doc.Types {
			types = append(types, slices.Index(t.folder.Config.Extensions.EntityTypes, name))
		}
		for _, w := range windows {
			examples = append(examples, example{window: w, entities: map[offsets.Span]int{}, types: types, partial: isPartial(doc)})
		}
		losses[i] = map[string]int{}
		if err := label(examples, doc, t.folder.Config.Head.MaxSpanLength, losses[i]); err != nil {
			return nil, fmt.Errorf("%s: %w", locate.Document(doc.Place, doc.Key), err)
		}
		return examples, nil
	})
	if err != nil {
		return nil, err
	}
	examples = slices.Concat(byDocument...)
	for i := range examples {
		examples[i].id = i
	}
	lost := map[string]int{}
	for _, ofDocument := range losses {
		for why, count := range ofDocument {
			lost[why] += count
		}
	}
	for _, why := range slices.Sorted(maps.Keys(lost)) {
		t.Logger.Warn(fmt.Sprintf("training leaves out %d mentions %s", lost[why], why))
	}
	if len(examples) == 0 {
		return nil, errors.New("the training documents have no words")
	}
	return examples, nil
}

// label gives each of a document's mentions to the window that holds it, or counts why none can.
func label(examples []example, doc *corpus.Document, maxLength int, lost map[string]int) error {
	locate := locator(examples, maxLength)
	for entity, cluster := range doc.Clusters {
		for _, mention := range cluster {
			e, span, why := locate(mention)
			if e == nil {
				lost[why]++
			} else if _, taken := e.entities[span]; taken {
				lost["that repeat an earlier one"]++
			} else {
				e.entities[span] = entity
			}
		}
	}
	labels, err := distill.Of(doc)
	if labels == nil {
		return err
	}
	for i := range examples {
		examples[i].soft = softLabels{}
	}
	for _, label := range labels {
		if e, span, _ := locate(label.Words); e != nil {
			e.soft[span] = label
		}
	}
	for _, e := range examples {
		if e.partial {
			e.trustLabels()
		}
	}
	return nil
}

// locator returns a function that finds a run of words in a document's windows, or says why the model cannot learn it.
func locator(examples []example, maxLength int) func(corpus.Span) (e *example, span offsets.Span, why string) {
	type place struct{ example, subword int }
	starts, ends := map[int]place{}, map[int]place{} // by word
	for i, e := range examples {
		for subword, word := range e.window.Words {
			if _, seen := starts[word]; !seen {
				starts[word] = place{i, subword}
			}
			ends[word] = place{i, subword}
		}
	}
	return func(words corpus.Span) (*example, offsets.Span, string) {
		start, startOK := starts[words[0]]
		end, endOK := ends[words[1]]
		span := offsets.Span{First: start.subword, Last: end.subword}
		switch {
		case !startOK || !endOK:
			return nil, span, "that start or end on a word with no subwords"
		case start.example != end.example:
			return nil, span, "that cross from one window to the next"
		case span.Last-span.First >= maxLength:
			return nil, span, fmt.Sprintf("of more than %d subwords", maxLength)
		default:
			return &examples[start.example], span, ""
		}
	}
}
