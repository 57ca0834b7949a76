#pragma once
#include <ATen/TensorIterator.h>
#include <ATen/ops/arange.h>

// in_parallel calls work(i) for each i below count, on libtorch's threads. at::parallel_for is inlined, so it would
// need this package to link an OpenMP of its own.
template <typename Work> void in_parallel(int64_t count, Work work) {
  auto indices = at::arange(count, at::kLong);
  auto iterator = at::TensorIteratorConfig().add_const_input(indices).build();
  iterator.for_each(
      [&](char **data, const int64_t *strides, int64_t length) {
        for (int64_t i = 0; i < length; i++) {
          work(*reinterpret_cast<int64_t *>(data[0] + i * strides[0]));
        }
      },
      /*grain_size=*/1);
}
