#pragma once
/// \file
/// Threads: oneTBB where `SWANMATCH_USE_TBB` is defined, plain loops otherwise.
///
/// Work is cut into blocks whose bounds depend on the size alone, so a result that is assembled block
/// by block has the same bits at every thread count.

#include <algorithm>
#include <any>
#include <concepts>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#ifdef SWANMATCH_USE_TBB
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>
#endif

namespace swanmatch::detail {

/// Runs `work` with at most `threads` threads, or with those of the caller when none are given.
template <std::invocable Work>
auto with_threads([[maybe_unused]] std::optional<unsigned> threads, Work&& work) {
#ifdef SWANMATCH_USE_TBB
  if (threads) {
    const auto available = static_cast<unsigned>(tbb::this_task_arena::max_concurrency());
    return tbb::task_arena(static_cast<int>(std::clamp(*threads, 1U, available))).execute(work);
  }
#endif
  return std::forward<Work>(work)();
}

/// How many threads may run the next parallel loop.
inline std::size_t thread_count() {
#ifdef SWANMATCH_USE_TBB
  return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
#else
  return 1;
#endif
}

/// A reference to a callable, far cheaper to compile than a std::function.
class task_reference {
 public:
  template <std::invocable<std::size_t> Task>
  task_reference(const Task& task)  // Implicit, as a function reference is.
      : task_(&task), call_([](const void* self, std::size_t k) { (*static_cast<const Task*>(self))(k); }) {}

  void run(std::size_t k) const { call_(task_, k); }

 private:
  const void* task_;
  void (*call_)(const void*, std::size_t);
};

/// Calls `task(k)` for each k below `count`. Not a template, so that TBB is compiled once.
[[gnu::noinline]] inline void run_tasks(std::size_t count, task_reference task) {
#ifdef SWANMATCH_USE_TBB
  if (count > 1 && thread_count() > 1) {
    tbb::parallel_for(std::size_t{0}, count, [&](std::size_t k) { task.run(k); }, tbb::simple_partitioner{});
    return;
  }
#endif
  for (std::size_t k = 0; k < count; ++k) task.run(k);
}

/// The number of blocks of length `block` that cover `size` items.
constexpr std::size_t block_count(std::size_t size, std::size_t block) { return (size + block - 1) / block; }

/// Calls `body(begin, end)` on consecutive blocks of [0, size).
template <std::invocable<std::size_t, std::size_t> Body>
void parallel_blocks(std::size_t size, std::size_t block, Body body) {
  run_tasks(block_count(size, block), [&](std::size_t k) { body(k * block, std::min(size, (k + 1) * block)); });
}

/// Calls `body(i)` for each i below `size`, `block` of them to a task.
template <std::invocable<std::size_t> Body>
void parallel_for(std::size_t size, std::size_t block, Body body) {
  run_tasks(block_count(size, block), [&](std::size_t k) {
    for (std::size_t i = k * block, end = std::min(size, i + block); i < end; ++i) body(i);
  });
}

/// Runs two jobs side by side.
template <std::invocable First, std::invocable Second>
void parallel_invoke(First first, Second second) {
  run_tasks(2, [&](std::size_t k) { k == 0 ? void(first()) : void(second()); });
}

/// The sum of `term(i)` over i below `size`, always added in the same order.
template <class Sum, std::invocable<std::size_t> Term>
Sum parallel_sum(std::size_t size, std::size_t block, Term term) {
  std::vector<Sum> partial(block_count(size, block));
  parallel_blocks(size, block, [&](std::size_t begin, std::size_t end) {
    Sum sum{};
    for (std::size_t i = begin; i < end; ++i) sum += term(i);
    partial[begin / block] = sum;
  });
  Sum total{};
  for (const Sum& sum : partial) total += sum;
  return total;
}

/// Joins the parts, and frees each as it goes.
template <class Item>
[[gnu::noinline]] std::vector<Item> concatenate(std::vector<std::vector<Item>>& parts) {
  if (parts.size() == 1) return std::move(parts.front());
  std::size_t total = 0;
  for (const auto& part : parts) total += part.size();
  std::vector<Item> all;
  all.reserve(total);
  for (auto& part : parts) {
    for (Item& item : part) all.push_back(std::move(item));
    part = std::vector<Item>();
  }
  return all;
}

/// What `emit(i, out)` appends to `out` for each i below `size`, in the order of i.
template <class Item, std::invocable<std::size_t, std::vector<Item>&> Emit>
std::vector<Item> parallel_collect(std::size_t size, std::size_t block, Emit emit) {
  std::vector<std::vector<Item>> parts(block_count(size, block));
  parallel_blocks(size, block, [&](std::size_t begin, std::size_t end) {
    std::vector<Item> part;
    for (std::size_t i = begin; i < end; ++i) emit(i, part);
    parts[begin / block] = std::move(part);
  });
  return concatenate(parts);
}

/// Scratch space, copied from a blank for each thread that asks. A task that holds it must not start a parallel loop.
template <std::copy_constructible Scratch>
class per_thread {
 public:
  explicit per_thread(Scratch blank = {}) : blank_(std::move(blank)) {}

#ifdef SWANMATCH_USE_TBB
  Scratch& local() {
    std::any& copy = copies_.local();
    return copy.has_value() ? *std::any_cast<Scratch>(&copy) : copy.emplace<Scratch>(blank_);
  }

  /// Visits the copies, in no particular order.
  template <std::invocable<Scratch&> Visit>
  void for_each(Visit visit) {
    for (std::any& copy : copies_) visit(std::any_cast<Scratch&>(copy));
  }

 private:
  tbb::enumerable_thread_specific<std::any> copies_;  // Of one type for all, so that it is compiled once.
#else
  Scratch& local() { return blank_; }

  template <std::invocable<Scratch&> Visit>
  void for_each(Visit visit) {
    visit(blank_);
  }

 private:
#endif
  Scratch blank_;
};

}  // namespace swanmatch::detail
