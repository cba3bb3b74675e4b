#pragma once

#include <cstdio>
#include <string>
#include <string_view>

#include "console/fields.hpp"
#include "scene/user_text.hpp"

namespace karst::cli {

/// Writes and flushes one line. False if nobody can read it.
inline bool print_line(std::FILE* stream, std::string line) {
    line += '\n';
    return std::fwrite(line.data(), 1, line.size(), stream) == line.size() &&
           std::fflush(stream) == 0;
}

inline void log_line(std::string_view text) { print_line(stderr, "karst: " + printable(text)); }

/// For a program that has one answer to give.
inline void print_answer(const Result<console::Fields>& fields, bool json) {
    if (json) {
        print_line(stdout, console::to_json(fields));
    } else if (fields) {
        print_line(stdout, console::to_text(fields));
    }
    if (!fields) log_line(fields.error().message);
}

}  // namespace karst::cli
