// LayerNorm on the CPU, in place and without gradients. libtorch takes three passes and a new tensor for it.
#include "guard.h"
#include "kernels.h"
#include "parallel.h"
#include "shim.h"

char *shim_normalize(void *x, void *skip, void *weight, void *bias, double epsilon, int instructions) {
  return guard([&] {
    const auto rows = unwrap(x), added = skip ? unwrap(skip).contiguous() : rows;
    const Norm norm{unwrap(weight).const_data_ptr<float>(), unwrap(bias).const_data_ptr<float>(), int(unwrap(weight).numel()), float(epsilon)};
    TORCH_CHECK(rows.is_contiguous() && rows.dim() == 2 && rows.size(1) == norm.width && norm.width % 16 == 0 && added.sizes() == rows.sizes(),
                "cannot normalise ", rows.sizes(), " in place");
    float *first = rows.data_ptr<float>();
    const float *first_added = added.const_data_ptr<float>();
    in_blocks(rows.size(0), [&](int64_t i) {
      kernels_for(instructions).normalize(first + i * norm.width, skip ? first_added + i * norm.width : nullptr, norm);
    });
  });
}
