#include "stream/local_viewer.hpp"

#include <limits>

namespace karst::detail {
namespace {

constexpr double max_view = 1 << 17;
constexpr double max_view_at_full_detail = 4096;
constexpr double max_detail = 1024;
constexpr double endless = std::numeric_limits<double>::infinity();
constexpr LocalViewer all_seeing{.view = endless, .detail = endless};

}  // namespace

LocalViewer LocalViewer::of(ViewerId id, const ViewerDef& def, const Frame& frame) {
    return {id, frame.to_voxels(def.position),
            std::min(def.view_distance / frame.voxel_size(), max_view),
            std::min(def.detail_distance / frame.voxel_size(), max_detail)};
}

std::vector<LocalViewer> eyes_for_visuals(const Viewers& viewers, const VolumeState& volume,
                                          bool streamed) {
    const int coarsest = volume.traits().coarsest_level;
    const bool has_levels = coarsest > 0;
    std::vector<LocalViewer> eyes;
    for (const auto& [id, def] : viewers.all()) {
        if (!def.visuals || (!streamed && !has_levels)) continue;
        LocalViewer& eye = eyes.emplace_back(LocalViewer::of(id, def, volume.frame()));
        eye.view = std::min(eye.view, max_view_at_full_detail * (1 << coarsest));
        if (!streamed) eye.view = endless;
        if (!has_levels) eye.detail = endless;
    }
    if (!streamed && eyes.empty()) eyes.push_back(all_seeing);
    return eyes;
}

std::vector<LocalViewer> eyes_for_collision(const Viewers& viewers, const VolumeState& volume) {
    if (!volume.traits().is_streamed) return {all_seeing};
    std::vector<LocalViewer> eyes;
    for (const auto& [id, def] : viewers.all()) {
        if (def.collision) eyes.push_back(LocalViewer::of(id, def, volume.frame()));
    }
    return eyes;
}

bool are_alike(const std::vector<LocalViewer>& a, const std::vector<LocalViewer>& b) {
    return std::ranges::equal(a, b, &LocalViewer::is_like);
}

}  // namespace karst::detail
