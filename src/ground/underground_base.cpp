#include "ground/underground_base.hpp"

namespace karst::detail {
namespace {

constexpr int bottom_voxels = 2;

}  // namespace

std::shared_ptr<const Base> UndergroundBase::coarser(int level) const {
    const LevelScale gauge = gauge_.coarser(level);
    Features features = features_;
    std::erase_if(features.ores, [&](const Ore& ore) { return !ore.shows_at(gauge); });
    if (features.tunnels && !features.tunnels->shows_at(gauge)) features.tunnels.reset();
    return std::make_shared<UndergroundBase>(ground_->coarser(level), gauge, std::move(features));
}

Side UndergroundBase::unbounded_side(const VoxelBox& box) const {
    const Side side = ground_->side(box);
    const bool may_have_cave =
        side == Side::rock && features_.tunnels && features_.tunnels->may_reach(gauge_, box, 0);
    return may_have_cave ? Side::either : side;
}

void UndergroundBase::sample_unbounded(const GridView& out) const {
    ground_->sample(out);
    if (std::all_of(out.distance, out.distance + out.size(),
                    [](Steps steps) { return steps == deep_air; }))
        return;
    const std::size_t blended = out.blend != nullptr ? out.blend->size() : 0;
    const std::vector<std::uint8_t> before(out.material, out.material + blended);
    add_features(out);
    for (std::size_t i = 0; i < blended; ++i) {
        if (out.material[i] != before[i]) (*out.blend)[i] = {};
    }
}

void UndergroundBase::add_features(const GridView& out) const {
    for (const Ore& ore : features_.ores) ore.add(*ground_, gauge_, out);
    VoxelBox bottom = bounds();
    bottom.max.y = bottom.min.y + bottom_voxels;
    if (features_.tunnels) features_.tunnels->carve(*ground_, gauge_, bottom.max.y, out);
    if (!features_.bottom) return;
    (bottom & out.box).for_each([&](VoxelPos voxel) {
        std::uint8_t& material = out.material[out.box.index(voxel)];
        if (material != 0) material = features_.bottom.value;
    });
}

}  // namespace karst::detail
