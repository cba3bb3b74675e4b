#pragma once

#include <cstdint>
#include <glm/vec2.hpp>
#include <glm/vec3.hpp>
#include <glm/vec4.hpp>
#include <karst/skin.hpp>
#include <memory>
#include <vector>

namespace karst::sandbox {

/// A plant or a prop at scale 1, in metres.
struct ModelMesh {
    struct Vertex {
        glm::vec3 position, normal;
        /// A linear colour of its own, and how much of the given colour is added to that. If this
        /// is negative, the two are multiplied.
        glm::vec4 paint;
        glm::vec2 uv{};
    };
    /// A run of triangles with one image, or with none.
    struct Part {
        std::size_t first_index = 0, index_count = 0;
        std::shared_ptr<const std::vector<std::byte>> image;
    };

    /// Edges are smooth where the skin shares its vertices, and the faces meet at under 60 degrees.
    static ModelMesh of(const Skin& skin);

    std::vector<Vertex> vertices;
    std::vector<std::uint32_t> indices;
    std::vector<Part> parts;  ///< Empty unless it is of a file.
    bool casts_shadow = true;
};

}  // namespace karst::sandbox
