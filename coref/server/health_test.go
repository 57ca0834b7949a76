package server

import (
	"errors"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestHealthFailsWhenTheModelCannotRun(t *testing.T) {
	s := failingSite(t)
	s.assertRefused(s.get("/healthz"), http.StatusServiceUnavailable, "the model cannot run")
}

func TestHealthFollowsTheDeviceAndProbesSeldom(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var device error
		probes := 0
		m := newMonitor(func() error { probes++; return device }, time.Minute)
		for range 100 {
			assert.NoError(t, m.check())
		}
		assert.Equal(t, 1, probes)

		for _, device = range []error{errors.New("illegal memory access"), nil} {
			time.Sleep(probeInterval)
			assert.Equal(t, device, m.check())
		}
		assert.Equal(t, 3, probes)
	})
}

func TestABusyModelIsHealthyAndAStuckOneIsNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		turns := make(chan error, 1)
		turns <- nil
		m := newMonitor(func() error { return <-turns }, time.Minute)
		for range 2 {
			time.Sleep(time.Minute)
			assert.NoError(t, m.check())
		}
		time.Sleep(probeGrace)
		assert.ErrorIs(t, m.check(), errStuck)

		turns <- nil // A second probe would be left waiting, which fails the test.
		assert.NoError(t, m.check())
	})
}
