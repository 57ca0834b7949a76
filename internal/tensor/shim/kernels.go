package shim

// #include "shim.h"
import "C"

// Instructions names a set of kernels. Each needs the instructions of those before it.
type Instructions int

// The sets.
const (
	None Instructions = iota
	AVX2
	AVX512
	VNNI
	BF16
)

// BestInstructions is the last set that this processor can run.
func BestInstructions() Instructions { return Instructions(C.shim_instructions()) }

// LeadTeam makes the calling thread's kernels run on so many threads of their own, itself included, and not on
// libtorch's. A size of 0 ends that.
func LeadTeam(size int) error { return take(C.shim_lead_team(C.int(size))) }

// Product is a·b + bias, which may be nil. What the kernels cannot take goes to libtorch, so i may be None.
func (i Instructions) Product(out *Handle, a, b, bias Handle) error {
	return take(C.shim_product(out, a, b, bias, C.int(i)))
}

// LinearOfGELU is the Product of GELU(x) with a dense layer, and keeps only x for the gradient.
func (i Instructions) LinearOfGELU(out *Handle, x, weight, bias Handle) error {
	return take(C.shim_linear_of_gelu(out, x, weight, bias, C.int(i)))
}

// AttendSegments is self-attention within each segment, and within a sliding window if its radius is positive.
func (i Instructions) AttendSegments(out *Handle, qkv Handle, segments []int64, heads, radius int, int16s bool) error {
	return take(C.shim_attend_segments(out, qkv, (*C.int64_t)(&segments[0]), C.int(len(segments)), C.int(heads), C.int(radius), flag(int16s), C.int(i)))
}

// AddRows adds the listed rows of a to as many of b, without gradients. Both are float32 on the CPU.
func AddRows(out *Handle, a Handle, ofA []int64, b Handle, ofB []int64) error {
	return take(C.shim_add_rows(out, a, (*C.int64_t)(&ofA[0]), b, (*C.int64_t)(&ofB[:len(ofA)][0]), C.int64_t(len(ofA))))
}

// DecodeInt8 overwrites each row of out with that of values times its scale.
func DecodeInt8(out, values, scales Handle) error {
	return take(C.shim_decode_int8(out, values, scales))
}

// BandProducts multiplies each row of a with so many rows of b, from its own on, without gradients.
func (i Instructions) BandProducts(out *Handle, a, b Handle, width int) error {
	return take(C.shim_band_products(out, a, b, C.int(width), C.int(i)))
}

// NormLanes must divide the width of what Normalize takes.
const NormLanes = 16

// Normalize overwrites x with the LayerNorm of x + skip. skip may be nil.
func (i Instructions) Normalize(x, skip, weight, bias Handle, epsilon float64) error {
	return take(C.shim_normalize(x, skip, weight, bias, C.double(epsilon), C.int(i)))
}

// Pack lays out a dense layer for the kernels. FreePacked frees the result.
func (i Instructions) Pack(packed *Handle, weight, bias Handle, int8s bool) error {
	return take(C.shim_pack(packed, weight, bias, flag(int8s), C.int(i)))
}

// PackedLinear applies a packed layer to float32 rows, and then GELU if asked.
func PackedLinear(out *Handle, x, packed Handle, gelu bool) error {
	return take(C.shim_packed_linear(out, x, packed, flag(gelu)))
}

// ThroughPacked applies a packed layer, and takes the gradient of x with its transpose. Both must outlive that.
func ThroughPacked(out *Handle, x, packed, transposed Handle) error {
	return take(C.shim_through_packed(out, x, packed, transposed))
}

// PackedFeedForward applies one packed layer, GELU, and another.
func PackedFeedForward(out *Handle, x, intermediate, output Handle) error {
	return take(C.shim_packed_feed_forward(out, x, intermediate, output))
}

// FreePacked frees a packed layer.
func FreePacked(packed Handle) { C.shim_packed_free(packed) }
