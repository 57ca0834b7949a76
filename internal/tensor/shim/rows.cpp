// Operations on rows on the CPU, without gradients. libtorch takes several passes for each, on one core in a team.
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

__attribute__((optimize("O3"))) void decode(const int8_t *values, float scale, int count, float *__restrict out) {
  for (int i = 0; i < count; i++) {
    out[i] = values[i] * scale;
  }
}

} // namespace

char *shim_decode_int8(void *out, void *values, void *scales) {
  return guard([&] {
    const auto from = unwrap(values), factors = unwrap(scales), to = unwrap(out);
    TORCH_CHECK(from.is_contiguous() && factors.is_contiguous() && to.is_contiguous() && to.dim() == 2 && from.sizes() == to.sizes() &&
                    factors.numel() == to.size(0), "cannot decode ", from.sizes(), " into ", to.sizes());
    const Matrix rows = matrix_of(to);
    const int8_t *first = from.const_data_ptr<int8_t>();
    const float *scale = factors.const_data_ptr<float>();
    in_blocks(rows.rows, [&](int64_t i) { decode(first + i * rows.columns, scale[i], rows.columns, rows.at(i, 0)); });
  });
}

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

char *shim_band_products(void **out, void *a, void *b, int width, int instructions) {
  return guard([&] {
    const auto first = unwrap(a).contiguous(), second = unwrap(b).contiguous();
    TORCH_CHECK(first.dim() == 2 && first.sizes() == second.sizes(), "cannot multiply rows of ", first.sizes(), " and ", second.sizes());
    const auto result = first.new_empty({first.size(0), width});
    const Matrix x = matrix_of(first), y = matrix_of(second), band = matrix_of(result);
    in_blocks(x.rows, [&](int64_t i) {
      std::fill_n(band.at(i, 0), width, 0);
      kernels_for(instructions).dot_rows(x.at(i, 0), y.some_rows(i, width), band.at(i, 0));
    });
    *out = wrap(result);
  });
}
