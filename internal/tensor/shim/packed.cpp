// Dense layers whose weights are laid out once for the processor, not again in every product.
#include "guard.h"
#include "matrix.h"
#include "parallel.h"
#include "shim.h"

namespace {

class Packed {
public:
  Packed(const at::Tensor &weight, const at::Tensor &bias, bool int8, const Kernels &kernels)
      : kernels(kernels), int8(int8), inputs(weight.size(1)), outputs(weight.size(0)), columns(kernels.panel_outputs),
        panels(parts(outputs, columns)), groups(parts(inputs, Group::size)), steps(int8 ? groups * Group::size / 4 : inputs),
        weights(weight.new_empty({panels, steps, columns})), scales(panels * columns), biases(panels * columns) {
    std::copy_n(bias.const_data_ptr<float>(), outputs, biases.begin());
    auto pack = int8 ? kernels.pack_int8 : kernels.pack_float;
    in_parallel(panels, [&](int64_t p) { pack(matrix_of(weight).turned().some_columns(p * columns, columns), panel(p)); });
  }

  at::Tensor apply(const at::Tensor &x, bool gelu) {
    TORCH_CHECK(x.dim() == 2 && x.size(1) == inputs, "a layer of ", inputs, " inputs cannot take ", x.sizes());
    const int64_t rows = x.size(0), blocks = parts(rows, DenseTask::most_rows);
    auto input = int8 ? quantize(x) : x, result = x.new_empty({rows, outputs});
    const char *first_row = static_cast<const char *>(input.const_data_ptr());
    const int64_t row_bytes = input.size(1) * input.element_size();
    float *out = result.data_ptr<float>();
    in_parallel(blocks * panels, [&](int64_t task) {
      const int64_t from = task / panels * DenseTask::most_rows, p = task % panels;
      const int count = std::min<int64_t>(DenseTask::most_rows, rows - from);
      (int8 ? kernels.dense_int8 : kernels.dense_float)({first_row + from * row_bytes, out + from * outputs + p * columns, outputs, count, panel(p), gelu});
    });
    return result;
  }

private:
  Panel panel(int64_t p) {
    return {static_cast<float *>(weights.data_ptr()) + p * steps * columns, &scales[p * columns], &biases[p * columns], int(inputs),
            int(std::min(columns, outputs - p * columns))};
  }

  at::Tensor quantize(const at::Tensor &x) {
    auto bytes = x.new_empty({x.size(0), groups * int64_t(sizeof(Group))}, at::kByte);
    const float *from = x.const_data_ptr<float>();
    auto *to = static_cast<Group *>(bytes.data_ptr());
    in_blocks(x.size(0), [&](int64_t row) { kernels.quantize(from + row * inputs, inputs, to + row * groups); });
    return bytes;
  }

  const Kernels &kernels;
  const bool int8;
  const int64_t inputs, outputs, columns, panels, groups, steps;
  at::Tensor weights;
  std::vector<float> scales, biases;
};

} // namespace

char *shim_pack(void **packed, void *weight, void *bias, int int8, int instructions) {
  return guard([&] { *packed = new Packed(unwrap(weight).detach().contiguous(), unwrap(bias).contiguous(), int8, kernels_for(instructions)); });
}

char *shim_packed_linear(void **out, void *x, void *packed, int gelu) {
  return guard([&] { *out = wrap(static_cast<Packed *>(packed)->apply(unwrap(x).contiguous(), gelu)); });
}

void shim_packed_free(void *packed) { delete static_cast<Packed *>(packed); }
