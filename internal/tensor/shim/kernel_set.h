// The kernels for vectors of LANES floats. kernels.cpp includes this once for each instruction set.
#include "kernel_math.h"

#include "kernel_copy.h"
#include "kernel_norm.h"

namespace attention {
#include "kernel_attention.h"
#include "kernel_attention_gradient.h"
#include "kernel_attention_int16.h"
} // namespace attention

namespace dense {
#include "kernel_dense.h"
#include "kernel_int8.h"
} // namespace dense

void copy_rows(const Matrix &m, const Matrix &to) { copy_matrix(m, to.data, to.row_stride); }

// dot_rows multiplies x with each row.
void dot_rows(const float *x, const Matrix &m, float *out) {
  const int whole = m.columns / lanes * lanes;
  for (int r = 0; r < m.rows; r++) {
    const float *row = m.at(r, 0);
    Floats sums = {};
    for (int i = 0; i < whole; i += lanes) {
      sums += load(x + i) * load(row + i);
    }
    out[r] = std::inner_product(x + whole, x + m.columns, row + whole, across_lanes<plus>(sums)[0]);
  }
}

constexpr Kernels all = {
    dense::columns,
    {dense::columns, 1, copy_rows, dense::pack_float, dense::in_float},
    {Group::size, Group::size * sizeof(float), dense::pack_float, nullptr, dense::in_float},
    {dense::group_steps, sizeof(Group), dense::pack_int8, dense::quantize, dense::in_int8},
    attention::attend, attention::attend_int16, attention::attend_backward, dot_rows, normalize,
};
