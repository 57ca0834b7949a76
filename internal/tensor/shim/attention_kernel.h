// One head's attention, for vectors of `lanes` floats. attention.cpp includes this once for each instruction set.
//
// Each lane is a query. So both products broadcast single numbers of a key or a value, and the softmax never has to
// combine the lanes of a vector.

using Floats = float __attribute__((vector_size(4 * lanes)));
using Ints = int __attribute__((vector_size(4 * lanes)));

constexpr int vectors = 3, block = vectors * lanes; // the queries that are done together
constexpr int rows = lanes / 2;                     // rows × vectors sums nearly fill the registers

struct Queries {
  Floats part[vectors];
};

// multiply sets out[r] to the sum over i of a[r × row_step + i × step] × b[i], for `rows` rows.
inline void multiply(const float *a, int row_step, int step, const Queries *b, int count, Queries *out) {
  Floats sums[rows][vectors] = {};
  for (int i = 0; i < count; i++, a += step) {
#pragma GCC unroll 8
    for (int r = 0; r < rows; r++) {
#pragma GCC unroll 3
      for (int v = 0; v < vectors; v++) {
        sums[r][v] += a[r * row_step] * b[i].part[v];
      }
    }
  }
#pragma GCC unroll 8
  for (int r = 0; r < rows; r++) {
#pragma GCC unroll 3
    for (int v = 0; v < vectors; v++) {
      out[r].part[v] = sums[r][v];
    }
  }
}

// exp2 is for x ≤ 0, to within 2e-7. What is too small to count is 0, since denormals are slow.
inline Floats exp2(Floats x) {
  constexpr float rounder = 0x1.8p23f, ln2 = 0.69314718f;
  Floats rounded = x + rounder; // Its low bits now hold the nearest whole number.
  Floats f = (x - (rounded - rounder)) * ln2;
  Floats series = 1 + f * (1 + f * (1 / 2.f + f * (1 / 6.f + f * (1 / 24.f + f * (1 / 120.f + f * (1 / 720.f))))));
  return x < -80 ? 0 : Floats(Ints(series) + (Ints(rounded) << 23));
}

// softmax turns the scores of keys into weights that are not yet divided by their sum, and returns that sum.
// The first key is `offset` tokens after the first query.
inline Queries softmax(Queries *scores, int keys, int offset, int reach) {
  Queries sums = {};
  for (int v = 0; v < vectors; v++) {
    Ints query;
    for (int lane = 0; lane < lanes; lane++) {
      query[lane] = v * lanes + lane;
    }
    Floats top = Floats{} - INFINITY, sum = {};
    for (int j = 0; j < keys; j++) {
      Floats &score = scores[j].part[v];
      if (int key = offset + j; key > reach || key < block - 1 - reach) {
        score = query < key - reach ? -INFINITY : score;
        score = query > key + reach ? -INFINITY : score;
      }
      top = score > top ? score : top;
    }
    for (int j = 0; j < keys; j++) {
      sum += scores[j].part[v] = exp2(scores[j].part[v] - top);
    }
    sums.part[v] = sum;
  }
  return sums;
}

void attend(const Task &t) {
  const int width = (t.width + rows - 1) / rows * rows;
  const int first_key = std::max(0, t.from - t.reach), keys = std::min(t.tokens, t.to + t.reach) - first_key;

  // Keys and values are copied together: a token's stride apart, they would fall into the same few sets of the cache.
  const int64_t size = int64_t(keys + rows) * width;
  auto memory = c10::GetCPUAllocator()->allocate(sizeof(Queries) * (2 * width + keys + rows) + 2 * size * sizeof(float));
  auto *q = static_cast<Queries *>(memory.get()), *mixed = q + width, *scores = mixed + width;
  auto *k = reinterpret_cast<float *>(scores + keys + rows), *v = k + size;
  std::memset(k, 0, 2 * size * sizeof(float));
  for (int64_t j = 0; j < keys; j++) {
    const float *token = t.query + (first_key + j) * 3 * t.hidden;
    std::memcpy(k + j * width, token + t.hidden, t.width * sizeof(float));
    std::memcpy(v + j * width, token + 2 * t.hidden, t.width * sizeof(float));
  }

  const float scale = M_LOG2E / std::sqrt(t.width);
  auto lane = [](Queries &queries, int i) -> float & { return reinterpret_cast<float *>(&queries)[i]; };
  for (int from = t.from; from < t.to; from += block) {
    const int queries = std::min(block, t.to - from);
    std::memset(q, 0, sizeof(Queries) * width);
    for (int i = 0; i < queries; i++) {
      for (int d = 0; d < t.width; d++) {
        lane(q[d], i) = t.query[(from + i) * 3 * t.hidden + d] * scale;
      }
    }
    const int start = std::max(0, from - t.reach), count = std::min(t.tokens, from + queries + t.reach) - start;
    for (int j = 0; j < count; j += rows) {
      multiply(k + int64_t(start - first_key + j) * width, width, 1, q, width, scores + j);
    }
    Queries sums = softmax(scores, count, start - from, t.reach);
    for (int d = 0; d < width; d += rows) {
      multiply(v + int64_t(start - first_key) * width + d, 1, width, scores, count, mixed + d);
    }
    for (int i = 0; i < queries; i++) {
      const float share = 1 / lane(sums, i);
      for (int d = 0; d < t.width; d++) {
        t.out[(from + i) * t.hidden + d] = lane(mixed[d], i) * share;
      }
    }
  }
}
