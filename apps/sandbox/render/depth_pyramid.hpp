#pragma once

#include <optional>
#include <vector>

#include "sandbox/render/render_target.hpp"
#include "sandbox/render/shaders.hpp"
#include "sandbox/render/view.hpp"

namespace karst::sandbox {

/// How far one frame could see, in squares of 8, 16, 32 and more pixels.
class DepthPyramid {
public:
    /// Starts to copy the canvas's depth from the GPU, and does not wait. Leaves the canvas bound.
    void capture(Shaders& shaders, const View& view, const RenderTarget& canvas);
    /// Builds the pyramid of the last `capture`. With none since the last call, it hides nothing.
    void build();

    /// Whether that frame had something in front of all that it could have shown of `box`.
    bool hides(const Box& box) const;

private:
    struct Level {
        Extent size;
        std::vector<float> furthest;  ///< Metres along the camera's axis; the bottom row first.

        float at(int x, int y) const;
    };

    GlObject<GlKind::framebuffer> framebuffer_;
    GlObject<GlKind::texture> texture_;
    GlObject<GlKind::buffer> download_;
    GlObject<GlKind::vertex_array> no_vertices_;
    Extent pixels_;
    std::optional<View> captured_, view_;
    std::vector<Level> levels_;
};

}  // namespace karst::sandbox
