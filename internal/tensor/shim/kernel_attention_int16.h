// Attention for a model in int8, with both products in 16-bit integers. One instruction then takes two steps of a sum.
// Queries and keys keep 12 bits, values 10 and weights 14, so this adds little to the error of the dense layers.
//
// Operands are stored as pairs, each in the place of one float. A line's floats become the pairs of its first vector.

// The largest weight and value, and the most lines of keys whose sum then fits 32 bits.
constexpr float top_weight = 16000, top_value = 1023;
constexpr int lines_per_sum = 128 / columns;

inline Floats pair_up(Floats a, Floats b) { return Floats(INTRINSIC(packs_epi32)(INTRINSIC(cvtps_epi32)(a), INTRINSIC(cvtps_epi32)(b))); }

// first_of_pair is the place in a line of the first float of pair_up's i-th pair. The second is the next.
constexpr int first_of_pair(int i) { return i / 4 * 4 + i % 2 * 2 + i / 2 % 2 * lanes; }

inline Ints add_pairs(Ints sums, Ints a, Ints b) {
#if VNNI
  asm("vpdpwssd %2, %1, %0" : "+v"(sums) : "v"(a), "v"(b));
#else
  Ints products;
  asm("vpmaddwd %3, %2, %1\n\tvpaddd %1, %0, %0" : "+v"(sums), "=&v"(products) : "v"(a), "v"(b));
#endif
  return sums;
}

// unit_of is what 1 must stand for, if the largest of some lines' floats is to be `top`.
inline float unit_of(const Line *lines, int count, int stride, float top) {
  Floats sizes[vectors] = {};
  for (int i = 0; i < count; i++) {
    UNROLL for (int v = 0; v < vectors; v++) { sizes[v] = larger(sizes[v], size_of(lines[i * stride].part[v])); }
  }
  return std::max(across_lanes<larger>(larger(sizes[0], sizes[1]))[0], 1e-15f) / top;
}

// PairedRows are a right operand: each line holds two rows of a matrix, in the order of pair_up.
struct PairedRows : Tiles {
  float unit;

  void read(const Matrix &m, float top, Tiles &floats) {
    floats.read(m, parts(m.rows, columns) * columns);
    unit = unit_of(floats[0], floats.count * floats.height, 1, top);
    resize(floats.height / 2, m.columns);
    const float scale = 1 / unit;
    Line *out = lines.data();
    for (const Line *in = floats[0], *end = in + floats.count * floats.height; in < end; in += columns) {
      UNROLL for (int i = 0; i < lanes; i++, out++) {
        UNROLL for (int v = 0; v < vectors; v++) {
          auto whole = [&](int row) { return Ints(INTRINSIC(cvtps_epi32)(in[row].part[v] * scale)); };
          out->part[v] = Floats((whole(first_of_pair(i)) & 0xffff) | whole(first_of_pair(i) + 1) << 16);
        }
      }
    }
  }
};

// multiply_pairs is multiply for `count` lines of a's pairs. If `adding`, it adds to out.
template <bool adding> __attribute__((noinline)) void multiply_pairs(const Line *a, const Line *b, int count, Line *out) {
  Ints sums[rows][vectors] = {};
  for (; count > 0; count--, a += rows) {
    for (int i = 0; i < lanes; i++, b++) {
      fetch_soon(b + 4);
      UNROLL for (int r = 0; r < rows; r++) {
        int pair;
        std::memcpy(&pair, a[r].value + i, sizeof pair);
        UNROLL for (int v = 0; v < vectors; v++) { sums[r][v] = add_pairs(sums[r][v], Ints{} + pair, Ints(b->part[v])); }
      }
    }
  }
  UNROLL for (int r = 0; r < rows; r++) {
    UNROLL for (int v = 0; v < vectors; v++) {
      const Floats sum = __builtin_convertvector(sums[r][v], Floats);
      out[r].part[v] = adding ? out[r].part[v] + sum : sum;
    }
  }
}

// round_weights turns scores, in each row's unit, into pairs of weights, and gives each row's sum.
inline void round_weights(Tiles &scores, const float (&units)[rows], float (&totals)[rows]) {
  Floats tops[rows];
  find_tops(scores, tops);
  Line *const first = scores[0], *const end = first + scores.count * rows;
  for (int r = 0; r < rows; r++) {
    const Floats top = tops[r];
    const float unit = units[r];
    Floats sums[vectors] = {};
    for (Line *line = first + r; line < end; line += rows) {
      Floats weights[vectors];
      UNROLL for (int v = 0; v < vectors; v++) {
        sums[v] += weights[v] = rough_exp2(larger(Floats{} - 80, (line->part[v] - top) * unit + std::log2(top_weight)));
      }
      line->part[0] = pair_up(weights[0], weights[1]);
    }
    totals[r] = across_lanes<plus>(sums[0] + sums[1])[0];
  }
}

void attend_int16(const Head &head, int from, int to) {
  thread_local struct {
    PairedRows k, v;
    Tiles floats, q, weights, attended;
  } scratch;
  auto &[k, v, floats, q, weights, attended] = scratch;

  const int first_key = std::max(0, from - head.radius), keys = std::min(head.k.rows, to + head.radius) - first_key, width = head.q.columns;
  const float top = std::min(32000., std::sqrt(0x1p30 / width)); // of queries and keys, so that a score fits 32 bits
  k.read(head.k.some_rows(first_key, keys).turned(), top, floats);
  v.read(head.v.some_rows(first_key, keys), top_value, floats);
  const float score_unit = k.unit * M_LOG2E / std::sqrt(width);

  for (; from < to; from += rows) {
    const Reach reach(std::min(rows, to - from), from - first_key, head.radius, keys);
    float units[rows], totals[rows];
    q.read(head.q.some_rows(from, reach.queries), rows);
    for (int r = 0; r < rows; r++) {
      const float unit = unit_of(q[0] + r, q.count, rows, top);
      for (int i = 0; i < q.count; i++) {
        q[i][r].part[0] = pair_up(q[i][r].part[0] * (1 / unit), q[i][r].part[1] * (1 / unit));
      }
      units[r] = std::max(unit * score_unit, 1e-30f); // 0 would turn a hidden score into NaN.
    }

    weights.resize(rows, reach.count);
    for (int i = 0; i < weights.count; i++) {
      multiply_pairs<false>(q[0], k[reach.start / columns + i], q.count, weights[i]);
    }
    reach.hide(weights);
    round_weights(weights, units, totals);

    attended.zero(rows, width);
    for (int i = 0; i < attended.count; i++) {
      for (int line = 0; line < weights.count; line += lines_per_sum) {
        multiply_pairs<true>(weights[line], v[i] + reach.start / 2 + line * lanes, std::min(lines_per_sum, weights.count - line), attended[i]);
      }
    }
    attended.write(head.out.some_rows(from, reach.queries), [&, unit = v.unit](int r) { return unit / totals[r]; });
  }
}
