// LayerNorm, with the addition that comes before it.

void normalize(float *row, const float *skip, const Norm &norm) {
  const auto [weights, biases, width, epsilon] = norm;
  Floats sums = {}, squares = {};
  for (int i = 0; i < width; i += lanes) {
    const Floats x = load(row + i) + (skip ? load(skip + i) : Floats{});
    store(x, row + i), sums += x;
  }
  const float mean = across_lanes<plus>(sums)[0] / width;
  for (int i = 0; i < width; i += lanes) {
    squares += (load(row + i) - mean) * (load(row + i) - mean);
  }
  const float scale = 1 / std::sqrt(across_lanes<plus>(squares)[0] / width + epsilon);
  for (int i = 0; i < width; i += lanes) {
    store((load(row + i) - mean) * scale * load(weights + i) + load(biases + i), row + i);
  }
}
