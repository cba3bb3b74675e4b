#pragma once

#include <cstdint>
#include <karst/geometry.hpp>
#include <karst/result.hpp>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "scene/toml_value.hpp"

namespace karst::editor {

/// The way from a scene's top table to one within it, such as {{"volume", 2}, {"veins", 0}}.
struct TableStep {
    std::string key;
    int index = -1;  ///< In a list of tables.

    friend auto operator<=>(const TableStep&, const TableStep&) = default;
};
using Place = std::vector<TableStep>;
Place with_key(Place place, std::string_view key, int index = -1);

/// TOML as it is to be written.
struct Literal {
    std::string text;
};
using Value =
    std::variant<bool, std::int64_t, double, std::string, Vec3, std::vector<std::string>, Literal>;
using Keys = std::vector<std::pair<std::string, Value>>;
using Assignments = std::vector<std::pair<Place, Value>>;

/// In braces.
Literal table_of(const Keys& keys);

/// A scene's text. It is changed where the parser found a key, so that all else stays as the user
/// wrote it. A change that fails leaves it as it was.
class Document {
public:
    static Result<Document> parse(std::string text);

    const std::string& text() const { return text_; }
    /// Null if there is none. It is valid until the next change.
    const scene::TomlValue* find(const Place& place) const;
    const scene::TomlValue* find(Place place, std::string_view key) const;
    /// Of the tables in a list.
    int count(const Place& place, std::string_view key) const;

    /// It makes the plain tables on the way that are missing.
    Result<> set(const Place& place, std::string_view key, const Value& value);
    /// Each place ends in a key, or in an item of a list that is there. It parses the text once for
    /// all values that are only replaced.
    Result<> set_all(const Assignments& assignments);
    /// Whatever the key holds, if it is there.
    Result<> erase(const Place& place, std::string_view key);
    /// Adds a table at the end of a list, and gives its place. The first table of a list within
    /// another goes in braces, unless it `prefers_header`.
    Result<Place> append(const Place& place, std::string_view key, const Keys& keys,
                         bool prefers_header = false);
    /// These two take a table of a list. The copy follows it.
    Result<> remove(const Place& place);
    Result<Place> duplicate(const Place& place);
    /// All of a table, for `append` in any document.
    Keys keys_of(const Place& place) const;

private:
    Result<> patch(std::size_t from, std::size_t to, std::string_view text);
    Result<> insert_key(const Place& place, const std::string& key, const std::string& literal);
    Result<> cut(const Place& place);

    std::string text_;
    scene::TomlValue top_;
};

}  // namespace karst::editor
