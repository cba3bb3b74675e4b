#include "sandbox/render/shadow_map.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace karst::sandbox {

std::array<Vec3, 2> axes_across(Vec3 to_light) {
    const Vec3 across =
        normalized(cross(to_light, std::abs(to_light.z) < 0.9 ? Vec3{0, 0, 1} : Vec3{1, 0, 0}));
    return {across, cross(to_light, across)};
}

glm::mat4 matrix_of_rows(const std::array<Vec3, 3>& rows, Vec3 offset) {
    glm::dmat4 matrix(1);
    for (int row = 0; row < 3; ++row) {
        matrix[0][row] = rows[row].x;
        matrix[1][row] = rows[row].y;
        matrix[2][row] = rows[row].z;
        matrix[3][row] = dot(rows[row], offset);
    }
    return matrix;
}

ShadowMap::ShadowMap(const ShadowDef& def) : def_(def) {
    aim(def.to_light);
    glBindTexture(GL_TEXTURE_2D, texture_.name());
    glTexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, def.side, def.side, 0, GL_DEPTH_COMPONENT,
                 GL_UNSIGNED_INT, nullptr);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE);
    // What lies outside the map is lit.
    constexpr std::array<float, 4> furthest = {1, 1, 1, 1};
    glTexParameterfv(GL_TEXTURE_2D, GL_TEXTURE_BORDER_COLOR, furthest.data());
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_BORDER);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_BORDER);

    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_TEXTURE_2D, texture_.name(), 0);
    glDrawBuffer(GL_NONE);
    glReadBuffer(GL_NONE);
}

void ShadowMap::aim(Vec3 to_light) {
    const auto [across, along] = axes_across(to_light);
    def_.to_light = to_light;
    across_ = across;
    along_ = along;
    centre_.reset();
}

void ShadowMap::invalidate(const Sphere& bounds) {
    if (centre_) stale_ |= squares_under(bounds);
}

void ShadowMap::refresh(WorldPos eye, const Cast& cast) {
    follow(eye);
    if (stale_.none()) return;
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
    glViewport(0, 0, def_.side, def_.side);
    clear_stale();

    // A piece may reach past the stale squares, where it only draws what is there already.
    cast(*centre_, to_map(*centre_),
         [&](const Sphere& bounds) { return (squares_under(bounds) & stale_).any(); });
    stale_.reset();
}

glm::mat4 ShadowMap::to_map(WorldPos origin) const {
    return matrix_of_rows(
        {across_ / def_.radius, along_ / def_.radius, -def_.to_light / def_.depth},
        origin - centre_.value_or(origin));
}

void ShadowMap::bind(int unit) const {
    glActiveTexture(GL_TEXTURE0 + unit);
    glBindTexture(GL_TEXTURE_2D, texture_.name());
}

ShadowMap::Squares ShadowMap::squares_under(const Sphere& bounds) const {
    const auto square = [&](Vec3 axis, double side) {
        const double metres = dot(bounds.centre - *centre_, axis) + side * bounds.radius;
        const double index = std::floor((metres / def_.radius + 1) * grid / 2);
        return static_cast<int>(std::clamp<double>(index, -1, grid));
    };
    const int first_x = std::max(square(across_, -1), 0);
    const int last_x = std::min(square(across_, 1), grid - 1);
    const int last_y = std::min(square(along_, 1), grid - 1);
    Squares squares;
    for (int y = std::max(square(along_, -1), 0); y <= last_y; ++y) {
        for (int x = first_x; x <= last_x; ++x) squares[y * grid + x] = true;
    }
    return squares;
}

void ShadowMap::follow(WorldPos eye) {
    if (centre_ && length(eye - *centre_) < def_.radius / 4) return;
    // By whole texels, or the edge of every shadow would jump.
    const auto snapped = [&](Vec3 axis) {
        return axis * (std::round(dot(eye - WorldPos{}, axis) / texel_size()) * texel_size());
    };
    centre_ = WorldPos{} + snapped(across_) + snapped(along_) + snapped(def_.to_light);
    stale_.set();
}

void ShadowMap::clear_stale() const {
    if (stale_.all()) {
        glClear(GL_DEPTH_BUFFER_BIT);
        return;
    }
    const int texels = def_.side / grid;
    glEnable(GL_SCISSOR_TEST);
    for (int square = 0; square < grid * grid; ++square) {
        if (!stale_[square]) continue;
        glScissor(square % grid * texels, square / grid * texels, texels, texels);
        glClear(GL_DEPTH_BUFFER_BIT);
    }
    glDisable(GL_SCISSOR_TEST);
}

}  // namespace karst::sandbox
