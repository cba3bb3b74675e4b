#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include <fmt/format.h>

#include <karst/parse_number.hpp>

#include "scene/user_text.hpp"

namespace karst {
namespace {

constexpr std::size_t longest_quote = 200;

/// The fewest insertions, deletions, changes and swaps of neighbours that turn `a` into `b`.
std::size_t typing_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(row.begin(), row.end(), std::size_t{0});
    std::vector<std::size_t> above = row;
    for (std::size_t i = 1; i <= a.size(); ++i) {
        const std::vector<std::size_t> two_above = above;
        above = row;
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            const std::size_t change = a[i - 1] == b[j - 1] ? 0 : 1;
            row[j] = std::min({above[j] + 1, row[j - 1] + 1, above[j - 1] + change});
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
                row[j] = std::min(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return row.back();
}

}  // namespace

std::string printable(std::string_view text) {
    std::string result;
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        if (code < 0x20 || code == 0x7f) {
            result += fmt::format("\\x{:02x}", code);
        } else {
            result += letter;
        }
    }
    return result;
}

std::string in_quotes(std::string_view text) {
    return fmt::format("\"{}{}\"", printable(text.substr(0, longest_quote)),
                       text.size() > longest_quote ? "..." : "");
}

std::string lower_case(std::string_view text) {
    std::string result(text);
    for (char& letter : result) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    return result;
}

std::string suggest(std::string_view word, std::span<const std::string_view> choices) {
    const std::string typed = lower_case(word.substr(0, longest_quote));
    // With more than a third of its letters wrong, it is another word and not a slip.
    std::size_t best = typed.size() / 3 + 1;
    std::string_view nearest;
    std::string all;
    for (const std::string_view choice : choices) {
        const std::size_t distance = typing_distance(typed, choice);
        if (distance < best) {
            best = distance;
            nearest = choice;
        }
        all += (all.empty() ? "" : ", ") + std::string(choice);
    }
    if (nearest.empty()) return "the choices are: " + all;
    return fmt::format("did you mean {}?", in_quotes(nearest));
}

Result<std::size_t> find_word(std::string_view subject, std::string_view word,
                              std::span<const std::string_view> choices) {
    const auto found = std::ranges::find(choices, lower_case(word));
    if (found != choices.end()) return static_cast<std::size_t>(found - choices.begin());
    return Error{.message = fmt::format("unknown {} {}; {}", subject, in_quotes(word),
                                        suggest(word, choices))};
}

std::optional<double> parse_number(std::string_view word) {
    if (word.starts_with('+') && !word.starts_with("+-")) word.remove_prefix(1);
    const std::optional number = detail::parse_number<double>(word);
    return number && std::isfinite(*number) ? number : std::nullopt;
}

std::filesystem::path path_from_text(std::string_view text) {
    return std::u8string(text.begin(), text.end());
}

std::filesystem::path portable_path(std::string text) {
    std::ranges::replace(text, '\\', '/');
    return path_from_text(text);
}

std::string printable_path(const std::filesystem::path& path) {
    const std::u8string text = path.u8string();
    return printable(std::string(text.begin(), text.end()));
}

}  // namespace karst
