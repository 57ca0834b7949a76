#pragma once
#include <ATen/core/Tensor.h>

// product is a·b, plus a bias for each column if there is one. It records gradients. It runs in the kernels where those
// can take the operands, and otherwise in libtorch.
at::Tensor product(const at::Tensor &a, const at::Tensor &b, const at::Tensor &bias, int instructions);
