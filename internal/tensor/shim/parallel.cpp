#include "parallel.h"
#include "team.h"

#include <ATen/Parallel.h>
#include <ATen/TensorIterator.h>
#include <ATen/ops/arange.h>
#include <atomic>

namespace {

// on_threads calls work(0) to work(threads − 1), each on a thread. at::parallel_for is inlined, so it would need this
// package to link an OpenMP of its own.
template <typename Work> void on_threads(int64_t threads, Work work) {
  thread_local at::Tensor indices;
  thread_local at::TensorIterator iterator;
  if (!indices.defined() || indices.numel() != threads) {
    indices = at::arange(threads, at::kLong);
    iterator = at::TensorIteratorConfig().add_const_input(indices).build();
  }
  iterator.for_each(
      [&](char **data, const int64_t *strides, int64_t length) {
        for (int64_t i = 0; i < length; i++) {
          work(*reinterpret_cast<int64_t *>(data[0] + i * strides[0]));
        }
      },
      /*grain_size=*/1);
}

struct alignas(64) Run {
  std::atomic<int64_t> taken{0};
};

} // namespace

int parallel_threads() {
  const Team *team = Team::led_by_this_thread();
  return team ? team->size() : at::get_num_threads();
}

void in_parallel(int64_t count, const std::function<void(int64_t)> &work) {
  if (count == 1) {
    return work(0);
  }
  Team *team = Team::led_by_this_thread();
  const int64_t threads = parallel_threads();
  std::vector<Run> runs(threads);
  const auto share = [&](int64_t thread) {
    for (int64_t turn = 0; turn < threads; turn++) {
      const int64_t run = (thread + turn) % threads, from = count * run / threads, to = count * (run + 1) / threads;
      for (int64_t i; (i = from + runs[run].taken++) < to;) {
        work(i);
      }
    }
  };
  team ? team->run(share) : on_threads(threads, share);
}
