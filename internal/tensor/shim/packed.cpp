// Dense layers whose weights are laid out once for the processor, not again in every product.
#include "guard.h"
#include "shim.h"

#include <ATen/Context.h>
#include <ATen/core/dispatch/Dispatcher.h>
#include <ATen/TensorOperators.h>
#include <ATen/ops/addcmul.h>
#include <ATen/ops/quantize_per_channel.h>
#include <ATen/ops/zeros_like.h>

namespace {

struct Packed {
  bool int8;
  c10::IValue weight;
  at::Tensor shape; // One number, expanded: MKL's operator wants the plain weight too, but only for its sizes.
  at::Tensor bias;
};

c10::IValue call(const char *name, std::vector<c10::IValue> stack) {
  c10::Dispatcher::singleton().findSchemaOrThrow(name, "").callBoxed(&stack);
  return stack[0];
}

// libtorch gives all rows one scale, and a few tokens have values that would leave the others no bits. So each row
// is brought to the same range first.
at::Tensor int8_linear(const at::Tensor &rows, const Packed &layer) {
  auto scales = rows.amax(1, true).maximum(rows.amin(1, true).neg()).clamp_min(1e-12);
  auto result = call("quantized::linear_dynamic", {rows * scales.reciprocal(), layer.weight, /*reduce_range=*/true}).toTensor();
  return at::addcmul_out(result, layer.bias, result, scales);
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
      layer.weight = call("quantized::linear_prepack", {quantized, c10::IValue()});
    } else {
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
