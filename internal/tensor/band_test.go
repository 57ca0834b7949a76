package tensor

import (
	"testing"
)

func TestAttendBandAgreesWithAMaskOverAllPairs(t *testing.T) {
	const heads, width = 2, 8
	for _, c := range []struct {
		segments []int
		radius   int
	}{
		{[]int{1}, 1}, {[]int{1, 1, 1}, 4}, {[]int{47, 48, 49, 1, 7}, 48}, {[]int{200}, 199}, {[]int{130, 3}, 1},
		{[]int{128, 128}, 16}, {[]int{5, 400, 90}, 30}, {[]int{60}, 1000},
	} {
		run(t, func(s *Scope) {
			band := s.Band(CPU, c.segments, c.radius)
			qkv := freshParams(t, s).New("qkv", Normal{Deviation: 1}, band.tokens, 3*heads*width)
			assertAgree(t, s,
				func() Tensor { return plainAttention(s, qkv, c.segments, heads, c.radius) },
				func() Tensor { return s.AttendBand(qkv, band, heads, Dropout{}) }, []Tensor{qkv}, 3e-5, c)
		})
	}
}
