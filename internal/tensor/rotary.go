package tensor

import "github.com/sugarme/gotch/libtch"

// A Rotation is the rotary position embedding of some tokens. It pairs each feature in the first half of a head with
// one in the second half, and turns the pair by an angle in proportion to the token's position.
type Rotation struct {
	cos, sin, minusSin Tensor // [tokens, 1, width/2]
}

// Rotation has the angles position / base^(2i/width), for a float32 vector of positions. It takes the very steps of
// transformers, since far into a text the last bit of a frequency moves an angle by more than 1e-4.
func (s *Scope) Rotation(positions Tensor, width int, base float64) Rotation {
	angles := s.Within(func(s *Scope) Tensor {
		exponents := make([]float32, width/2)
		for i := range exponents {
			exponents[i] = float32(2*i) / float32(width)
		}
		periods := s.scalarOp(base, func(out *libtch.Ctensor, base libtch.Cscalar) {
			libtch.AtgPowScalar(out, base, Of(s, positions.Device(), exponents).c)
		})
		return s.Mul(s.Reshape(positions, -1, 1, 1), s.unary(libtch.AtgReciprocal, periods))
	})
	defer s.Free(angles)
	sin := s.unary(libtch.AtgSin, angles)
	return Rotation{s.unary(libtch.AtgCos, angles), sin, s.Scale(sin, -1)}
}

// Rotate turns the queries and keys in qkv, [tokens, 3 × hidden], and leaves the values. It consumes qkv, as GELU does.
func (s *Scope) Rotate(r Rotation, qkv Tensor, heads int) Tensor {
	return s.Within(func(s *Scope) Tensor {
		tokens := qkv.Len()
		parts := s.Split(s.Reshape(qkv, tokens, 3*heads, -1), 1, 2*heads, heads) // queries and keys, then values
		halves := s.Chunk(parts[0], 2, 2)
		x, y := halves[0], halves[1] // [tokens, 2 × heads, width/2]
		if !qkv.RequiresGrad() && qkv.DType() == Float32 {
			original := s.clone(x)
			s.addProduct(libtch.AtgAddcmul_, s.MulInto(x, r.cos), y, r.minusSin)
			s.addProduct(libtch.AtgAddcmul_, s.MulInto(y, r.cos), original, r.sin)
			return qkv
		}
		turned := s.Cat(2,
			s.addProduct(libtch.AtgAddcmul, s.Mul(x, r.cos), y, r.minusSin),
			s.addProduct(libtch.AtgAddcmul, s.Mul(y, r.cos), x, r.sin))
		return s.Reshape(s.Cat(1, s.Cast(turned, qkv.DType()), parts[1]), tokens, -1)
	})
}

// addProduct is sum + a × b, by addcmul or by its form that overwrites sum.
func (s *Scope) addProduct(addcmul func(out *libtch.Ctensor, sum, a, b libtch.Ctensor), sum, a, b Tensor) Tensor {
	return s.op(func(out *libtch.Ctensor) { addcmul(out, sum.c, a.c, b.c) })
}
