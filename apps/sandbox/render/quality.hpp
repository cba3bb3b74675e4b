#pragma once

#include <array>
#include <optional>
#include <string_view>

namespace karst::sandbox {

/// What a picture may cost.
struct Quality {
    // Both are in voxels of the widest volume.
    int view_voxels = 32768;  ///< The longest that the view is by default.
    int detail_voxels = 160;  ///< How far it has full detail.
    int max_rows = 16384;     ///< A taller window shows a stretched picture.
    int samples = 4;          ///< For each pixel, to smooth edges.
    int shadow_side = 2048;   ///< Texels.
    bool anisotropic = true;
    bool props_cast_shadows = true;  ///< One that moves has a part of a shadow map drawn anew.
    double foliage_reach = 1;        ///< The part of its distance within which a type is drawn.
    int smoke_steps = 48;            ///< Of a ray across a cloud.
    int smoke_coarseness = 2;        ///< Pixels from one such ray to the next.
    /// Pixels of `max_rows` by which a piece may be off, for fewer triangles. 0 leaves them all.
    double mesh_error = 0;
    /// Vertices are lit and not pixels, there is no depth pre-pass, and plants have fewer
    /// leaves.
    bool is_plain = false;

    /// For every shader.
    const char* defines() const { return is_plain ? "#define PLAIN\n" : ""; }
};

struct QualityPreset {
    std::string_view name;
    Quality quality;
};

/// For one picture where the CPU does the drawing. Anisotropic filtering would make Mesa's
/// llvmpipe a hundred times as slow.
inline constexpr Quality software_picture = {.anisotropic = false};

/// For play where the CPU does the drawing.
inline constexpr Quality software_play = {.view_voxels = 2048,
                                          .detail_voxels = 32,
                                          .max_rows = 360,
                                          .samples = 0,
                                          .shadow_side = 1024,
                                          .anisotropic = false,
                                          .props_cast_shadows = false,
                                          .foliage_reach = 0.35,
                                          .smoke_steps = 12,
                                          .smoke_coarseness = 4,
                                          .mesh_error = 2,
                                          .is_plain = true};

inline constexpr std::array<QualityPreset, 4> quality_presets = {
    {{"low", software_play},
     {"medium",
      {.view_voxels = 8192,
       .detail_voxels = 96,
       .max_rows = 1080,
       .samples = 0,
       .anisotropic = false,
       .foliage_reach = 0.65,
       .smoke_steps = 32}},
     {"high", {}},
     {"ultra",
      {.detail_voxels = 256, .shadow_side = 4096, .smoke_steps = 64, .smoke_coarseness = 1}}}};

constexpr std::optional<Quality> find_quality(std::string_view name) {
    for (const QualityPreset& preset : quality_presets) {
        if (preset.name == name) return preset.quality;
    }
    return std::nullopt;
}

}  // namespace karst::sandbox
