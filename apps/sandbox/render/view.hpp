#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>

#include <karst/shapes.hpp>

#include "sandbox/render/camera.hpp"
#include "sandbox/render/program.hpp"

namespace karst::sandbox {

inline glm::vec3 to_floats(Vec3 v) { return {v.x, v.y, v.z}; }

/// One frame's view of the world. The GPU has only floats, so all that it gets is relative to
/// `origin`, which is beside the eye.
struct View {
    /// Of the picture, one metre before the eye: 58 degrees from the bottom to the top.
    static constexpr double field_height = 1.1;

    View(const Camera& from, Extent size, double view_distance);

    /// False only if nothing of `bounds` can be in the picture.
    bool sees(const Sphere& bounds) const;

    Camera camera;
    /// In whole metres, so that a vertex shared by two pieces rounds alike in both.
    WorldPos origin;
    double distance, nearest;  ///< Of the far and the near plane.
    Vec3 forward, right, up;
    double half_width, half_height;  ///< Of the picture, one metre before the eye.
    glm::mat4 to_clip;
};

/// For a shader that makes a ray for each pixel. The program must be in use.
void set_rays(const Program& program, const View& view);

}  // namespace karst::sandbox
