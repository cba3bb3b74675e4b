#include "console/words.hpp"

#include <array>

#include <fmt/format.h>

#include "console/console.hpp"
#include "disk/text.hpp"
#include "scene/user_text.hpp"

namespace karst::console {
namespace {

/// The bytes of the space that `text` begins with, or zero. The last is a no-break space, as from a
/// web page.
std::size_t leading_space(std::string_view text) {
    constexpr std::array<std::string_view, 5> spaces = {" ", "\t", "\r", "\n", "\xc2\xa0"};
    for (const std::string_view space : spaces) {
        if (text.starts_with(space)) return space.size();
    }
    return 0;
}

bool ends_word(std::string_view rest) {
    return rest.empty() || rest.front() == '#' || leading_space(rest) > 0;
}

bool opens_quote(std::string_view word, std::size_t at) {
    return (word[at] == '"' || word[at] == '\'') && (at == 0 || word[at - 1] == '=');
}

}  // namespace

Result<std::vector<std::string>> split_words(std::string_view line) {
    if (line.size() > max_line_bytes) {
        return Error{ErrorCode::too_large,
                     fmt::format("the line is longer than {} bytes", max_line_bytes)};
    }
    const Result<std::string_view> text = disk::as_text(line);
    if (!text) return Error{.message = text.error().message};
    line = *text;
    std::vector<std::string> words;
    while (!line.empty() && line.front() != '#') {
        if (const std::size_t space = leading_space(line); space > 0) {
            line.remove_prefix(space);
            continue;
        }
        std::size_t plain = 0;
        while (!ends_word(line.substr(plain)) && !opens_quote(line, plain)) ++plain;
        std::string& word = words.emplace_back(line.substr(0, plain));
        line.remove_prefix(plain);
        if (ends_word(line)) continue;

        const std::size_t end = line.find(line.front(), 1);
        if (end == std::string_view::npos || !ends_word(line.substr(end + 1))) {
            return Error{.message = fmt::format("{} needs a closing quote, then a space",
                                                printable(line.substr(0, 80)))};
        }
        word += line.substr(1, end - 1);
        line.remove_prefix(end + 1);
    }
    return words;
}

}  // namespace karst::console
