#include "shim.h"
#include "guard.h"

#include <ATen/ATen.h>
#include <ATen/Parallel.h>
#include <ATen/autocast_mode.h>
#include <mutex>
#include <torch/version.h>

const char *shim_version() { return TORCH_VERSION; }

int shim_default_threads() {
  static const int threads = at::get_num_threads();
  return threads;
}

char *shim_configure_thread(int threads) {
  static std::mutex mutex; // set_num_threads also touches process-wide pools.
  return guard([&] {
    std::lock_guard<std::mutex> lock(mutex);
    shim_default_threads(); // Read it before it is changed.
    at::get_num_threads();  // A thread's lazy set-up would otherwise undo the next line.
    at::set_num_threads(threads);
    // Softmax gradients underflow, and a product with denormals in it is many times slower.
    at::globalContext().setFlushDenormal(true);
  });
}

int shim_set_autocast(int on) {
  bool was = at::autocast::is_autocast_enabled(at::kCPU);
  for (auto device : {at::kCPU, at::kCUDA}) {
    at::autocast::set_autocast_dtype(device, at::kBFloat16);
    at::autocast::set_autocast_enabled(device, on);
  }
  at::autocast::clear_cache(); // It holds casts of weights that the optimiser is about to change.
  return was;
}

void *shim_start_inference() { return new c10::InferenceMode; }

void shim_stop_inference(void *mode) { delete static_cast<c10::InferenceMode *>(mode); }

char *shim_gelu(void **out, void *x, int in_place) {
  return guard([&] { *out = wrap(in_place ? at::gelu_(unwrap(x)) : at::gelu(unwrap(x))); });
}

char *shim_attention(void **out, void *q, void *k, void *v, void *mask) {
  return guard([&] {
    auto optional = mask ? std::make_optional(unwrap(mask)) : std::nullopt;
    *out = wrap(at::scaled_dot_product_attention(unwrap(q), unwrap(k), unwrap(v), optional));
  });
}

char *shim_split(void **out, void *x, const int64_t *sizes, int count, int64_t dim) {
  return guard([&] {
    for (auto &part : unwrap(x).split_with_sizes(at::IntArrayRef(sizes, count), dim)) {
      *out++ = wrap(part);
    }
  });
}

char *shim_set_data(void *x, void *data) {
  return guard([&] { unwrap(x).set_data(unwrap(data)); });
}

void shim_assign(void *handle, void *x) { unwrap(handle) = x ? unwrap(x) : at::Tensor(); }

char *shim_backward(void *y, void *gradient) {
  return guard([&] {
    c10::impl::ExcludeDispatchKeyGuard no_autocast(c10::autocast_dispatch_keyset);
    unwrap(y).backward(gradient ? unwrap(gradient) : at::Tensor());
  });
}

char *shim_set_grad(void *parameter, void *gradient) {
  return guard([&] { unwrap(parameter).mutable_grad() = gradient ? unwrap(gradient) : at::Tensor(); });
}

char *shim_adamw(void *parameter, void *mean, void *variance, shim_adamw_settings s) {
  return guard([&] {
    at::NoGradGuard no_grad;
    auto &p = unwrap(parameter);
    // The fused kernel walks raw memory, so the gradient must be laid out as the parameter is.
    auto gradient = p.grad().defined() ? p.grad().contiguous() : at::zeros_like(p);
    auto number = [&](double value) { return at::full({}, value, p.options()); };
    at::_fused_adamw_({p}, {gradient}, {unwrap(mean)}, {unwrap(variance)}, {}, {number(s.step)}, s.rate, s.beta1,
                      s.beta2, s.decay, s.epsilon, /*amsgrad=*/false, /*maximize=*/false,
                      number(s.gradient_divisor), std::nullopt);
  });
}
