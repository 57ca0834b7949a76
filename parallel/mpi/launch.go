package mpi

import (
	"os"
	"strconv"
)

// sizeVariables hold the number of ranks, innermost launcher first: Open MPI's mpirun, a PMI launcher, and srun.
// SLURM_NTASKS is not among them, as a batch script has it too, and that runs once.
var sizeVariables = []string{"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"}

// Launched reports whether the environment says that mpirun or srun started this process as one of several.
func Launched() bool { return launchedRanks() > 1 }

func launchedRanks() int {
	for _, name := range sizeVariables {
		if size, err := strconv.Atoi(os.Getenv(name)); err == nil {
			return size
		}
	}
	return 1
}
