package coref

import (
	"context"
	"errors"

	"lingmess/coref/corpus"
	"lingmess/internal/link"
)

// A job is one input on its way to a result: [Resolver.prepare], then [Resolver.read], then [Resolver.finish].
type job struct {
	doc     view // without entities
	reading *link.Reading
	windows int
	err     error

	source      *corpus.Document // or nil
	restart     func() *job      // prepares the same input afresh
	afterWindow func()           // also called when the reading starts afresh
	progress    func(done, total int)
	reported    int // windows that progress has been told of

	stream   chan *job // that it came from, or nil
	alone    bool      // it has failed in company
	panicked any       // what the caller's own code panicked with, on a goroutine that is not the caller's
}

func (r *Resolver) start(ctx context.Context, input Input) *job {
	if err := r.usable(); err != nil {
		return &job{err: err}
	}
	j := r.prepare(ctx, input)
	j.progress, j.restart = input.Progress, func() *job { return r.prepare(ctx, input) }
	return j
}

// read takes one caller's jobs through the model together, a window of each at a time.
func (r *Resolver) read(ctx context.Context, jobs ...*job) {
	for {
		var active []*job
		t := &turn{ctx: ctx}
		for _, j := range jobs {
			if j.err == nil && j.reading.Unread() > 0 {
				active, t.readings, t.stream, t.alone = append(active, j), append(t.readings, j.reading), j.stream, j.alone
			}
		}
		if len(active) == 0 {
			return
		}
		err := r.pool.read(t)
		for _, j := range active {
			if errors.Is(err, errInCompany) {
				r.readAlone(ctx, j)
			} else if j.err = err; err == nil {
				j.report()
			}
		}
	}
}

// readAlone starts a job again, so that of the texts that failed together only the one at fault fails.
func (r *Resolver) readAlone(ctx context.Context, j *job) {
	fresh := j.restart()
	if j.err = fresh.err; j.err == nil {
		fresh.reading.KeepPairs = j.reading.KeepPairs
		j.reading, j.alone = fresh.reading, true
		j.report()
		r.read(ctx, j)
	}
}

func (j *job) report() {
	if j.afterWindow != nil {
		j.afterWindow()
	}
	if done := j.windows - j.reading.Unread(); j.progress != nil && done > j.reported {
		j.reported = done
		j.progress(done, j.windows)
	}
}

func (r *Resolver) finish(j *job) (*Document, error) {
	if j.err != nil {
		return nil, j.err
	}
	j.doc.addEntities(j.reading, r.singletons, j.doc.canMention)
	return j.doc.inSource(), nil
}
