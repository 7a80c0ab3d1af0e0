#pragma once
/// \file
/// What the edges of one sparse graph carry, in the form that the model reads.

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <span>
#include <string>
#include <swanmatch/detail/base/parallel.hpp>
#include <swanmatch/detail/base/random.hpp>
#include <swanmatch/detail/base/sorting.hpp>
#include <swanmatch/detail/evidence/ranks.hpp>
#include <swanmatch/graph/compact_graph.hpp>
#include <unordered_map>
#include <vector>

namespace swanmatch::detail {

/// How an arc runs, as seen from one of its ends.
enum class heading : std::uint8_t { out, in, both };

/// One arc on an edge, as seen from one end.
struct mark {
  std::uint32_t type = 0;  ///< Its layer and heading.
  float score = 0;         ///< The normal score of its weight within its layer, scaled to variance 1.

  static constexpr std::uint32_t headings = 3;
  static constexpr std::uint32_t type_of(std::uint32_t layer, heading way) {
    return headings * layer + static_cast<std::uint32_t>(way);
  }
  [[nodiscard]] std::uint32_t layer() const { return type / headings; }
  [[nodiscard]] heading way() const { return static_cast<heading>(type % headings); }

  /// The type as seen from the other end.
  [[nodiscard]] std::uint32_t reverse_type() const {
    return way() == heading::both ? type : type_of(layer(), way() == heading::out ? heading::in : heading::out);
  }
};

/// Calls `visit(layer, weight)` for the arcs that leave through a slot, with only what is `used` of them.
template <std::invocable<std::uint32_t, float> Visit>
void for_each_used_arc(const compact_graph& g, arc_properties used, std::size_t slot, Visit visit) {
  if (used.layered) {
    g.for_each_arc(slot, [&](std::uint32_t layer, float weight) { visit(layer, used.weighted ? weight : 1); });
  } else if (!std::isnan(g.arc_weight(slot))) {
    visit(0, used.weighted ? g.arc_weight(slot) : 1);
  }
}

/// The marks of every slot. Slots with the same marks are of one *kind*; the commonest kinds are numbered, so that
/// what is worked out for them can be kept in tables. Complexity: O(m log d).
class arc_marks {
 public:
  /// The number of every kind that has none of its own.
  static constexpr std::uint16_t rare = 0xFFFF;

  arc_marks() = default;

  arc_marks(const compact_graph& g, arc_properties used)
      : names_(used.layered && !g.layer_names().empty() ? g.layer_names() : std::vector<std::string>(1)) {
    list_arcs(g, used);
    score_weights();
    number_kinds();
    type_share_.resize(type_count());
    for (const mark m : marks_) type_share_[m.type] += 1 / static_cast<double>(marks_.size());
    measure_contexts(g);
    list_types(g);
  }

  /// By rising type.
  [[nodiscard]] std::span<const mark> at(std::size_t slot) const {
    return {marks_.data() + start_[slot], start_[slot + 1] - start_[slot]};
  }

  [[nodiscard]] std::size_t slots() const { return kinds_.size(); }
  [[nodiscard]] std::uint16_t kind(std::size_t slot) const { return kinds_[slot]; }

  /// A slot of each numbered kind, the commonest first.
  [[nodiscard]] const std::vector<std::size_t>& examples() const { return examples_; }

  [[nodiscard]] const std::vector<std::string>& layer_names() const { return names_; }
  [[nodiscard]] std::size_t type_count() const { return mark::headings * names_.size(); }
  [[nodiscard]] double type_share(std::size_t type) const { return type_share_[type]; }

  [[nodiscard]] double layer_share(std::uint32_t layer) const {
    return std::accumulate(&type_share_[mark::type_of(layer, heading::out)],
                           &type_share_[mark::type_of(layer, heading::both)] + 1, 0.0);
  }

  /// The variance that ties leave to the normal scores of a layer's weights: 0 if they are all equal.
  [[nodiscard]] double resolution(std::uint32_t layer) const { return resolution_[layer]; }

  /// The logarithm of how much likelier the type of a slot is, given the other arcs at its ends, than at large.
  [[nodiscard]] float context(std::size_t slot) const { return context_[slot]; }

