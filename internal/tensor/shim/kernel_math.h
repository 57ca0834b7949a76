// Vectors, and functions of each lane. The polynomials are minimax fits.

constexpr int lanes = LANES;
using Floats = float __attribute__((vector_size(4 * lanes)));
using Ints = int __attribute__((vector_size(4 * lanes)));

inline Floats load(const float *from) {
  Floats x;
  std::memcpy(&x, from, sizeof x);
  return x;
}

inline void store(Floats x, float *to) { std::memcpy(to, &x, sizeof x); }

// copy is quick when count is the usual one.
template <int usual> inline void copy(const float *from, int count, float *to) {
  count == usual ? std::memcpy(to, from, usual * sizeof(float)) : std::memcpy(to, from, count * sizeof(float));
}

// fetch brings floats toward the cache. The processor does not guess steps as long as a row. Any address will do.
inline void fetch(const float *from, int count) {
  for (int i = 0; i < count; i += 16) {
    asm("prefetcht1 (%0)" : : "r"(from + i)); // GCC deletes a loop that holds only the builtin.
  }
}

// claim is fetch for floats that will be written, which takes them from other cores' caches.
inline void claim(const float *from, int count) {
  for (int i = 0; i < count; i += 16) {
    asm("prefetchw (%0)" : : "r"(from + i));
  }
}

// fetch_soon is for what the next few steps of a loop will read.
template <typename T> inline void fetch_soon(const T *from) {
  UNROLL for (size_t i = 0; i < sizeof(T); i += 64) { __builtin_prefetch(reinterpret_cast<const char *>(from) + i); }
}

inline Floats size_of(Floats x) { return Floats(Ints(x) & INT32_MAX); }
inline Floats plus(Floats a, Floats b) { return a + b; }
inline Floats larger(Floats a, Floats b) { return INTRINSIC(max_ps)(a, b); } // Both give b if either is NaN.
inline Floats smaller(Floats a, Floats b) { return INTRINSIC(min_ps)(a, b); }

// across_lanes combines all lanes of x, into each.
template <Floats combine(Floats, Floats)> inline Floats across_lanes(Floats x) {
  Ints lane;
  UNROLL for (int i = 0; i < lanes; i++) { lane[i] = i; }
  UNROLL for (int apart = lanes / 2; apart > 0; apart /= 2) { x = combine(x, __builtin_shuffle(x, lane ^ apart)); }
  return x;
}

// exp2_by is 2ˣ for x above −126, given a function that is that from −½ to ½.
template <Floats near_zero(Floats)> inline Floats exp2_by(Floats x) {
#if LANES == 16
  Floats fraction = _mm512_reduce_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
  return _mm512_scalef_ps(near_zero(fraction), x - fraction);
#else
  constexpr float rounder = 0x1.8p23f;
  Floats rounded = x + rounder; // Its low bits now hold the nearest whole number.
  return Floats(Ints(near_zero(x - (rounded - rounder))) + (Ints(rounded) << 23));
#endif
}

inline Floats quintic(Floats f) { return 1.00000007f + f * (0.693146967f + f * (0.240221196f + f * (0.0555071328f + f * (0.00967554668f + f * 0.00132764872f)))); }
inline Floats cubic(Floats f) { return 0.999928074f + f * (0.693260986f + f * (0.242611122f + f * 0.0551716691f)); }

inline Floats exp2(Floats x) { return exp2_by<quintic>(x); }     // to within 2e-7 of its value
inline Floats rough_exp2(Floats x) { return exp2_by<cubic>(x); } // to within 8e-5

// gelu is x·Φ(x), to within 3e-7, as max(x, 0) − |x|·Φ(−|x|).
inline Floats gelu(Floats x) {
  Floats a = smaller(size_of(x), Floats{} + 6);
  Floats log2_tail = -0.999999351f + a * (-1.15113671f + a * (-0.458969764f + a * (-0.0531512546f + a * (0.00791647958f + a * (-0.000720552005f + a * 2.76723351e-5f)))));
  return larger(Floats{}, x) - a * exp2(log2_tail);
}
