// A CPU allocator that reuses large blocks. With malloc, each large tensor is mapped, faulted in page by page and
// unmapped again, or else fragments a heap that never shrinks.
#include "shim.h"

#include <c10/core/CPUAllocator.h>
#include <cstdlib>
#include <map>
#include <mutex>
#include <sys/mman.h>
#include <utility>

namespace {

constexpr size_t alignment = 64;
constexpr size_t large = 256 << 10;
constexpr size_t huge_page = 2 << 20;
constexpr size_t most_idle = 512 << 20;
constexpr size_t slack = 32 << 20; // how far idle blocks may raise the process's peak

// A Header lies just before a tensor's data.
struct Header {
  void *block;
  size_t size, bytes; // of the block, and those that were asked for
};

struct Cache {
  std::mutex mutex;
  std::multimap<size_t, void *> blocks; // the idle ones, by size
  size_t idle = 0, used = 0, most_used = 0;

  // take returns a block of size or a little more, or else the largest smaller one, or nothing.
  std::pair<size_t, void *> take(size_t size) {
    std::lock_guard<std::mutex> lock(mutex);
    std::pair<size_t, void *> block{0, nullptr};
    auto found = blocks.lower_bound(size);
    if (found == blocks.end() || found->first > size + size / 4) {
      found = found == blocks.begin() ? blocks.end() : std::prev(found);
    }
    if (found != blocks.end()) {
      block = *found;
      blocks.erase(found);
      idle -= block.first;
    }
    used += std::max(size, block.first);
    most_used = std::max(most_used, used);
    shrink(most_used - used + slack);
    return block;
  }

  // give takes back a block, or its size alone if it could not be mapped.
  void give(size_t size, void *block) {
    std::lock_guard<std::mutex> lock(mutex);
    used -= size;
    if (!block) {
      most_used = used;
      return;
    }
    blocks.emplace(size, block);
    idle += size;
    shrink(most_idle);
  }

  void shrink(size_t limit) {
    while (idle > limit) {
      auto largest = std::prev(blocks.end());
      munmap(largest->second, largest->first);
      idle -= largest->first;
      blocks.erase(largest);
    }
  }
};

Cache &cache = *new Cache; // Never destroyed: tensors may be freed while the process exits.

// The bytes that this thread has taken, less those that it has freed, since it last asked for their peak.
thread_local int64_t held, most_held;

// map_block may raise size to that of the block that it finds.
void *map_block(size_t &size) {
  auto [found, old] = cache.take(size);
  if (found >= size) {
    size = found;
    return old;
  }
  // Growing a smaller block keeps its pages, and keeps idle blocks from piling up as texts vary in length.
  void *block = old ? mremap(old, found, size, MREMAP_MAYMOVE)
                    : mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (block == MAP_FAILED) {
    if (old) {
      munmap(old, found);
    }
    cache.give(size, nullptr);
    return nullptr;
  }
  if (size >= huge_page) {
    madvise(block, size, MADV_HUGEPAGE);
  }
  return block;
}

void release(void *data) {
  if (!data) {
    return;
  }
  const auto [block, size, bytes] = static_cast<Header *>(data)[-1];
  held -= bytes;
  size < large ? free(block) : cache.give(size, block);
}

struct Allocator final : c10::Allocator {
  c10::DataPtr allocate(size_t bytes) override {
    TORCH_CHECK(bytes < SIZE_MAX / 4, "can't allocate memory: ", bytes, " bytes");
    size_t size = (bytes + sizeof(Header) + 2 * alignment - 1) / alignment * alignment;
    void *block = size < large ? malloc(size) : map_block(size); // aligned_alloc is several times slower.
    TORCH_CHECK(block, "can't allocate memory: ", bytes, " bytes");
    auto *data = reinterpret_cast<Header *>((reinterpret_cast<uintptr_t>(block) + sizeof(Header) + alignment - 1) / alignment * alignment);
    data[-1] = {block, size, bytes};
    most_held = std::max(most_held, held += bytes);
    return {data, data, release, c10::Device(c10::kCPU)};
  }
  c10::DeleterFnPtr raw_deleter() const override { return release; }
  void copy_data(void *to, const void *from, size_t bytes) const override { default_copy_data(to, from, bytes); }
};

} // namespace

void shim_install_allocator() { c10::SetCPUAllocator(new Allocator, /*priority=*/1); }

void shim_trim_memory() {
  std::lock_guard<std::mutex> lock(cache.mutex);
  cache.shrink(0);
  cache.most_used = cache.used;
}

int64_t shim_take_peak() {
  held = 0;
  return std::exchange(most_held, 0);
}
