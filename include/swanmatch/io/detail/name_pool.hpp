#pragma once
/// \file
/// Numbers for names.

#include <cstdint>
#include <cstring>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <swanmatch/graph/types.hpp>
#include <utility>
#include <vector>

namespace swanmatch::io::detail {

/// Numbers names in the order in which they first come. Reading a large graph is mostly the cache misses of
/// this table, so a name of up to 8 bytes lies in its slot, and finding it costs one miss.
class name_pool {
 public:
  [[nodiscard]] std::size_t size() const { return names_.size(); }
  [[nodiscard]] const std::string& operator[](vertex v) const { return names_[v]; }

  /// The name's number, which equals the former size() if it is new.
  vertex insert(std::string_view name) {
    const ticket wanted = ticket_of(name);
    slot& found = slots_[position(name, wanted)];
    if (found.number != unmatched) return found.number;
    const auto number = static_cast<vertex>(size());
    found = {.key = wanted.key, .size = wanted.size, .number = number};
    names_.emplace_back(name);
    if (2 * size() > slots_.size()) grow();
    return number;
  }

  [[nodiscard]] std::optional<vertex> find(std::string_view name) const {
    const vertex number = slots_[position(name, ticket_of(name))].number;
    return number == unmatched ? std::nullopt : std::optional(number);
  }

  /// Starts to fetch the name's slot.
  void prefetch(std::string_view name) const { __builtin_prefetch(&slots_[home(ticket_of(name).key)]); }

  [[nodiscard]] std::vector<std::string> release() && {
    slots_ = std::vector<slot>();
    return std::move(names_);
  }

 private:
  struct ticket {
    std::uint64_t key = 0;  ///< A short name's bytes, or a long one's hash value.
    std::uint32_t size = 0;
  };

  struct slot {
    std::uint64_t key = 0;
    std::uint32_t size = 0;
    vertex number = unmatched;
  };

  static ticket ticket_of(std::string_view name) {
    ticket result{.size = static_cast<std::uint32_t>(name.size())};
    if (name.size() > sizeof result.key) {
      result.key = std::hash<std::string_view>()(name);
    } else {
      for (const char c : name) result.key = result.key << 8U | static_cast<unsigned char>(c);
    }
    return result;
  }

  [[nodiscard]] std::size_t home(std::uint64_t key) const {
    constexpr std::uint64_t golden = 0x9E3779B97F4A7C15;
    key *= golden;
    return ((key ^ key >> 32U) * golden) >> shift_;
  }

  [[nodiscard]] std::size_t position(std::string_view name, ticket wanted) const {
    for (std::size_t at = home(wanted.key);; at = (at + 1) & (slots_.size() - 1)) {
      const slot& s = slots_[at];
      if (s.number == unmatched) return at;
      if (s.key == wanted.key && s.size == wanted.size && (s.size <= sizeof s.key || names_[s.number] == name)) {
        return at;
      }
    }
  }

  void grow() {
    --shift_;
    for (const slot& s : std::exchange(slots_, std::vector<slot>(2 * slots_.size()))) {
      if (s.number == unmatched) continue;
      std::size_t at = home(s.key);
      while (slots_[at].number != unmatched) at = (at + 1) & (slots_.size() - 1);
      slots_[at] = s;
    }
  }

  unsigned shift_ = 60;
  std::vector<slot> slots_ = std::vector<slot>(16);
  std::vector<std::string> names_;
};

}  // namespace swanmatch::io::detail
