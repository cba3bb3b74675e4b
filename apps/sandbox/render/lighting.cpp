#include "sandbox/render/lighting.hpp"

#include <algorithm>

#include "sandbox/render/gpu_piece.hpp"

namespace karst::sandbox {
namespace {

Vec3 to_sun() { return normalized({-0.72, 0.52, 0.42}); }

std::array<ShadowMap, 3> make_maps(const Quality& quality, double view_distance,
                                   double voxel_size) {
    const auto map = [&](Vec3 to_light, double voxels, int side) {
        return ShadowMap(
            {to_light, std::min(view_distance, voxel_size * voxels), view_distance * 2, side});
    };
    // Vertices read the roof's map. With texels finer than a voxel, the mesh's grid would show.
    const int roof_side = std::clamp(
        static_cast<int>(std::min(view_distance / voxel_size, 320.0) / 12) * 16, 16, 512);
    return {map(to_sun(), 80, quality.shadow_side), map(to_sun(), 1280, quality.shadow_side),
            map({0, 1, 0}, 320, roof_side)};
}

struct MapUniforms {
    const char *sampler, *matrix, *texel;
};

constexpr std::array<MapUniforms, 3> map_uniforms = {{{"near_map", "to_near_map", "near_texel"},
                                                      {"far_map", "to_far_map", "far_texel"},
                                                      {"roof_map", "to_roof_map", "roof_texel"}}};

}  // namespace

Lighting::Lighting(const Quality& quality, double view_distance, double voxel_size)
    : maps_(make_maps(quality, view_distance, voxel_size)), voxel_size_(voxel_size) {}

void Lighting::invalidate(const Sphere& bounds) {
    for (ShadowMap& each : maps_) each.invalidate(bounds);
}

void Lighting::set_lights(bool has_sky, bool has_lamp) {
    has_sky_ = has_sky;
    has_lamp_ = has_lamp;
}

void Lighting::use(const Program& program, const View& view) const {
    program.use();
    program.set("to_sun", to_floats(to_sun()));
    program.set("daylight", has_sky_ ? 1.0 : 0.0);
    program.set("lamp", has_lamp_ ? 1.0 : 0.0);
    program.set("receives_shadows", 1.0);
    program.set("patterns", Palette::patterns_unit);
    program.set("images", Palette::images_unit);
    program.set("image", GpuPiece::image_unit);
    program.set("to_clip", view.to_clip);
    program.set("eye", to_floats(view.camera.eye - view.origin));
    program.set("view_distance", view.distance);
    program.set("voxel_size", voxel_size_);
    for (int i = 0; i < std::ssize(maps_); ++i) {
        maps_[i].bind(i + 1);
        program.set(map_uniforms[i].sampler, i + 1);
        program.set(map_uniforms[i].matrix, maps_[i].to_map(view.origin));
        program.set(map_uniforms[i].texel, maps_[i].texel_size());
    }
}

}  // namespace karst::sandbox
