#pragma once
/// \file
/// A file's text, for a format that the library does not read.

#include <filesystem>
#include <string>
#include <swanmatch/io/detail/load_text.hpp>

namespace swanmatch::io {

/// The text of a file, or of standard input for "-": decompressed, in UTF-8, and with line feeds for line ends.
/// \throws read_error if the file is missing, binary or past a limit.
inline std::string read_text(const std::filesystem::path& path, const read_options& options = {}) {
  return detail::load_text(path, options).text;
}

}  // namespace swanmatch::io
