#pragma once
#include "kernels.h"

#include <functional>

// parallel_threads is how many threads in_parallel can use.
int parallel_threads();

// in_parallel calls work(i) for each i below count, on the calling thread's Team, or else on libtorch's threads. Each
// thread takes a run of its own, and then helps with the others': cores that are shared seldom keep the same pace.
void in_parallel(int64_t count, const std::function<void(int64_t)> &work);

// in_blocks is in_parallel for work that is too small to share one by one.
template <typename Work> void in_blocks(int64_t count, Work work) {
  constexpr int64_t block = 16;
  in_parallel(parts(count, block), [&](int64_t b) {
    for (int64_t i = b * block; i < count && i < (b + 1) * block; i++) {
      work(i);
    }
  });
}
