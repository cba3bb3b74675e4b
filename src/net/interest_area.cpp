#include "net/interest_area.hpp"

#include <algorithm>
#include <cmath>

#include "core/maths.hpp"

namespace karst::detail {
namespace {

/// Of a ball's radius: how far the player may move from its centre.
constexpr double stray = 0.125;
constexpr double least_detail_voxels = 64;
/// Metres of the player's own surroundings that come before any point of interest.
constexpr double interest_delay = 16;

VoxelBox space_of(int level, const ChunkBox& chunks) {
    return finer<VoxelSpace>(voxels_of(chunks), level);
}

double furthest_corner(const VoxelBox& box, Vec3 point) {
    const Vec3 half = corner_of(box.size()) / 2;
    const Vec3 off = corner_of(box.min) + half - point;
    return length(Vec3{std::abs(off.x), std::abs(off.y), std::abs(off.z)} + half);
}

}  // namespace

InterestArea::InterestArea(const VolumeState& volume, const ServerDef& def,
                           const Whereabouts& player)
    : volume_(volume),
      voxel_size_(volume.def().voxel_size),
      detail_(std::max(def.detail_distance / voxel_size_, least_detail_voxels)),
      whole_(volume.traits().is_object ? Frame::max_side : def.volume_distance / voxel_size_),
      centres_(
          std::min(volume.traits().coarsest_level, CoarseLevels::coarsest_for(volume.bounds())) + 1,
          in_volume(player.position)) {
    follow_interests(player.interests);
}

unsigned InterestArea::follow(const Whereabouts& player) {
    const Vec3 point = in_volume(player.position);
    unsigned changed = follow_interests(player.interests) ? 1 : 0;
    for (int level = 0; level <= last_level(); ++level) {
        if (length(point - centres_[level]) <= detail_ * stray * (1 << level)) continue;
        centres_[level] = point;
        changed |= 1U << level;
        // Those whose chunks fit into the first ball.
        for (int inner = 1; level == 0 && (chunk_side << inner) < detail_; ++inner)
            changed |= 1U << inner;
    }
    offset_ = length(point - centres_[0]) * voxel_size_;
    return changed & ((2U << last_level()) - 1);
}

bool InterestArea::follow_interests(const std::vector<Sphere>& interests) {
    if (volume_.traits().is_object) return false;
    bool has_changed = interests.size() != interests_.size();
    interests_.resize(interests.size());
    for (std::size_t i = 0; i < interests.size(); ++i) {
        const double radius = interests[i].radius / voxel_size_;
        const Ball now{in_volume(interests[i].centre), radius * (1 + stray)};
        Ball& ball = interests_[i];
        if (ball.radius == now.radius && length(now.centre - ball.centre) <= radius * stray)
            continue;
        ball = now;
        has_changed = true;
    }
    return has_changed;
}

bool InterestArea::wants(LevelPos chunk) const {
    const ChunkBox box = ChunkBox::of(chunk.position);
    if (!meets(chunk.level, box)) return false;
    if (chunk.level == 0) return true;
    // A coarse voxel rests on a few fine ones around it.
    const VoxelBox under = space_of(chunk.level, box).grown(2 * coarsen_margin << chunk.level);
    return furthest_corner(under & volume_.extent(), centres_[0]) > ball_of(0).radius;
}

bool InterestArea::meets(int level, const ChunkBox& chunks, double slack) const {
    const auto meets_ball = [&](const Ball& ball) {
        return detail::distance_to(space_of(level, chunks), ball.centre) <= ball.radius * slack;
    };
    return level <= last_level() && (meets_ball(ball_of(level)) ||
                                     (level == 0 && std::ranges::any_of(interests_, meets_ball)));
}

std::vector<ChunkBox> InterestArea::boxes(int level) const {
    const auto chunks = [&](const VoxelBox& box) {
        return chunks_of(coarser<VoxelSpace>(box, level));
    };
    const auto box_of = [&](const Ball& ball) {
        const auto corner = [&](double side) {
            const auto cut = [&](double at) {
                return std::clamp(at + side * ball.radius, -Frame::max_side, Frame::max_side);
            };
            return voxel_at({cut(ball.centre.x), cut(ball.centre.y), cut(ball.centre.z)});
        };
        return chunks(VoxelBox{corner(-1), corner(1)}.grown(1)) &
               chunks(volume_.extent().grown(level > 0 ? 2 * coarsen_margin << level : 0));
    };
    std::vector<ChunkBox> all{box_of(ball_of(level))};
    if (level == 0) std::ranges::transform(interests_, std::back_inserter(all), box_of);
    return all;
}

double InterestArea::turn_of(LevelPos chunk) const {
    const ChunkBox box = ChunkBox::of(chunk.position);
    double turn = distance_to(chunk.level, box);
    if (chunk.level > 0) return std::max(turn, detail_ * (1 + stray) * voxel_size_ + chunk.level);
    for (const Ball& ball : interests_) {
        const double metres = detail::distance_to(voxels_of(box), ball.centre) * voxel_size_;
        turn = std::min(turn, metres + interest_delay);
    }
    return turn;
}

double InterestArea::distance_to(int level, const ChunkBox& chunks) const {
    return detail::distance_to(space_of(level, chunks), centres_[0]) * voxel_size_;
}

// An object goes whole, wherever it rolls.
Vec3 InterestArea::in_volume(WorldPos point) const {
    return volume_.traits().is_object ? Vec3{} : volume_.frame().to_voxels(point);
}

InterestArea::Ball InterestArea::ball_of(int level) const {
    const double own = detail_ * (1 << level);
    return {centres_[level], (level == last_level() ? std::max(own, whole_) : own) + own * stray};
}

}  // namespace karst::detail
