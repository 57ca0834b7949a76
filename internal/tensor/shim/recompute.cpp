// Operations that compute again, for their gradient, what libtorch's own would keep in memory.
#include "guard.h"
#include "product.h"
#include "shim.h"

#include <ATen/Context.h>
#include <ATen/ops/cat.h>
#include <ATen/ops/gelu.h>
#include <ATen/ops/gelu_backward.h>
#include <torch/csrc/autograd/custom_function.h>

namespace {

using torch::autograd::AutogradContext, torch::autograd::Function, torch::autograd::variable_list;

// Each element's fate is a hash of its place, which vectorises; libtorch draws them one by one from a Mersenne twister.
#ifdef __x86_64__
__attribute__((target_clones("avx2", "default")))
#endif
__attribute__((optimize("O3"))) void drop_elements(const float *x, float *__restrict out, int64_t count, double rate, uint64_t seed) {
  const uint32_t threshold = rate * 4294967296.0, low = seed, high = seed >> 32;
  const float scale = 1 / (1 - rate);
  for (int64_t i = 0; i < count; i++) {
    uint32_t hash = uint32_t(i) * 0x9e3779b9u + low;
    hash = (hash ^ hash >> 16 ^ high) * 0x85ebca6bu;
    hash = (hash ^ hash >> 13) * 0xc2b2ae35u;
    out[i] = x[i] * ((hash ^ hash >> 16) < threshold ? 0 : scale);
  }
}

at::Tensor drop(const at::Tensor &x, double rate, uint64_t seed) {
  auto out = x.new_empty(x.sizes(), at::kFloat);
  if (x.is_cpu()) {
    drop_elements(x.to(at::kFloat).contiguous().data_ptr<float>(), out.data_ptr<float>(), out.numel(), rate, seed);
  } else {
    auto generator = at::globalContext().defaultGenerator(x.device()).clone();
    generator.set_current_seed(seed);
    out.bernoulli_(1 - rate, generator).div_(1 - rate).mul_(x);
  }
  return out.to(x.scalar_type());
}

// Dropout keeps its seed, and not its mask.
struct Dropout : Function<Dropout> {
  static at::Tensor forward(AutogradContext *context, const at::Tensor &x, double rate, int64_t seed) {
    context->saved_data["rate"] = rate;
    context->saved_data["seed"] = seed;
    return drop(x, rate, seed);
  }

  static variable_list backward(AutogradContext *context, variable_list gradients) {
    return {drop(gradients[0], context->saved_data["rate"].toDouble(), context->saved_data["seed"].toInt()), {}, {}};
  }
};

// LinearOfGELU keeps x, and not GELU(x) too. Those two are the widest tensors of a transformer.
struct LinearOfGELU : Function<LinearOfGELU> {
  static at::Tensor forward(AutogradContext *context, const at::Tensor &x, const at::Tensor &weight, const at::Tensor &bias, Arithmetic arithmetic) {
    context->save_for_backward({x, weight});
    arithmetic.save(context);
    return product(at::gelu(x), weight.t(), bias, arithmetic);
  }

  // Under libtorch's autocast, x and the gradient are bfloat16. The engine converts what is returned.
  static variable_list backward(AutogradContext *context, variable_list gradients) {
    auto saved = context->get_saved_variables();
    auto &x = saved[0], &weight = saved[1], &gradient = gradients[0];
    const auto arithmetic = Arithmetic::saved(context);
    auto of_weight = product(gradient.t(), at::gelu(x), {}, arithmetic);
    return {at::gelu_backward(product(gradient, weight.to(x.scalar_type()), {}, arithmetic), x), of_weight, gradient.sum(0), {}};
  }
};

// LogSumExp keeps x, which the loss's terms share, and not a masked copy for each.
struct LogSumExp : Function<LogSumExp> {
  static at::Tensor terms(const at::Tensor &chosen, const at::Tensor &x, const at::Tensor &extra) {
    return at::cat({x.where(chosen, -INFINITY), extra.expand({x.size(0)}).unsqueeze(1)}, 1);
  }

  static at::Tensor forward(AutogradContext *context, const at::Tensor &chosen, const at::Tensor &x, const at::Tensor &extra) {
    context->save_for_backward({chosen, x, extra});
    auto all = terms(chosen, x, extra);
    return all.amax(1).sub(all.log_softmax(1).amax(1)); // libtorch's logsumexp takes a slow path for each masked element.
  }

  static variable_list backward(AutogradContext *context, variable_list gradients) {
    auto saved = context->get_saved_variables();
    auto shares = terms(saved[0], saved[1], saved[2]).softmax(1).narrow(1, 0, saved[1].size(1));
    return {{}, shares.mul(gradients[0].unsqueeze(1)), {}};
  }
};

} // namespace

char *shim_log_sum_exp(void **out, void *chosen, void *x, void *extra) {
  return guard([&] { *out = wrap(LogSumExp::apply(unwrap(chosen), unwrap(x), unwrap(extra))); });
}

char *shim_dropout(void **out, void *x, double rate, uint64_t seed) {
  return guard([&] { *out = wrap(Dropout::apply(unwrap(x), rate, int64_t(seed))); });
}

char *shim_linear_of_gelu(void **out, void *x, void *weight, void *bias, int instructions) {
  return guard([&] { *out = wrap(LinearOfGELU::apply(unwrap(x), unwrap(weight), unwrap(bias), Arithmetic::now(instructions))); });
}
