#pragma once

#include <vector>

#include "stream/viewers.hpp"
#include "volume/volume_state.hpp"

namespace karst::detail {

/// A viewer in one volume's voxels of full detail.
struct LocalViewer {
    /// It may stray this far before its surroundings are chosen again, so they reach as much
    /// further.
    static constexpr double leeway = 8;

    ViewerId viewer;
    Vec3 position;
    double view = 0, detail = 0;

    static LocalViewer of(ViewerId id, const ViewerDef& def, const Frame& frame);

    bool is_like(const LocalViewer& other) const {
        return viewer == other.viewer && view == other.view && detail == other.detail &&
               length(position - other.position) <= leeway;
    }
};

/// Those that the volume has visuals for, and collision. If it is not streamed they see all of it.
std::vector<LocalViewer> eyes_for_visuals(const Viewers& viewers, const VolumeState& volume,
                                          bool streamed);
std::vector<LocalViewer> eyes_for_collision(const Viewers& viewers, const VolumeState& volume);

bool are_alike(const std::vector<LocalViewer>& a, const std::vector<LocalViewer>& b);

}  // namespace karst::detail
