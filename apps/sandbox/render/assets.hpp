#pragma once

#include <array>
#include <cmath>
#include <filesystem>
#include <glm/vec3.hpp>
#include <karst/material.hpp>
#include <string>
#include <vector>

namespace karst::sandbox {

/// Where the renderer looks for the user's files, and what has gone wrong with them.
struct Assets {
    std::filesystem::path folder;
    std::vector<std::string> warnings;
};

/// The inverse of what `develop` does in the shaders.
inline glm::vec3 to_linear(const std::array<double, 3>& srgb) {
    return {std::pow(srgb[0], 2.2), std::pow(srgb[1], 2.2), std::pow(srgb[2], 2.2)};
}

/// What multiplies a file's own colours. The grey of a colour that was never set leaves them alone.
inline glm::vec3 to_tint(const std::array<double, 3>& srgb) {
    return srgb == Look{}.colour ? glm::vec3(1) : to_linear(srgb);
}

}  // namespace karst::sandbox
