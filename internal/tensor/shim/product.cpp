// Products of two matrices that are not packed beforehand. MKL, which libtorch calls, is less than half as fast on some
// of AMD's processors.
#include "product.h"
#include "guard.h"
#include "matrix.h"
#include "parallel.h"
#include "shim.h"

#include <ATen/autocast_mode.h>
#include <ATen/ops/addmm.h>
#include <torch/csrc/autograd/custom_function.h>

namespace {

using torch::autograd::AutogradContext, torch::autograd::Function, torch::autograd::variable_list;

// by_rows lays x out as the kernels read it: [rows, steps].
at::Tensor by_rows(const at::Tensor &x, const ProductKernels &kernels) {
  if (x.is_contiguous() && kernels.inputs_per_step == 1) {
    return x;
  }
  constexpr int strip = 64;
  auto copy = x.new_empty({x.size(0), parts(x.size(1), kernels.inputs_per_step)});
  const Matrix from = matrix_of(x), to = matrix_of(copy);
  in_parallel(parts(from.rows, strip), [&](int64_t i) { kernels.pack_rows(from.some_rows(i * strip, strip), to.some_rows(i * strip, strip)); });
  return copy;
}

// with_unit_stride is x, or a copy of it if its floats lie side by side along neither axis.
at::Tensor with_unit_stride(const at::Tensor &x) { return x.stride(0) == 1 || x.stride(1) == 1 ? x : x.clone(at::MemoryFormat::Contiguous); }

// A task packs one panel of b, and runs a stretch of a's rows past it while it is in the cache.
void multiply(const Matrix &a, const Matrix &b, const float *bias, const Matrix &out, const ProductKernels &kernels) {
  constexpr int block = DenseTask::most_rows;
  const int columns = kernels.panel_outputs, panels = parts(b.columns, columns);
  const int stretch = block * std::clamp<int64_t>(parts(a.rows, block) * panels / (8 * parallel_threads()), 1, 8 * kernels.inputs_per_step);
  in_parallel(parts(a.rows, stretch) * panels, [&](int64_t task) {
    const int first_row = task / panels * stretch, first_column = task % panels * columns;
    const Matrix rows = a.some_rows(first_row, stretch), weights = b.some_columns(first_column, columns);

    struct alignas(64) Step {
      float weights[Panel::most_outputs];
    };
    thread_local std::vector<Step> steps;
    steps.resize(std::max<size_t>(steps.size(), a.columns));
    float scales[Panel::most_outputs], biases[Panel::most_outputs] = {};
    const Panel panel{steps.data(), scales, biases, a.columns, weights.columns};
    kernels.pack_panel(weights, panel);
    if (bias) {
      std::copy_n(bias + first_column, weights.columns, biases);
    }
    for (int r = 0; r < rows.rows; r += block) {
      kernels.dense({rows.at(r, 0), out.at(first_row + r, first_column), out.row_stride, std::min(block, rows.rows - r), panel, false});
    }
  });
}

at::Tensor multiply(const at::Tensor &a, const at::Tensor &b, const std::optional<at::Tensor> &bias, Arithmetic arithmetic) {
  const ProductKernels &kernels = arithmetic.bfloat16 ? *bfloat16_products(arithmetic.instructions) : kernels_for(arithmetic.instructions).products;
  auto out = a.new_empty({a.size(0), b.size(1)});
  multiply(matrix_of(by_rows(with_unit_stride(a), kernels)), matrix_of(with_unit_stride(b)), bias ? bias->const_data_ptr<float>() : nullptr, matrix_of(out), kernels);
  return out;
}

struct Product : Function<Product> {
  static at::Tensor forward(AutogradContext *context, const at::Tensor &a, const at::Tensor &b, const std::optional<at::Tensor> &bias, Arithmetic arithmetic) {
    context->save_for_backward({a, b});
    context->saved_data["biased"] = bias.has_value();
    arithmetic.save(context);
    return multiply(a, b, bias, arithmetic);
  }

  static variable_list backward(AutogradContext *context, variable_list gradients) {
    const auto saved = context->get_saved_variables();
    const auto &a = saved[0], &b = saved[1], &gradient = gradients[0];
    const auto arithmetic = Arithmetic::saved(context);
    variable_list of(4);
    if (context->needs_input_grad(0)) {
      of[0] = product(gradient, b.t(), {}, arithmetic);
    }
    if (context->needs_input_grad(1)) { // laid out as b is, or libtorch would copy it
      of[1] = b.stride(0) == 1 ? product(gradient.t(), a, {}, arithmetic).t() : product(a.t(), gradient, {}, arithmetic);
    }
    if (context->saved_data["biased"].toBool()) {
      of[2] = gradient.sum(0);
    }
    return of;
  }
};

bool kernels_take(const at::Tensor &x, int axes) {
  return x.dim() == axes && x.is_cpu() && x.layout() == at::kStrided && x.scalar_type() == at::kFloat && x.numel() > 0;
}

} // namespace

Arithmetic Arithmetic::now(int instructions) {
  return {instructions, at::autocast::is_autocast_enabled(at::kCPU) && bfloat16_products(instructions)};
}

void Arithmetic::save(AutogradContext *context) const {
  context->saved_data["instructions"] = instructions;
  context->saved_data["bfloat16"] = bfloat16;
}

Arithmetic Arithmetic::saved(AutogradContext *context) {
  return {int(context->saved_data["instructions"].toInt()), context->saved_data["bfloat16"].toBool()};
}

at::Tensor product(const at::Tensor &a, const at::Tensor &b, const at::Tensor &bias, Arithmetic arithmetic) {
  const bool libtorch_casts = at::autocast::is_autocast_enabled(at::kCPU) && !arithmetic.bfloat16;
  if (arithmetic.instructions == 0 || libtorch_casts || !kernels_take(a, 2) || !kernels_take(b, 2) || a.size(1) != b.size(0) ||
      (bias.defined() && (!kernels_take(bias, 1) || bias.size(0) != b.size(1)))) {
    return bias.defined() ? at::addmm(bias, a, b) : a.matmul(b);
  }
  const auto added = bias.defined() ? std::make_optional(bias.contiguous()) : std::nullopt;
  return at::GradMode::is_enabled() ? Product::apply(a, b, added, arithmetic) : multiply(a, b, added, arithmetic);
}

char *shim_product(void **out, void *a, void *b, void *bias, int instructions) {
  return guard([&] { *out = wrap(product(unwrap(a), unwrap(b), bias ? unwrap(bias) : at::Tensor(), Arithmetic::now(instructions))); });
}
