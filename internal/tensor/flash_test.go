package tensor

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestBoundariesEndWithTheNumberOfTokens(t *testing.T) {
	run(t, func(s *Scope) {
		b := s.Boundaries(CPU, []int{3, 7, 1})
		assert.Equal(t, []int32{0, 3, 10, 11}, Memory[int32](b.starts))
		assert.Equal(t, 7, b.longest)
	})
}

// A window that is off by one would change the results for a radius of 1 by far more than bfloat16 does.
func TestFlashAttentionAgreesWithTheCPU(t *testing.T) {
	if !strings.Contains(os.Getenv("LINGMESS_TEST_DEVICES"), "cuda") {
		t.Skip("libtorch has this operation only for a GPU: run make gpu-check")
	}
	DisableCuDNNAttention() // as package model does; an H100 would otherwise prefer it
	const heads, width, tokens = 2, 32, 500
	first, _, _ := strings.Cut(os.Getenv("LINGMESS_TEST_DEVICES"), ",")
	var gpu Device
	_, _ = fmt.Sscanf(first, "cuda:%d", &gpu) // Plain "cuda" is the first.
	segments, takes := []int{5, 400, 1, 94}, true
	run(t, func(s *Scope) {
		qkv := freshParams(t, s).New("qkv", Normal{Deviation: 1}, tokens, 3*heads*width)
		onGPU := func() Tensor { return s.Cast(s.To(qkv, gpu), BFloat16) }
		if takes = FlashTakes(onGPU(), heads); !takes {
			return
		}
		withGradient := func(y Tensor) (value, gradient Tensor) {
			s.Backward(s.SumOfSquares(y))
			defer s.SetGrad(qkv, Tensor{})
			return s.Detach(y), s.Grad(qkv)
		}
		for _, radius := range []int{0, 1, 64, 1000} {
			want, wantGradient := withGradient(plainAttention(s, qkv, segments, heads, radius))
			got, gradient := withGradient(s.To(s.Cast(s.AttendFlash(onGPU(), s.Boundaries(gpu, segments), heads, radius), Float32), CPU))
			assert.Less(t, relativeError(s, want, got), 0.03, "radius %d", radius)
			assert.Less(t, relativeError(s, wantGradient, gradient), 0.05, "radius %d", radius)
		}
	})
	if !takes {
		t.Skip("libtorch has no flash attention for this card")
	}
}
