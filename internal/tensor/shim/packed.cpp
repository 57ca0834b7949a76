// Dense layers whose weights are laid out once for the processor, not again in every product.
#include "allocator.h"
#include "guard.h"
#include "parallel.h"
#include "shim.h"

#include <ATen/Context.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/quantize_per_channel.h>
#include <ATen/ops/zeros_like.h>

namespace {

struct Packed {
  bool int8;
  c10::IValue weight;
  at::Tensor shape; // One number, expanded: MKL's operator wants the plain weight too, but only for its sizes.
  at::Tensor bias;
  at::Tensor sums; // of each output's int8 weights
};

c10::IValue call(const char *name, std::vector<c10::IValue> stack) {
  c10::Dispatcher::singleton().findSchemaOrThrow(name, "").callBoxed(&stack);
  return stack[0];
}

struct Range {
  float low, size;
};

// to_unit maps a row onto [0, 1].
__attribute__((target_clones("avx2", "default"), optimize("O3", "finite-math-only", "no-signed-zeros"))) Range
to_unit(const float *row, int64_t width, float *__restrict out) {
  float low = row[0], high = row[0];
  for (int64_t i = 0; i < width; i++) {
    low = row[i] < low ? row[i] : low;
    high = row[i] > high ? row[i] : high;
  }
  const float scale = high - low > 1e-12f ? 1 / (high - low) : 0;
  for (int64_t i = 0; i < width; i++) {
    out[i] = (row[i] - low) * scale;
  }
  return {low, high - low};
}

// from_unit undoes that after the product: W(low + size·u) + b = size·Wu + low·ΣW + b.
__attribute__((target_clones("avx2", "default"), optimize("O3"))) void
from_unit(float *__restrict row, int64_t width, Range range, const float *sums, const float *bias) {
  for (int64_t i = 0; i < width; i++) {
    row[i] = range.size * row[i] + range.low * sums[i] + bias[i];
  }
}

// libtorch gives all rows one scale, and a few tokens have values that would leave the others no bits. So each row
// is brought to the same range first.
at::Tensor int8_linear(const at::Tensor &x, const Packed &layer) {
  auto rows = x.contiguous(), unit = rows.new_empty(rows.sizes());
  const int64_t count = rows.size(0), in = rows.size(1), out = layer.bias.size(0);
  std::vector<Range> ranges(count);
  float *from = rows.data_ptr<float>(), *to = unit.data_ptr<float>();
  in_parallel(count, [&](int64_t i) { ranges[i] = to_unit(from + i * in, in, to + i * in); });

  // The steps are 1/127, as 8 bits could overflow the processor's sums of pairs.
  auto result = call("quantized::linear_with_input_q_dq_qweight_dq_output_fp32", {unit, 1.0 / 127, 0, layer.weight}).toTensor();
  float *products = result.data_ptr<float>(), *sums = layer.sums.data_ptr<float>(), *bias = layer.bias.data_ptr<float>();
  in_parallel(count, [&](int64_t i) { from_unit(products + i * out, out, ranges[i], sums, bias); });
  return result;
}

// MKL tunes the layout for this many rows, and multiplies any number with it.
constexpr int64_t typical_rows = 256;

} // namespace

int shim_can_pack(int int8) {
  if (!int8) {
    return c10::Dispatcher::singleton().findSchema({"mkl::_mkl_linear", ""}).has_value();
  }
  auto &engines = at::globalContext().supportedQEngines();
  return std::count(engines.begin(), engines.end(), at::kFBGEMM) > 0;
}

char *shim_pack(void **packed, void *weight, void *bias, int int8) {
  return guard([&] {
    auto w = unwrap(weight).detach();
    Packed layer{bool(int8), {}, w.new_zeros({1}).expand(w.sizes()), unwrap(bias).detach()};
    if (int8) {
      auto scales = w.abs().amax(1).clamp_min(1e-12).div(127).to(at::kDouble);
      auto quantized = at::quantize_per_channel(w, scales, at::zeros_like(scales, at::kLong), 0, at::kQInt8);
      layer.sums = quantized.dequantize().sum(1);
      layer.weight = call("quantized::linear_prepack", {quantized, c10::IValue()});
    } else {
      SparseBlocks sparse(w.nbytes() >= 8 << 20); // MKL asks for megabytes more than it writes.
      layer.weight = call("mkl::_mkl_reorder_linear_weight", {w, typical_rows});
    }
    *packed = new Packed(std::move(layer));
  });
}

char *shim_packed_linear(void **out, void *x, void *packed) {
  return guard([&] {
    auto &layer = *static_cast<Packed *>(packed);
    auto &rows = unwrap(x);
    *out = wrap(layer.int8 ? int8_linear(rows, layer)
                           : call("mkl::_mkl_linear", {rows, layer.weight, layer.shape, layer.bias, rows.size(0)}).toTensor());
  });
}

void shim_packed_free(void *packed) { delete static_cast<Packed *>(packed); }
