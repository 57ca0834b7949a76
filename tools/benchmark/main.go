// Benchmark prints the manual's tables of scores as Markdown. targets.mk runs it.
package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"strings"

	"github.com/alecthomas/kong"

	"lingmess/coref/evaluate"
	_ "lingmess/coref/large" // for the model "large"
)

type commands struct {
	Sets    setsCommand    `cmd:"" help:"Score the built-in model and another on each dev set."`
	Experts expertsCommand `cmd:"" help:"Score the three heads that were trained with and without experts."`
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	parsed := kong.Parse(new(commands), kong.BindTo(ctx, (*context.Context)(nil)), kong.BindTo(os.Stdout, (*io.Writer)(nil)))
	parsed.FatalIfErrorf(parsed.Run())
}

// writeTable takes the header as its first row.
func writeTable(w io.Writer, rows [][]string) error {
	var table strings.Builder
	for i, row := range rows {
		table.WriteString("| " + strings.Join(row, " | ") + " |\n")
		if i == 0 {
			table.WriteString(strings.Repeat("|---", len(row)) + "|\n")
		}
	}
	_, err := io.WriteString(w, table.String())
	return err
}

func percent(share float64) string { return fmt.Sprintf("%.1f", 100*share) }

func signed(share float64) string {
	return strings.Replace(fmt.Sprintf("%+.1f", 100*share), "-", "−", 1)
}

func withInterval(c *evaluate.Comparison) string {
	return fmt.Sprintf("%s (%s to %s)", signed(c.Difference), signed(c.Low), signed(c.High))
}
