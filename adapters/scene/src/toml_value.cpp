#include <karst/toml_value.hpp>

#include <algorithm>

#include <fmt/format.h>
#include <toml++/toml.h>

#include <karst/user_text.hpp>

namespace karst::scene {
namespace {

// The parser limits how deep lists nest but not how many parts a dotted key has, and it walks and
// frees the resulting tables recursively.
constexpr std::ptrdiff_t most_dots_in_a_line = 4096;

TomlValue convert(const toml::node& node, std::string_view key) {
    TomlValue value{.key = std::string(key), .line = node.source().begin.line};
    if (const auto* table = node.as_table()) {
        value.type = TomlValue::Type::table;
        for (const auto& [name, item] : *table) value.items.push_back(convert(item, name.str()));
        std::ranges::stable_sort(value.items, {}, &TomlValue::line);
    } else if (const auto* list = node.as_array()) {
        value.type = TomlValue::Type::list;
        for (const toml::node& item : *list) value.items.push_back(convert(item, key));
    } else if (const auto* text = node.as_string()) {
        value.type = TomlValue::Type::text;
        value.text = text->get();
    } else if (const auto* integer = node.as_integer()) {
        value.type = TomlValue::Type::integer;
        value.integer = integer->get();
        value.number = static_cast<double>(value.integer);
    } else if (const auto* real = node.as_floating_point()) {
        value.type = TomlValue::Type::real;
        value.number = real->get();
    } else if (const auto* flag = node.as_boolean()) {
        value.type = TomlValue::Type::flag;
        value.integer = flag->get() ? 1 : 0;
        value.text = flag->get() ? "true" : "false";
    } else {
        value.text = "a date or a time";
    }
    return value;
}

/// The number of the first line with too many dots, or zero.
std::size_t find_overlong_key(std::string_view text) {
    std::size_t line = 1;
    std::ptrdiff_t dots = 0;
    for (const char letter : text) {
        if (letter == '.' && ++dots > most_dots_in_a_line) return line;
        if (letter == '\n') {
            ++line;
            dots = 0;
        }
    }
    return 0;
}

std::string_view advice_for(std::string_view description) {
    if (description.find("escape") != std::string_view::npos ||
        description.find("unicode scalar") != std::string_view::npos) {
        return "; write a path with forward slashes, or put it in single quotes";
    }
    if (description.find("utf-8") != std::string_view::npos) return "; save the scene as UTF-8";
    return "";
}

}  // namespace

Result<TomlValue> parse_toml(std::string_view text, std::string_view file_name) {
    if (text.find('\0') != std::string_view::npos) {
        return Error{
            ErrorCode::corrupt_data,
            fmt::format("{} is binary or UTF-16; a scene is TOML text, saved as UTF-8", file_name)};
    }
    if (const std::size_t line = find_overlong_key(text)) {
        return Error{ErrorCode::too_large,
                     fmt::format("{}:{}: the line has more than {} dots; split it", file_name, line,
                                 most_dots_in_a_line)};
    }
    try {
        return convert(toml::parse(text), "");
    } catch (const toml::parse_error& error) {
        return Error{
            ErrorCode::corrupt_data,
            fmt::format("{}:{}: not valid TOML: {}{}", file_name, error.source().begin.line,
                        printable(error.description()), advice_for(error.description()))};
    }
}

}  // namespace karst::scene
