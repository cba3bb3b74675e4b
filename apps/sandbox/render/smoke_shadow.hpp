#pragma once

#include <glm/mat4x4.hpp>
#include <karst/shapes.hpp>

#include "sandbox/render/program.hpp"
#include "sandbox/render/view.hpp"

namespace karst::sandbox {

/// A map around the eye of the share of the sunlight that smoke stops, for smoke_shadow.glsl. It
/// is drawn anew in each frame that has smoke in it.
class SmokeShadow {
public:
    explicit SmokeShadow(int side);

    /// Begins a frame, in which nothing is drawn yet.
    void place(const View& view, Vec3 to_sun);
    bool covers(const Sphere& bounds) const;
    /// Adds a cloud within `bounds`. The program is in use, and blending is on. It leaves the map's
    /// framebuffer bound.
    void draw(const Program& program, const Sphere& bounds);
    bool is_empty() const { return is_empty_; }
    /// Gives the map to a program that is in use.
    void bind(const Program& program) const;

private:
    int side_;
    WorldPos origin_, centre_;
    Vec3 to_sun_, across_, along_;
    glm::mat4 to_map_{};
    bool is_empty_ = true;
    GlObject<GlKind::texture> texture_;
    GlObject<GlKind::framebuffer> framebuffer_;
};

}  // namespace karst::sandbox
