//go:build !mpi

package mpi

import "errors"

var errNotLinked = errors.New("this program was built without MPI: " +
	"run `make mpi` and launch bin/lingmess-mpi, or build your own program with -tags mpi")

func initialize() (place, error) { return place{}, errNotLinked }
func allReduce([]float32) error  { return errNotLinked }
func finalize() error            { return errNotLinked }
func abort(int)                  {}
