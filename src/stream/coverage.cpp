#include "stream/coverage.hpp"

#include <functional>

#include "stream/piece_source.hpp"

namespace karst::detail {
namespace {

/// Voxels. A viewer that paces at the edge of a region does not make it come and go.
constexpr double hysteresis = 32;

VoxelBox voxels_of(const RegionBox& regions) { return voxels_read(chunks_of(regions)); }

}  // namespace

std::vector<RegionPos> Coverage::follow(const Viewers& viewers) {
    Sight now(viewers, volume_->frame());
    if (now.is_like(sight_)) return {};
    sight_ = std::move(now);

    std::vector<RegionPos> left;
    for (const RegionPos region : meshed_) {
        if (!sight_.distance(voxels_of(RegionBox::of(region)), hysteresis)) left.push_back(region);
    }
    std::ranges::sort(left);
    for (const RegionPos region : left) meshed_.erase(region);

    waiting_.clear();
    const auto wanted = [&](const RegionBox& box) {
        if (box.count() == 1 && meshed_.contains(box.min)) return false;
        return sight_.distance(voxels_of(box)) && may_have_surface(*volume_, chunks_of(box));
    };
    regions_of(pieces_reading(volume_->extent())).descend(wanted, [&](RegionPos region) {
        waiting_.push_back({*sight_.distance(voxels_of(RegionBox::of(region))), region});
    });
    std::ranges::sort(waiting_, std::greater{});
    return left;
}

bool Coverage::is_behind(const Viewers& viewers) const {
    return !waiting_.empty() || !changed_.empty() ||
           !Sight(viewers, volume_->frame()).is_like(sight_);
}

void Coverage::mark_changed(const VoxelBox& voxels) {
    if (sight_.empty()) return;
    pieces_reading(voxels).for_each([&](ChunkPos piece) { changed_.push_back(piece); });
}

std::vector<ChunkPos> Coverage::take_changed() {
    std::ranges::sort(changed_);
    changed_.erase(std::unique(changed_.begin(), changed_.end()), changed_.end());
    std::vector<ChunkPos> pieces;
    for (const ChunkPos piece : changed_) {
        const RegionPos region = region_of(piece);
        if (!meshed_.contains(region)) {
            if (!sight_.distance(voxels_of(RegionBox::of(region)))) continue;
            if (std::ranges::find(waiting_, region, &Waiting::region) != waiting_.end()) continue;
            // It is in sight and was not wanted, so it had no surface but what the change made.
            meshed_.insert(region);
        }
        pieces.push_back(piece);
    }
    changed_.clear();
    return pieces;
}

std::optional<double> Coverage::next_distance() const {
    if (waiting_.empty()) return {};
    return waiting_.back().distance * volume_->frame().voxel_size();
}

std::vector<ChunkPos> Coverage::take_next() {
    const RegionPos region = waiting_.back().region;
    waiting_.pop_back();
    meshed_.insert(region);
    std::vector<ChunkPos> pieces;
    (chunks_of(RegionBox::of(region)) & pieces_reading(volume_->extent()))
        .for_each([&](ChunkPos piece) { pieces.push_back(piece); });
    return pieces;
}

}  // namespace karst::detail
