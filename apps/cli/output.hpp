#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include <karst/user_text.hpp>

namespace karst::cli {

/// Writes and flushes one line. False if nobody can read it.
inline bool print_line(std::FILE* stream, std::string line) {
    line += '\n';
    return std::fwrite(line.data(), 1, line.size(), stream) == line.size() &&
           std::fflush(stream) == 0;
}

inline void log_line(std::string_view text) { print_line(stderr, "karst: " + printable(text)); }

}  // namespace karst::cli
