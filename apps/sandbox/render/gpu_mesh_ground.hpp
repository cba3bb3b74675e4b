#pragma once

#include "sandbox/render/gpu_piece.hpp"
#include "sandbox/render/hole_masks.hpp"

namespace karst::sandbox {

/// The game's own ground, drawn as Karst's is, but for the holes of its patches.
class GpuMeshGround {
public:
    /// `look` is from Palette::resolve.
    static Result<GpuMeshGround> create(const TriangleMesh& mesh, const LayerLook& look);

    HoleMasks& masks() { return masks_; }
    Sphere bounds() const { return piece_.bounds(); }
    const Program& program() const { return lit_; }

    /// `program()` is in use, with the uniforms that all of the ground shares.
    void draw(WorldPos origin) const;
    /// Draws its depth alone.
    void cast(const glm::mat4& to_map, WorldPos origin) const;

private:
    GpuMeshGround(Program lit, Program depth_only, GpuPiece piece)
        : lit_(std::move(lit)), depth_only_(std::move(depth_only)), piece_(std::move(piece)) {}

    Program lit_, depth_only_;
    GpuPiece piece_;
    HoleMasks masks_;
};

}  // namespace karst::sandbox
