#include "foliage/viewer_plots.hpp"

#include <utility>

#include "volume/foliage_checks.hpp"

namespace karst::detail {

FoliageRange FoliageRange::of(const ViewerDef& viewer, const FoliageSampler& species,
                              bool has_visuals) {
    const FoliageDef& type = species.def();
    const VolumeView& volume = species.volume();
    const auto in_voxels = [&](double metres) {
        return metres > 0 ? std::min(metres / volume.frame().voxel_size(), max_foliage_reach) : 0;
    };
    double sight = std::min(type.distance, viewer.view_distance);
    if (volume.traits().coarsest_level > type.coarsest_level) {
        sight = std::min(sight, viewer.detail_distance * (1 << type.coarsest_level));
    }
    const Vec3 eye = volume.frame().to_voxels(viewer.position);
    const FoliageRange wish{
        eye, viewer.visuals && has_visuals ? in_voxels(sight) : 0,
        viewer.collision && type.collides ? in_voxels(viewer.detail_distance) : 0};
    const double away = distance_to(roaming_range(volume, volume.extent()), eye);
    return away <= std::max(wish.visuals, wish.collision) ? wish : FoliageRange{};
}

bool ViewerPlots::fulfils(const FoliageRange& wish) const {
    return !is_surveying() && !is_in_doubt_ && wish.visuals == surveyed_.visuals &&
           wish.collision == surveyed_.collision &&
           (wish.empty() || length(wish.eye - surveyed_.eye) <= leeway());
}

void ViewerPlots::step(Plots& plots) {
    if (!is_surveying()) begin_survey();
    if (survey_.done()) {
        for (int left = 16; left > 0 && !leaving_.empty(); --left) {
            plots.release(*species_, leaving_.back());
            leaving_.pop_back();
        }
        return;
    }
    const double reach = std::max(surveyed_.visuals, surveyed_.collision);
    const std::optional<PlotPos> found = survey_.step([&](const PlotBox& box) {
        return reaches(reach, distance_to_plants(box)) &&
               species_->may_come_from(species_->chunks_in(box));
    });
    if (!found) return;
    const double distance = distance_to_plants(PlotBox::of(*found));
    held_.push_back(
        {*found, reaches(surveyed_.visuals, distance), reaches(surveyed_.collision, distance)});
    const double metres = distance * species_->volume().frame().voxel_size();
    // What a character can walk into comes before what it can only see.
    plots.hold(*species_, held_.back(), held_.back().collision ? metres / 16 : metres);
}

double ViewerPlots::distance_to_plants(const PlotBox& box) const {
    return distance_to(roaming_range(species_->volume(), voxels_of(species_->chunks_in(box))),
                       surveyed_.eye);
}

bool ViewerPlots::reaches(double reach, double distance) const {
    return reach > 0 && distance <= reach + leeway();
}

void ViewerPlots::begin_survey() {
    surveyed_ = wish_;
    is_in_doubt_ = false;
    leaving_ = std::exchange(held_, {});
    if (wish_.empty()) return;
    const VolumeView& volume = species_->volume();
    const int reach = floor_to_grid(std::max(wish_.visuals, wish_.collision) + leeway()) + 2;
    const VoxelBox near = roaming_range(volume, VoxelBox::of(voxel_at(wish_.eye)).grown(reach));
    survey_ = BoxWalker(species_->plots_over(chunks_of(near & volume.extent())));
}

}  // namespace karst::detail
