#pragma once
#include "kernels.h"

#include <ATen/core/Tensor.h>

// matrix_of views a float32 tensor of two axes.
inline Matrix matrix_of(const at::Tensor &x) { return {x.data_ptr<float>(), int(x.size(0)), int(x.size(1)), x.stride(0), x.stride(1)}; }
