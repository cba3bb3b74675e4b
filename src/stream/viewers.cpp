#include "stream/viewers.hpp"

#include "core/checks.hpp"

namespace karst::detail {
namespace {

constexpr double max_range = 4096;
/// A viewer may stray this many voxels before its surroundings are chosen again. Its range is
/// longer by as much, so that it never sees an edge.
constexpr double leeway = 16;

Error no_viewer(ViewerId id) {
    return {ErrorCode::not_found, "there is no viewer " + std::to_string(id.value)};
}

}  // namespace

Result<ViewerId> Viewers::add(const ViewerDef& def) {
    Checks checks;
    checks.position("the viewer's position", def.position)
        .length("view_distance", def.view_distance);
    if (checks.failed()) return checks.error();
    ++last_.value;
    viewers_[last_] = def;
    return last_;
}

Result<> Viewers::move(ViewerId id, WorldPos position) {
    const auto found = viewers_.find(id);
    if (found == viewers_.end()) return no_viewer(id);
    if (auto checked = Checks().position("the viewer's position", position).result(); !checked) {
        return checked;
    }
    found->second.position = position;
    return {};
}

Result<> Viewers::remove(ViewerId id) {
    if (viewers_.erase(id) == 0) return no_viewer(id);
    return {};
}

Sight::Sight(const Viewers& viewers, const Frame& frame) {
    for (const auto& [id, def] : viewers.all()) {
        const double range = std::min(def.view_distance / frame.voxel_size(), max_range) + leeway;
        eyes_.push_back({id, frame.to_voxels(def.position), range});
    }
}

bool Sight::is_like(const Sight& earlier) const {
    return std::ranges::equal(eyes_, earlier.eyes_, [](const Eye& a, const Eye& b) {
        return a.viewer == b.viewer && length(a.position - b.position) <= leeway;
    });
}

std::optional<double> Sight::distance(const VoxelBox& box, double margin) const {
    std::optional<double> nearest;
    for (const Eye& eye : eyes_) {
        const double distance = distance_to(box, eye.position);
        if (distance <= eye.range + margin)
            nearest = std::min(distance, nearest.value_or(distance));
    }
    return nearest;
}

}  // namespace karst::detail
