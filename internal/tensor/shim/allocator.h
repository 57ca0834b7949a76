#pragma once

// While one lives, this thread's large tensors get fresh pages, so that the parts that nothing writes take no memory.
// Huge pages are faster, but up to 2 MB of each written stretch is wasted.
struct SparseBlocks {
  static inline thread_local bool wanted = false, huge = false;

  explicit SparseBlocks(bool in_huge_pages) { wanted = true, huge = in_huge_pages; }
  ~SparseBlocks() { wanted = false; }
};
