package coref

import (
	"context"
	"errors"
	"fmt"
	"iter"

	"lingmess/internal/batch"
)

// ResolveAll resolves many texts, faster than one by one. The results are in the order of the texts.
// Where a text fails, its result is nil and the error names its index; the others are still resolved.
func (r *Resolver) ResolveAll(ctx context.Context, texts []string) ([]*Document, error) {
	inputs := func(yield func(Input) bool) {
		for _, text := range texts {
			if !yield(Input{Text: text}) {
				return
			}
		}
	}
	docs, failures, i := make([]*Document, len(texts)), []error(nil), 0
	if !r.opened() {
		return docs, errNotOpened
	}
	for doc, err := range r.Stream(ctx, inputs) {
		if err != nil && (ctx.Err() != nil || errors.Is(err, ErrClosed)) {
			return docs, err
		}
		if err != nil {
			failures = append(failures, fmt.Errorf("text %d: %w", i, err))
		}
		docs[i] = doc
		i++
	}
	return docs, errors.Join(failures...)
}

// Stream resolves inputs as they come, on all devices and in flat memory. It yields a result or an error for each,
// in order. If ctx ends, it yields that error once and stops.
//
// inputs runs on another goroutine, a few batches ahead. If the loop ends while inputs is blocked, that goroutine ends
// when inputs next yields. A panic there, or in an input's Progress, is raised again in the caller's loop.
func (r *Resolver) Stream(ctx context.Context, inputs iter.Seq[Input]) iter.Seq2[*Document, error] {
	return func(yield func(*Document, error) bool) {
		if err := r.canIterate(inputs == nil); err != nil {
			yield(nil, err)
			return
		}
		each := func(yield func(Input, error) bool) {
			for input := range inputs {
				if !yield(input, nil) {
					return
				}
			}
		}
		for resolved, err := range batch.Stream(ctx, r.pool, each, r.resolve) {
			if !yield(resolved.Document, err) {
				return
			}
		}
	}
}

// canIterate fails for a resolver or an iterator that is nil.
func (r *Resolver) canIterate(iteratorIsNil bool) error {
	switch {
	case iteratorIsNil:
		return errors.New("the iterator is nil")
	case !r.opened():
		return errNotOpened
	}
	return nil
}
