#pragma once

#include <array>
#include <bitset>
#include <functional>
#include <optional>

#include <glm/mat4x4.hpp>
#include <karst/shapes.hpp>

#include "sandbox/render/gl_object.hpp"

namespace karst::sandbox {

struct ShadowDef {
    Vec3 to_light = {0, 1, 0};  ///< Unit length.
    double radius = 50;         ///< Metres covered on each side of the eye.
    double depth = 200;         ///< Metres covered towards the light, and away from it.
    int side = 2048;            ///< Texels.
};

/// Two unit vectors at right angles to a light and to each other.
std::array<Vec3, 2> axes_across(Vec3 to_light);
/// Adds `offset` to a point, and gives its dot products with the rows.
glm::mat4 matrix_of_rows(const std::array<Vec3, 3>& rows, Vec3 offset);

/// The ground's depth around the eye, as a distant light sees it. It is kept from frame to frame,
/// and only the parts whose ground has changed are drawn again.
class ShadowMap {
public:
    using Needs = std::function<bool(const Sphere&)>;
    /// Draws the depth of all that the map `needs`.
    using Cast = std::function<void(WorldPos origin, const glm::mat4& to_map, const Needs& needs)>;

    explicit ShadowMap(const ShadowDef& def);

    /// Turns the light. The whole map is then drawn again.
    void aim(Vec3 to_light);
    /// Says that ground within `bounds` has come or gone.
    void invalidate(const Sphere& bounds);
    /// Brings the map up to date. Leaves its own framebuffer bound.
    void refresh(WorldPos eye, const Cast& cast);

    /// From metres relative to `origin` to the map's cube, which reaches from -1 to 1.
    glm::mat4 to_map(WorldPos origin) const;
    double texel_size() const { return 2 * def_.radius / def_.side; }
    void bind(int unit) const;

private:
    static constexpr int grid = 16;
    using Squares = std::bitset<std::size_t{grid} * grid>;

    Squares squares_under(const Sphere& bounds) const;
    void follow(WorldPos eye);
    void clear_stale() const;

    ShadowDef def_;
    Vec3 across_, along_;
    std::optional<WorldPos> centre_;
    Squares stale_;
    GlObject<GlKind::texture> texture_;
    GlObject<GlKind::framebuffer> framebuffer_;
};

}  // namespace karst::sandbox
