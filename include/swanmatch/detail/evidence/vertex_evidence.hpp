#pragma once
/// \file
/// What is known about pairs of vertices apart from their edges to other pairs.

#include <algorithm>
#include <concepts>
#include <memory>
#include <span>
#include <swanmatch/detail/evidence/feature_evidence.hpp>
#include <swanmatch/detail/evidence/label_evidence.hpp>
#include <swanmatch/detail/evidence/prior_evidence.hpp>
#include <vector>

namespace swanmatch::detail {

/// A factor on single pairs.
template <class Term>
concept vertex_term =
    requires(Term term, const Term fixed, vertex v, const matching& map, std::vector<scored_pair>& pairs) {
      { fixed.log_factor(v, v) } -> std::convertible_to<double>;
      fixed.suggest(pairs);                                // Adds the pairs that are worth trying without a witness.
      { fixed.ceiling() } -> std::convertible_to<double>;  // No other pair has a greater log factor.
      term.learn(map);
    };

/// The seeds, and the product of all the terms on single pairs.
class vertex_evidence {
 public:
  matching seeds;
  bool seeds_hold = true;
  double log_seed_factor = 0;  ///< For seeds that may be wrong.
  prior_evidence prior;
  std::vector<label_evidence> labels;
  std::vector<feature_evidence> features;   ///< The user's.
  std::vector<feature_evidence> summaries;  ///< Of what the edges carry. Only starts use them.
  std::vector<matching> banned;             ///< Pairs that a decoy search must do without.

  bool informed = false;  ///< Whether the user has told something about single pairs.

  /// Whether the seeds and the terms leave all pairs alike.
  [[nodiscard]] bool blank() const { return !informed && labels.empty() && summaries.empty(); }

  [[nodiscard]] bool empty() const { return blank() && banned.empty(); }

  /// Whether a vertex is in a seed that holds.
  [[nodiscard]] bool pinned(std::size_t side, vertex v) const {
    return seeds_hold && seeds.size() > 0 && (side == 0 ? seeds[v] : seeds.preimage(v)) != unmatched;
  }

  /// Whether a pair has a factor above 0. It costs far less than the factor.
  [[nodiscard]] bool allows(vertex a, vertex b) const {
    if (empty() || seeds[a] == b) return seeds[a] != b || agree(a, b);
    return !pinned(0, a) && !pinned(1, b) && agree(a, b) &&
           std::ranges::none_of(banned, [&](const matching& map) { return map[a] == b; });
  }

  [[nodiscard]] double log_factor(vertex a, vertex b) const {
    if (empty()) return 0;
    if (!allows(a, b)) return forbidden;
    double sum = seeds[a] == b ? log_seed_factor : 0;
    for_each_term(*this, [&](const vertex_term auto& term) { sum += term.log_factor(a, b); });
    return sum;
  }

  /// The part of log_factor() that counts as evidence.
  [[nodiscard]] double log_ratio(vertex a, vertex b) const {
    double sum = log_factor(a, b) + prior.log_normaliser();
    for (const feature_evidence& term : features) sum -= term.emphasis(a, b);
    return sum;
  }

  /// No pair has a greater log factor unless it is a seed or is suggested.
  [[nodiscard]] double ceiling() const {
    double sum = 0;
    for_each_term(*this, [&](const vertex_term auto& term) { sum += term.ceiling(); });
    return sum;
  }

  /// Adds the log factors of all the pairs of `a` to a row, but none below `least`.
  void add_to_row(vertex a, std::span<float> row, float least) const {
    if (!blank()) {
      for (vertex b = 0; b < row.size(); ++b) row[b] += std::max(static_cast<float>(log_factor(a, b)), least);
      return;
    }
    for (const matching& map : banned) {
      if (map[a] != unmatched) row[map[a]] += least;
    }
  }

  void learn(const matching& map) {
    for_each_term(*this, [&](vertex_term auto& term) { term.learn(map); });
  }

  /// Takes the user's numbers to mean nothing until the next learn(), so that noise in them cannot mislead a start.
  void forget() {
    prior.forget();
    for (feature_evidence& term : features) term.forget();
  }

  /// Lists the suggestions of all the terms, once they are made.
  void collect_suggestions() {
    std::vector<scored_pair> pairs;
    for_each_term(*this, [&](const vertex_term auto& term) { term.suggest(pairs); });
    suggested_ = std::make_shared<pair_table>(seeds.first_size(), std::move(pairs));
  }

  /// The pairs worth trying before any edge is looked at. Their scores mean nothing.
  [[nodiscard]] const pair_table& suggested() const { return *suggested_; }

  /// Those of them that gain, with their log factors.
  [[nodiscard]] std::vector<scored_pair> favoured() const {
    std::vector<scored_pair> pairs = suggested().list();
    parallel_for(pairs.size(), 4096, [&](std::size_t k) { pairs[k].score = log_factor(pairs[k].a, pairs[k].b); });
    std::erase_if(pairs, [](const scored_pair& pair) { return pair.score <= 0; });
    return pairs;
  }

 private:
  template <class Self, class Visit>
  static void for_each_term(Self& self, Visit visit) {
    visit(self.prior);
    for (auto& term : self.labels) visit(term);
    for (auto& term : self.features) visit(term);
    for (auto& term : self.summaries) visit(term);
  }

  [[nodiscard]] bool agree(vertex a, vertex b) const {
    return std::ranges::none_of(
        labels, [&](const label_evidence& term) { return term.must_agree() && term.log_factor(a, b) == forbidden; });
  }

  std::shared_ptr<const pair_table> suggested_;
};

}  // namespace swanmatch::detail
