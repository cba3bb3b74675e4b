#pragma once

#include <map>

#include <karst/water.hpp>

#include "sandbox/render/render_target.hpp"
#include "sandbox/render/shaders.hpp"
#include "sandbox/render/view.hpp"

namespace karst::sandbox {

/// Draws the water's surface over what a canvas shows, and the murk around an eye that is under it.
class GpuWater {
public:
    void apply(const WaterBatch& batch);
    /// `time` moves the ripples. All that is solid must have been drawn.
    void draw(const Pass& lit, const View& view, const RenderTarget& canvas, double time,
              bool is_eye_wet) const;

private:
    struct Shown {
        GlObject<GlKind::vertex_array> vertex_array;
        GlObject<GlKind::buffer> vertices, indices;
        GLsizei index_count = 0;
        WorldPos position;
        Sphere bounds;
    };

    static void fill(Shown& shown, const WaterPiece& piece);

    std::map<WaterPieceId, Shown> pieces_;
    GlObject<GlKind::vertex_array> no_vertices_;
};

}  // namespace karst::sandbox
