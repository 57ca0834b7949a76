// Only libtorch's device-neutral interfaces are used, so this builds and links with and without CUDA.
#include "gpu.h"
#include "guard.h"

#include <ATen/Context.h>
#include <ATen/core/CachingHostAllocator.h>
#include <ATen/SDPBackend.h>
#include <ATen/ops/_flash_attention_forward.h>
#include <ATen/ops/_fused_sdp_choice.h>
#include <c10/core/AutogradState.h>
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
  return guard([&] {
    c10::impl::getDeviceGuardImpl(c10::kCUDA)->setDevice(gpu(index));
    // libtorch has one thread for all the backward passes on a GPU, for which replicas that share it would queue.
    c10::AutogradState::get_tls_state().set_multithreading_enabled(false);
  });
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

char *shim_flash_attention(void **out, void *q, void *k, void *v, void *starts, int64_t longest) {
  return guard([&] {
    const auto like = unwrap(q).transpose(0, 1).unsqueeze(0);
    if (at::_fused_sdp_choice(like, like, like) == int64_t(at::SDPBackend::flash_attention) && like.size(3) % 8 == 0) {
      *out = wrap(std::get<0>(at::_flash_attention_forward(unwrap(q), unwrap(k), unwrap(v), unwrap(starts), unwrap(starts), longest, longest,
                                                           /*dropout=*/0, /*is_causal=*/false, /*return_debug_mask=*/false)));
    }
  });
}

void shim_disable_cudnn_attention() { at::globalContext().setSDPUseCuDNN(false); }
