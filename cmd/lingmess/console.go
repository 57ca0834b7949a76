package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"lingmess/cmd/lingmess/internal/terminal"
	"lingmess/coref/corpus"
	"lingmess/internal/setting"
)

// A console holds the standard streams. Results go to stdout; all else goes through its methods, from any goroutine.
type console struct {
	stdin          io.Reader // to be read through openStdin
	openStdin      func() io.Reader
	stdout, stderr io.Writer
	flagOf         func(setting.Name) string // for the command that is running
	input          inputFlags

	mutex    sync.Mutex
	bar      *progressbar.ProgressBar
	barTask  string
	barStart int64
	notes    map[string]corpus.Note // summed by kind
	failures int
}

func newConsole(ctx context.Context, stdin io.Reader, stdout, stderr io.Writer) *console {
	c := &console{stdin: stdin, stdout: stdout, stderr: stderr, flagOf: flagNamer(nil), notes: map[string]corpus.Note{}}
	c.openStdin = sync.OnceValue(func() io.Reader {
		if isTerminal(stdin) {
			c.say("Type a text, then Ctrl-D.")
		}
		return interruptible(ctx, stdin)
	})
	return c
}

// interruptible lets Ctrl-C end a read that is waiting.
func interruptible(ctx context.Context, source io.Reader) io.Reader {
	reader, writer := io.Pipe()
	context.AfterFunc(ctx, func() { writer.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(writer, source)
		writer.CloseWithError(err)
	}()
	return reader
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// say writes a line to standard error. Messages quote users' files, so escapes are made harmless.
func (c *console) say(format string, args ...any) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.bar != nil {
		_ = c.bar.Clear()
	}
	_, _ = fmt.Fprintln(c.stderr, terminal.Text(fmt.Sprintf(format, args...))) // There is nowhere left to report a failure.
}

func (c *console) warn(format string, args ...any) { c.say("warning: "+format, args...) }

// describe gives the message of an error, with flags where the library names its settings.
func (c *console) describe(err error) string { return setting.Reword(err, c.flagOf) }

// fail reports an input that could not be handled. The command goes on, and ends with a failure.
func (c *console) fail(err error) {
	c.say("error: %s", c.describe(err))
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.failures++
}

// countNotes sums up what a format cannot hold, for one report at the end.
func (c *console) countNotes() corpus.Option {
	return corpus.WithNotes(func(note corpus.Note) {
		c.mutex.Lock()
		defer c.mutex.Unlock()
		if first, ok := c.notes[note.What]; ok {
			note.Count, note.Place = note.Count+first.Count, first.Place
		}
		c.notes[note.What] = note
	})
}

func (c *console) reportNotes() {
	c.mutex.Lock()
	notes := c.notes
	c.notes = map[string]corpus.Note{}
	c.mutex.Unlock()
	for _, what := range slices.Sorted(maps.Keys(notes)) {
		advice := ""
		if what == setting.AssumedEncoding {
			advice = "; if their letters are wrong, name the right one with --encoding"
		}
		c.warn("%s: %d, first at %s%s", what, notes[what].Count, notes[what].Place, advice)
	}
}

// progress shows a bar with the time left, if standard error is a terminal. A new task replaces the last.
func (c *console) progress(task, detail string, done, total int64) {
	if !isTerminal(c.stderr) {
		return
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.bar == nil || c.barTask != task {
		// The bar counts from where it first saw the task, or a resumed one would seem to run very fast.
		c.barTask, c.barStart = task, done
		c.bar = progressbar.NewOptions64(max(total-done, 1), progressbar.OptionSetWriter(c.stderr), progressbar.OptionSetWidth(20),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish())
	}
	c.bar.Describe(terminal.Line(task + detail))
	_ = c.bar.Set64(done - c.barStart)
	if done >= total {
		c.dropBar()
	}
}

func (c *console) endProgress() {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.dropBar()
}

func (c *console) dropBar() {
	if c.bar != nil {
		_ = c.bar.Clear()
		c.bar = nil
	}
}

// download reports a file's way from the hub.
func (c *console) download(file string, done, total int64) {
	if done >= total && total > 1<<20 {
		c.say("downloaded %s (%d MB)", file, total/1e6)
	}
	c.progress(file, "", done, total)
}

// logger prints the library's notices and warnings as plain lines.
func (c *console) logger() *slog.Logger { return slog.New(warnings{c}) }

type warnings struct{ console *console }

func (warnings) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelInfo }
func (w warnings) WithAttrs([]slog.Attr) slog.Handler             { return w }
func (w warnings) WithGroup(string) slog.Handler                  { return w }

func (w warnings) Handle(_ context.Context, record slog.Record) error {
	message := record.Message
	for attr := range record.Attrs {
		if cause, ok := attr.Value.Any().(error); ok && cause.Error() == message { // from setting.Warn
			message = w.console.describe(cause)
		}
	}
	if record.Level < slog.LevelWarn {
		w.console.say("%s", message)
	} else {
		w.console.warn("%s", message)
	}
	return nil
}

func plural(count int, noun string) string {
	if count == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", count, noun)
}
