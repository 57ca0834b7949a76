// The project's own arithmetic, for a CPU. It knows nothing of libtorch or of threads: a call does one task.
#pragma once
#include <cstdint>

// parts is how many parts of a size it takes to hold a whole.
constexpr int64_t parts(int64_t whole, int64_t size) { return (whole + size - 1) / size; }

// A Matrix views floats that lie elsewhere.
struct Matrix {
  float *data;
  int rows, columns;
  int64_t row_stride, column_stride;

  float *at(int64_t row, int64_t column) const { return data + row * row_stride + column * column_stride; }
  Matrix turned() const { return {data, columns, rows, column_stride, row_stride}; }
  Matrix some_rows(int from, int most) const { return {at(from, 0), most < rows - from ? most : rows - from, columns, row_stride, column_stride}; }
  Matrix some_columns(int from, int most) const { return turned().some_rows(from, most).turned(); }
};

// A Head is one head's attention in one segment. Each matrix is [tokens, width], with each row's floats side by side.
struct Head {
  Matrix q, k, v, out;
  int radius;
};

// A Group is a stretch of one row in int8.
struct Group {
  static constexpr int size = 64;
  int8_t values[size];
  float scale;
  int32_t offset; // cancels the 128 that is added to every weight
};

// A Panel is the weights of a dense layer's next few outputs: for each step along the input, four bytes for each output.
// A step is one input in float32, or four in int8.
struct Panel {
  static constexpr int most_outputs = 64;
  void *weights;
  float *scales, *biases;
  int inputs, outputs;
};

// A DenseTask multiplies some rows with one panel.
struct DenseTask {
  static constexpr int most_rows = 96;
  const void *x; // floats, or the groups of a Format
  float *out;
  int64_t out_stride;
  int rows;
  Panel panel;
  bool gelu;
};

// A Norm is a LayerNorm whose width is a multiple of 16.
struct Norm {
  const float *weights, *biases;
  int width;
  float epsilon;
};

// ProductKernels multiply two matrices that were not packed beforehand.
struct ProductKernels {
  int panel_outputs;
  int inputs_per_step;                                   // in the four bytes of a float
  void (*pack_rows)(const Matrix &, const Matrix &steps); // [rows, inputs] to [rows, steps]
  void (*pack_panel)(const Matrix &, const Panel &);     // The panel's inputs count steps.
  void (*dense)(const DenseTask &);
};

// A Format is one way to lay out a dense layer's weights beforehand, and to multiply with them.
struct Format {
  int group_steps, group_bytes;                // of a panel, and of a row, for each Group::size inputs
  void (*pack)(const Matrix &, const Panel &); // [inputs, outputs]
  // group writes a row's groups, `stride` groups apart. It is null if rows are read as they are.
  void (*group)(const float *row, int inputs, void *groups, int64_t stride);
  void (*dense)(const DenseTask &);
};

struct Kernels {
  using Attend = void (*)(const Head &, int from_query, int to_query);

  int panel_outputs;
  ProductKernels products;
  Format float32, int8;
  Attend attend, attend_int16;
  void (*attend_backward)(const Head &, const Head &gradient);
  void (*dot_rows)(const float *x, const Matrix &rows, float *out);
  void (*normalize)(float *row, const float *skip, const Norm &); // skip may be null
};

// kernels_for takes what shim_instructions returns, or less, but not 0.
const Kernels &kernels_for(int instructions);

// bfloat16_products round their operands. The result is null if the instructions have no bfloat16.
const ProductKernels *bfloat16_products(int instructions);
