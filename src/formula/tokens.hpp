#pragma once

#include <string_view>
#include <vector>

namespace karst::detail::formula {

struct Token {
    enum class Kind {
        name,
        number,
        quoted,  ///< With its quotes.
        sign,    ///< Any other character, or a comparison of two.
        unclosed_quote,
        end,
    };

    Kind kind = Kind::end;
    std::string_view text;  ///< Within the formula. That of the end is empty.
    bool starts_line = false;
};

/// Without spaces and comments. The last is the end, and lies right behind the one before.
std::vector<Token> tokens_of(std::string_view text);

/// The text without a byte order mark.
std::string_view without_mark(std::string_view text);

}  // namespace karst::detail::formula
