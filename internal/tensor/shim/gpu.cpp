// Only libtorch's device-neutral interfaces are used, so this builds and links with and without CUDA.
#include "gpu.h"
#include "guard.h"

#include <ATen/Context.h>
#include <ATen/SDPBackend.h>
#include <ATen/core/CachingHostAllocator.h>
#include <ATen/ops/_flash_attention_forward.h>
#include <ATen/ops/_fused_sdp_choice.h>
#include <c10/core/CachingDeviceAllocator.h>
#include <c10/core/DeviceGuard.h>

namespace {

// gpu also starts libtorch's CUDA allocator, and throws in a build that has none.
c10::Device gpu(int index) {
  at::globalContext().lazyInitDevice(c10::kCUDA);
  return {c10::kCUDA, c10::DeviceIndex(index)};
}

// split_heads views qkv, [tokens, 3 × hidden], as three of [tokens, heads, width].
std::vector<at::Tensor> split_heads(const at::Tensor &qkv, int heads) { return qkv.reshape({qkv.size(0), 3 * heads, -1}).chunk(3, 1); }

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

// libtorch knows which cards, types and widths its build has flash attention for. It pads a width to a multiple of 8
// itself, but not in the call below.
char *shim_flash_takes(int *takes, void *qkv, int heads) {
  return guard([&] {
    const auto q = split_heads(unwrap(qkv), heads)[0].transpose(0, 1).unsqueeze(0);
    *takes = q.is_cuda() && q.size(3) % 8 == 0 && at::SDPBackend(at::_fused_sdp_choice(q, q, q)) == at::SDPBackend::flash_attention;
  });
}

// This is the operation behind PyTorch's varlen_attn. It has a gradient, which knows of the window too.
char *shim_flash_attention(void **out, void *qkv, void *starts, int longest, int heads, int radius) {
  return guard([&] {
    const auto x = split_heads(unwrap(qkv), heads);
    const auto window = radius > 0 ? std::make_optional<int64_t>(radius) : std::nullopt;
    const auto results = at::_flash_attention_forward(x[0], x[1], x[2], unwrap(starts), unwrap(starts), longest, longest, /*dropout_p=*/0,
                                                      /*is_causal=*/false, /*return_debug_mask=*/false, /*scale=*/std::nullopt, window, window);
    *out = wrap(std::get<0>(results).flatten(1));
  });
}
