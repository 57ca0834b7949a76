//go:build !mpi

package mpi

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestJoinSaysHowToBuild(t *testing.T) {
	_, err := Join()
	assert.ErrorContains(t, err, "make mpi")
}
