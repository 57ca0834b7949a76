#include "guard.h"
#include "shim.h"

#include <ATen/ATen.h>
#include <ATen/core/dispatch/Dispatcher.h>

namespace {

c10::IValue call(const char *name, std::vector<c10::IValue> stack) {
  c10::Dispatcher::singleton().findSchemaOrThrow(name, "").callBoxed(&stack);
  return stack[0];
}

} // namespace

int shim_int8_supported() {
  auto &engines = at::globalContext().supportedQEngines();
  return std::count(engines.begin(), engines.end(), at::kFBGEMM) > 0;
}

char *shim_int8_pack(void **packed, void *weight, void *bias) {
  return guard([&] {
    at::NoGradGuard no_grad;
    auto &w = unwrap(weight);
    auto scales = w.abs().amax(1).clamp_min(1e-12).div(127).to(at::kDouble);
    auto quantized = at::quantize_per_channel(w, scales, at::zeros_like(scales, at::kLong), 0, at::kQInt8);
    *packed = new c10::IValue(call("quantized::linear_prepack", {quantized, unwrap(bias).detach()}));
  });
}

char *shim_int8_linear(void **out, void *x, void *packed) {
  return guard([&] {
    *out = wrap(call("quantized::linear_dynamic", {unwrap(x), *static_cast<c10::IValue *>(packed), true}).toTensor());
  });
}

void shim_int8_free(void *packed) { delete static_cast<c10::IValue *>(packed); }
