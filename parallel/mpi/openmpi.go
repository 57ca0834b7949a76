//go:build mpi

package mpi

/*
#cgo pkg-config: ompi-c
#include <mpi.h>
#include <signal.h>

// Some transports install crash handlers as they load. Go needs its own, to turn a nil pointer into a panic.
static int init_keeping_handlers(int *level) {
	enum { count = 4 };
	const int signals[count] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL};
	struct sigaction handlers[count];
	for (int i = 0; i < count; i++) sigaction(signals[i], NULL, &handlers[i]);
	int code = MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, level);
	for (int i = 0; i < count; i++) sigaction(signals[i], &handlers[i], NULL);
	return code;
}

static int locate(int *rank, int *size, int *local_rank, int *local_size) {
	MPI_Comm machine;
	int code;
	(void)((code = MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN)) ||
		(code = MPI_Comm_rank(MPI_COMM_WORLD, rank)) ||
		(code = MPI_Comm_size(MPI_COMM_WORLD, size)) ||
		(code = MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, *rank, MPI_INFO_NULL, &machine)) ||
		(code = MPI_Comm_rank(machine, local_rank)) ||
		(code = MPI_Comm_size(machine, local_size)) ||
		(code = MPI_Comm_free(&machine)));
	return code;
}

static int all_reduce(float *values, int count) {
	return MPI_Allreduce(MPI_IN_PLACE, values, count, MPI_FLOAT, MPI_SUM, MPI_COMM_WORLD);
}

static void abort_world(int code) {
	int finalized;
	MPI_Finalized(&finalized);
	if (!finalized) MPI_Abort(MPI_COMM_WORLD, code);
}
*/
import "C"

import (
	"errors"
	"fmt"
)

var errNotLinked error

func initialize() (place, error) {
	var level, rank, size, localRank, localSize C.int
	if code := C.init_keeping_handlers(&level); code != C.MPI_SUCCESS {
		return place{}, fmt.Errorf("mpi: starting: error %d", code)
	}
	if level < C.MPI_THREAD_FUNNELED {
		return place{}, errors.New("mpi: this library was built without support for threads")
	}
	err := check("finding this rank", C.locate(&rank, &size, &localRank, &localSize))
	return place{int(rank), int(size), int(localRank), int(localSize)}, err
}

func allReduce(values []float32) error {
	return check("all-reduce", C.all_reduce((*C.float)(&values[0]), C.int(len(values))))
}

func finalize() error { return check("closing", C.MPI_Finalize()) }

func abort(code int) { C.abort_world(C.int(code)) }

func check(what string, code C.int) error {
	if code == C.MPI_SUCCESS {
		return nil
	}
	var message [C.MPI_MAX_ERROR_STRING]C.char
	var length C.int
	C.MPI_Error_string(code, &message[0], &length)
	return fmt.Errorf("mpi: %s: %s", what, C.GoStringN(&message[0], length))
}
