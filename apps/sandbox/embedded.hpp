#pragma once

#include <string_view>

/// Files that the build puts into the program, each under its file's name.
namespace karst::sandbox::embedded {

extern const std::string_view air_glsl, daylight_glsl, depth_glsl, ground_glsl, holes_glsl,
    model_glsl, plain_ground_glsl, plant_glsl, prop_glsl, pyramid_glsl, sky_glsl, scene_depth_glsl,
    sketch_glsl, smoke_glsl, smoke_blend_glsl, smoke_density_glsl, smoke_shadow_glsl,
    vertex_light_glsl, water_glsl;

}  // namespace karst::sandbox::embedded
