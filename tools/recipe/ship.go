package main

import (
	"context"
	"errors"

	"github.com/sugarme/gotch"
	"github.com/sugarme/gotch/nn"

	"lingmess/internal/model"
	"lingmess/internal/store"
	"lingmess/internal/store/weights"
	"lingmess/internal/tensor"
)

type shipCommand struct {
	Stages        []string `arg:"" type:"existingdir"`
	Out           string   `required:"" type:"path"`
	LinkBias      float64
	Temperature   float64 `required:""`
	MinConfidence float64 `required:""`
	MentionFloor  float64
}

// Run saves the last stage's model with the mean of all stages' weights, in int8. Unlike an export, it keeps adapters apart.
func (cmd shipCommand) Run() (err error) {
	var folder *store.Folder
	stages := make([][]tensor.Variable, len(cmd.Stages))
	for i, dir := range cmd.Stages {
		if folder, err = store.Open(context.Background(), dir, store.Watcher{}); err != nil {
			return err
		}
		vars := nn.NewVarStore(gotch.CPU)
		defer vars.Destroy()
		m, err := model.ForTraining(folder.Source(), vars, 0)
		if err = errors.Join(err, folder.Close()); err != nil {
			return err
		}
		m.Close()
		if stages[i] = tensor.Variables(vars); len(stages[i]) != len(stages[0]) {
			return errors.New("the stages have different shapes")
		}
	}
	mean := stages[0]
	err = tensor.Run(func(s *tensor.Scope) {
		s.RecordGradients(false)
		for i, sum := range mean {
			for _, stage := range stages[1:] {
				s.AddInto(sum.Tensor, stage[i].Tensor)
			}
			s.ScaleInPlace(sum.Tensor, 1/float64(len(stages)))
		}
	})
	saved := &folder.Config.Extensions
	saved.Tuning, saved.MinConfidence = store.Tuning{LinkBias: cmd.LinkBias, Temperature: cmd.Temperature}, cmd.MinConfidence
	saved.MentionFloor = cmd.MentionFloor
	if err = errors.Join(err, saved.Check()); err != nil {
		return err
	}
	return folder.Save(cmd.Out, store.Contents{Variables: mean, Encoding: weights.Int8})
}
