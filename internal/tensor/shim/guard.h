#pragma once
#include <ATen/core/Tensor.h>
#include <cstring>

inline at::Tensor &unwrap(void *handle) { return *static_cast<at::Tensor *>(handle); }
inline void *wrap(at::Tensor tensor) { return new at::Tensor(std::move(tensor)); }

// guard keeps C++ exceptions out of Go.
template <typename Body> char *guard(Body body) {
  try {
    body();
    return nullptr;
  } catch (const std::exception &e) {
    return strdup(e.what());
  }
}
