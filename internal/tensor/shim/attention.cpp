// Self-attention in float32 on the CPU, without gradients. libtorch's kernel takes one segment at a time, knows no
// band, and calls a general matrix product for each small block.
#include "guard.h"
#include "parallel.h"
#include "shim.h"

#include <c10/core/CPUAllocator.h>
#include <cmath>

namespace {

// A Task is one head's queries from `from` up to `to`, in a segment of `tokens`.
struct Task {
  const float *query; // the first token's; its key and its value follow, each `hidden` further on
  float *out;
  int64_t hidden;
  int width, tokens, reach, from, to;
};

constexpr int task_queries = 576; // a whole number of blocks

#pragma GCC push_options
#pragma GCC target("avx512f,avx512dq,fma")
namespace avx512 {
constexpr int lanes = 16;
#include "attention_kernel.h"
} // namespace avx512
#pragma GCC pop_options

#pragma GCC push_options
#pragma GCC target("avx2,fma")
namespace avx2 {
constexpr int lanes = 8;
#include "attention_kernel.h"
} // namespace avx2
#pragma GCC pop_options

} // namespace

int shim_vector_lanes() {
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
    return 0;
  }
  const char *limit = std::getenv("ATEN_CPU_CAPABILITY"); // libtorch's own switch
  if (limit && std::strcmp(limit, "avx512") != 0) {
    return std::strcmp(limit, "avx2") == 0 ? 8 : 0;
  }
  return __builtin_cpu_supports("avx512dq") ? 16 : 8;
}

char *shim_attend_segments(void **out, void *qkv, const int64_t *segments, int count, int heads, int reach, int lanes) {
  return guard([&] {
    auto x = unwrap(qkv).contiguous();
    const int64_t hidden = x.size(1) / 3;
    const int width = hidden / heads;
    auto mixed = x.new_empty({x.size(0), hidden});
    std::vector<Task> tasks;
    for (int head = 0; head < heads; head++) { // Outermost, so that equal runs of tasks are equal work.
      int64_t row = 0;
      for (int tokens : at::IntArrayRef(segments, count)) {
        TORCH_CHECK(row + tokens <= x.size(0), "the segments are longer than the text");
        for (int from = 0; from < tokens; from += task_queries) {
          tasks.push_back({x.data_ptr<float>() + row * 3 * hidden + head * width, mixed.data_ptr<float>() + row * hidden + head * width,
                           hidden, width, tokens, reach > 0 ? std::min(reach, tokens) : tokens, from, std::min(tokens, from + task_queries)});
        }
        row += tokens;
      }
    }
    in_parallel(tasks.size(), [&](int64_t i) { lanes == 16 ? avx512::attend(tasks[i]) : avx2::attend(tasks[i]); });
    *out = wrap(mixed);
  });
}
