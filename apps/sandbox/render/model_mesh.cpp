#include "sandbox/render/model_mesh.hpp"

#include <algorithm>
#include <glm/geometric.hpp>
#include <numeric>

#include "sandbox/render/assets.hpp"

namespace karst::sandbox {
namespace {

glm::vec3 corner_of(const Skin& skin, std::size_t index) {
    const Float3 at = skin.vertices[skin.indices[index]].position;
    return {at.x, at.y, at.z};
}

glm::vec3 unit_or_up(glm::vec3 v) {
    return glm::length(v) > 0 ? glm::normalize(v) : glm::vec3(0, 1, 0);
}

}  // namespace

ModelMesh ModelMesh::of(const Skin& skin) {
    std::vector<glm::vec3> faces(skin.triangle_finishes.size());
    std::vector<glm::vec3> sums(skin.vertices.size(), glm::vec3(0));
    for (std::size_t face = 0; face < faces.size(); ++face) {
        const glm::vec3 first = corner_of(skin, 3 * face);
        faces[face] = glm::cross(corner_of(skin, 3 * face + 1) - first,
                                 corner_of(skin, 3 * face + 2) - first);
        for (std::size_t i = 3 * face; i < 3 * face + 3; ++i) sums[skin.indices[i]] += faces[face];
    }
    std::vector<std::size_t> order(faces.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {},
                             [&](std::size_t face) { return skin.triangle_finishes[face]; });

    ModelMesh mesh;
    mesh.vertices.reserve(skin.indices.size());
    for (const std::size_t face : order) {
        const Finish& finish = skin.finishes[skin.triangle_finishes[face]];
        if (mesh.parts.empty() || mesh.parts.back().image != finish.image)
            mesh.parts.push_back({mesh.vertices.size(), 0, finish.image});
        mesh.parts.back().index_count += 3;
        const glm::vec3 flat = unit_or_up(faces[face]);
        for (std::size_t i = 3 * face; i < 3 * face + 3; ++i) {
            const auto& [position, uv, bytes] = skin.vertices[skin.indices[i]];
            const glm::vec3 smooth = unit_or_up(sums[skin.indices[i]]);
            const glm::vec3 colour =
                to_linear(finish.colour) *
                to_linear({bytes[0] / 255.0, bytes[1] / 255.0, bytes[2] / 255.0});
            mesh.vertices.push_back({corner_of(skin, i),
                                     glm::dot(flat, smooth) > 0.86F ? smooth : flat,
                                     {colour, -1},
                                     {uv.x, uv.y}});
        }
    }
    mesh.indices.resize(mesh.vertices.size());
    std::iota(mesh.indices.begin(), mesh.indices.end(), 0);
    return mesh;
}

}  // namespace karst::sandbox
