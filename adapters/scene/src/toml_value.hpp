#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <karst/result.hpp>

namespace karst::scene {

/// A parsed TOML value, in plain types so that only one source file needs the parser's header.
struct TomlValue {
    enum class Type { integer, real, text, list, table, other };

    Type type = Type::other;
    std::string key;  ///< In its table. The items of a list have the list's key.
    std::uint32_t line = 0;
    std::int64_t integer = 0;
    double number = 0;             ///< Of an integer too.
    std::string text;              ///< Of `other`: how a message should name it.
    std::vector<TomlValue> items;  ///< Of a list or a table, in the order of the file.
};

/// Gives the top table. An error begins with `file_name` and the line.
Result<TomlValue> parse_toml(std::string_view text, std::string_view file_name);

}  // namespace karst::scene
