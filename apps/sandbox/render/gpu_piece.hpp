#pragma once

#include <array>

#include <karst/mesh.hpp>
#include <karst/shapes.hpp>

#include <vector>

#include "sandbox/render/object_materials.hpp"
#include "sandbox/render/program.hpp"
#include "sandbox/render/simplified_mesh.hpp"

namespace karst::sandbox {

/// What Palette::resolve gives for each layer of a mesh.
using LayerLooks = std::array<LayerLook, 4>;

/// Where a program, which is in use, takes what differs from piece to piece.
struct PieceUniforms {
    explicit PieceUniforms(const Program& program);

    GLint offset, turn, pattern_offset, looks;
};

/// A piece in the GPU's memory.
class GpuPiece {
public:
    static constexpr int image_unit = 5;

    /// Ground has weights and `looks`; an object has one of `coats` for each section.
    GpuPiece(const Piece& piece, const LayerLooks& looks, std::vector<ObjectMaterial> coats = {});
    /// Of a mesh in the world's coordinates, all in one look.
    static GpuPiece of(const TriangleMesh& mesh, const LayerLook& look);

    Sphere bounds() const { return {transform_.to_world(middle_), length(size_) / 2}; }
    Box box() const { return {transform_.to_world(middle_), size_, transform_.rotation}; }
    std::int64_t triangles() const { return index_count_ / 3; }
    bool has_images() const;
    const Transform& transform() const { return transform_; }
    bool has_coats() const { return !coats_.empty(); }

    void move(const Transform& transform) { transform_ = transform; }

    /// Takes other triangles over the same vertices.
    void set_triangles(SimplifiedMesh mesh);

    /// Where its origin lies in the space of the patterns, which moves with it.
    void pin_patterns(Vec3 origin);

    /// These two draw it relative to `origin`: in its looks, and as depth alone.
    void draw(const PieceUniforms& uniforms, WorldPos origin) const;
    void cast(const PieceUniforms& uniforms, WorldPos origin) const;

private:
    void place(const PieceUniforms& uniforms, WorldPos origin) const;

    GlObject<GlKind::vertex_array> layout_;
    GlObject<GlKind::buffer> vertices_, indices_, uvs_;
    GLsizei index_count_;
    Transform transform_;
    Vec3 middle_, size_;
    glm::vec3 pattern_offset_{};
    LayerLooks looks_;
    std::vector<ObjectMaterial> coats_;
    std::vector<Section> sections_;
};

}  // namespace karst::sandbox
