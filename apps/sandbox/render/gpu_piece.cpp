#include "sandbox/render/gpu_piece.hpp"

#include <cstddef>
#include <vector>

#include <algorithm>
#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include "sandbox/render/vertex_layout.hpp"
#include "sandbox/render/view.hpp"

namespace karst::sandbox {
namespace {

struct Vertex {
    glm::vec3 position, normal;
    std::array<std::uint8_t, 4> weights;
};

/// Turned to the world's axes once, so that drawing needs only an offset.
std::vector<Vertex> turned_vertices(const Piece& piece) {
    const auto turn = [&](Float3 v) {
        return to_floats(piece.transform.rotation * Vec3{v.x, v.y, v.z});
    };
    const Mesh& mesh = piece.mesh;
    std::vector<Vertex> vertices(mesh.positions.size());
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        vertices[i] = {turn(mesh.positions[i]), turn(mesh.normals[i]), mesh.weights[i]};
    }
    return vertices;
}

Float3 narrowed(Vec3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

Sphere enclose(const std::vector<Vertex>& vertices, WorldPos origin) {
    glm::vec3 low = vertices.front().position;
    glm::vec3 high = low;
    for (const Vertex& vertex : vertices) {
        low = glm::min(low, vertex.position);
        high = glm::max(high, vertex.position);
    }
    const glm::vec3 middle = (low + high) / 2.0F;
    return {origin + Vec3{middle.x, middle.y, middle.z}, glm::distance(middle, high)};
}

}  // namespace

GpuPiece::GpuPiece(const Piece& piece, const LayerLooks& looks)
    : index_count_(static_cast<GLsizei>(piece.mesh.indices.size())),
      position_(piece.transform.position),
      looks_(looks) {
    const std::vector<Vertex> vertices = turned_vertices(piece);
    bounds_ = enclose(vertices, position_);

    glBindVertexArray(layout_.name());
    upload<Vertex>(GL_ARRAY_BUFFER, vertices_.name(), vertices);
    upload(GL_ELEMENT_ARRAY_BUFFER, indices_.name(), piece.mesh.indices);
    describe<Vertex>(0, 3, GL_FLOAT, offsetof(Vertex, position));
    describe<Vertex>(1, 3, GL_FLOAT, offsetof(Vertex, normal));
    describe<Vertex>(2, 4, GL_UNSIGNED_BYTE, offsetof(Vertex, weights));
}

GpuPiece GpuPiece::of(const TriangleMesh& mesh, const glm::vec4& look) {
    const Vec3 origin = mesh.positions.front();
    std::vector<Vec3> sums(mesh.positions.size());
    for (std::size_t first = 0; first < mesh.indices.size(); first += 3) {
        const auto corner = [&](std::size_t i) { return mesh.positions[mesh.indices[first + i]]; };
        const Vec3 normal = cross(corner(1) - corner(0), corner(2) - corner(0));
        for (const std::uint32_t index : std::span(mesh.indices).subspan(first, 3))
            sums[index] = sums[index] + normal;
    }
    std::vector<Float3> positions(sums.size());
    std::vector<Float3> normals(sums.size());
    std::ranges::transform(mesh.positions, positions.begin(),
                           [&](Vec3 at) { return narrowed(at - origin); });
    std::ranges::transform(sums, normals.begin(),
                           [](Vec3 sum) { return narrowed(normalized(sum)); });
    const std::vector<std::array<std::uint8_t, 4>> weights(sums.size(), {UINT8_MAX});
    return {{.transform = {WorldPos{} + origin},
             .mesh = {.positions = positions,
                      .normals = normals,
                      .indices = mesh.indices,
                      .weights = weights}},
            {look}};
}

void GpuPiece::draw(GLint offset_location, WorldPos origin) const {
    const glm::vec3 offset = to_floats(position_ - origin);
    glUniform3f(offset_location, offset.x, offset.y, offset.z);
    glBindVertexArray(layout_.name());
    glDrawElements(GL_TRIANGLES, index_count_, GL_UNSIGNED_INT, nullptr);
}

}  // namespace karst::sandbox
