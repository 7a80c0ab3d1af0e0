#pragma once
/// \file
/// Files for the tests to read.

#include <filesystem>
#include <random>
#include <string>
#include <swanmatch/io/replace_file.hpp>

namespace reading {

namespace fs = std::filesystem;

/// A folder that lasts for one test.
struct scratch {
  fs::path folder = fs::temp_directory_path() / ("swanmatch-test-" + std::to_string(std::random_device()()));

  scratch() { fs::create_directory(folder); }
  scratch(const scratch&) = delete;
  ~scratch() {
    std::error_code ignored;
    fs::remove_all(folder, ignored);
  }

  [[nodiscard]] fs::path file(const std::string& text, const std::string& name = "table") const {
    swanmatch::io::replace_file(folder / name, [&](std::ostream& out) { out << text; });
    return folder / name;
  }
};

}  // namespace reading
