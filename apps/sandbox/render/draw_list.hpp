#pragma once

#include <array>
#include <cstdint>
#include <karst/mesh.hpp>
#include <karst/shapes.hpp>
#include <string>
#include <vector>

#include "sandbox/render/debug_draw.hpp"
#include "sandbox/render/interior_visibility.hpp"
#include "sandbox/render/smoke_atlas.hpp"

namespace karst::sandbox {

/// A thing that is drawn for one frame, lit as the ground is.
struct Prop {
    /// A model's file, in its own units, or a built-in name. "chip", "ball" and "box" are 1 m
    /// across, around their origin. "person" and "creature" stand on it, at their true size, and
    /// face -Z. "pick" is held there: its handle reaches 0.6 m up Y, and its point is towards -Z.
    /// "grenade" is 0.24 m high.
    std::string model;
    Transform transform = {};
    Vec3 scale = {1, 1, 1};
    std::array<double, 3> colour = {1, 1, 1};  ///< sRGB. It multiplies a file's own colours.
    bool is_held = false;                      ///< If so, it is drawn in front of all else.
};

/// What is given anew for each frame.
struct DrawList {
    std::vector<Prop> props;
    SmokeFrame smoke;
    InteriorVisibility indoors;
    bool is_eye_wet = false;
    bool is_sky_alone = false;  ///< While the world is loading.
    DebugDraw sketch;
};

/// What may change between any two frames.
struct RenderSettings {
    bool occlusion_culling = true;
    double cross_fade_seconds = 0;  ///< From one level of detail to another. 0 is off.
    bool lamp = true;
};

struct Tally {
    std::int64_t pieces = 0, triangles = 0;

    void add(std::int64_t triangles_of_piece) {
        ++pieces;
        triangles += triangles_of_piece;
    }
};

/// Of the last frame.
struct RenderStats {
    Tally held;        ///< In the GPU's memory.
    Tally in_frustum;  ///< Of those held.
    Tally drawn;       ///< Of those in the frustum, after occlusion culling.
    Tally uploaded;
    std::int64_t fading = 0;  ///< Pieces that a cross-fade is bringing in or taking away.
};

struct ShownPiece {
    PieceId id;
    Bounds bounds;
};

}  // namespace karst::sandbox
