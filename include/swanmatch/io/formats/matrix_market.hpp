#pragma once
/// \file
/// NIST's Matrix Market format, in both its coordinate and its array form.

#include <swanmatch/io/detail/graph_builder.hpp>

namespace swanmatch::io::detail {

/// Reads the entry in row i and column j as an arc from vertex i to vertex j, unless it is 0.
class matrix_market_reader {
 public:
  matrix_market_reader(const source_text& source, graph_builder& builder) : lines_(source, "%"), builder_(&builder) {
    line_reader top(source);
    const std::string banner = lowered(top.next());
    std::string_view rest = banner;
    const bool named = take_word(rest).ends_with("%matrixmarket") && take_word(rest) == "matrix";
    form_ = take_word(rest);
    field_ = take_word(rest);
    symmetry_ = take_word(rest);
    if (!named || !is_one_of(form_, {"coordinate", "array"}) ||
        !is_one_of(field_, {"real", "double", "integer", "complex", "pattern"}) ||
        !is_one_of(symmetry_, {"general", "symmetric", "skew-symmetric", "hermitian"})) {
      top.fail("expected a banner such as '%%MatrixMarket matrix coordinate real general', but found ",
               excerpt(banner));
    }
  }

  void read() {
    std::string_view rest = lines_.next();
    const auto size = lines_.take<std::size_t>(rest, "the number of rows");
    const auto columns = lines_.take<std::size_t>(rest, "the number of columns");
    if (size != columns) {
      lines_.fail("an adjacency matrix is square, but this has ", size, " rows and ", columns, " columns");
    }
    builder_->declare_numbered(size, lines_.line());
    builder_->facts.directed = symmetry_ == "general" || symmetry_ == "skew-symmetric";
    builder_->mark_as_matrix();
    if (form_ == "array") {
      read_array(size);
    } else {
      read_coordinates(size, lines_.take<std::size_t>(rest, "the number of entries"));
    }
    if (!lines_.next().empty()) lines_.fail("there are more entries than the header declares");
    if (field_ == "complex") builder_->note("the weight of a complex entry is its modulus");
  }

 private:
  void read_coordinates(std::size_t size, std::size_t count) {
    std::size_t zeros = 0;
    for (std::size_t k = 0; k < count; ++k) {
      std::string_view rest = lines_.next();
      if (rest.empty()) lines_.fail("the file ends after ", k, " of the ", count, " entries that it declares");
      const vertex row = lines_.take_vertex(rest, size);
      zeros += add_entry(row, lines_.take_vertex(rest, size), rest) ? 0 : 1;
    }
    if (zeros > 0) builder_->note("skipped ", counted(zeros, "listed zero"));
  }

  /// Column by column; of a matrix with a symmetry, only the lower triangle.
  void read_array(std::size_t size) {
    for (vertex column = 0; column < size; ++column) {
      const vertex top = symmetry_ == "general" ? 0 : column + (symmetry_ == "skew-symmetric" ? 1 : 0);
      for (vertex row = top; row < size; ++row) {
        std::string_view rest = lines_.next();
        if (rest.empty()) lines_.fail("the file ends in column ", column + 1, " of ", size);
        add_entry(row, column, rest);
      }
    }
  }

  bool add_entry(vertex row, vertex column, std::string_view& rest) {
    std::optional<double> value;
    if (field_ != "pattern") value = lines_.take<double>(rest, "a number with a decimal point");
    if (value && field_ == "complex") value = std::hypot(*value, lines_.take<double>(rest, "an imaginary part"));
    if (value == 0.0) return false;
    const bool skew = symmetry_ == "skew-symmetric";
    builder_->add_edge(row, column, direction_if(skew || symmetry_ == "general"), value, lines_.line());
    if (skew) {
      builder_->add_edge(column, row, direction::directed, value ? std::optional(-*value) : value, lines_.line());
    }
    return true;
  }

  line_reader lines_;
  graph_builder* builder_;
  std::string form_;
  std::string field_;
  std::string symmetry_;
};

}  // namespace swanmatch::io::detail
