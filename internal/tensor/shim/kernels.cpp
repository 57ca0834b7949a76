// Compiles the kernels once for each of x86-64's instruction sets. Other processors have none.
#include "kernels.h"
#include "shim.h"

#include <cstdlib>

#ifdef __x86_64__
#include <algorithm>
#include <cmath>
#include <cstring>
#include <immintrin.h>
#include <numeric>
#include <vector>

#define UNROLL _Pragma("GCC unroll 16") // so that an array can live in registers

namespace {

#pragma GCC push_options
#pragma GCC target("avx2,fma")
namespace avx2 {
#define LANES 8
#define INTRINSIC(name) _mm256_##name
#define VNNI 0
#include "kernel_set.h"
} // namespace avx2

#pragma GCC target("avx512f,avx512dq,avx512bw,avx512vl")
namespace avx512 {
#undef LANES
#undef INTRINSIC
#define LANES 16
#define INTRINSIC(name) _mm512_##name
#include "kernel_set.h"
} // namespace avx512

#pragma GCC target("avx512vnni")
namespace vnni {
#undef VNNI
#define VNNI 1
#include "kernel_set.h"
} // namespace vnni

#pragma GCC target("avx512bf16")
namespace bfloat16 {
using namespace vnni;
using namespace vnni::dense;
#include "kernel_bfloat16.h"
} // namespace bfloat16
#pragma GCC pop_options

} // namespace

const Kernels &kernels_for(int instructions) { return instructions >= 3 ? vnni::all : instructions == 2 ? avx512::all : avx2::all; }

const ProductKernels *bfloat16_products(int instructions) { return instructions == 4 ? &bfloat16::products : nullptr; }

int shim_instructions() {
  __builtin_cpu_init();
  if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("fma")) {
    return 0;
  }
  const char *limit = std::getenv("ATEN_CPU_CAPABILITY"); // libtorch's own switch
  if (limit && std::strcmp(limit, "avx512") != 0) {
    return std::strcmp(limit, "avx2") == 0;
  }
  if (!__builtin_cpu_supports("avx512dq") || !__builtin_cpu_supports("avx512bw") || !__builtin_cpu_supports("avx512vl")) {
    return 1;
  }
  if (!__builtin_cpu_supports("avx512vnni")) {
    return 2;
  }
  return __builtin_cpu_supports("avx512bf16") ? 4 : 3;
}
#else
int shim_instructions() { return 0; }

const Kernels &kernels_for(int) { std::abort(); } // Nothing asks for the kernels of no instructions.

const ProductKernels *bfloat16_products(int) { return nullptr; }
#endif
