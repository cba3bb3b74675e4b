#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <karst/result.hpp>

namespace karst::scene {

/// A parsed TOML value, in plain types so that only one source file needs the parser's header.
struct TomlValue {
    enum class Type { integer, real, flag, text, list, table, other };

    Type type = Type::other;
    std::string key;  ///< In its table. The items of a list have the list's key.
    std::uint32_t line = 0;
    std::int64_t integer = 0;      ///< Of a flag: 1 if it is true.
    double number = 0;             ///< Of an integer too.
    std::string text;              ///< Of a flag or `other`: how a message should name it.
    std::vector<TomlValue> items;  ///< Of a list or a table, in the order of the file.
    /// Typed in a command, where no quotes or brackets show the type: it also reads as `text`, and
    /// as a list of one.
    bool bare = false;
    /// The bytes of the text that hold it. Of a table with a header, they are the header.
    std::size_t begin = 0, end = 0;
};

/// Gives the top table. An error begins with `file_name` and the line.
Result<TomlValue> parse_toml(std::string_view text, std::string_view file_name);

/// Where a byte of a string is written in the `file` that it was parsed from, as "line:column".
std::string place_within(const TomlValue& string, std::size_t offset, std::string_view file);

/// The top table from a command's words, such as `power=2`, `shape=box` and `tool.size=1,2,3`.
Result<TomlValue> parse_settings(std::span<const std::string> words);

}  // namespace karst::scene
