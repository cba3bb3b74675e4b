#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include <karst/geometry.hpp>
#include <karst/result.hpp>

namespace karst::console {

using Counts = std::map<std::string, std::int64_t>;
using Lines = std::vector<std::string>;
using Numbers = std::vector<double>;
using Points = std::vector<WorldPos>;

struct Field;
/// What a command answers, before it is worded for people or for programs.
using Fields = std::vector<Field>;
using Rows = std::vector<Fields>;

struct Field {
    std::string name;
    std::variant<bool, std::int64_t, double, std::string, Vec3, WorldPos, Counts, Lines, Numbers,
                 Points, Rows>
        value;
};

/// As the enumerator is spelt.
std::string name_of(ErrorCode code);

std::string to_text(const Result<Fields>& answer);
/// One line. Bytes that are not UTF-8 become U+FFFD.
std::string to_json(const Result<Fields>& answer);

}  // namespace karst::console
