#pragma once

#include <variant>

#include <karst/geometry.hpp>

namespace karst {

struct Sphere {
    WorldPos centre = {};
    double radius = 1;  ///< Metres, above 0.
};

/// All within `radius` of the line between two points. Also the body of a character.
struct Capsule {
    WorldPos from = {}, to = {};
    double radius = 0.5;  ///< Metres, above 0.
};

using Shape = std::variant<Sphere>;

}  // namespace karst
