#pragma once

#include <array>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <set>
#include <span>
#include <utility>

#include <karst/fields.hpp>

#include "scene/toml_value.hpp"

namespace karst::scene {

/// The numbers that a key accepts.
using Range = FieldRange;

inline constexpr Range lengths{0, max_coordinate, "m", true};
inline constexpr Range coordinates{-max_coordinate, max_coordinate, "m"};
inline constexpr Range fractions{0, 1};

/// What the tables of one scene, or of one command, share.
struct Document {
    std::filesystem::path file;  ///< Empty for a command.
    std::optional<Error> error;  ///< The first one; later ones often only follow from it.
    std::vector<std::string> warnings;
    std::set<std::string> saved_volumes;  ///< See read_scene_for_saved.
    std::string_view text;                ///< Of the file.
};

/// Reads the keys of one table into definitions. A fault goes to the document and reading goes on,
/// so that a key costs its reader one line. Keys are string literals.
class Table {
public:
    Table(const TomlValue& value, Document& document) : value_(&value), document_(&document) {}

    /// Leaves `target` at its default, and gives false, if the key is absent or its value is wrong.
    template <class T>
    bool read(std::string_view key, T& target) {
        const TomlValue* value = find(key);
        return value != nullptr && convert(*value, target);
    }

    template <class T>
    bool read(std::string_view key, std::optional<T>& target) {
        if (is_none(key)) {
            target.reset();
            return false;
        }
        T value{};
        if (!read(key, value)) return false;
        target = std::move(value);
        return true;
    }

    /// The same for a number, or a list of numbers, that must be in a range.
    template <class T>
    bool read(std::string_view key, T& target, Range range) {
        return is_within(key, range) && read(key, target);
    }

    /// The same for a key whose absence is a fault.
    template <class T, class... Limits>
    bool require(std::string_view key, T& target, Limits... range) {
        if (!has(key)) missing_ = key;
        return read(key, target, range...);
    }
    void require_name(std::string_view key, std::string& target);

    /// Has `reader` read the table under `key`, if there is one, and finishes that.
    template <class T>
    void nest(std::string_view key, T& target, void (*reader)(Table&, T&)) {
        std::optional<Table> inner = table(key);
        if (!inner) return;
        reader(*inner, target);
        inner->finish(key);
    }

    template <class T>
    void nest(std::string_view key, std::optional<T>& target, void (*reader)(Table&, T&)) {
        if (is_none(key)) {
            target.reset();
        } else if (has(key)) {
            nest(key, target ? *target : target.emplace(), reader);
        }
    }

    /// Reads a value that is one of a few words.
    template <class T>
    bool choose(std::string_view key, T& target,
                std::initializer_list<std::pair<std::string_view, T>> choices) {
        std::vector<std::string_view> words;
        for (const auto& choice : choices) words.push_back(choice.first);
        const std::optional<std::size_t> index = choose(key, words);
        if (index) target = choices.begin()[*index].second;
        return index.has_value();
    }
    std::optional<std::size_t> choose(std::string_view key,
                                      std::span<const std::string_view> words);

    bool has(std::string_view key) { return find(key) != nullptr; }
    /// Whether its value is that word, in any case.
    bool says(std::string_view key, std::string_view word);
    /// A command takes back what is optional with the word "none".
    bool is_none(std::string_view key);
    std::optional<Table> table(std::string_view key);
    std::vector<Table> tables(std::string_view key, std::size_t most = SIZE_MAX);

    /// Reports a fault on the line of `key`.
    void fail(std::string_view key, const Error& error);
    /// The same with the line and the column of one byte of the key's text.
    void fail_within(std::string_view key, std::size_t offset, const Error& error);
    /// The same for a volume's file that cannot be read. It gives true, and only warns, if another
    /// shape may stand in.
    bool fail_or_stand_in(std::string_view key, const Error& error);
    void warn(std::string warning) { document_->warnings.push_back(std::move(warning)); }
    bool failed() const { return document_->error.has_value(); }

    /// Call it last: a key that nobody asked for is unknown. `subject` is as in "a terrain".
    void finish(std::string_view subject);

private:
    const TomlValue* find(std::string_view key);
    bool is_within(std::string_view key, Range range);
    void fail(const TomlValue& value, const Error& error);
    bool refuse(const TomlValue& value, std::string_view wanted);

    bool convert(const TomlValue& value, double& target);
    bool convert(const TomlValue& value, bool& target);
    bool convert(const TomlValue& value, int& target);
    bool convert(const TomlValue& value, std::uint32_t& target);
    bool convert(const TomlValue& value, std::int64_t& target);
    bool convert(const TomlValue& value, std::uint64_t& target);
    bool convert(const TomlValue& value, std::string& target);
    bool convert(const TomlValue& value, std::filesystem::path& target);
    bool convert(const TomlValue& value, std::array<double, 3>& target);
    bool convert(const TomlValue& value, Vec3& target);
    bool convert(const TomlValue& value, WorldPos& target);
    bool convert(const TomlValue& value, Rotation& target);
    bool convert(const TomlValue& value, std::vector<double>& target);
    bool convert(const TomlValue& value, std::vector<std::string>& target);
    /// One file, or a list of them.
    bool convert(const TomlValue& value, std::vector<std::filesystem::path>& target);
    template <class T>
    bool convert_whole(const TomlValue& value, T& target);
    template <class T>
    bool convert_list(const TomlValue& value, std::vector<T>& target);

    const TomlValue* value_;
    Document* document_;
    std::vector<std::string_view> known_;
    std::string_view missing_;
};

}  // namespace karst::scene
