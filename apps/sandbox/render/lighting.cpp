#include "sandbox/render/lighting.hpp"

#include <algorithm>
#include <cmath>
#include <glm/common.hpp>
#include <glm/exponential.hpp>

#include "sandbox/render/gpu_piece.hpp"

namespace karst::sandbox {
namespace {

/// The inverse of `develop` in air.glsl: the light that has this colour on the screen.
glm::vec3 light_shown_as(const std::array<double, 3>& colour) {
    const glm::vec3 shown = to_linear(colour);
    return shown * glm::sqrt(0.8F / glm::max(1.0F - shown * shown, 0.05F));
}

std::array<ShadowMap, 3> make_maps(const Quality& quality, Vec3 to_sun, double view_distance,
                                   double voxel_size) {
    const auto map = [&](Vec3 to_light, double voxels, int side) {
        return ShadowMap(
            {to_light, std::min(view_distance, voxel_size * voxels), view_distance * 2, side});
    };
    // Vertices read the roof's map. With texels finer than a voxel, the mesh's grid would show.
    const int roof_side = std::clamp(
        static_cast<int>(std::min(view_distance / voxel_size, 320.0) / 12) * 16, 16, 512);
    // With a plain quality only vertices read the far map, so the near one reaches further.
    return {map(to_sun, quality.is_plain ? 128 : 80, quality.shadow_side),
            map(to_sun, 1280, quality.shadow_side), map({0, 1, 0}, 320, roof_side)};
}

struct MapUniforms {
    const char *sampler, *matrix, *texel;
};

constexpr std::array<MapUniforms, 3> map_uniforms = {{{"near_map", "to_near_map", "near_texel"},
                                                      {"far_map", "to_far_map", "far_texel"},
                                                      {"roof_map", "to_roof_map", "roof_texel"}}};

}  // namespace

Lighting::Lighting(const Quality& quality, double view_distance, double voxel_size)
    : maps_(make_maps(quality, to_sun(), view_distance, voxel_size)),
      smoke_shadow_(quality.shadow_side / 2),
      voxel_size_(voxel_size),
      pixel_shadow_distance_(quality.is_plain ? 90 * voxel_size : HUGE_VAL) {}

void Lighting::invalidate(const Sphere& bounds) {
    for (ShadowMap& each : maps_) each.invalidate(bounds);
}

void Lighting::set_sky(const SkyDef& sky) {
    const bool turns = sky.sun_direction != sky_.sun_direction;
    sky_ = sky;
    if (!turns) return;
    map(Map::close).aim(to_sun());
    map(Map::distant).aim(to_sun());
}

void Lighting::set_lights(bool has_sky, bool has_lamp) {
    has_sky_ = has_sky;
    has_lamp_ = has_lamp;
}

void Lighting::set_air(const Program& program) const {
    constexpr double clear_day = 2.5, night = 0.06;
    constexpr double halvings_to_a_twentieth = 4.32;
    const double height = to_sun().y;
    const double sun = clear_day * sky_.sun_strength * glm::smoothstep(-0.04, 0.02, height);
    program.set("to_sun", to_floats(to_sun()));
    program.set("sunlight", to_linear(sky_.sun_colour) * static_cast<float>(sun));
    program.set("daylight",
                has_sky_ ? glm::mix(night, 1.0, glm::smoothstep(-0.2, 0.15, height)) : 0.0);
    program.set("horizon", light_shown_as(sky_.fog_colour));
    program.set("fog", sky_.fog_distance ? halvings_to_a_twentieth / *sky_.fog_distance : 0.0);
}

void Lighting::use(const Program& program, const View& view) const {
    program.use();
    set_air(program);
    program.set("lamp", has_lamp_ ? 1.0 : 0.0);
    program.set("receives_shadows", 1.0);
    program.set("patterns", Palette::patterns_unit);
    program.set("images", Palette::images_unit);
    program.set("image", GpuPiece::image_unit);
    program.set("to_clip", view.to_clip);
    program.set("eye", to_floats(view.camera.eye - view.origin));
    program.set("view_distance", view.distance);
    program.set("voxel_size", voxel_size_);
    smoke_shadow_.bind(program);
    for (int i = 0; i < std::ssize(maps_); ++i) {
        maps_[i].bind(i + 1);
        program.set(map_uniforms[i].sampler, i + 1);
        program.set(map_uniforms[i].matrix, maps_[i].to_map(view.origin));
        program.set(map_uniforms[i].texel, maps_[i].texel_size());
    }
}

}  // namespace karst::sandbox
