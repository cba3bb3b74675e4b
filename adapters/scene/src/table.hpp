#pragma once

#include <array>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <span>
#include <utility>

#include <karst/geometry.hpp>

#include "toml_value.hpp"

namespace karst::scene {

/// What the tables of one scene share.
struct Document {
    std::filesystem::path file;
    std::optional<Error> error;  ///< The first one; later ones often only follow from it.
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
        T value{};
        if (!read(key, value)) return false;
        target = std::move(value);
        return true;
    }

    /// The same for a key whose absence is a fault.
    template <class T>
    void require(std::string_view key, T& target) {
        if (!read(key, target)) missing_ = key;
    }

    /// The same for a value that is one of a few words.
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

    std::optional<Table> table(std::string_view key);
    std::vector<Table> tables(std::string_view key);

    /// Reports a fault on the line of `key`.
    void fail(std::string_view key, const Error& error);
    bool failed() const { return document_->error.has_value(); }

    /// Call it last: a key that nobody asked for is unknown. `subject` is as in "a terrain".
    void finish(std::string_view subject);

private:
    const TomlValue* find(std::string_view key);
    void fail(const TomlValue& value, const Error& error);
    bool refuse(const TomlValue& value, std::string_view wanted);

    bool convert(const TomlValue& value, double& target);
    bool convert(const TomlValue& value, std::uint64_t& target);
    bool convert(const TomlValue& value, std::string& target);
    bool convert(const TomlValue& value, std::filesystem::path& target);
    bool convert(const TomlValue& value, std::array<double, 3>& target);
    bool convert(const TomlValue& value, Vec3& target);
    bool convert(const TomlValue& value, WorldPos& target);

    const TomlValue* value_;
    Document* document_;
    std::vector<std::string_view> known_;
    std::string_view missing_;
};

}  // namespace karst::scene
