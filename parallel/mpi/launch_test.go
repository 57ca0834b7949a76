package mpi

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestLaunched(t *testing.T) {
	for name, c := range map[string]struct {
		variables map[string]string
		want      bool
	}{
		"a shell":               {nil, false},
		"mpirun":                {map[string]string{"OMPI_COMM_WORLD_SIZE": "2"}, true},
		"a PMI launcher":        {map[string]string{"PMI_SIZE": "4"}, true},
		"srun":                  {map[string]string{"SLURM_STEP_NUM_TASKS": "8"}, true},
		"a batch script":        {map[string]string{"SLURM_NTASKS": "8"}, false},
		"one rank within srun":  {map[string]string{"OMPI_COMM_WORLD_SIZE": "1", "SLURM_STEP_NUM_TASKS": "8"}, false},
		"two ranks in one task": {map[string]string{"OMPI_COMM_WORLD_SIZE": "2", "SLURM_STEP_NUM_TASKS": "1"}, true},
	} {
		t.Run(name, func(t *testing.T) {
			for _, variable := range append(sizeVariables, "SLURM_NTASKS") {
				t.Setenv(variable, c.variables[variable])
			}
			assert.Equal(t, c.want, Launched())
		})
	}
}
