// Only libtorch's device-neutral interfaces are used, so this builds and links with and without CUDA.
#include "gpu.h"
#include "guard.h"

#include <ATen/Context.h>
#include <ATen/core/CachingHostAllocator.h>
#include <c10/core/CachingDeviceAllocator.h>
#include <c10/core/DeviceGuard.h>

namespace {

// gpu also starts libtorch's CUDA allocator, and throws in a build that has none.
c10::Device gpu(int index) {
  at::globalContext().lazyInitDevice(c10::kCUDA);
  return {c10::kCUDA, c10::DeviceIndex(index)};
}

} // namespace

char *shim_use_gpu(int index) {
  return guard([&] { c10::impl::getDeviceGuardImpl(c10::kCUDA)->setDevice(gpu(index)); });
}

char *shim_trim_gpu(int index) {
  return guard([&] {
    c10::DeviceGuard current(gpu(index));
    c10::getDeviceAllocator(c10::kCUDA)->emptyCache();
    at::getHostAllocator(c10::kCUDA)->empty_cache();
  });
}

// A plain copy waits for all that the GPU has queued. One from pinned memory joins the queue, and libtorch reuses that
// memory only once the copy is done.
char *shim_upload(void **out, void *host, int index) {
  return guard([&] {
    c10::DeviceGuard current(gpu(index));
    *out = wrap(unwrap(host).pin_memory().to(current.current_device(), unwrap(host).scalar_type(), /*non_blocking=*/true));
  });
}

void shim_disable_cudnn_attention() { at::globalContext().setSDPUseCuDNN(false); }
