// The project's own arithmetic, for predicting on a CPU. It knows nothing of libtorch or of threads: a call does one task.
#pragma once
#include <cstdint>

// parts is how many parts of a size it takes to hold a whole.
constexpr int64_t parts(int64_t whole, int64_t size) { return (whole + size - 1) / size; }

// An AttentionTask is one head's queries from `from` up to `to`, in a segment of `tokens`.
struct AttentionTask {
  const float *query; // the first token's; its key and its value follow, each `hidden` further on
  float *out;
  int64_t hidden;
  int width, tokens, reach, from, to;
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
  void *weights;
  float *scales, *biases;
  int inputs, outputs;
};

// A DenseTask multiplies some rows with one panel.
struct DenseTask {
  static constexpr int most_rows = 96;
  const void *x; // floats, or Groups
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

struct Kernels {
  int panel_outputs;
  void (*attend)(const AttentionTask &);
  void (*pack_float)(const float *weights, const Panel &), (*pack_int8)(const float *weights, const Panel &);
  void (*dense_float)(const DenseTask &), (*dense_int8)(const DenseTask &);
  void (*quantize)(const float *row, int inputs, Group *out);
  void (*normalize)(float *row, const float *skip, const Norm &); // skip may be null
};

// kernels_for takes what shim_instructions returns, or less, but not 0.
const Kernels &kernels_for(int instructions);
