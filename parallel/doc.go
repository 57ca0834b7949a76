// Package parallel spreads the work of any gotch model over several devices and machines.
//
// [Scatter], [ScatterSizes], [ScatterCost] and [ScatterTensor] share out a batch. [Gather] joins the results, and pads
// them where their shapes differ. [Replicas] keeps a copy of a model on each device, and reduces their gradients to
// the one that a single device would have computed on the whole batch. A [Group], such as the ranks of
// [lingmess/parallel/mpi], extends that reduction to other processes.
//
// Functions borrow the tensors that they are given. The caller owns those that they return, and drops them.
package parallel
