#include "support/files.hpp"

#include <unistd.h>

#include <filesystem>
#include <iostream>
#include <swanmatch/io/read_graph.hpp>
#include <swanmatch/io/read_pairs.hpp>
#include <swanmatch/io/replace_file.hpp>
#include <swanmatch/io/write_table.hpp>

#include "support/running.hpp"

namespace swanmatch::cli {
namespace {

namespace fs = std::filesystem;

/// Whether writing one path would destroy the other. Devices and pipes hold nothing to lose.
bool same_file(const fs::path& first, const fs::path& second) {
  std::error_code missing;
  if (first == "-" || second == "-" || fs::is_other(first, missing) || fs::is_other(second, missing)) return false;
  return fs::equivalent(first, second, missing) ||
         fs::weakly_canonical(fs::absolute(first)) == fs::weakly_canonical(fs::absolute(second));
}

void require_writable(const fs::path& path) {
  if (fs::is_directory(path)) throw std::runtime_error("cannot write " + path.string() + ": it is a folder");
  const fs::path needed = fs::exists(path) ? path : fs::absolute(path).parent_path();
  if (access(needed.c_str(), W_OK) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write " + path.string());
  }
}

}  // namespace

void graph_flags::declare(arguments& /*args*/) { options = {}; }

named_graph graph_flags::load(const std::string& path, summary& /*found*/) const {
  return io::read_graph(path, options);
}

matching load_seeds(const std::string& path, const named_graph& a, const named_graph& b) {
  return io::read_matching(path, a, b, false);
}

matching load_truth(const std::string& path, const named_graph& a, const named_graph& b, summary& /*found*/) {
  return io::read_matching(path, a, b, true);
}

void write_output(const std::string& path, const std::function<void(std::ostream&)>& write) {
  clear_progress();
  if (path == "-") {
    write(std::cout);
    flush_standard_output();
  } else {
    // A pipe can block for ever, and leaves no temporary file to clear away.
    const auto lock = fs::is_other(path) ? std::unique_lock<std::mutex>() : postpone_exit();
    io::replace_file(path, write);
  }
}

void save_graph(const std::string& path, const named_graph& g) {
  write_output(path, [&](std::ostream& out) { io::write_edge_list(out, g, io::table_format_of(path)); });
}

void save_pairs(const std::string& path, const named_graph& a, const named_graph& b, const matching& map) {
  write_output(path, [&](std::ostream& out) { io::write_pairs(out, a, b, map, io::table_format_of(path)); });
}

void save_vertices(const std::string& path, const named_graph& g, const std::vector<vertex>& vertices) {
  write_output(path, [&](std::ostream& out) {
    for (const vertex v : vertices) io::write_row(out, io::table_format_of(path), {g.name(v)});
  });
}

void check_paths(const std::vector<std::string>& inputs, const std::vector<std::string>& outputs) {
  if (std::ranges::count(inputs, "-") > 1) throw usage_error("only one input can be standard input");
  if (std::ranges::count(outputs, "-") > 1) throw usage_error("only one output can be standard output");
  for (std::size_t k = 0; k < outputs.size(); ++k) {
    const auto overwritten = [&](const std::string& other) {
      return same_file(outputs[k], other == "-" ? "/dev/stdin" : other);
    };
    if (outputs[k] == "-") continue;
    if (std::ranges::any_of(inputs, overwritten)) {
      throw usage_error("the output " + outputs[k] + " would overwrite an input");
    }
    for (std::size_t earlier = 0; earlier < k; ++earlier) {
      if (same_file(outputs[k], outputs[earlier])) throw usage_error("two outputs name the file " + outputs[k]);
    }
    require_writable(outputs[k]);
  }
}

void flush_standard_output() {
  if (!std::cout.flush()) throw std::system_error(errno, std::generic_category(), "cannot write standard output");
}

}  // namespace swanmatch::cli
