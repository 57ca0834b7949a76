// One head's attention, a few queries at a time. Their scores for all keys fit the first cache.

constexpr int vectors = 2, columns = vectors * lanes;
constexpr int rows = lanes * 3 / 4; // rows × vectors sums nearly fill the registers

union alignas(sizeof(Floats)) Line {
  Floats part[vectors];
  float value[columns];
};

// Tiles hold a matrix, cut into strips of `columns` that each have a line for each row.
struct Tiles {
  std::vector<Line> lines;
  int height, count;

  Line *operator[](int tile) { return &lines[tile * height]; }
  void resize(int rows, int width) { height = rows, count = parts(width, columns), lines.resize(std::max<size_t>(lines.size(), count * height)); }
  void zero(int rows, int width) { resize(rows, width), std::memset(lines.data(), 0, count * height * sizeof(Line)); }

  // read copies m, and pads it with zeros.
  void read(const Matrix &m, int least_rows = 0) {
    m.rows < least_rows || m.columns % columns ? zero(std::max(m.rows, least_rows), m.columns) : resize(m.rows, m.columns);
    for (int i = 0; i < count; i++) {
      copy_matrix(m.some_columns(i * columns, columns), (*this)[i]->value, columns);
    }
  }

  // write fills m, with each row times its factor.
  template <typename Factor> void write(const Matrix &m, Factor factor) {
    for (int r = 0; r < m.rows; r++) {
      claim(m.at(r + rows, 0), m.columns);
      for (int i = 0; i < count; i++) {
        Line line = (*this)[i][r];
        UNROLL for (Floats &part : line.part) { part *= factor(r); }
        copy<columns>(line.value, std::min(columns, m.columns - i * columns), m.at(r, i * columns));
      }
    }
  }
};

// multiply sets each of the `rows` lines of out to the sum, over `count` columns of a, of its value there times a line of b.
inline void multiply(const Line *a, const Line *b, int count, Line *out) {
  Floats sums[rows][vectors] = {};
  for (; count > 0; count -= columns, a += rows) {
    for (int i = 0; i < std::min(count, columns); i++, b++) {
      fetch_soon(b + 4);
      UNROLL for (int r = 0; r < rows; r++) {
        UNROLL for (int v = 0; v < vectors; v++) { sums[r][v] += a[r].value[i] * b->part[v]; }
      }
    }
  }
  UNROLL for (int r = 0; r < rows; r++) {
    UNROLL for (int v = 0; v < vectors; v++) { out[r].part[v] = sums[r][v]; }
  }
}

// A Reach is the keys that any of a few queries attends to.
struct Reach {
  int start, count; // of the keys; start is that of a tile
  int queries, place, radius;

  Reach() = default;
  // The first query lies at `place` among the keys.
  Reach(int queries, int place, int radius, int keys)
      : start(std::max(0, place - radius) / columns * columns), count(std::min(keys, place + queries + radius) - start), queries(queries),
        place(place), radius(radius) {}

  // hide gives −∞ to each of the scores, [rows, count], whose key is out of its query's reach.
  void hide(Tiles &scores) const {
    auto fill = [&](int row, int from, int to) {
      for (int key = from; key < to; key += columns - key % columns) {
        float *line = scores[key / columns][row].value;
        std::fill(line + key % columns, line + std::min(columns, key % columns + to - key), -INFINITY);
      }
    };
    for (int r = 0; r < queries; r++) {
      const int diagonal = place + r - start;
      fill(r, 0, diagonal - radius), fill(r, std::min(count, diagonal + radius + 1), scores.count * columns);
    }
  }
};

// find_tops gives each row's highest score, in all lanes.
inline void find_tops(Tiles &scores, Floats (&tops)[rows]) {
  UNROLL for (int r = 0; r < rows; r++) { tops[r] = scores[0][r].part[0]; }
  for (const Line *tile = scores[0], *end = tile + scores.count * rows; tile < end; tile += rows) {
    UNROLL for (int r = 0; r < rows; r++) { tops[r] = larger(tops[r], larger(tile[r].part[0], tile[r].part[1])); }
  }
  UNROLL for (int r = 0; r < rows; r++) { tops[r] = across_lanes<larger>(tops[r]); }
}

// A Block is up to `rows` queries, and their weights for the keys in their reach.
struct Block : Reach {
  Tiles q, weights;   // q is scaled to give scores in powers of 2, and the weights lack the factor in shares
  float shares[rows]; // 1 / the sum of each row's weights

  // weigh takes queries whose first lies at `place` among the keys, of which there are `keys` in the columns of k.
  void weigh(const Matrix &queries, int place, int radius, Tiles &k, int keys) {
    static_cast<Reach &>(*this) = {queries.rows, place, radius, keys};
    q.read(queries, rows);
    const float scale = M_LOG2E / std::sqrt(queries.columns);
    for (int i = 0; i < q.count * rows; i++) {
      UNROLL for (Floats &part : q.lines[i].part) { part *= scale; }
    }
    compare(q, k, weights);
    hide(weights);
    softmax();
  }

  // compare sets out, [rows, count], to x times the block's columns of by_key.
  void compare(Tiles &x, Tiles &by_key, Tiles &out) const {
    out.resize(rows, count);
    for (int i = 0; i < out.count; i++) {
      multiply(x[0], by_key[start / columns + i], by_key.height, out[i]);
    }
  }

  // weighted_sum sets out, [rows, width], to x times the block's rows of by_key.
  void weighted_sum(Tiles &x, Tiles &by_key, Tiles &out) const {
    out.resize(rows, by_key.count * columns);
    for (int i = 0; i < out.count; i++) {
      multiply(x[0], by_key[i] + start, count, out[i]);
    }
  }

private:
  void softmax() {
    Line *const first = weights[0], *const end = first + weights.count * rows;
    Floats tops[rows], sums[rows] = {};
    find_tops(weights, tops);
    for (Line *tile = first; tile < end; tile += rows) {
      for (int r = 0; r < rows; r++) {
        UNROLL for (Floats &score : tile[r].part) {
          sums[r] += score = exp2(larger(Floats{} - 80, score - tops[r])); // No less, since denormals are slow.
        }
      }
    }
    UNROLL for (int r = 0; r < rows; r++) { shares[r] = 1 / across_lanes<plus>(sums[r])[0]; }
  }
};

void attend(const Head &head, int from, int to) {
  thread_local struct {
    Tiles k, v, attended;
    Block block;
  } scratch;
  auto &[k, v, attended, block] = scratch;

  const int first_key = std::max(0, from - head.radius), keys = std::min(head.k.rows, to + head.radius) - first_key;
  k.read(head.k.some_rows(first_key, keys).turned());
  v.read(head.v.some_rows(first_key, keys));
  for (; from < to; from += rows) {
    const int queries = std::min(rows, to - from);
    block.weigh(head.q.some_rows(from, queries), from - first_key, head.radius, k, keys);
    block.weighted_sum(block.weights, v, attended);
    attended.write(head.out.some_rows(from, queries), [shares = block.shares](int r) { return shares[r]; });
  }
}
