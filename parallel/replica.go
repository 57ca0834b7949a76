package parallel

import (
	"fmt"
	"slices"

	"github.com/sugarme/gotch/nn"

	"lingmess/internal/tensor"
)

// A replica is one device's thread and variables.
type replica struct {
	name   string
	device tensor.Device
	worker *tensor.Worker
	store  *nn.VarStore
}

func newReplica(index int, device tensor.Device, threads int) (*replica, error) {
	name := fmt.Sprintf("replica %d on %v", index, device)
	worker, err := tensor.NewWorker(threads)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	r := &replica{name, device, worker, nn.NewVarStore(device.Gotch())}
	if err := r.run(func(s *tensor.Scope) { s.UseDevice(device) }); err != nil {
		r.close()
		return nil, err
	}
	return r, nil
}

func (r *replica) run(work func(s *tensor.Scope)) error {
	err := r.worker.Run(func(s *tensor.Scope) {
		s.RecordGradients(true) // And put the mode back, whatever a callback that panics leaves behind.
		work(s)
	})
	if err != nil {
		return fmt.Errorf("%s: %w", r.name, err)
	}
	return nil
}

func (r *replica) close() {
	_ = r.run(func(*tensor.Scope) { r.store.Destroy() }) // What is not freed here is left to gotch's finalizers.
	r.worker.Close()
	tensor.TrimDevice(r.device)
}

// variables lists the store by name. Tied weights, one tensor under several names, stand once.
func (r *replica) variables() []tensor.Variable {
	type memory struct {
		start uintptr
		count int
	}
	seen := map[memory]bool{}
	return slices.DeleteFunc(tensor.Variables(r.store), func(v tensor.Variable) bool {
		key := memory{v.Address(), v.Count()}
		tied := seen[key]
		seen[key] = true
		return tied
	})
}

func (r *replica) clearGradients(s *tensor.Scope) {
	for _, v := range tensor.Variables(r.store) {
		s.SetGrad(v.Tensor, tensor.Tensor{})
	}
}

func (r *replica) copyWeights(s *tensor.Scope, root *replica) {
	s.RecordGradients(false)
	from, to := root.variables(), r.variables()
	checkSameVariables(from, to)
	for i := range to {
		s.Copy(to[i].Tensor, from[i].Tensor)
	}
}

// checkSameVariables fails unless a replica's variables have the names, types and shapes of replica 0's.
func checkSameVariables(root, other []tensor.Variable) {
	for i := range max(len(root), len(other)) {
		if want, got := describe(root, i), describe(other, i); want != got {
			tensor.Failf("the models differ: replica 0 has %s where another has %s", want, got)
		}
	}
}

func describe(variables []tensor.Variable, i int) string {
	if i >= len(variables) {
		return "no variable"
	}
	v := variables[i]
	return fmt.Sprintf("%s (%v %v)", v.Name, v.DType(), v.Shape())
}
