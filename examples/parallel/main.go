// Parallel trains a small gotch model on several devices, and prints the same losses whichever they are.
//
//	go run ./examples/parallel -devices cpu,cpu,cpu
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"

	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"
	"github.com/sugarme/gotch/ts"

	"lingmess/parallel"
)

func main() {
	devices := flag.String("devices", "cpu,cpu", "the devices to train on, such as cuda:0,cuda:1")
	flag.Parse()
	if err := train(context.Background(), *devices, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

type point struct{ x, y float32 }

// A line is the model: y = slope·x + intercept.
type line struct {
	slope, intercept *ts.Tensor
	device           gotch.Device
}

func newLine(vs *nn.VarStore) (*line, error) {
	slope, err := vs.Root().Zeros("slope", []int64{1})
	if err != nil {
		return nil, err
	}
	intercept, err := vs.Root().Zeros("intercept", []int64{1})
	return &line{slope, intercept, vs.Device()}, err
}

// backward leaves the gradient of the mean squared error over points, and returns that error.
func (l *line) backward(points []point) (float64, error) {
	var xs, ys []float32
	for _, p := range points {
		xs, ys = append(xs, p.x), append(ys, p.y)
	}
	y := ts.MustOfSlice(ys).MustTo(l.device, true)
	defer y.MustDrop()
	predicted := ts.MustOfSlice(xs).MustTo(l.device, true).MustMul(l.slope, true).MustAdd(l.intercept, true)
	loss := predicted.MustSub(y, true).MustSquare(true).MustMean(gotch.Float, true)
	defer loss.MustDrop()
	return loss.Float64Values()[0], loss.Backward()
}

func train(ctx context.Context, deviceList string, out io.Writer) error {
	devices, err := parallel.ParseDevices(deviceList)
	if err != nil {
		return err
	}
	replicas, err := parallel.NewReplicas(devices, newLine)
	if err != nil {
		return err
	}
	defer replicas.Close()
	optimizer, err := nn.DefaultSGDConfig().Build(replicas.Store(0), 0.05) // Only replica 0 has one.
	if err != nil {
		return err
	}

	random := rand.New(rand.NewPCG(1, 2))
	for step := 1; step <= 100; step++ {
		batch := make([]point, 7) // Seven never splits evenly in two or three.
		for i := range batch {
			x := float32(random.NormFloat64())
			batch[i] = point{x, 3*x - 1}
		}
		loss, err := gradients(ctx, replicas, batch)
		if err != nil {
			return err
		}
		if err := replicas.Update(ctx, func(*line, *nn.VarStore) error { return optimizer.Step() }); err != nil {
			return err
		}
		if step%20 == 1 {
			if _, err := fmt.Fprintf(out, "step %2d: loss %.3f\n", step, loss); err != nil {
				return err
			}
		}
	}
	fitted := replicas.Model(replicas.Len() - 1)
	_, err = fmt.Fprintf(out, "y = %.2f x %+.2f\n", fitted.slope.Float64Values()[0], fitted.intercept.Float64Values()[0])
	return err
}

// gradients shares a batch out, leaves its gradient in replica 0, and returns its mean loss.
func gradients(ctx context.Context, replicas *parallel.Replicas[*line], batch []point) (float64, error) {
	shares, err := parallel.Scatter(batch, replicas.Len())
	if err != nil {
		return 0, err
	}
	sizes, losses := make([]float64, len(shares)), make([]float64, len(shares))
	for i, share := range shares {
		sizes[i] = float64(len(share))
	}
	err = replicas.Gradients(ctx, sizes, func(_ context.Context, i int, model *line) (err error) {
		losses[i], err = model.backward(shares[i])
		return err
	})
	mean := 0.0
	for i, loss := range losses {
		mean += loss * sizes[i] / float64(len(batch))
	}
	return mean, err
}
