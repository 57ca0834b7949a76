// Self-attention in float32 on the CPU, without gradients. libtorch's kernel takes one segment at a time, knows no
// band, and calls a general matrix product for each small block.
#include "guard.h"
#include "kernels.h"
#include "parallel.h"
#include "shim.h"

char *shim_attend_segments(void **out, void *qkv, const int64_t *segments, int count, int heads, int reach, int instructions) {
  return guard([&] {
    constexpr int task_queries = 576; // a whole number of blocks
    auto x = unwrap(qkv).contiguous();
    const int64_t hidden = x.size(1) / 3;
    const int width = hidden / heads;
    auto mixed = x.new_empty({x.size(0), hidden});
    std::vector<AttentionTask> tasks;
    int64_t row = 0;
    for (int tokens : at::IntArrayRef(segments, count)) {
      TORCH_CHECK(row + tokens <= x.size(0), "the segments are longer than the text");
      for (int from = 0; from < tokens; from += task_queries) {
        for (int head = 0; head < heads; head++) {
          tasks.push_back({x.data_ptr<float>() + row * 3 * hidden + head * width, mixed.data_ptr<float>() + row * hidden + head * width,
                           hidden, width, tokens, reach > 0 ? std::min(reach, tokens) : tokens, from, std::min(tokens, from + task_queries)});
        }
      }
      row += tokens;
    }
    in_parallel(tasks.size(), [&](int64_t i) { kernels_for(instructions).attend(tasks[i]); });
    *out = wrap(mixed);
  });
}
