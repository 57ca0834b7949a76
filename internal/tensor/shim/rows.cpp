// Gathering rows on the CPU, without gradients. libtorch takes three passes to add two gathers, on one core in a team.
#include "guard.h"
#include "matrix.h"
#include "parallel.h"
#include "shim.h"

namespace {

Matrix checked(const at::Tensor &x, const int64_t *rows, int64_t count) {
  for (int64_t i = 0; i < count; i++) {
    TORCH_CHECK(rows[i] >= 0 && rows[i] < x.size(0), "there is no row ", rows[i], " in ", x.sizes());
  }
  return matrix_of(x);
}

__attribute__((optimize("O3"))) void add(const float *a, const float *b, int count, float *__restrict sum) {
  for (int i = 0; i < count; i++) {
    sum[i] = a[i] + b[i];
  }
}

} // namespace

char *shim_add_rows(void **out, void *a, const int64_t *of_a, void *b, const int64_t *of_b, int64_t count) {
  return guard([&] {
    const auto first = unwrap(a).contiguous(), second = unwrap(b).contiguous();
    TORCH_CHECK(first.dim() == 2 && second.dim() == 2 && first.size(1) == second.size(1), "cannot add rows of ", first.sizes(), " and ", second.sizes());
    const auto result = first.new_empty({count, first.size(1)});
    const Matrix x = checked(first, of_a, count), y = checked(second, of_b, count), sums = matrix_of(result);
    in_blocks(count, [&](int64_t i) { add(x.at(of_a[i], 0), y.at(of_b[i], 0), sums.columns, sums.at(i, 0)); });
    *out = wrap(result);
  });
}
