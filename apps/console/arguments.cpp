#include "console/arguments.hpp"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include <karst/user_text.hpp>

#include "console/words.hpp"

namespace karst::console {
namespace {

bool is_text(std::string_view name) {
    return name == "FILE" || name == "MATERIAL" || name == "TOOL";
}

Result<double> parse_number(std::string_view name, std::string_view word) {
    const bool has_plus = word.starts_with('+') && !word.starts_with("+-");
    const char* const end = word.data() + word.size();
    double number = 0;
    const auto [stop, problem] = std::from_chars(word.data() + (has_plus ? 1 : 0), end, number);
    if (problem == std::errc{} && stop == end && std::isfinite(number)) return number;
    return Error{.message = fmt::format("{} is {}; it must be a finite number such as -2.5", name,
                                        in_quotes(word))};
}

}  // namespace

Result<Arguments> Arguments::parse(std::string_view usage, std::span<const std::string> words) {
    Result<std::vector<std::string>> usage_words = split_words(usage);
    if (!usage_words) return usage_words.error();
    const std::span<std::string> names = std::span(*usage_words).subspan(1);
    const bool complete = words.size() == names.size() ||
                          (words.size() < names.size() && names[words.size()].starts_with('['));
    if (!complete) {
        return Error{.message = fmt::format("{} has {} argument{}; write: {}", usage_words->front(),
                                            words.size(), words.size() == 1 ? "" : "s", usage)};
    }

    Arguments arguments;
    arguments.words_.assign(words.begin(), words.end());
    for (std::size_t i = 0; i < words.size(); ++i) {
        std::erase_if(names[i], [](char letter) { return letter == '[' || letter == ']'; });
        const Result<double> number = is_text(names[i]) ? 0.0 : parse_number(names[i], words[i]);
        if (!number) return number.error();
        arguments.numbers_.push_back(*number);
    }
    return arguments;
}

}  // namespace karst::console
