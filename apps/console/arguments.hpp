#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <karst/geometry.hpp>
#include <karst/result.hpp>

namespace karst::console {

/// The words after a command's name, checked against its usage and counted from 0.
class Arguments {
public:
    /// In a usage such as "export FILE [X Y Z]", each bracket opens a group that may be left out
    /// with all that follows it. FILE, MATERIAL and TOOL are text; all else is a finite number.
    static Result<Arguments> parse(std::string_view usage, std::span<const std::string> words);

    bool has(std::size_t index) const { return index < words_.size(); }
    const std::string& text(std::size_t index) const { return words_[index]; }
    double number(std::size_t index) const { return numbers_[index]; }
    std::span<const double> numbers() const { return numbers_; }
    Vec3 vector(std::size_t first) const {
        return {number(first), number(first + 1), number(first + 2)};
    }
    WorldPos position(std::size_t first) const { return WorldPos{} + vector(first); }

private:
    std::vector<std::string> words_;
    std::vector<double> numbers_;  ///< One for each word; zero for text.
};

}  // namespace karst::console
