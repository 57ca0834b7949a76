// A dense layer in int8. Weights have a scale for each output, and inputs one for each Group.
//
// Without VNNI, bytes are multiplied into lanes of 16 bits, and widening those at each step would cost half as much
// again. So a whole group is summed in them: inputs 4i and 4i+1 in one lane, and the other half in the next. The scales
// bound the Euclidean length of each half, and so by Cauchy–Schwarz no sum can overflow. Rounding adds up to √32 / 2 to a
// length, and (250 + 2.9) × (126 + 2.9) < 2¹⁵.
constexpr float longest_weights = 250, longest_inputs = 126;
constexpr float largest_pair = 127; // of inputs, since weights are held as up to 255, and the sum of a pair saturates

constexpr int group_steps = Group::size / 4;

// Values are a group's, in vectors of 8 on every processor, so that all round alike.
struct Values {
  static constexpr int parts = Group::size / 8;
  __m256 part[parts];

  Values(const float *row, int count) {
    float padded[Group::size];
    if (count < Group::size) {
      row = static_cast<float *>(std::memcpy(std::memset(padded, 0, sizeof padded), row, count * sizeof(float)));
    }
    UNROLL for (int i = 0; i < parts; i++) {
      part[i] = _mm256_loadu_ps(row + 8 * i);
    }
  }

  static __m256 neighbours(__m256 x) { return _mm256_permute_ps(x, 0b10110001); }
  static __m256 other_pairs(__m256 x) { return _mm256_permute_ps(x, 0b01001110); }
  static __m256 other_fours(__m256 x) { return _mm256_permute2f128_ps(x, x, 1); }

  // least_scale keeps each half within `longest`, and each value, or pair of values, within `largest`.
  float least_scale(float longest, float largest, bool in_pairs) const {
    __m256 squares = {}, top = {};
    UNROLL for (__m256 x : part) {
      __m256 size = _mm256_andnot_ps(_mm256_set1_ps(-0.f), x);
      squares = _mm256_fmadd_ps(x, x, squares);
      top = _mm256_max_ps(top, in_pairs ? size + neighbours(size) : size);
    }
    squares += other_fours(squares);
    __m256 scale = _mm256_max_ps(top * (1 / largest), _mm256_sqrt_ps(squares + neighbours(squares)) * (1 / longest));
    scale = _mm256_max_ps(scale, other_fours(scale));
    scale = _mm256_max_ps(scale, other_pairs(scale));
    return std::max(std::max(scale[0], scale[1]), 1e-15f);
  }

  // round writes the values in units of scale, and returns the sum of each half.
  std::pair<int, int> round(float scale, int8_t *out) const {
    __m256i whole[parts], sums = {};
    UNROLL for (int i = 0; i < parts; i++) {
      sums = _mm256_add_epi32(sums, whole[i] = _mm256_cvtps_epi32(part[i] * (1 / scale)));
    }
    UNROLL for (int i = 0; i < parts; i += 4) {
      __m256i bytes = _mm256_packs_epi16(_mm256_packs_epi32(whole[i], whole[i + 1]), _mm256_packs_epi32(whole[i + 2], whole[i + 3]));
      bytes = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
      std::memcpy(out + 8 * i, &bytes, sizeof bytes);
    }
    auto four = __v4si(_mm256_castsi256_si128(sums)) + __v4si(_mm256_extracti128_si256(sums, 1));
    return {four[0] + four[1], four[2] + four[3]};
  }
};

void quantize(const float *row, int inputs, void *groups, int64_t stride) {
  auto *out = static_cast<Group *>(groups);
  for (int from = 0; from < inputs; from += Group::size) {
    out[from / Group::size * stride].scale = Values(row + from, inputs - from).least_scale(longest_inputs, largest_pair, true);
  }
  for (int from = 0; from < inputs; from += Group::size, out += stride) {
    auto [first, second] = Values(row + from, inputs - from).round(out->scale, out->values);
    out->offset = VNNI ? -128 * (first + second) : uint16_t(-128 * first) | uint32_t(-128 * second) << 16;
  }
}

