#include "rules/count_once.hpp"

#include "volume/covered_rock.hpp"
#include "volume/neighbours.hpp"

namespace karst::detail {
namespace {

/// A volume's voxels as they will be after a change.
class VoxelsAfter final : public PagedField {
public:
    VoxelsAfter(const VolumeView& volume, const UndoStep& change) : now_(volume), change_(change) {
        const auto found = change.tiles.find(volume.id());
        if (found != change.tiles.end()) tiles_ = &found->second;
    }

    const Base& base() const override { return tiles_ != nullptr ? *tiles_->after : now_.base(); }
    Result<> pin(const VoxelBox& box) const override { return now_.pin(box); }
    Side side(const VoxelBox& /*box*/) const override { return Side::either; }
    ChunkRef chunk(ChunkPos position) const override {
        const auto found = change_.chunks.find({now_.volume().id(), position});
        if (found != change_.chunks.end()) return found->second.after;
        return tiles_ != nullptr && tiles_->reaches(position) ? tiles_->after->chunk(position)
                                                              : now_.chunk(position);
    }

private:
    PinnedVoxels now_;
    const UndoStep& change_;
    const TileChange* tiles_ = nullptr;
};

/// Counts one voxel's change of material, or with a `sign` of -1 takes that back.
void count_change(std::uint8_t before, std::uint8_t after, int sign, Yield& yield) {
    if (before == after) return;
    yield.lost[before] += sign;
    yield.gained[after] += sign;
}

class OverlapCounter {
public:
    OverlapCounter(const UndoStep& change, const VolumeSet& volumes)
        : change_(change), volumes_(volumes) {}

    /// Notes the voxels whose count the changes of one volume may alter, where another is too.
    void add(const VolumeView& volume, const VolumeYield& changes) {
        const VolumeFinder::Volumes others = neighbours_of(volumes_.finder(), volume, changes.box);
        if (others.empty()) return;
        for (auto it = change_.chunks.lower_bound({volume.id(), {INT32_MIN, INT32_MIN, INT32_MIN}});
             it != change_.chunks.end() && it->first.volume == volume.id(); ++it)
            add(volume, it->second.box, others);
        const auto tiles = change_.tiles.find(volume.id());
        if (tiles == change_.tiles.end() || changes.is_uncounted) return;
        const Base& ground = tiles->second.after->ground();
        const auto has_rock = [&](const ChunkBox& box) {
            return ground.side(voxels_of(box)) != Side::air;
        };
        for (const VoxelBox& tile : tiles->second.before->differences(*tiles->second.after))
            chunks_of(tile).descend(has_rock,
                                    [&](ChunkPos at) { add(volume, voxels_of(at), others); });
    }

    Result<> correct(std::map<VolumeId, VolumeYield>& yields) const {
        for (const auto& [id, parts] : shared_) {
            const auto found = yields.find(id);
            VolumeYield changes = found != yields.end() ? found->second : VolumeYield{};
            const Yield own = changes.yield;
            for (const auto& [position, box] : parts) {
                if (auto done = correct(volumes_[id], position, box, changes); !done) return done;
            }
            // The two grids differ along the edge of a hole, which uncovers a voxel here and there.
            auto& [lost, gained, voxels] = changes.yield;
            for (std::size_t i = 1; i < lost.size(); ++i) {
                const std::int64_t both = std::max<std::int64_t>(
                    std::min(lost[i], gained[i]) - std::min(own.lost[i], own.gained[i]), 0);
                lost[i] -= both;
                gained[i] -= both;
            }
            if (!changes.box.empty()) yields[id] = changes;
        }
        return {};
    }

private:
    VoxelBox room_of(const VolumeView& volume) const {
        return volume.base().room() | VoxelsAfter(volume, change_).base().room();
    }

    void add(const VolumeView& volume, const VoxelBox& box, const VolumeFinder::Volumes& others) {
        for (const VolumeView* other : others) {
            const VoxelBox theirs =
                VoxelMap(volume.frame(), other->frame()).box(box.grown(1)) & room_of(*other);
            if (theirs.empty()) continue;
            const bool is_covered = precedes(*other, volume);
            const VoxelBox counted = is_covered ? box : theirs;
            chunks_of(counted).for_each([&](ChunkPos at) {
                VoxelBox& part = shared_[is_covered ? volume.id() : other->id()][at];
                part = part | (counted & voxels_of(at));
            });
        }
    }

    /// A new tile may lie where the tree does not have its volume yet.
    VolumeFinder::Volumes covers_near(const VolumeView& volume, const VoxelBox& box) const {
        VolumeFinder::Volumes covers = covers_of(volumes_.finder(), volume, box);
        for (const auto& [id, tiles] : change_.tiles) {
            const VolumeView& other = volumes_[id];
            if (is_ground(other) && precedes(other, volume)) covers.push_back(&other);
        }
        return covers;
    }

    Result<> correct(const VolumeView& volume, ChunkPos position, const VoxelBox& box,
                     VolumeYield& changes) const {
        const Result<ChunkRef> read = volume.chunk(position);
        const VoxelsAfter later(volume, change_);
        if (auto pinned = read ? later.pin(box) : read.error(); !pinned) return pinned;
        const Chunk& before = **read;
        const ChunkRef after = later.chunk(position);
        const ChunkBits rock =
            ChunkBits::of_box(position, box) &
            (ChunkBits::of_signs(before.distance) | ChunkBits::of_signs(after->distance));
        if (!rock.any()) return {};
        ChunkBits was_covered;
        ChunkBits is_covered;
        for (const VolumeView* cover : covers_near(volume, box)) {
            const VoxelMap map(volume.frame(), cover->frame());
            const auto was = covered_by(PinnedVoxels(*cover), map, position, rock);
            const auto is =
                was ? covered_by(VoxelsAfter(*cover, change_), map, position, rock) : was;
            if (!is) return is.error();
            was_covered |= *was;
            is_covered |= *is;
        }
        (was_covered | is_covered).for_each([&](std::size_t i) {
            count_change(before.material[i], after->material[i], -1, changes.yield);
            count_change(was_covered.has(i) ? 0 : before.material[i],
                         is_covered.has(i) ? 0 : after->material[i], 1, changes.yield);
        });
        changes.box = changes.box | (was_covered ^ is_covered).box_in(position);
        return {};
    }

    const UndoStep& change_;
    const VolumeSet& volumes_;
    std::map<VolumeId, std::map<ChunkPos, VoxelBox>> shared_;
};

}  // namespace

Result<> count_once(const UndoStep& change, const VolumeSet& volumes,
                    std::map<VolumeId, VolumeYield>& yields) {
    OverlapCounter counter(change, volumes);
    for (const auto& [id, changes] : yields) counter.add(volumes[id], changes);
    return counter.correct(yields);
}

}  // namespace karst::detail
