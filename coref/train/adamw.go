package train

import (
	"math"
	"strings"

	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"

	"lingmess/internal/tensor"
)

// AdamW's constants, as in the paper.
const (
	beta1   = 0.9
	beta2   = 0.98
	epsilon = 1e-6
)

// adamW holds two moments for each parameter.
type adamW struct {
	parameters       []tensor.Variable
	means, variances []tensor.Tensor
	moments          *nn.VarStore // owns them, under "adamw.mean." and "adamw.variance."
}

// load makes the moments of parameters, from a checkpoint or, if saved is nil, as zeros.
func (o *adamW) load(s *tensor.Scope, parameters []tensor.Variable, device gotch.Device, saved tensor.Weights) {
	o.parameters, o.moments = parameters, nn.NewVarStore(device)
	params := tensor.Params{Scope: s, Path: o.moments.Root(), Weights: saved}.Sub("adamw")
	for _, p := range o.parameters {
		o.means = append(o.means, params.Sub("mean").New(p.Name, tensor.Normal{}, p.Shape()...))
		o.variances = append(o.variances, params.Sub("variance").New(p.Name, tensor.Normal{}, p.Shape()...))
	}
}

func (o *adamW) close() {
	if o.moments != nil {
		o.moments.Destroy()
	}
}

// gradientNorm is the L2 norm of all gradients together.
func (o *adamW) gradientNorm(s *tensor.Scope) float64 {
	sum := s.Full(o.parameters[0].Device(), tensor.Float32, 0)
	for _, p := range o.parameters {
		if gradient := s.Grad(p.Tensor); gradient.Defined() {
			sum = s.Add(sum, s.SumOfSquares(gradient))
		}
	}
	return math.Sqrt(s.Item(sum))
}

// update takes a step, counted from 1, and frees the gradients. It divides them by divisor first.
func (o *adamW) update(s *tensor.Scope, step int, divisor, decay float64, rate func(parameter string) float64) {
	for i, p := range o.parameters {
		settings := tensor.AdamWSettings{
			Rate: rate(p.Name), Beta1: beta1, Beta2: beta2, Epsilon: epsilon, GradientDivisor: divisor, Step: step,
		}
		if len(p.Shape()) > 1 && !strings.HasSuffix(p.Name, "biases") { // Biases and LayerNorm do not decay.
			settings.Decay = decay
		}
		s.AdamW(p.Tensor, o.means[i], o.variances[i], settings)
		s.SetGrad(p.Tensor, tensor.Tensor{})
	}
}