// pack_int8 needs each output's weights side by side.
void pack_int8(const Matrix &weights, const Panel &panel) {
  auto values = [&](int o, int from) { return Values(weights.at(from, std::min(o, panel.outputs - 1)), panel.inputs - from); };
  for (int v = 0; v < vectors; v++) {
    float *scales = panel.scales + v * lanes;
    for (int o = 0; o < lanes; o++) {
      scales[o] = 0;
      for (int from = 0; from < panel.inputs; from += Group::size) {
        scales[o] = std::max(values(v * lanes + o, from).least_scale(longest_weights, 127, false), scales[o]);
      }
    }
    auto *out = static_cast<Outputs *>(panel.weights);
    for (int from = 0; from < panel.inputs; from += Group::size) {
      Floats steps[lanes][group_steps / lanes], square[lanes]; // by output
      for (int o = 0; o < lanes; o++) {
        values(v * lanes + o, from).round(scales[o], reinterpret_cast<int8_t *>(steps[o]));
      }
      for (int part = 0; part < group_steps / lanes; part++) {
        UNROLL for (int o = 0; o < lanes; o++) { square[o] = steps[o][part]; }
        transpose(square);
        UNROLL for (Floats step : square) {
          out++->part[v] = Floats(Ints(step) ^ int(0x80808080)); // The instructions want one side unsigned.
        }
      }
    }
  }
}

// add_products adds each lane's four unsigned weights times its four inputs to sums, and widen reads the total.
#if VNNI
inline Ints add_products(Ints sums, Ints weights, Ints x) { return Ints(_mm512_dpbusd_epi32(__m512i(sums), __m512i(weights), __m512i(x))); }
inline Ints widen(Ints sums) { return sums; }
#else
inline Ints add_products(Ints sums, Ints weights, Ints x) {
  Ints products; // Given intrinsics, GCC makes all the products first, and runs out of registers.
  asm("vpmaddubsw %3, %2, %1\n\tvpaddw %1, %0, %0" : "+v"(sums), "=&v"(products) : "v"(weights), "v"(x));
  return sums;
}
inline Ints widen(Ints sums) {
  asm("vpmaddwd %1, %0, %0" : "+v"(sums) : "v"(Ints{} + 0x10001));
  return sums;
}
#endif

struct Int8Tile {
  using Input = Group;
  static constexpr int steps_per_input = group_steps;

  template <int rows> static void add(const Group *x, int64_t stride, const Outputs *weights, int count, Ahead ahead, Outputs *sums) {
    for (const Group *end = x + count; x < end; x++) {
      Ints tile[rows][vectors];
      UNROLL for (int r = 0; r < rows; r++) {
        UNROLL for (int v = 0; v < vectors; v++) {
          tile[r][v] = Ints{} + x[r * stride].offset;
        }
      }
      for (int step = 0; step < group_steps; step++, weights++) {
        ahead.step(), fetch_soon(weights + 4);
        UNROLL for (int r = 0; r < rows; r++) {
          int four;
          std::memcpy(&four, x[r * stride].values + 4 * step, 4);
          UNROLL for (int v = 0; v < vectors; v++) {
            tile[r][v] = add_products(tile[r][v], Ints(weights->part[v]), Ints{} + four);
          }
        }
      }
      UNROLL for (int r = 0; r < rows; r++) {
        const float scale = x[r * stride].scale;
        UNROLL for (int v = 0; v < vectors; v++) {
          sums[r].part[v] += __builtin_convertvector(widen(tile[r][v]), Floats) * scale;
        }
      }
    }
  }
};

void in_int8(const DenseTask &t) { multiply<Int8Tile>(t, parts(t.panel.inputs, Group::size)); }
