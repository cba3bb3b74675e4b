#pragma once

namespace karst::sandbox {

/// What a picture may cost.
struct Quality {
    int view_voxels = 512;   ///< The default view distance, in voxels of the largest volume.
    int max_rows = 16384;    ///< A taller window shows a stretched picture.
    int samples = 4;         ///< For each pixel, to smooth edges.
    int shadow_side = 2048;  ///< Texels.
    bool anisotropic = true;
    double foliage_reach = 1;  ///< The part of its distance within which a type is drawn.
};

/// For one picture where the CPU does the drawing. Anisotropic filtering would make Mesa's
/// llvmpipe a hundred times as slow.
inline constexpr Quality software_picture = {.anisotropic = false};

/// For play where the CPU does the drawing.
inline constexpr Quality software_play = {.view_voxels = 192,
                                          .max_rows = 400,
                                          .samples = 0,
                                          .shadow_side = 1024,
                                          .anisotropic = false,
                                          .foliage_reach = 0.35};

}  // namespace karst::sandbox
