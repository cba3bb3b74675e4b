#pragma once

#include "sandbox/render/gpu_piece.hpp"
#include "sandbox/render/hole_masks.hpp"
#include "sandbox/render/shaders.hpp"

namespace karst::sandbox {

/// The game's own ground, drawn as Karst's is, but for the holes of its patches.
class GpuMeshGround {
public:
    /// `look` is from Palette::resolve.
    GpuMeshGround(const TriangleMesh& mesh, const LayerLook& look, const Quality& quality);

    HoleMasks& masks() { return masks_; }
    Sphere bounds() const { return piece_.bounds(); }

    void draw(const Pass& pass) const;
    /// Draws its depth alone.
    void cast(const Pass& pass) const;

private:
    GpuPiece piece_;
    HoleMasks masks_;
};

}  // namespace karst::sandbox
