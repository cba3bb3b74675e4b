#pragma once

#include <array>
#include <map>

#include <glm/vec4.hpp>

#include <karst/mesh.hpp>
#include <karst/shapes.hpp>

#include "sandbox/render/gl_object.hpp"

namespace karst::sandbox {

/// What Palette::resolve gives for each layer of a mesh.
using LayerLooks = std::array<glm::vec4, 4>;

/// A piece in the GPU's memory. Its mesh must have weights.
class GpuPiece {
public:
    GpuPiece(const Piece& piece, const LayerLooks& looks);
    /// Of a mesh in the world's coordinates, all in one look.
    static GpuPiece of(const TriangleMesh& mesh, const glm::vec4& look);

    const Sphere& bounds() const { return bounds_; }
    const LayerLooks& looks() const { return looks_; }

    /// Sets the uniform at `offset_location` to the piece's place relative to `origin`, and draws.
    void draw(GLint offset_location, WorldPos origin) const;

private:
    GlObject<GlKind::vertex_array> layout_;
    GlObject<GlKind::buffer> vertices_, indices_;
    GLsizei index_count_;
    WorldPos position_;
    Sphere bounds_;
    LayerLooks looks_;
};

using GpuPieces = std::map<PieceId, GpuPiece>;

}  // namespace karst::sandbox
