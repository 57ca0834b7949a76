// Command lingmess finds which words of a text name the same thing, and trains the models that do.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"

	"github.com/alecthomas/kong"

	"lingmess/coref"
	"lingmess/internal/setting"
	"lingmess/internal/tensor"
)

// version is set when building.
var version = "devel"

// The exit statuses, besides 0.
const (
	exitFailure = 1
	exitUsage   = 2
)

type commands struct {
	Resolve resolveCommand `cmd:"" help:"Find the entities of texts."`
	Chunk   chunkCommand   `cmd:"" help:"Cut texts into chunks that stand alone, for a search index."`
	Explain explainCommand `cmd:"" help:"Show each mention's best candidates, and the parts of their scores."`
	Serve   serveCommand   `cmd:"" help:"Resolve texts over HTTP."`
	Train   trainCommand   `cmd:"" help:"Train a model on labelled documents."`
	Eval    evalCommand    `cmd:"" help:"Score a model on labelled documents."`
	Score   scoreCommand   `cmd:"" help:"Score predicted clusters against true ones."`
	Convert convertCommand `cmd:"" help:"Write a corpus in another format."`
	Export  exportCommand  `cmd:"" help:"Write a model as a folder that needs nothing else, for fastcoref or a machine with no network."`

	Version versionFlag `help:"Show the version, the libtorch and the devices."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second Ctrl-C ends the process at once.
	os.Exit(run(ctx, os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func newParser(options ...kong.Option) *kong.Kong {
	return kong.Must(new(commands), append(options,
		kong.Name("lingmess"),
		kong.Description("Coreference resolution: finds which words of a text name the same thing.\n\n"+
			examples(`lingmess resolve --text "Zoë left. She smiled."`)),
		kong.PostBuild(refuseRepeats),
		kong.Vars{"min_confidence_help": minConfidenceHelp, "max_words": strconv.Itoa(coref.DefaultMaxWords)},
		trainDefaults(),
	)...)
}

// run returns the exit status.
func run(ctx context.Context, args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	c := newConsole(ctx, stdin, stdout, stderr)
	answered := false // by --help or --version
	parser := newParser(kong.Writers(stdout, stderr), kong.Exit(func(int) { answered = true }),
		kong.BindTo(ctx, (*context.Context)(nil)), kong.Bind(c))
	command, err := parser.Parse(args)
	switch {
	case answered:
		return 0
	case err != nil:
		err = usageError{err}
	default:
		c.flagOf = flagNamer(command.Flags())
		err = command.Run()
	}
	return c.finish(err)
}

// A usageError is the user's choice of flags, not a failure.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// finish reports how a command ended, and returns the exit status.
func (c *console) finish(err error) int {
	c.endProgress()
	c.reportNotes()
	switch {
	case errors.As(err, new(usageError)), errors.Is(err, setting.ErrInvalid):
		c.say("lingmess: %s\nSee lingmess --help, or lingmess COMMAND --help.", c.describe(err))
		return exitUsage
	case errors.Is(err, context.Canceled):
		c.say("lingmess: interrupted")
	case err != nil:
		c.say("lingmess: %s", c.describe(err))
	case c.failures > 0:
		c.say("lingmess: %s failed", plural(c.failures, "input"))
	default:
		return 0
	}
	return exitFailure
}

// examples formats command lines for --help. Indented lines are not wrapped.
func examples(lines ...string) string { return "Example:\n\n  " + strings.Join(lines, "\n  ") }

type versionFlag bool

// BeforeReset makes kong answer the flag before it asks for a command.
func (versionFlag) BeforeReset(app *kong.Kong) error {
	devices := fmt.Sprintf("cpu (%s)", plural(tensor.DefaultCores(), "core"))
	for gpu := range tensor.GPUs() {
		devices += ", " + tensor.Device(gpu).String()
	}
	_, err := fmt.Fprintf(app.Stdout, "lingmess %s\nlibtorch %s\ndevices: %s\n", version, tensor.Version(), devices)
	app.Exit(0)
	return err
}
