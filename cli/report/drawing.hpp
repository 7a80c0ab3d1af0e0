#pragma once
/// \file
/// Two graphs laid over each other by their matching, and places for a sample of the vertices.

#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>
#include <random>
#include <swanmatch/graph/matching.hpp>
#include <vector>

namespace swanmatch::cli {

/// A spot holds a pair, or a vertex of either graph that has no partner.
class overlay {
 public:
  static constexpr std::size_t most_spots = 200;
  static constexpr std::size_t most_edges = 900;

  std::vector<vertex_pair> spots;           ///< Either side may be `unmatched`.
  std::vector<std::complex<double>> place;  ///< In the unit square.
  std::size_t total = 0;                    ///< The spots of the whole overlay.

  overlay(const compact_graph& a, const compact_graph& b, const matching& map)
      : total(a.num_vertices() + b.num_vertices() - map.size()), a_(&a), b_(&b), map_(&map) {
    sample();
    lay_out();
  }

  [[nodiscard]] bool in_first(std::size_t i, std::size_t j) const { return joined(*a_, spots[i].a, spots[j].a); }
  [[nodiscard]] bool in_second(std::size_t i, std::size_t j) const { return joined(*b_, spots[i].b, spots[j].b); }

 private:
  /// The numbers below `size`, in random order.
  static std::vector<vertex> shuffled(std::size_t size, std::mt19937_64& engine) {
    std::vector<vertex> order(size);
    std::iota(order.begin(), order.end(), vertex{0});
    std::ranges::shuffle(order, engine);
    return order;
  }

  static bool joined(const compact_graph& g, vertex u, vertex v) {
    return u != unmatched && v != unmatched && g.has_edge(u, v);
  }

  [[nodiscard]] bool full() const {
    return total > most_spots / 2 && (spots.size() >= most_spots || edges_ >= most_edges);
  }

  /// Says whether the spot is new.
  bool add(vertex_pair spot) {
    if (full() || std::ranges::find(spots, spot) != spots.end()) return false;
    spots.push_back(spot);
    for (std::size_t i = 0; i + 1 < spots.size(); ++i) {
      edges_ += in_first(i, spots.size() - 1) || in_second(i, spots.size() - 1) ? 1 : 0;
    }
    return true;
  }

  /// Spreads from random vertices through both graphs alike, a few neighbours at a time so that no hub fills the
  /// picture.
  void sample() {
    constexpr std::size_t branching = 3;
    std::mt19937_64 engine;
    const auto of_first = [&](vertex u) { return vertex_pair{u, (*map_)[u]}; };
    const auto of_second = [&](vertex v) { return vertex_pair{map_->preimage(v), v}; };
    const auto spread = [&](const compact_graph& g, vertex from, const auto& spot_of) {
      if (from == unmatched) return;
      std::size_t added = 0;
      for (const vertex w : g.neighbors(from)) {
        if (added < branching) added += add(spot_of(w)) ? 1 : 0;
      }
    };
    std::size_t next = 0;
    for (const vertex root : shuffled(a_->num_vertices() + b_->num_vertices(), engine)) {
      if (full()) break;
      add(root < a_->num_vertices() ? of_first(root) : of_second(root - static_cast<vertex>(a_->num_vertices())));
      for (; next < spots.size(); ++next) {
        spread(*a_, spots[next].a, of_first);
        spread(*b_, spots[next].b, of_second);
      }
    }
  }

  /// Hops between the spots; the longest are capped, which keeps parts that are not connected in view.
  [[nodiscard]] std::vector<double> distances() const {
    const std::size_t n = spots.size();
    const auto far = static_cast<double>(n);
    std::vector<double> hops(n * n);
    for (std::size_t k = 0; k < n * n; ++k) hops[k] = in_first(k / n, k % n) || in_second(k / n, k % n) ? 1 : far;
    for (std::size_t via = 0; via < n; ++via) {
      for (std::size_t i = 0; i < n; ++i) {
        for (std::size_t j = 0; j < n; ++j) {
          hops[i * n + j] = std::min(hops[i * n + j], hops[i * n + via] + hops[via * n + j]);
        }
      }
    }
    double longest = 1;
    for (const double d : hops) longest = d < far ? std::max(longest, d) : longest;
    for (double& d : hops) d = std::min(d, longest * 0.75 + 1);
    return hops;
  }

  /// Stress layout by stochastic gradient descent (Zheng, Pawar and Goodman 2018).
  void lay_out() {
    constexpr int rounds = 30;
    const std::size_t n = spots.size();
    if (n == 0) return;
    const std::vector<double> hops = distances();
    for (std::size_t k = 0; k < n; ++k) {
      place.push_back(std::polar(std::sqrt(static_cast<double>(k)), 2.4 * static_cast<double>(k)));
    }
    std::mt19937_64 engine;
    const double first_step = std::pow(std::ranges::max(hops), 2);
    for (int round = 0; round < rounds; ++round) {
      const double step = first_step * std::pow(0.05 / first_step, round / (rounds - 1.0));
      for (const std::size_t k : shuffled(n * n, engine)) {
        if (k / n >= k % n) continue;
        const std::complex<double> gap = place[k / n] - place[k % n];
        const double length = std::max(std::sqrt(std::norm(gap)), 1e-9);
        const std::complex<double> move =
            gap * (std::min(step / (hops[k] * hops[k]), 1.0) * (length - hops[k]) / (2 * length));
        place[k / n] -= move;
        place[k % n] += move;
      }
    }
    const auto [left, right] = std::ranges::minmax(place, {}, [](auto p) { return p.real(); });
    const auto [top, bottom] = std::ranges::minmax(place, {}, [](auto p) { return p.imag(); });
    const std::complex<double> centre((left + right).real() / 2, (top + bottom).imag() / 2);
    const double extent = std::max({(right - left).real(), (bottom - top).imag(), 1.0});
    for (auto& p : place) p = (p - centre) / extent + std::complex(0.5, 0.5);
  }

  const compact_graph* a_;
  const compact_graph* b_;
  const matching* map_;
  std::size_t edges_ = 0;
};

}  // namespace swanmatch::cli