  /// The distinct types of the arcs at a vertex.
  [[nodiscard]] std::span<const std::uint32_t> types_at(vertex v) const {
    return {types_.data() + type_start_[v], type_start_[v + 1] - type_start_[v]};
  }

  /// Equal for slots of one kind.
  [[nodiscard]] std::uint64_t signature(std::size_t slot) const {
    std::uint64_t hash = 0;
    for (const mark m : at(slot)) hash = mix(hash + m.type, std::bit_cast<std::uint32_t>(m.score));
    return hash;
  }

 private:
  static constexpr std::size_t block = 4096;
  static constexpr float steps_per_deviation = 16;    // Scores are rounded, so that kinds are few.
  static constexpr std::size_t most_kinds = 1024;     // A table of all their pairs then takes 4 MB.
  static constexpr std::size_t most_sampled = 65536;  // Of the slots, to find the commonest kinds.

  /// Leaves the weights in place of the scores. A layer whose arcs all have an equal reverse is undirected.
  void list_arcs(const compact_graph& g, arc_properties used) {
    start_.assign(2 * g.num_edges() + 1, 0);
    marks_ = parallel_collect<mark>(g.num_vertices(), block, [&](std::size_t u, std::vector<mark>& out) {
      for (std::size_t slot = g.first_slot(u); slot < g.first_slot(u + 1); ++slot) {
        const std::size_t first = out.size();
        const auto add = [&](std::size_t from, heading way) {
          for_each_used_arc(g, used, from, [&](std::uint32_t layer, float weight) {
            out.push_back({mark::type_of(layer, way), weight});
          });
        };
        add(slot, g.properties().directed ? heading::out : heading::both);
        if (g.properties().directed) add(g.slot(g.slot_target(slot), static_cast<vertex>(u)), heading::in);
        std::ranges::sort(std::span(out).subspan(first), {}, &mark::type);
        start_[slot + 1] = out.size() - first;
      }
    });
    std::partial_sum(start_.begin(), start_.end(), start_.begin());
    if (g.properties().directed)
      merge_two_way_arcs(used.directed ? one_way_layers() : std::vector<bool>(names_.size()));
  }

  [[nodiscard]] std::vector<bool> one_way_layers() const {
    std::vector<bool> one_way(names_.size());
    for (std::size_t slot = 0; slot + 1 < start_.size(); ++slot) {
      const auto marks = at(slot);
      for (std::size_t k = 0; k < marks.size(); ++k) {
        const bool returned =
            k + 1 < marks.size() && marks[k + 1].layer() == marks[k].layer() && marks[k + 1].score == marks[k].score;
        if (marks[k].way() == heading::out && !returned) one_way[marks[k].layer()] = true;
      }
    }
    return one_way;
  }

  void merge_two_way_arcs(const std::vector<bool>& one_way) {
    std::size_t kept = 0;
    for (std::size_t slot = 0, k = 0; slot + 1 < start_.size(); start_[++slot] = kept) {
      for (; k < start_[slot + 1]; ++k) {
        const mark m = marks_[k];
        if (one_way[m.layer()]) {
          marks_[kept++] = m;
        } else if (kept > start_[slot] && marks_[kept - 1].layer() == m.layer()) {
          marks_[kept - 1].score = std::max(marks_[kept - 1].score, m.score);
        } else {
          marks_[kept++] = {mark::type_of(m.layer(), heading::both), m.score};
        }
      }
    }
    marks_.resize(kept);
  }

  void score_weights() {
    std::vector<std::vector<float>> weights(names_.size());
    for (const mark m : marks_) weights[m.layer()].push_back(m.score);
    std::vector<normal_scores> scales;
    for (auto& layer : weights) resolution_.push_back(scales.emplace_back(std::move(layer)).variance());
    parallel_for(marks_.size(), block, [&](std::size_t k) {
      mark& m = marks_[k];
      const auto deviation = static_cast<float>(std::sqrt(resolution_[m.layer()]));
      const float score = deviation > 0 ? scales[m.layer()](m.score) / deviation : 0;
      m.score = std::round(score * steps_per_deviation) / steps_per_deviation + 0.0F;  // Never -0.
    });
  }

