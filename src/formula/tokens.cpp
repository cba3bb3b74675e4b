#include "formula/tokens.hpp"

#include <algorithm>

namespace karst::detail::formula {
namespace {

constexpr std::string_view no_break_space = "\xC2\xA0";

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Names may have the letters of any script.
bool is_letter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
           static_cast<unsigned char>(c) >= 0x80;
}

/// Of a name or a number. A number takes in letters too, so that "2x" is refused as a whole.
std::size_t word_length(std::string_view text, bool is_number) {
    std::size_t size = 1;
    for (; size < text.size() && !text.substr(size).starts_with(no_break_space); ++size) {
        const char c = text[size];
        const bool is_exponent = (c == '+' || c == '-') && (text[size - 1] | 0x20) == 'e';
        if (!is_letter(c) && !is_digit(c) && !(is_number && (c == '.' || is_exponent))) break;
    }
    return size;
}

Token first_token(std::string_view text) {
    using enum Token::Kind;
    const char first = text[0];
    const char second = text.size() > 1 ? text[1] : ' ';
    if (is_letter(first)) return {name, text.substr(0, word_length(text, false))};
    if (is_digit(first) || (first == '.' && is_digit(second)))
        return {number, text.substr(0, word_length(text, true))};
    if (first == '"' || first == '\'') {
        const std::size_t last = text.find_first_of(first == '"' ? "\"\n" : "'\n", 1);
        if (last == std::string_view::npos || text[last] == '\n')
            return {unclosed_quote, text.substr(0, last)};
        return {quoted, text.substr(0, last + 1)};
    }
    const bool is_pair =
        second == '=' && std::string_view("<>=!").find(first) != std::string_view::npos;
    return {sign, text.substr(0, is_pair ? 2 : 1)};
}

}  // namespace

std::string_view without_mark(std::string_view text) {
    return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::vector<Token> tokens_of(std::string_view text) {
    text = without_mark(text);
    std::vector<Token> tokens;
    std::string_view end = text.substr(0, 0);
    for (bool starts_line = true; !text.empty();) {
        std::size_t size = 1;
        if (text[0] == '#') {
            size = std::min(text.find('\n'), text.size());
        } else if (text.starts_with(no_break_space)) {
            size = no_break_space.size();
        } else if (text[0] == '\n') {
            starts_line = true;
        } else if (text[0] != ' ' && text[0] != '\t' && text[0] != '\r') {
            tokens.push_back(first_token(text));
            tokens.back().starts_line = starts_line;
            starts_line = false;
            size = tokens.back().text.size();
            end = text.substr(size, 0);
        }
        text.remove_prefix(size);
    }
    tokens.push_back({Token::Kind::end, end, true});
    return tokens;
}

}  // namespace karst::detail::formula
