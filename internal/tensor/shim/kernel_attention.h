// One head's attention, a few queries at a time. Their scores for all keys fit the first cache.

constexpr int vectors = 2, columns = vectors * lanes;
constexpr int rows = lanes * 3 / 4; // rows × vectors sums nearly fill the registers

union alignas(sizeof(Floats)) Line {
  Floats part[vectors];
  float value[columns];
};

// A Tile has a line for each query. Tiles side by side hold the queries, their scores, or their results.
struct Tile {
  Line line[rows];
};

// multiply sets each line of out to the sum, over `count` columns of a, of its value there times a line of b.
inline void multiply(const Tile *a, const Line *b, int count, Tile &out) {
  Floats sums[rows][vectors] = {};
  for (; count > 0; count -= columns, a++) {
    for (int i = 0; i < std::min(count, columns); i++, b++) {
      fetch_soon(b + 4);
      UNROLL for (int r = 0; r < rows; r++) {
        UNROLL for (int v = 0; v < vectors; v++) { sums[r][v] += a->line[r].value[i] * b->part[v]; }
      }
    }
  }
  UNROLL for (int r = 0; r < rows; r++) {
    UNROLL for (int v = 0; v < vectors; v++) { out.line[r].part[v] = sums[r][v]; }
  }
}

// hide makes a row's scores from `from` up to `to` too small to count.
inline void hide(Tile *scores, int row, int from, int to) {
  for (unsigned key = from; int(key) < to; key++) {
    scores[key / columns].line[row].value[key % columns] = -INFINITY;
  }
}

// softmax turns scores into weights, but for the factor of each row that it leaves in shares.
inline void softmax(Tile *scores, int tiles, Floats *shares) {
  Floats tops[rows];
  UNROLL for (int r = 0; r < rows; r++) { tops[r] = scores->line[r].part[0], shares[r] = Floats{}; }
  for (int i = 0; i < tiles; i++) {
    UNROLL for (int r = 0; r < rows; r++) { tops[r] = larger(tops[r], larger(scores[i].line[r].part[0], scores[i].line[r].part[1])); }
  }
  UNROLL for (int r = 0; r < rows; r++) { tops[r] = across_lanes<larger>(tops[r]); }
  for (int i = 0; i < tiles; i++) {
    for (int r = 0; r < rows; r++) {
      UNROLL for (Floats &score : scores[i].line[r].part) {
        shares[r] += score = exp2(larger(Floats{} - 80, score - tops[r])); // No less, since denormals are slow.
      }
    }
  }
  UNROLL for (int r = 0; r < rows; r++) { shares[r] = Floats{} + 1 / across_lanes<plus>(shares[r])[0]; }
}

void attend(const AttentionTask &t) {
  const int first_key = std::max(0, t.from - t.reach), keys = std::min(t.tokens, t.to + t.reach) - first_key;
  const int key_tiles = parts(keys, columns), width_tiles = parts(t.width, columns);
  auto token = [&](int i) { return t.query + i * 3 * t.hidden; };
  auto width_of = [&](int tile) { return std::min(columns, t.width - tile * columns); };

  thread_local std::vector<Line> k, v; // [key tiles, width] lines of keys, and [width tiles, keys] lines of values
  thread_local std::vector<Tile> tiles;
  k.assign(key_tiles * t.width, {}), v.resize(width_tiles * keys), tiles.resize(width_tiles + key_tiles);
  Line *const ks = k.data(), *const vs = v.data();
  Tile *const q = tiles.data(), *const scores = q + width_tiles;

  const float scale = M_LOG2E / std::sqrt(t.width);
  for (int j = 0; j < keys; j++) {
    const float *key = token(first_key + j) + t.hidden, *value = key + t.hidden;
    fetch(key + 8 * 3 * t.hidden, t.width), fetch(value + 8 * 3 * t.hidden, t.width);
    for (int d = 0; d < t.width; d++) {
      ks[j / columns * t.width + d].value[j % columns] = key[d] * scale;
    }
    for (int i = 0; i < width_tiles; i++) {
      copy<columns>(value + i * columns, width_of(i), vs[i * keys + j].value);
    }
  }

  for (int from = t.from; from < t.to; from += rows) {
    const int queries = std::min(rows, t.to - from);
    for (int r = 0; r < queries; r++) {
      fetch(token(from + r + rows), t.width), fetch(t.out + (from + r) * t.hidden, t.width);
      for (int i = 0; i < width_tiles; i++) {
        copy<columns>(token(from + r) + i * columns, width_of(i), q[i].line[r].value);
      }
    }
    const int start = (std::max(0, from - t.reach) - first_key) / columns * columns;
    const int count = std::min(keys, from + queries + t.reach - first_key) - start, score_tiles = parts(count, columns);
    for (int i = 0; i < score_tiles; i++) {
      multiply(q, ks + (start / columns + i) * t.width, t.width, scores[i]);
    }
    for (int r = 0; r < queries; r++) {
      const int own = from + r - first_key - start;
      hide(scores, r, 0, own - t.reach), hide(scores, r, std::min(count, own + t.reach + 1), score_tiles * columns);
    }
    Floats shares[rows];
    softmax(scores, score_tiles, shares);
    for (int i = 0; i < width_tiles; i++) {
      Tile mixed;
      multiply(scores, vs + i * keys + start, count, mixed);
      for (int r = 0; r < queries; r++) {
        UNROLL for (Floats &part : mixed.line[r].part) { part *= shares[r]; }
        copy<columns>(mixed.line[r].value, width_of(i), t.out + (from + r) * t.hidden + i * columns);
      }
    }
  }
}
