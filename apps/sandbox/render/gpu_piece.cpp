#include "sandbox/render/gpu_piece.hpp"

#include <cmath>
#include <cstddef>
#include <limits>
#include <vector>

#include <algorithm>
#include <glm/common.hpp>

#include "sandbox/render/patterns.hpp"
#include "sandbox/render/vertex_layout.hpp"
#include "sandbox/render/view.hpp"

namespace karst::sandbox {
namespace {

struct Vertex {
    Float3 position, normal;
    std::array<std::uint8_t, 4> blend;  ///< The weights of ground, or the colour of an object.
};

Float3 narrowed(Vec3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

}  // namespace

PieceUniforms::PieceUniforms(const Program& program)
    : offset(program.location("offset")),
      turn(program.location("turn")),
      pattern_offset(program.location("pattern_offset")),
      looks(program.location("looks")) {}

GpuPiece::GpuPiece(const Piece& piece, const LayerLooks& looks, std::vector<ObjectMaterial> coats)
    : index_count_(static_cast<GLsizei>(piece.mesh.indices.size())),
      transform_(piece.transform),
      looks_(looks),
      coats_(std::move(coats)),
      sections_(piece.mesh.sections.begin(), piece.mesh.sections.end()) {
    const Mesh& mesh = piece.mesh;
    std::vector<Vertex> vertices(mesh.positions.size());
    glm::vec3 low(std::numeric_limits<float>::max());
    glm::vec3 high = -low;
    for (std::size_t i = 0; i < vertices.size(); ++i) {
        const Float3 at = mesh.positions[i];
        vertices[i] = {at, mesh.normals[i], has_coats() ? mesh.colours[i] : mesh.weights[i]};
        low = glm::min(low, {at.x, at.y, at.z});
        high = glm::max(high, {at.x, at.y, at.z});
    }
    const glm::vec3 middle = (low + high) / 2.0F;
    middle_ = {middle.x, middle.y, middle.z};
    size_ = {high.x - low.x, high.y - low.y, high.z - low.z};
    pin_patterns(transform_.position - WorldPos{});

    glBindVertexArray(layout_.name());
    upload<Vertex>(GL_ARRAY_BUFFER, vertices_.name(), vertices);
    upload(GL_ELEMENT_ARRAY_BUFFER, indices_.name(), piece.mesh.indices);
    describe<Vertex>(0, 3, GL_FLOAT, offsetof(Vertex, position));
    describe<Vertex>(1, 3, GL_FLOAT, offsetof(Vertex, normal));
    describe<Vertex>(2, 4, GL_UNSIGNED_BYTE, offsetof(Vertex, blend));
    if (!has_coats()) return;
    upload(GL_ARRAY_BUFFER, uvs_.name(), mesh.uvs);
    describe<Float2>(3, 2, GL_FLOAT, 0);
}

GpuPiece GpuPiece::of(const TriangleMesh& mesh, const LayerLook& look) {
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

bool GpuPiece::has_images() const {
    return std::ranges::any_of(looks_, [](const LayerLook& look) { return look.image >= 0; }) ||
           std::ranges::any_of(coats_,
                               [](const ObjectMaterial& coat) { return coat.look.image >= 0; });
}

void GpuPiece::set_triangles(SimplifiedMesh mesh) {
    index_count_ = static_cast<GLsizei>(mesh.indices.size());
    sections_ = std::move(mesh.sections);
    glBindVertexArray(layout_.name());
    upload<std::uint32_t>(GL_ELEMENT_ARRAY_BUFFER, indices_.name(), mesh.indices);
}

void GpuPiece::pin_patterns(Vec3 origin) {
    pattern_offset_ =
        to_floats({std::fmod(origin.x, pattern_period), std::fmod(origin.y, pattern_period),
                   std::fmod(origin.z, pattern_period)});
}

void GpuPiece::place(const PieceUniforms& uniforms, WorldPos origin) const {
    const auto& [position, turn] = transform_;
    const glm::vec3 offset = to_floats(position - origin);
    const std::array axes = {to_floats(turn * Vec3{1, 0, 0}), to_floats(turn * Vec3{0, 1, 0}),
                             to_floats(turn * Vec3{0, 0, 1})};
    glUniform3fv(uniforms.offset, 1, &offset.x);
    glUniformMatrix3fv(uniforms.turn, 1, GL_FALSE, &axes.front().x);
    glBindVertexArray(layout_.name());
}

void GpuPiece::cast(const PieceUniforms& uniforms, WorldPos origin) const {
    place(uniforms, origin);
    glDrawElements(GL_TRIANGLES, index_count_, GL_UNSIGNED_INT, nullptr);
}

void GpuPiece::draw(const PieceUniforms& uniforms, WorldPos origin) const {
    glUniform3fv(uniforms.pattern_offset, 1, &pattern_offset_.x);
    if (!has_coats()) {
        glUniform4fv(uniforms.looks, 8, &looks_.front().colour.x);
        return cast(uniforms, origin);
    }
    place(uniforms, origin);
    glActiveTexture(GL_TEXTURE0 + image_unit);
    for (std::size_t i = 0; i < coats_.size(); ++i) {
        glUniform4fv(uniforms.looks, 2, &coats_[i].look.colour.x);
        glBindTexture(GL_TEXTURE_2D, coats_[i].image->name());
        const std::size_t offset = sections_[i].first_index * sizeof(GLuint);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes the offset as a pointer.
        const auto* first = reinterpret_cast<const void*>(offset);
        glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(sections_[i].index_count),
                       GL_UNSIGNED_INT, first);
    }
}

}  // namespace karst::sandbox
