#include "console/arguments.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "console/words.hpp"
#include "scene/user_text.hpp"

namespace karst::console {
namespace {

bool is_text(std::string_view name) {
    constexpr std::array<std::string_view, 17> names = {
        "ACTION",   "BRUSH", "DIRECTION", "FILE", "GENERATOR", "ID",   "KEY",  "KIND",  "MARK",
        "MATERIAL", "NAME",  "STATE",     "TEXT", "TOOL",      "TYPE", "VIEW", "VOLUME"};
    return std::ranges::find(names, name) != names.end();
}

bool is_optional_text(std::string_view name) {
    return name.starts_with('[') && name.ends_with(']') && is_text(name.substr(1, name.size() - 2));
}

bool is_setting(std::string_view word) { return word.find('=') != std::string_view::npos; }

/// How many of the words are arguments, and how many are those and settings. Text that a command
/// needs is an argument whatever it says.
std::pair<std::size_t, std::size_t> measure(const Syntax& syntax,
                                            std::span<const std::string> names,
                                            std::span<const std::string> words) {
    const auto is_optional = [](const std::string& name) { return name.starts_with('['); };
    const auto needed =
        static_cast<std::size_t>(std::ranges::find_if(names, is_optional) - names.begin());
    std::size_t arguments = 0;
    std::size_t end = 0;
    for (; end < words.size(); ++end) {
        const bool is_literal = arguments == end && end < needed && is_text(names[end]);
        if (!is_literal && !syntax.more.empty() && lower_case(words[end]) == "and") break;
        const bool begins_settings = !is_literal && syntax.has_settings && is_setting(words[end]);
        if (arguments == end && !begins_settings) ++arguments;
    }
    return {arguments, end};
}

}  // namespace

Result<Arguments> Arguments::parse(const Syntax& syntax, std::span<const std::string> words) {
    Result<Arguments> first = parse_part(syntax, words);
    while (first && !words.empty()) {
        words = words.subspan(1);
        Result<Arguments> part = parse_part({syntax.more, syntax.has_settings, syntax.more}, words);
        if (!part) return part;
        part->command_ = first->command_;
        first->more_.push_back(*std::move(part));
    }
    return first;
}

Result<Arguments> Arguments::parse_part(const Syntax& syntax, std::span<const std::string>& words) {
    Result<std::vector<std::string>> usage_words = split_words(syntax.usage);
    if (!usage_words) return usage_words.error();
    Arguments part;
    part.command_ = usage_words->front();
    part.names_.assign(usage_words->begin() + 1, usage_words->end());

    const auto [count, end] = measure(syntax, part.names_, words);
    // Text in the place of numbers that may be left out is the text that follows them.
    if (count > 0 && count < part.names_.size() && part.names_[count - 1].starts_with('[') &&
        is_optional_text(part.names_.back()) && !parse_number(words[count - 1])) {
        part.names_[count - 1] = part.names_.back();
        part.names_.resize(count);
    }
    const bool complete = count == part.names_.size() ||
                          (count < part.names_.size() && part.names_[count].starts_with('['));
    if (!complete) {
        return Error{.message = fmt::format("{} has {} argument{}; write: {}", part.command_, count,
                                            count == 1 ? "" : "s", syntax.usage)};
    }
    for (std::size_t i = 0; i < count; ++i) {
        std::string& name = part.names_[i];
        std::erase_if(name, [](char letter) { return letter == '[' || letter == ']'; });
        const std::optional<double> number = is_text(name) ? 0.0 : parse_number(words[i]);
        if (!number) {
            return Error{.message = fmt::format("{} is {}; it must be a finite number such as -2.5",
                                                name, in_quotes(words[i]))};
        }
        part.words_.push_back(words[i]);
        part.numbers_.push_back(*number);
    }

    Result<scene::TomlValue> settings = scene::parse_settings(words.subspan(count, end - count));
    if (!settings) return settings.error();
    part.settings_ = std::make_unique<Settings>(*std::move(settings));
    words = words.subspan(end);
    return part;
}

Bounds Arguments::bounds(std::size_t first) const {
    const WorldPos a = position(first);
    const WorldPos b = position(first + 3);
    return {{std::min(a.x, b.x), std::min(a.y, b.y), std::min(a.z, b.z)},
            {std::max(a.x, b.x), std::max(a.y, b.y), std::max(a.z, b.z)}};
}

Result<int> Arguments::count(std::size_t index, int most) const {
    const double value = number(index);
    if (value >= 1 && value <= most && value == std::floor(value)) return static_cast<int>(value);
    return Error{.message = fmt::format("{} is {}; it must be a whole number from 1 to {}",
                                        names_[index], value, most)};
}

Result<> Arguments::finish() {
    settings().finish(command_);
    if (settings().failed()) return *settings_->document.error;
    for (Arguments& part : more_) {
        if (Result<> finished = part.finish(); !finished) return finished;
    }
    return {};
}

}  // namespace karst::console
