package main

import (
	"cmp"
	"errors"
	"time"

	"lingmess/coref/train"
	"lingmess/internal/tensor"
	"lingmess/parallel/mpi"
)

// joinRanks gives this rank its own GPU, or its share of the machine's cores, unless the flags say otherwise.
func joinRanks(config *train.Config) (*mpi.World, error) {
	world, err := mpi.Join()
	if err != nil {
		return nil, err
	}
	config.Group = world
	if gpus := tensor.GPUs(); config.Devices == "" && gpus > 0 {
		config.Devices = tensor.Device(world.LocalRank() % gpus).String()
	}
	config.Threads = cmp.Or(config.Threads, max(1, tensor.DefaultCores()/world.LocalSize()))
	return world, nil
}

// abortGrace is the time that the first rank has to save a checkpoint and end the job, before another rank does.
const abortGrace = time.Minute

// leaveRanks ends the whole job if this rank failed, since the others may be waiting for it. Before the first
// step there is nothing to save, so it does not wait.
func leaveRanks(c *console, world *mpi.World, err error, stepped bool) error {
	if err != nil {
		status := c.finish(err)
		if world.Rank() > 0 && stepped {
			time.Sleep(abortGrace)
		}
		world.Abort(status)
	}
	return errors.Join(err, world.Close())
}
