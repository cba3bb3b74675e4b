#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include <karst/parse_number.hpp>

// Each `take` removes what it gives from the front of the text.
namespace karst::formats {

inline constexpr std::string_view blanks = " \t\r\n";

/// Without its end, which may be LF, CRLF or CR.
inline std::string_view take_line(std::string_view& text) {
    const auto end = std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; });
    const std::string_view line(text.begin(), end);
    text.remove_prefix(line.size());
    if (!text.empty()) text.remove_prefix(text.starts_with("\r\n") ? 2 : 1);
    return line;
}

/// Empty if there is none left.
inline std::string_view take_word(std::string_view& text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    const std::string_view word = text.substr(0, text.find_first_of(blanks));
    text.remove_prefix(word.size());
    return word;
}

inline std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
    return text.substr(0, text.find_last_not_of(blanks) + 1);
}

template <class Number>
std::optional<Number> to_number(std::string_view word) {
    if (word.starts_with('+')) word.remove_prefix(1);
    return detail::parse_number<Number>(word);
}

}  // namespace karst::formats
