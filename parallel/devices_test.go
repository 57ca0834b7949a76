package parallel

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/sugarme/gotch"
)

func TestParseDevices(t *testing.T) {
	cpu, cuda := gotch.CPU, gotch.CudaBuilder
	for _, c := range []struct {
		list string
		gpus int
		want []gotch.Device
		err  string
	}{
		{list: "", want: []gotch.Device{cpu}},
		{list: " ", gpus: 2, want: []gotch.Device{cuda(0)}},
		{list: "cpu,cpu,cpu", want: []gotch.Device{cpu, cpu, cpu}},
		{list: "cuda, CPU ,cuda:1,cuda:1", gpus: 2, want: []gotch.Device{cuda(0), cpu, cuda(1), cuda(1)}},
		{list: "cpu,cuda", err: "cuda:0 does not exist: there is no GPU"},
		{list: "cuda:2", gpus: 2, err: "cuda:2 does not exist: the last GPU is cuda:1"},
		{list: "cuda:-1", gpus: 1, err: `unknown device "cuda:-1"`},
		{list: "cuda:4294967296", gpus: 1, err: "unknown device"},
		{list: "cuda:0,1", gpus: 2, err: `unknown device "1"`},
		{list: "cuda:", gpus: 1, err: "unknown device"},
		{list: "cpu,", err: `unknown device "" in "cpu,"`},
		{list: "gpu", gpus: 1, err: "use cpu, cuda or cuda:N"},
	} {
		got, err := parseDevices(c.list, c.gpus)
		assert.Equal(t, c.want, got, c.list)
		if c.err == "" {
			assert.NoError(t, err)
		} else {
			assert.ErrorContains(t, err, c.err)
		}
	}
}
