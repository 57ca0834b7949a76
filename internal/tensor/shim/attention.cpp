// Self-attention in float32 on the CPU. libtorch's kernel takes one segment at a time, knows no band, and calls a
// general matrix product for each small block.
#include "guard.h"
#include "matrix.h"
#include "parallel.h"
#include "shim.h"

#include <torch/csrc/autograd/custom_function.h>

namespace {

using torch::autograd::AutogradContext, torch::autograd::Function, torch::autograd::variable_list;

// A Layout says how tokens fall into segments, and features into heads.
struct Layout {
  std::vector<int64_t> segments;
  int64_t heads, radius;

  // split views qkv, [tokens, 3 × hidden], and out, [tokens, hidden], as each head of each segment.
  std::vector<Head> split(const at::Tensor &qkv, const at::Tensor &out) const {
    const int width = out.size(1) / heads;
    std::vector<Head> all;
    int row = 0;
    for (int tokens : segments) {
      TORCH_CHECK(row + tokens <= qkv.size(0), "the segments are longer than the text");
      const Matrix x = matrix_of(qkv).some_rows(row, tokens), y = matrix_of(out).some_rows(row, tokens);
      for (int h = 0; h < heads; h++) {
        auto part = [&](const Matrix &m, int third) { return m.some_columns((third * heads + h) * width, width); };
        all.push_back({part(x, 0), part(x, 1), part(x, 2), part(y, 0), radius > 0 ? std::min<int>(radius, tokens) : tokens});
      }
      row += tokens;
    }
    return all;
  }
};

at::Tensor attend(const at::Tensor &qkv, const Layout &layout, bool int16, int instructions) {
  constexpr int task_queries = 576; // a whole number of blocks
  auto out = qkv.new_empty({qkv.size(0), qkv.size(1) / 3});
  const auto heads = layout.split(qkv, out);
  std::vector<std::pair<const Head *, int>> tasks;
  for (const Head &head : heads) {
    for (int from = 0; from < head.q.rows; from += task_queries) {
      tasks.emplace_back(&head, from);
    }
  }
  const auto kernel = int16 ? kernels_for(instructions).attend_int16 : kernels_for(instructions).attend;
  in_parallel(tasks.size(), [&](int64_t i) {
    const auto [head, from] = tasks[i];
    kernel(*head, from, std::min(head->q.rows, from + task_queries));
  });
  return out;
}

struct Attention : Function<Attention> {
  static at::Tensor forward(AutogradContext *context, const at::Tensor &qkv, const Layout &layout, bool int16, int64_t instructions) {
    context->save_for_backward({qkv});
    context->saved_data = {{"segments", layout.segments}, {"heads", layout.heads}, {"radius", layout.radius}, {"instructions", instructions}};
    return attend(qkv, layout, int16, instructions);
  }

  static variable_list backward(AutogradContext *context, variable_list gradients) {
    auto &saved = context->saved_data;
    const Layout layout{saved["segments"].toIntVector(), saved["heads"].toInt(), saved["radius"].toInt()};
    const Kernels &kernels = kernels_for(saved["instructions"].toInt());
    const auto qkv = context->get_saved_variables()[0], of_out = gradients[0].contiguous(), of_qkv = qkv.new_empty(qkv.sizes());
    const auto heads = layout.split(qkv, of_out), of_heads = layout.split(of_qkv, of_out);
    in_parallel(heads.size(), [&](int64_t i) { kernels.attend_backward(heads[i], of_heads[i]); });
    return {of_qkv, {}, {}, {}};
  }
};

} // namespace

char *shim_attend_segments(void **out, void *qkv, const int64_t *segments, int count, int heads, int radius, int int16, int instructions) {
  return guard([&] {
    const auto x = unwrap(qkv).contiguous();
    const Layout layout{{segments, segments + count}, heads, radius};
    *out = wrap(x.requires_grad() ? Attention::apply(x, layout, bool(int16), instructions) : attend(x, layout, int16, instructions));
  });
}
