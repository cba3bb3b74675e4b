#include <algorithm>

#include <fmt/format.h>
#include <toml++/toml.h>

#include "disk/text.hpp"
#include "scene/toml_value.hpp"
#include "scene/user_text.hpp"

namespace karst::scene {
namespace {

// The parser limits how deep lists nest but not how many parts a dotted key has, and it walks and
// frees the resulting tables recursively.
constexpr std::ptrdiff_t most_dots_in_a_line = 4096;

/// Finds the bytes at the parser's positions, whose columns count code points.
class Lines {
public:
    /// The first begins at `start`.
    Lines(std::string_view text, std::size_t start) : text_(text), starts_{start} {
        for (std::size_t at = text.find('\n'); at != std::string_view::npos;
             at = text.find('\n', at + 1))
            starts_.push_back(at + 1);
    }

    std::size_t offset_of(toml::source_position position) const {
        if (position.line == 0 || position.line > starts_.size()) return text_.size();
        std::size_t at = starts_[position.line - 1];
        for (std::uint32_t column = 1; column < position.column && at < text_.size(); ++column) {
            do ++at;
            while (at < text_.size() && (text_[at] & 0xC0) == 0x80);
        }
        return at;
    }

private:
    std::string_view text_;
    std::vector<std::size_t> starts_;
};

TomlValue convert(const toml::node& node, std::string_view key, const Lines& lines) {
    TomlValue value{.key = std::string(key),
                    .line = node.source().begin.line,
                    .begin = lines.offset_of(node.source().begin),
                    .end = lines.offset_of(node.source().end)};
    if (const auto* table = node.as_table()) {
        value.type = TomlValue::Type::table;
        for (const auto& [name, item] : *table)
            value.items.push_back(convert(item, name.str(), lines));
        std::ranges::stable_sort(value.items, {}, &TomlValue::line);
    } else if (const auto* list = node.as_array()) {
        value.type = TomlValue::Type::list;
        for (const toml::node& item : *list) value.items.push_back(convert(item, key, lines));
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

/// How many bytes of a string's literal make up its next piece, and how many that stands for.
std::pair<std::size_t, std::size_t> next_piece(std::string_view rest, bool has_escapes) {
    if (rest.starts_with("\r\n")) return {2, 1};
    if (!has_escapes || rest[0] != '\\') return {1, 1};
    const std::size_t next = rest.find_first_not_of(" \t\r\n", 1);
    if (next > 1) return {next, 0};
    if (rest[1] != 'u' && rest[1] != 'U') return {2, 1};
    const std::size_t digits = rest[1] == 'u' ? 4 : 8;
    const unsigned long code = std::stoul(std::string(rest.substr(2, digits)), nullptr, 16);
    return {2 + digits, code < 0x80 ? 1 : code < 0x800 ? 2 : code < 0x10000 ? 3 : 4};
}

}  // namespace

std::string place_within(const TomlValue& string, std::size_t offset, std::string_view file) {
    std::string_view rest = file.substr(string.begin, string.end - string.begin);
    const bool has_escapes = rest.starts_with('"');
    const bool is_multiline = rest.starts_with("'''") || rest.starts_with(R"(""")");
    rest.remove_prefix(is_multiline ? 3 : 1);
    // A line break right after the quotes is no part of it.
    if (rest.starts_with('\r') || rest.starts_with('\n')) rest.remove_prefix(rest.find('\n') + 1);
    while (!rest.empty()) {
        const auto [written, meant] = next_piece(rest, has_escapes);
        if (meant > offset) break;
        offset -= meant;
        rest.remove_prefix(written);
    }
    const std::string_view before = file.substr(0, rest.data() - file.data());
    const auto starts_character = [](char byte) { return (byte & 0xC0) != 0x80; };
    std::string_view line = before.substr(before.rfind('\n') + 1);
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    return fmt::format("{}:{}", std::ranges::count(before, '\n') + 1,
                       std::ranges::count_if(line, starts_character) + 1);
}

Result<TomlValue> parse_toml(std::string_view text, std::string_view file_name) {
    const Result<std::string_view> plain = disk::as_text(text);
    if (!plain)
        return Error{plain.error().code, fmt::format("{}: {}", file_name, plain.error().message)};
    if (const std::size_t line = find_overlong_key(text)) {
        return Error{ErrorCode::too_large,
                     fmt::format("{}:{}: the line has more than {} dots; split it", file_name, line,
                                 most_dots_in_a_line)};
    }
    try {
        return convert(toml::parse(*plain), "", Lines(text, text.size() - plain->size()));
    } catch (const toml::parse_error& error) {
        return Error{
            ErrorCode::corrupt_data,
            fmt::format("{}:{}: not valid TOML: {}{}", file_name, error.source().begin.line,
                        printable(error.description()), advice_for(error.description()))};
    }
}

}  // namespace karst::scene
