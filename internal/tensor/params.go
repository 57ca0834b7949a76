package tensor

import (
	"hash/fnv"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/sugarme/gotch/libtch"
	"github.com/sugarme/gotch/nn"
	"github.com/sugarme/gotch/ts"

	"lingmess/internal/tensor/shim"
)

// Weights is a file of named tensors.
type Weights interface {
	Shape(name string) ([]int64, bool)
	Read(name string, dst []float32) error
}

// Params makes the parameters of a model, by their dotted names. For training they go into a gotch VarStore, at Path.
// For inference they go into Frozen.
//
// A name such as "attention.query+key+value.weight" is one parameter, stacked along its first axis from three
// tensors of the file, so that one product does the work of three.
type Params struct {
	Scope   *Scope
	Path    *nn.Path
	Frozen  *Frozen
	Weights Weights // nil: draw fresh values
	// Grow lets Weights lack a parameter, or hold only its first rows and columns. The rest is drawn fresh.
	Grow     bool
	Seed     uint64
	Stored   *Stored   // if set, collects what goes into the VarStore
	Adapters *Adapters // if set, they learn in place of what goes into Frozen
	prefix   string
}

// Stored are entries of a VarStore. To hold them keeps their handles valid, even once nothing refers to the store.
type Stored []*ts.Tensor

// Dropped reports whether any entry was freed all the same, as VarStore.Destroy does.
func (s Stored) Dropped() bool {
	return slices.ContainsFunc(s, func(t *ts.Tensor) bool { return t.Ctensor() == nil })
}

// Normal describes the fresh values of a parameter.
type Normal struct{ Mean, Deviation float64 }

// Sub returns p with a longer prefix.
func (p Params) Sub(name string) Params {
	p.prefix += name + "."
	return p
}

// New makes a parameter. A weight that is missing or misshapen fails before anything is allocated.
func (p Params) New(name string, fresh Normal, shape ...int) (parameter Tensor) {
	name = p.prefix + name
	parts := PartNames(name)
	if p.Weights != nil && !p.Grow {
		want := slices.Clone(shape)
		want[0] /= len(parts)
		for _, part := range parts {
			p.requireShape(part, want)
		}
	}
	p.Scope.Do(func(s *Scope) {
		host := s.Empty(CPU, Float32, shape...)
		values := Memory[float32](host)
		size := len(values) / len(parts)
		for i, part := range parts {
			if file := p.int8File(part); file != nil {
				decodeInt8(s, file, part, s.Chunk(host, 0, len(parts))[i])
				continue
			}
			if own := values[i*size : (i+1)*size]; p.Weights != nil && !p.Grow {
				Check(p.Weights.Read(part, own))
			} else {
				p.draw(part, fresh, own)
			}
			if p.Weights != nil && p.Grow {
				p.readCorner(s, part, s.Chunk(host, 0, len(parts))[i])
			}
			requireFinite(s, part, s.Narrow(s.Reshape(host, len(values)), 0, i*size, size))
		}
		parameter = p.keep(s, name, host)
	})
	return parameter
}

func (p Params) requireShape(name string, want []int) {
	if got, ok := p.Weights.Shape(name); !ok {
		Failf("weight %s is missing", name)
	} else if !slices.Equal(got, int64s(want)) {
		Failf("weight %s has the shape %v, but the configuration needs %v", name, got, want)
	}
}

// requireFinite looks at the sum, which is NaN or infinite if any value is.
func requireFinite(s *Scope, name string, values Tensor) {
	if sum := s.Item(s.Sum(values)); math.IsNaN(sum) || math.IsInf(sum, 0) {
		Failf("weight %s holds NaN or infinity", name)
	}
}

// readCorner overwrites the first rows and columns of a parameter with the saved ones, if there are any.
func (p Params) readCorner(s *Scope, name string, corner Tensor) {
	shape, ok := p.Weights.Shape(name)
	if !ok {
		return
	}
	for axis, size := range shape {
		corner = s.Narrow(corner, axis, 0, int(size))
	}
	saved := s.Empty(CPU, Float32, corner.Shape()...)
	Check(p.Weights.Read(name, Memory[float32](saved)))
	s.Copy(corner, saved)
}

