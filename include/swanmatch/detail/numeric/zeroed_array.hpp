#pragma once
/// \file
/// Storage for large matrices. Their first use is a page fault for every 4 kB, which on one thread would take as long
/// as a sweep.

#include <cstddef>
#include <memory>
#include <new>
#include <swanmatch/detail/base/parallel.hpp>
#include <type_traits>

#if __has_include(<sys/mman.h>)
#include <sys/mman.h>
#endif

namespace swanmatch::detail {

/// Items that all threads set to zero together, on huge pages where the system has them.
template <class Item>
  requires std::is_trivially_destructible_v<Item>
class zeroed_array {
 public:
  zeroed_array() = default;

  explicit zeroed_array(std::size_t size) {
    const std::size_t bytes = size * sizeof(Item);
    const bool huge = bytes >= huge_page;
    const std::align_val_t alignment{huge ? huge_page : alignof(Item)};
    items_ = {static_cast<Item*>(::operator new(bytes, alignment)), release{alignment}};
#ifdef MADV_HUGEPAGE
    if (huge) madvise(items_.get(), bytes, MADV_HUGEPAGE);
#endif
    parallel_blocks(size, (huge ? huge_page : huge_page / 32) / sizeof(Item), [&](std::size_t begin, std::size_t end) {
      std::uninitialized_value_construct(data() + begin, data() + end);
    });
  }

  [[nodiscard]] Item* data() { return items_.get(); }
  [[nodiscard]] const Item* data() const { return items_.get(); }

 private:
  static constexpr std::size_t huge_page = std::size_t{2} << 20U;

  struct release {
    std::align_val_t alignment;
    void operator()(Item* items) const { ::operator delete(items, alignment); }
  };

  std::unique_ptr<Item, release> items_;
};

}  // namespace swanmatch::detail
