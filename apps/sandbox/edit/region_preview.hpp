#pragma once

#include <array>
#include <vector>

#include <karst/edit.hpp>

#include "sandbox/edit/viewport_overlay.hpp"
#include "sandbox/render/debug_draw.hpp"

namespace karst::sandbox::edit {

/// How a copy looks before it is pasted: its surface, and contour lines that show through the
/// ground.
class RegionPreview {
public:
    static Result<RegionPreview> of(const RegionCopy& copy);

    /// Metres above the box's centre at which its ground meets its sides, mostly. With no ground
    /// there it is the box's bottom.
    double ground_level() const { return ground_level_; }
    void show(const Paste& paste, const ViewportOverlay& lens, DebugDraw& sketch) const;

private:
    // Both leave out the walls of the box.
    std::vector<std::array<Vec3, 3>> triangles_;
    std::vector<std::array<Vec3, 2>> contours_;
    double ground_level_ = 0;
};

}  // namespace karst::sandbox::edit
