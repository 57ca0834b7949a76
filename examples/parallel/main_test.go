package main

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestDevicesDoNotChangeTheResult(t *testing.T) {
	var one, three strings.Builder
	require.NoError(t, train(t.Context(), "cpu", &one))
	require.NoError(t, train(t.Context(), "cpu,cpu,cpu", &three))
	assert.Equal(t, one.String(), three.String())
	assert.Contains(t, three.String(), "y = 3.00 x -1.00")
}