func (p Params) draw(name string, fresh Normal, values []float32) {
	if fresh.Deviation == 0 {
		for i := range values {
			values[i] = float32(fresh.Mean)
		}
		return
	}
	hash := fnv.New64a()
	hash.Write([]byte(name))
	random := rand.New(rand.NewPCG(p.Seed, hash.Sum64()))
	for i := range values {
		values[i] = float32(fresh.Mean + fresh.Deviation*random.NormFloat64())
	}
}

// keep moves a value to the device, and gives it to its owner.
func (p Params) keep(s *Scope, name string, value Tensor) Tensor {
	if p.Frozen != nil { // A store's entries would outweigh the rest of Go's heap.
		return p.Frozen.keep(s.To(value, p.Frozen.Device))
	}
	value = s.To(value, DeviceOf(p.Path.Device()))
	path, elements := p.Path, strings.Split(name, ".") // gotch exits on a dot in a name.
	for _, element := range elements[:len(elements)-1] {
		path = path.Sub(element)
	}
	stored, err := path.Add(elements[len(elements)-1], s.Lend(value), true)
	Check(err)
	if p.Stored != nil {
		*p.Stored = append(*p.Stored, stored)
	}
	return Tensor{libtch.Ctensor(stored.Ctensor())}
}

// Linear makes a dense layer, whose fresh weights have the given deviation.
func (p Params) Linear(name string, in, out int, deviation float64) *Linear {
	own := p.Sub(name)
	return p.finish(name, &Linear{Weight: own.New("weight", Normal{Deviation: deviation}, out, in), Bias: own.New("bias", Normal{}, out)}, in, out)
}

// finish gives a dense layer its adapter, or else the form in which it predicts fastest.
func (p Params) finish(name string, l *Linear, in, out int) *Linear {
	if p.Adapters != nil {
		l.adapter = p.Adapters.newAdapter(p.Scope, p.prefix+name, in, out)
	} else if p.Frozen != nil { // At once, so that the next layer is read into the same memory.
		p.Frozen.freeze(p.Scope, l)
	}
	return l
}

// LayerNorm makes a normalisation layer.
func (p Params) LayerNorm(name string, width int, epsilon float64) LayerNorm {
	p = p.Sub(name)
	inKernel := p.Frozen != nil && width%shim.NormLanes == 0
	return LayerNorm{p.New("weight", Normal{Mean: 1}, width), p.New("bias", Normal{}, width), epsilon, inKernel}
}

// MLP makes one under fastcoref's names for its parts.
func (p Params) MLP(name string, in, out int, deviation, epsilon float64) MLP {
	p = p.Sub(name)
	return MLP{p.Linear("dense", in, out, deviation), p.LayerNorm("layer_norm", out, epsilon)}
}

// PartNames lists the tensors of a file that a parameter is stacked from. Most parameters have one.
func PartNames(name string) []string {
	elements := strings.Split(name, ".")
	i := slices.IndexFunc(elements, func(element string) bool { return strings.Contains(element, "+") })
	if i < 0 {
		return []string{name}
	}
	var names []string
	for part := range strings.SplitSeq(elements[i], "+") {
		elements[i] = part
		names = append(names, strings.Join(elements, "."))
	}
	return names
}

// A Variable is an entry of a VarStore, valid while the store is.
type Variable struct {
	Name string
	Tensor
}

// Variables lists a store's entries by name. gotch's own lists come in a new order each time.
func Variables(store *nn.VarStore) []Variable {
	byName := store.Variables()
	var variables []Variable
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		value := byName[name]
		variables = append(variables, Variable{name, Tensor{libtch.Ctensor(value.Ctensor())}})
	}
	return variables
}
