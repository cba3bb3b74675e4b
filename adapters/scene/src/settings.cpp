#include <algorithm>

#include <fmt/format.h>

#include "scene/toml_value.hpp"
#include "scene/user_text.hpp"

namespace karst::scene {
namespace {

using Type = TomlValue::Type;

constexpr std::size_t deepest_key = 8;

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (std::size_t end = text.find(separator); end != std::string_view::npos;
         end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

TomlValue value_of(std::string_view key, std::string_view text) {
    TomlValue value{.type = Type::text, .key = printable(key), .text = std::string(text)};
    value.bare = true;
    if (text.find(',') != std::string_view::npos) {
        value.type = Type::list;
        for (const std::string_view item : split(text, ',')) {
            value.items.push_back(value_of(key, item));
        }
    } else if (const std::optional<double> number = parse_number(text)) {
        value.type = Type::real;
        value.number = *number;
    } else if (const std::string word = lower_case(text); word == "true" || word == "false") {
        value.type = Type::flag;
        value.integer = word == "true" ? 1 : 0;
    }
    return value;
}

Result<> insert(TomlValue& top, std::string_view word) {
    const std::size_t sign = word.find('=');
    const std::vector<std::string_view> path = split(word.substr(0, sign), '.');
    if (sign == std::string_view::npos || path.size() > deepest_key) {
        return Error{.message = in_quotes(word) +
                                " is not a setting; write KEY=VALUE, with no "
                                "spaces, after the arguments"};
    }
    TomlValue* table = &top;
    for (std::size_t i = 0; i < path.size(); ++i) {
        const bool last = i + 1 == path.size();
        const auto found = std::ranges::find(table->items, path[i], &TomlValue::key);
        if (found == table->items.end()) {
            table = &table->items.emplace_back(
                last ? value_of(path[i], word.substr(sign + 1))
                     : TomlValue{.type = Type::table, .key = std::string(path[i])});
        } else if (last || found->type != Type::table) {
            return Error{.message = fmt::format("{} is set twice", in_quotes(path[i]))};
        } else {
            table = &*found;
        }
    }
    return {};
}

}  // namespace

Result<TomlValue> parse_settings(std::span<const std::string> words) {
    TomlValue top{.type = Type::table};
    for (const std::string& word : words) {
        if (const Result<> inserted = insert(top, word); !inserted) return inserted.error();
    }
    return top;
}

}  // namespace karst::scene
