#include "stream/readiness.hpp"

#include "core/checks.hpp"
#include "stream/collision_selection.hpp"

namespace karst::detail {
namespace {

CollisionSelection& as_collision(Selection& selection) {
    return static_cast<CollisionSelection&>(selection);
}

}  // namespace

Result<bool> Readiness::is_ready(const Sphere& region) const {
    Checks checks;
    checks.position("the centre", region.centre).length("the radius", region.radius);
    if (checks.failed()) return checks.error();
    return collision_.is_on() &&
           std::ranges::all_of(collision_.selections(), [&](const auto& selection) {
               const Frame& frame = selection->volume().frame();
               return !frame.is_near(region.centre, {}, 0, region.radius) ||
                      as_collision(*selection)
                          .is_ready(frame.to_voxels(region.centre),
                                    region.radius / frame.voxel_size());
           });
}

bool Readiness::is_ready(const ViewerDef& viewer) const {
    return std::ranges::all_of(collision_.busy(), [&](const MeshQueue::Busy& busy) {
        const LocalViewer eye = LocalViewer::of({}, viewer, busy.selection->volume().frame());
        return as_collision(*busy.selection).is_ready(eye.position, eye.detail);
    });
}

void Readiness::hurry(const ViewerDef& viewer) {
    for (const MeshQueue::Busy& busy : collision_.busy())
        as_collision(*busy.selection)
            .hurry(LocalViewer::of({}, viewer, busy.selection->volume().frame()));
}

std::vector<ViewerId> Readiness::take_news(const Viewers& viewers) {
    std::vector<ViewerId> news;
    if (!collision_.is_on()) return news;
    std::erase_if(told_, [&](const auto& told) {
        const auto found = viewers.all().find(told.first);
        return found == viewers.all().end() || !found->second.collision ||
               found->second.detail_distance > told.second ||
               !is_ready(ViewerDef::character(found->second.position, 0));
    });
    for (const auto& [id, def] : viewers.all()) {
        if (!def.collision || Viewers::is_of_body(id) || told_.contains(id) || !is_ready(def))
            continue;
        told_[id] = def.detail_distance;
        news.push_back(id);
    }
    return news;
}

}  // namespace karst::detail
