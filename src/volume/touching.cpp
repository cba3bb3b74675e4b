#include "volume/touching.hpp"

#include "field/sampling.hpp"
#include "field/voxel_map.hpp"

namespace karst::detail {
namespace {

/// Tries the voxels of one volume against the distances of another, whose voxels are no smaller and
/// whose distances therefore reach far enough.
class Probe {
public:
    Probe(const PlacedRock& fine, const PlacedRock& coarse, Touch touch)
        : map_(fine.frame, coarse.frame),
          field_(coarse.field),
          cursor_(coarse.field),
          gap_(touch == Touch::holds ? 0.45 * map_.scale()
                                     : std::min(0.5, 0.25 / coarse.frame.voxel_size())) {}

    /// Pins what is read for those fine voxels. False if there is no rock for them to touch.
    Result<bool> prepare(const VoxelBox& fine) {
        const VoxelBox near = map_.box(fine).grown(band + 2);
        if (auto pinned = field_.pin(near); !pinned) return pinned.error();
        if (field_.side(near) == Side::air) return false;
        const Vec3 middle = map_.point(corner_of(fine.min + fine.max) / 2);
        const double radius = length(corner_of(fine.size())) / 2 * map_.scale();
        return cursor_.cell(Cell::around(middle)).distance_at(middle) <= radius + gap_ + 0.5;
    }

