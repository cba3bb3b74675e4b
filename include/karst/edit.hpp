#pragma once

#include <string>
#include <variant>
#include <vector>

#include <karst/ids.hpp>
#include <karst/material.hpp>
#include <karst/shapes.hpp>

namespace karst {

/// Removes the rock inside the shapes.
struct Dig {
    std::vector<Shape> shapes;  ///< 1 to 256.
};

/// Fills the air inside the shapes. Rock that is there already keeps its material.
struct Build {
    std::vector<Shape> shapes;  ///< 1 to 256.
    std::string material;
};

using Edit = std::variant<Dig, Build>;

struct EditOptions {
    VolumeId volume = {};  ///< Edit this volume only. None: every volume that the edit touches.
};

/// The world's count changes by exactly `built − dug − fell`.
struct EditResult {
    bool changed = false;  ///< False if the edit left every voxel as it was.
    Amounts dug, built;
    Amounts fell;  ///< Cut loose.
};

}  // namespace karst
