// Dense layers whose weights are laid out once for the processor, not again in every product.
#include "guard.h"
#include "matrix.h"
#include "parallel.h"
#include "shim.h"

#include <torch/csrc/autograd/custom_function.h>

namespace {

using torch::autograd::AutogradContext, torch::autograd::Function, torch::autograd::variable_list;

class Packed {
public:
  Packed(const at::Tensor &weight, const at::Tensor &bias, bool int8, const Kernels &kernels)
      : format(int8 ? kernels.int8 : kernels.float32), inputs(weight.size(1)), outputs(weight.size(0)), columns(kernels.panel_outputs),
        panels(parts(outputs, columns)), groups(parts(inputs, Group::size)), steps(groups * format.group_steps),
        weights(weight.new_empty({panels, steps, columns})), scales(panels * columns), biases(panels * columns) {
    std::copy_n(bias.const_data_ptr<float>(), outputs, biases.begin());
    in_parallel(panels, [&](int64_t p) { format.pack(matrix_of(weight).turned().some_columns(p * columns, columns), panel(p)); });
  }

  at::Tensor apply(const at::Tensor &x, bool gelu) { return multiply(prepare(x), gelu); }

  // feed is next.apply(apply(x, true)). What passes between the two is put into groups while it is in the first cache.
  at::Tensor feed(const at::Tensor &x, Packed &next) {
    if (!next.format.group || outputs != next.inputs || outputs % Group::size != 0) {
      return next.apply(apply(x, true), false);
    }
    const auto input = prepare(x), between = next.empty_groups(x);
    char *first_group = static_cast<char *>(between.data_ptr());
    in_parallel(parts(x.size(0), block) * next.groups, [&](int64_t task) {
      const int64_t from = task / next.groups * block, group = task % next.groups, bytes = next.format.group_bytes;
      alignas(64) float values[block * Group::size];
      int rows = 0;
      for (int column = 0; column < Group::size; column += columns) {
        rows = multiply_block(input, from, (group * Group::size + column) / columns, true, values + column, Group::size);
      }
      next.format.group(values, rows * Group::size, first_group + (from * next.groups + group) * bytes, next.groups);
    });
    return next.multiply(between, false);
  }

private:
  static constexpr int block = DenseTask::most_rows;

  // prepare gives x as the format reads it.
  at::Tensor prepare(const at::Tensor &x) {
    TORCH_CHECK(x.dim() == 2 && x.size(1) == inputs, "a layer of ", inputs, " inputs cannot take ", x.sizes());
    const float *from = x.const_data_ptr<float>();
    if (!format.group) {
      return x;
    }
    auto grouped = empty_groups(x);
    char *to = static_cast<char *>(grouped.data_ptr());
    in_blocks(x.size(0), [&](int64_t row) { format.group(from + row * inputs, inputs, to + row * groups * format.group_bytes, 1); });
    return grouped;
  }

  // empty_groups has room for the groups of as many rows as x has.
  at::Tensor empty_groups(const at::Tensor &x) { return x.new_empty({x.size(0), groups * format.group_bytes}, at::kByte); }

  at::Tensor multiply(const at::Tensor &input, bool gelu) {
    auto result = input.new_empty({input.size(0), outputs}, at::kFloat);
    float *out = result.data_ptr<float>();
    in_parallel(parts(input.size(0), block) * panels, [&](int64_t task) {
      const int64_t from = task / panels * block, p = task % panels;
      multiply_block(input, from, p, gelu, out + from * outputs + p * columns, outputs);
    });
    return result;
  }

  // multiply_block multiplies a block of rows with one panel, and returns how many rows that was.
  int multiply_block(const at::Tensor &input, int64_t from, int64_t p, bool gelu, float *out, int64_t out_stride) {
    const int rows = std::min<int64_t>(block, input.size(0) - from);
    const char *x = static_cast<const char *>(input.const_data_ptr()) + from * input.size(1) * input.element_size();
    format.dense({x, out, out_stride, rows, panel(p), gelu});
    return rows;
  }

  Panel panel(int64_t p) {
    return {static_cast<float *>(weights.data_ptr()) + p * steps * columns, &scales[p * columns], &biases[p * columns], int(inputs),
            int(std::min(columns, outputs - p * columns))};
  }

  const Format &format;
  const int64_t inputs, outputs, columns, panels, groups, steps;
  at::Tensor weights;
  std::vector<float> scales, biases;
};

// ThroughPacked applies a layer that does not learn. The gradient of its input is a product with the transposed layer.
struct ThroughPacked : Function<ThroughPacked> {
  static at::Tensor forward(AutogradContext *context, const at::Tensor &x, Packed *layer, Packed *transposed) {
    context->saved_data["transposed"] = reinterpret_cast<int64_t>(transposed);
    return layer->apply(x, false);
  }

  static variable_list backward(AutogradContext *context, variable_list gradients) {
    auto *transposed = reinterpret_cast<Packed *>(context->saved_data["transposed"].toInt());
    return {transposed->apply(gradients[0].to(at::kFloat).contiguous(), false), {}, {}};
  }
};

} // namespace

char *shim_pack(void **packed, void *weight, void *bias, int int8, int instructions) {
  return guard([&] { *packed = new Packed(unwrap(weight).detach().contiguous(), unwrap(bias).contiguous(), int8, kernels_for(instructions)); });
}

char *shim_packed_linear(void **out, void *x, void *packed, int gelu) {
  return guard([&] { *out = wrap(static_cast<Packed *>(packed)->apply(unwrap(x).contiguous(), gelu)); });
}

char *shim_through_packed(void **out, void *x, void *packed, void *transposed) {
  return guard([&] {
    *out = wrap(ThroughPacked::apply(unwrap(x).to(at::kFloat).contiguous(), static_cast<Packed *>(packed), static_cast<Packed *>(transposed)));
  });
}

char *shim_packed_feed_forward(void **out, void *x, void *intermediate, void *output) {
  return guard([&] { *out = wrap(static_cast<Packed *>(intermediate)->feed(unwrap(x).contiguous(), *static_cast<Packed *>(output))); });
}

void shim_packed_free(void *packed) { delete static_cast<Packed *>(packed); }
