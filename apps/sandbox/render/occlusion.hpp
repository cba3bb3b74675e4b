#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "sandbox/render/depth_pyramid.hpp"

namespace karst::sandbox {

/// Leaves out what is hidden, and never changes the picture. The last frame's depth only raises a
/// doubt. The GPU settles it, by drawing the thing's box against this frame's depth.
class Occlusion {
public:
    /// The number of a test in this frame, or none for what is simply drawn.
    using Doubt = std::optional<std::size_t>;

    explicit Occlusion(Shaders& shaders);

    void begin_frame(const View& view, bool is_on);
    Doubt doubt(Box box);
    /// Tests the doubts that are new, against the depth drawn so far.
    void test();
    /// The GPU skips what `draw` sends it if the test has failed. The CPU does not wait for that.
    void unless_hidden(Doubt doubt, const std::function<void()>& draw) const;
    /// Waits for the GPU. It holds until the next frame begins.
    bool was_hidden(Doubt doubt) const;
    /// Keeps the canvas's depth for the next frame.
    void end_frame(const RenderTarget& canvas);

private:
    Shaders& shaders_;
    DepthPyramid pyramid_;
    std::optional<View> view_;  ///< None while it is off.
    std::vector<Box> boxes_;
    std::size_t tested_ = 0;
    std::vector<GlObject<GlKind::query>> queries_;
    GlObject<GlKind::vertex_array> cube_;
    GlObject<GlKind::buffer> corners_;
    GLsizei corner_count_ = 0;
};

}  // namespace karst::sandbox