  /// A table of their pairs should cost no more to fill than a pass over the slots.
  void number_kinds() {
    const std::size_t slots = start_.size() - 1;
    std::unordered_map<std::uint64_t, std::size_t> places;
    std::vector<std::pair<std::size_t, std::size_t>> seen;  // A slot, and how often its kind was.
    for (std::size_t slot = 0; slot < slots; slot += 1 + slots / most_sampled) {
      const auto [entry, fresh] = places.try_emplace(signature(slot), seen.size());
      if (fresh) seen.emplace_back(slot, 0);
      ++seen[entry->second].second;
    }
    sort_by_falling(seen, [](const auto& entry) { return entry.second; });
    seen.resize(std::min({seen.size(), most_kinds, 16 + static_cast<std::size_t>(std::sqrt(slots))}));
    places.clear();
    for (const auto& [slot, count] : seen) {
      places.emplace(signature(slot), examples_.size());
      examples_.push_back(slot);
    }
    kinds_.resize(slots);
    parallel_for(slots, block, [&](std::size_t slot) {
      const auto found = places.find(signature(slot));
      kinds_[slot] = found == places.end() ? rare : static_cast<std::uint16_t>(found->second);
    });
  }

  void list_types(const compact_graph& g) {
    type_start_.assign(g.num_vertices() + 1, 0);
    types_ =
        parallel_collect<std::uint32_t>(g.num_vertices(), block, [&](std::size_t v, std::vector<std::uint32_t>& out) {
          const auto first = std::ssize(out);
          for (std::size_t k = start_[g.first_slot(v)]; k < start_[g.first_slot(v + 1)]; ++k)
            out.push_back(marks_[k].type);
          std::sort(out.begin() + first, out.end());
          out.erase(std::unique(out.begin() + first, out.end()), out.end());
          type_start_[v + 1] = static_cast<std::size_t>(std::ssize(out) - first);
        });
    std::partial_sum(type_start_.begin(), type_start_.end(), type_start_.begin());
  }

  /// Each vertex has its own mix of types, as it has its own degree. The overall mix counts for a few arcs.
  void measure_contexts(const compact_graph& g) {
    constexpr double guess_weight = 2;
    std::vector<float> lift(slots());
    per_thread<std::vector<std::uint32_t>> scratch;
    parallel_for(g.num_vertices(), block, [&](std::size_t v) {
      auto& counts = scratch.local();
      counts.resize(type_count());
      const std::span around(marks_.data() + start_[g.first_slot(v)], marks_.data() + start_[g.first_slot(v + 1)]);
      for (const mark m : around) ++counts[m.type];
      for (std::size_t slot = g.first_slot(v); slot < g.first_slot(v + 1); ++slot) {
        double others = 0;
        for (const mark m : at(slot)) others += (counts[m.type] - 1) / type_share_[m.type];
        const auto own = static_cast<double>(at(slot).size());
        lift[slot] = static_cast<float>((others / own + guess_weight) /
                                        (static_cast<double>(around.size()) - own + guess_weight));
      }
      for (const mark m : around) counts[m.type] = 0;
    });
    context_.resize(slots());
    parallel_for(g.num_vertices(), block, [&](std::size_t v) {
      for (std::size_t slot = g.first_slot(v); slot < g.first_slot(v + 1); ++slot) {
        const float far = lift[g.slot(g.slot_target(slot), static_cast<vertex>(v))];
        context_[slot] = std::log((lift[slot] + far) / 2);
      }
    });
  }

  std::vector<std::string> names_;
  std::vector<std::size_t> start_;
  std::vector<mark> marks_;
  std::vector<std::uint16_t> kinds_;
  std::vector<std::size_t> examples_;
  std::vector<double> type_share_;
  std::vector<double> resolution_;
  std::vector<float> context_;
  std::vector<std::size_t> type_start_;
  std::vector<std::uint32_t> types_;
};

}  // namespace swanmatch::detail
