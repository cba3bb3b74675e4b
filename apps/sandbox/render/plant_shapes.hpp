#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

namespace karst::sandbox {

/// A plant at scale 1, in metres from its foot.
struct PlantShape {
    struct Vertex {
        glm::vec3 position, normal;
        glm::vec4 paint;  ///< A linear colour of its own, and how much of the type's is added.
    };

    std::vector<Vertex> vertices;
    std::vector<std::uint16_t> indices;
    bool casts_shadow = true;
};

/// A name that it does not know gives a bush.
PlantShape make_plant_shape(std::string_view model);

}  // namespace karst::sandbox