    /// The coarse voxel of rock that a fine one touches.
    std::optional<VoxelPos> touched_by(VoxelPos voxel, Steps distance) {
        Vec3 point = map_.point(centre_of(voxel));
        Cell cell = cursor_.cell(Cell::around(point));
        const double apart = cell.distance_at(point);
        if (apart - std::min(1.0, -detail::to_voxels(distance)) * map_.scale() > gap_) return {};
        if (!cell.has_rock()) {
            point = point - cell.normal_at(point) * (apart + 0.5);
            cell = cursor_.cell(Cell::around(point));
            if (!cell.has_rock()) return {};
        }
        return cell.first + Cell::offset(cell.nearest_rock(point));
    }

private:
    VoxelMap map_;
    const PagedField& field_;
    VoxelCursor cursor_;
    double gap_;  ///< In coarse voxels.
};

/// The same pair is always tried the same way round, so that touching is mutual.
bool is_finer(const PlacedRock& a, const PlacedRock& b) {
    return std::pair(a.frame.voxel_size(), a.volume.id()) <
           std::pair(b.frame.voxel_size(), b.volume.id());
}

Result<VoxelSet> coarser_rock_touching(const PlacedRock& own, ChunkPos position,
                                       const ChunkBits& voxels, const PlacedRock& other,
                                       Touch touch, Find find) {
    Probe probe(own, other, touch);
    const Result<bool> is_near = probe.prepare(voxels.box_in(position));
    if (!is_near) return is_near.error();
    VoxelSet touched;
    if (!*is_near) return touched;
    if (auto pinned = own.field.pin(voxels_of(position)); !pinned) return pinned.error();
    const ChunkRef chunk = own.field.chunk(position);
    std::map<ChunkPos, ChunkBits> found;
    (voxels & ChunkBits::of_signs(chunk->distance)).for_each([&](std::size_t i) {
        if (find == Find::first && !found.empty()) return;
        const VoxelPos voxel = voxels_of(position).min + offset_in_chunk(i);
        if (const auto theirs = probe.touched_by(voxel, chunk->distance[i]))
            found[chunk_of(*theirs)].add(index_in_chunk(*theirs));
    });
    for (const auto& [at, bits] : found) touched.add(at, bits);
    return touched;
}

/// The voxels of a fine chunk that touch the coarse ones that are given.
ChunkBits touching_in(Probe& probe, ChunkPos at, const Chunk& chunk, const VoxelBox& part,
                      ChunkPos coarse, const ChunkBits& voxels) {
    const ChunkBits rock = ChunkBits::of_signs(chunk.distance) & ChunkBits::of_box(at, part);
    // Where there is no surface, one voxel stands for all.
    const ChunkBits surface =
        ChunkBits::where([&](std::size_t i) { return chunk.distance[i] != deep_rock; });
    ChunkBits touching;
    if (!rock.any()) return touching;
    ((rock & surface) | rock.first()).for_each([&](std::size_t i) {
        const auto own =
            probe.touched_by(voxels_of(at).min + offset_in_chunk(i), chunk.distance[i]);
        if (own && chunk_of(*own) == coarse && voxels.has(index_in_chunk(*own))) touching.add(i);
    });
    return touching;
}

Result<VoxelSet> finer_rock_touching(const PlacedRock& own, ChunkPos position,
                                     const ChunkBits& voxels, const PlacedRock& other, Touch touch,
                                     Find find) {
    Probe probe(other, own, touch);
    const VoxelBox region =
        VoxelMap(own.frame, other.frame).box(voxels.box_in(position).grown(band)) &
        other.volume.bounds();
    VoxelSet touched;
    Result<> outcome;
    const auto goes_on = [&] { return outcome && (find == Find::all || touched.empty()); };
    const auto may_touch = [&](const ChunkBox& chunks) {
        const VoxelBox part = voxels_of(chunks) & region;
        if (!goes_on() || other.field.side(part) == Side::air) return false;
        const Result<bool> is_near = probe.prepare(part);
        if (!is_near) outcome = is_near.error();
        return is_near && *is_near;
    };
    chunks_of(region).descend(may_touch, [&](ChunkPos at) {
        outcome = other.field.pin(voxels_of(at));
        if (!outcome) return;
        touched.add(at, touching_in(probe, at, *other.field.chunk(at), region, position, voxels));
    });
    if (!outcome) return outcome.error();
    return touched;
}

Result<> add_to(VoxelSet& all, const Result<VoxelSet>& more) {
    if (!more) return more.error();
    for (const auto& [position, bits] : *more) all.add(position, bits);
    return {};
}

}  // namespace

Result<VoxelSet> rock_touching(const PlacedRock& own, ChunkPos position, const ChunkBits& voxels,
                               const PlacedRock& other, Touch touch, Find find) {
    const ChunkBits near = voxels & ChunkBits::of_box(position, box_near(own, other));
    if (!near.any()) return VoxelSet{};
    return is_finer(own, other) ? coarser_rock_touching(own, position, near, other, touch, find)
                                : finer_rock_touching(own, position, near, other, touch, find);
}

Result<VoxelSet> rock_touching(const PlacedRock& own, const PlacedRock& other, Touch touch,
                               Find find) {
    const VoxelBox region = box_near(own, other);
    VoxelSet touched;
    Result<> outcome;
    const auto may_touch = [&](const ChunkBox& chunks) {
        return outcome && (find == Find::all || touched.empty()) &&
               own.field.side(voxels_of(chunks) & region) != Side::air;
    };
    chunks_of(region).descend(may_touch, [&](ChunkPos at) {
        outcome = own.field.pin(voxels_of(at));
        if (!outcome) return;
        const ChunkBits rock = ChunkBits::of_signs(own.field.chunk(at)->distance);
        outcome = add_to(touched, rock_touching(own, at, rock, other, touch, find));
    });
    if (!outcome) return outcome.error();
    return touched;
}

Result<VoxelSet> rock_touching(const PlacedRock& own, const ChunkChanges& changes,
                               const PlacedRock& other, Touch touch, Find find) {
    const VoxelBox region = box_near(own, other);
    VoxelSet touched;
    for (const ChangedChunk& change : changes) {
        if ((change.box & region).empty()) continue;
        const auto found = rock_touching(own, change.position, worn_by(change), other, touch, find);
        if (auto added = add_to(touched, found); !added) return added.error();
        if (find == Find::first && !touched.empty()) break;
    }
    return touched;
}

Result<VoxelSet> footing_of(const PlacedRock& object, const PlacedRock& ground) {
    VoxelSet footing;
    if (!object.volume.traits().is_object) return footing;
    Result<> outcome;
    for (const VoxelBox& anchor : object.volume.anchors().boxes) {
        chunks_of(anchor & box_near(object, ground)).for_each([&](ChunkPos at) {
            if (!outcome) return;
            outcome = add_to(footing, rock_touching(object, at, ChunkBits::of_box(at, anchor),
                                                    ground, Touch::rests));
        });
    }
    if (!outcome) return outcome.error();
    return footing;
}

bool share_any(const VoxelSet& a, const VoxelSet& b) {
    return std::ranges::any_of(a, [&](const auto& it) { return it.second.meets(b[it.first]); });
}

ChunkBits worn_by(const ChangedChunk& change) {
    const auto& before = change.before->distance;
    const auto& after = change.after->distance;
    return ChunkBits::where([&](std::size_t i) { return before[i] < 0 && after[i] > before[i]; });
}

VoxelBox box_near(const PlacedRock& own, const PlacedRock& other) {
    // First the other way, as the box around a large one that is turned is much too large.
    const VoxelBox theirs = VoxelMap(own.frame, other.frame).box(own.volume.bounds().grown(1)) &
                            other.volume.bounds().grown(1);
    if (theirs.empty()) return {};
    return VoxelMap(other.frame, own.frame).box(theirs.grown(1)).grown(1) & own.volume.bounds();
}

}  // namespace karst::detail
