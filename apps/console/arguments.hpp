#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "scene/table.hpp"

namespace karst::console {

/// The form of a command.
struct Syntax {
    /// In a usage such as "export FILE [X Y Z]", each bracket opens a group that may be left out
    /// with all that follows it; and "[DX DY DZ] [MATERIAL]" takes the text alone too. A few names,
    /// such as FILE, are text; all else is a finite number.
    std::string_view usage;
    bool has_settings = false;  ///< Whether KEY=VALUE words may follow the arguments.
    std::string_view more;      ///< The usage of further parts, each begun by "and"; or empty.
};

/// The words after a command's name, checked against its syntax. Arguments are counted from 0.
class Arguments {
public:
    static Result<Arguments> parse(const Syntax& syntax, std::span<const std::string> words);

    bool has(std::size_t index) const { return index < words_.size(); }
    const std::string& text(std::size_t index) const { return words_[index]; }
    double number(std::size_t index) const { return numbers_[index]; }
    std::span<const double> numbers() const { return numbers_; }
    Vec3 vector(std::size_t first) const {
        return {number(first), number(first + 1), number(first + 2)};
    }
    WorldPos position(std::size_t first) const { return WorldPos{} + vector(first); }
    /// The box between two positions.
    Bounds bounds(std::size_t first) const;
    /// A whole number from 1 to `most`.
    Result<int> count(std::size_t index, int most) const;

    /// A command reads its settings from this, and calls `finish` before it acts.
    scene::Table& settings() { return settings_->table; }
    /// The first fault among the settings of all parts, an unknown key included.
    Result<> finish();

    /// The parts after each "and".
    std::span<Arguments> more() { return more_; }

private:
    // Behind a pointer, because the table points to the others.
    struct Settings {
        explicit Settings(scene::TomlValue words) : value(std::move(words)) {}

        scene::TomlValue value;
        scene::Document document = {};
        scene::Table table{value, document};
    };

    /// Takes its words from the front of `words`, and stops at an "and".
    static Result<Arguments> parse_part(const Syntax& syntax, std::span<const std::string>& words);

    std::string command_;
    std::vector<std::string> names_, words_;
    std::vector<double> numbers_;  ///< One for each word; zero for text.
    std::unique_ptr<Settings> settings_;
    std::vector<Arguments> more_;
};

}  // namespace karst::console
