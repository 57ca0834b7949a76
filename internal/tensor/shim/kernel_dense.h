// A dense layer's product, with its bias and its GELU. Each lane is an output.
//
// An output's terms are added in one order, however the rows are batched or shared between threads.

constexpr int vectors = lanes / 4, columns = vectors * lanes;
constexpr int tile_rows = 6; // tile_rows × vectors sums nearly fill the registers
constexpr int depth = 512;   // the steps of a panel that stay in the cache while the rows go by

struct alignas(sizeof(Floats)) Outputs {
  Floats part[vectors];
};

// Ahead fetches the weights that come next into the cache, a little at a time. With few rows, they set the pace.
struct Ahead {
  static constexpr int lines = parts(sizeof(Outputs), 128); // at each step
  const char *at;
  int64_t stride;
  void step() {
    UNROLL for (int i = 0; i < lines; i++) { __builtin_prefetch(at += stride, 0, 2); }
  }
};

void pack_float(const Matrix &weights, const Panel &panel) {
  if (panel.outputs < columns) {
    std::memset(panel.weights, 0, panel.inputs * sizeof(Outputs));
  }
  copy_matrix(weights, static_cast<float *>(panel.weights), columns);
  std::fill_n(panel.scales, columns, 1);
}

struct FloatTile {
  using Input = float;
  static constexpr int steps_per_input = 1;

  // add adds to each row of sums its next `count` inputs times their weights.
  template <int rows> static void add(const float *x, int64_t stride, const Outputs *weights, int count, Ahead ahead, Outputs *sums) {
    Floats tile[rows][vectors] = {};
    for (int i = 0; i < count; i++) {
      ahead.step(), fetch_soon(weights + i + 4);
      UNROLL for (int r = 0; r < rows; r++) {
        UNROLL for (int v = 0; v < vectors; v++) {
          tile[r][v] += x[r * stride + i] * weights[i].part[v];
        }
      }
    }
    UNROLL for (int r = 0; r < rows; r++) {
      UNROLL for (int v = 0; v < vectors; v++) {
        sums[r].part[v] += tile[r][v];
      }
    }
  }
};

// finish scales some rows' sums, adds the biases, and writes them out.
template <bool with_gelu> void finish(const Panel panel, Outputs *sums, int rows, float *out, int64_t stride) {
  const bool whole = panel.outputs == columns;
  for (int r = 0; r < rows; r++, out += stride) {
    float *row = whole ? out : reinterpret_cast<float *>(sums + r);
    Floats x[vectors];
    UNROLL for (int v = 0; v < vectors; v++) { x[v] = sums[r].part[v] * load(panel.scales + v * lanes) + load(panel.biases + v * lanes); }
    UNROLL for (int v = 0; v < vectors; v++) { store(with_gelu ? gelu(x[v]) : x[v], row + v * lanes); }
    if (!whole) {
      std::copy_n(row, panel.outputs, out);
    }
  }
}

// multiply does a task whose rows each have `inputs` of Tile::Input.
template <typename Tile> void multiply(const DenseTask &t, int inputs) {
  static constexpr decltype(&Tile::template add<1>) add[tile_rows] = {
      Tile::template add<1>, Tile::template add<2>, Tile::template add<3>, Tile::template add<4>, Tile::template add<5>, Tile::template add<6>,
  };
  const auto *x = static_cast<const typename Tile::Input *>(t.x);
  const auto *weights = static_cast<const Outputs *>(t.panel.weights);
  const int tiles = parts(t.rows, tile_rows), least_rows = t.rows / tiles, longer_tiles = t.rows % tiles;
  Outputs sums[DenseTask::most_rows];

  for (int from = 0, count; from < inputs; from += count) {
    count = std::min(depth / Tile::steps_per_input, inputs - from);
    const int steps = count * Tile::steps_per_input;
    Ahead ahead{reinterpret_cast<const char *>(weights + steps), std::min<int>(64, parts(sizeof(Outputs), tiles * Ahead::lines))};
    for (int tile = 0, row = 0, rows; tile < tiles; tile++, row += rows, ahead.at += steps * Ahead::lines * ahead.stride) {
      rows = least_rows + (tile < longer_tiles); // A tile of few rows would wait for its own sums.
      const bool last = from + count == inputs;
      Outputs *own = sums + (count < inputs ? row : 0); // Sums that need not wait share a place, which stays in the cache.
      for (int r = 0; from == 0 && r < rows; r++) {
        UNROLL for (Floats &part : own[r].part) { part = Floats{}; }
      }
      for (int r = 0; last && r < rows; r++) {
        claim(t.out + (row + r) * t.out_stride, columns);
      }
      add[rows - 1](x + int64_t(row) * inputs + from, inputs, weights, count, ahead, own);
      if (last) {
        (t.gelu ? finish<true> : finish<false>)(t.panel, own, rows, t.out + row * t.out_stride, t.out_stride);
      }
    }
    weights += steps;
  }
}

void in_float(const DenseTask &t) { multiply<FloatTile>(t, t.panel.inputs); }
