#include "sandbox/render/smoke_shadow.hpp"

#include <array>
#include <cmath>
#include <utility>

#include "sandbox/render/shadow_map.hpp"

namespace karst::sandbox {
namespace {

constexpr double smoke_shadow_radius = 128;  // Metres on each side of the eye.
constexpr int smoke_shadow_unit = 13;

}  // namespace

SmokeShadow::SmokeShadow(int side) : side_(side) {
    glActiveTexture(GL_TEXTURE0 + smoke_shadow_unit);
    glBindTexture(GL_TEXTURE_2D, texture_.name());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, side, side, 0, GL_RED, GL_UNSIGNED_BYTE, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture_.name(), 0);
}

void SmokeShadow::place(const View& view, Vec3 to_sun) {
    const auto [across, along] = axes_across(to_sun);
    // By whole texels, or the shadow would shimmer.
    const double texel = 2 * smoke_shadow_radius / side_;
    const auto snapped = [&](Vec3 axis) {
        return axis * (std::round(dot(view.origin - WorldPos{}, axis) / texel) * texel);
    };
    origin_ = view.origin;
    centre_ = WorldPos{} + snapped(across) + snapped(along) + snapped(to_sun);
    to_sun_ = to_sun;
    across_ = across;
    along_ = along;
    to_map_ = matrix_of_rows({across / smoke_shadow_radius, along / smoke_shadow_radius, Vec3{}},
                             origin_ - centre_);
    is_empty_ = true;
}

bool SmokeShadow::covers(const Sphere& bounds) const {
    const Vec3 offset = bounds.centre - centre_;
    return std::max(std::abs(dot(offset, across_)), std::abs(dot(offset, along_))) <
           smoke_shadow_radius + bounds.radius;
}

void SmokeShadow::draw(const Program& program, const Sphere& bounds) {
    if (std::exchange(is_empty_, false)) {
        glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
        glViewport(0, 0, side_, side_);
        constexpr std::array<float, 4> nothing = {};
        glClearBufferfv(GL_COLOR, 0, nothing.data());
    }
    program.set("middle", to_floats(bounds.centre - origin_ + to_sun_ * bounds.radius));
    program.set("across", to_floats(across_ * bounds.radius));
    program.set("along", to_floats(along_ * bounds.radius));
    glDrawArrays(GL_TRIANGLE_STRIP, 0, 4);
}

void SmokeShadow::bind(const Program& program) const {
    glActiveTexture(GL_TEXTURE0 + smoke_shadow_unit);
    glBindTexture(GL_TEXTURE_2D, texture_.name());
    program.set("smoke_map", smoke_shadow_unit);
    program.set("to_smoke_map", to_map_);
    program.set("has_smoke", is_empty_ ? 0 : 1);
}

}  // namespace karst::sandbox
