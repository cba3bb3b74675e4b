#include "stream/nearby.hpp"

#include "mesh/flanges.hpp"
#include "mesh/trim.hpp"
#include "volume/neighbours.hpp"
#include "volume/volume_state.hpp"

namespace karst::detail {
namespace {

/// A volume with finer voxels than this many to one of the piece's may have any detail between the
/// points that are tried, so the piece ignores it.
constexpr double max_scale = 16.5;

NearbyVolume describe(const VolumeView& own, const VolumeView& other, int own_level) {
    const int level = &other == &own ? own_level
                      : is_drawn_coarser(other)
                          ? std::min({own_level, other.traits().coarsest_level,
                                      CoarseLevels::coarsest_for(other.bounds())})
                          : 0;
    return {.from_own = {own.frame(), other.frame()},
            .to_own = {other.frame(), own.frame()},
            .level = level,
            .full_detail = other.shared_base(),
            .is_blocky = other.style().style == Style::blocky,
            .joins = joins(other),
            .precedes = precedes(other, own),
            .shows_only_changes = other.traits().shows_only_changes,
            .has_own_layers = (own.collision_layer() & ~other.collision_layer()) == 0};
}

Result<> hold(const VolumeView& volume, VoxelBox box, const Deadline& deadline,
              NearbyVolume& nearby) {
    const int level = nearby.level;
    CoarseLevels* levels =
        level > 0 ? &static_cast<const VolumeState&>(volume).coarse_levels() : nullptr;
    nearby.base = levels != nullptr ? levels->base(level) : volume.shared_base();
    box = box & nearby.base->bounds().grown(band);
    if (!box.empty() && (levels == nullptr || levels->has_edits())) {
        const ChunkBox chunks = chunks_of(box);
        Result<> loaded = levels != nullptr ? levels->fetch(level, box, deadline)
                                            : volume.edits().load_to_draw(chunks);
        if (!loaded) return loaded;
        const auto positions = levels != nullptr ? levels->edited_in(level, chunks)
                                                 : volume.edits().positions_in(chunks);
        if (!positions) return positions.error();
        for (const ChunkPos at : *positions) {
            ChunkRef chunk =
                levels != nullptr ? levels->find(level, at) : volume.edits().pinned(at);
            if (chunk) nearby.edits.emplace(at, std::move(chunk));
        }
    }
    nearby.has_rock = !nearby.edits.empty() ||
                      (!nearby.shows_only_changes && nearby.base->side(box) != Side::air);
    return {};
}

/// `read` is of the level.
Result<std::vector<NearbyVolume>> find_at(const VolumeView& volume,
                                          const VolumeFinder::Volumes& others, int level,
                                          const VoxelBox& read, bool has_whole_patches,
                                          const Deadline& deadline) {
    std::vector<NearbyVolume> found;
    for (const VolumeView* other : others) {
        NearbyVolume nearby = describe(volume, *other, level);
        nearby.shows_only_changes = nearby.shows_only_changes && !has_whole_patches;
        if (NearbyVoxels(nearby, level).scale() > max_scale) continue;
        const VoxelBox box = nearby.from_own.box(finer<VoxelSpace>(read.grown(trim_reach), level));
        const Result<> held = hold(
            *other, coarser<VoxelSpace>(box, nearby.level).grown(flange_reach), deadline, nearby);
        if (!held) return held.error();
        found.push_back(std::move(nearby));
    }
    if (std::ranges::none_of(found, &NearbyVolume::has_rock)) return std::vector<NearbyVolume>();
    NearbyVolume own = describe(volume, volume, level);
    if (auto held = hold(volume, read.grown(flange_reach + 1), deadline, own); !held)
        return held.error();
    own.joins = own.joins && std::ranges::any_of(found, &NearbyVolume::joins);
    found.insert(found.begin(), std::move(own));
    return found;
}

}  // namespace

Result<SharedNearby> find_nearby(const VolumeFinder& volumes, const VolumeView& volume,
                                 const PieceShape& shape, bool has_whole_patches,
                                 const Deadline& deadline) {
    std::array<VoxelBox, 3> reads;
    VoxelBox space;
    shape.for_each_read([&](int level, const VoxelBox& box) {
        reads[level - shape.level + 1] = reads[level - shape.level + 1] | box;
        space = space | finer<VoxelSpace>(box.grown(trim_reach), level);
    });
    const VolumeFinder::Volumes others = neighbours_of(volumes, volume, space);
    if (others.empty()) return SharedNearby();
    NearbyVolumes nearby;
    for (int i = 0; i < 3; ++i) {
        if (reads[i].empty()) continue;
        auto found =
            find_at(volume, others, shape.level + i - 1, reads[i], has_whole_patches, deadline);
        if (!found) return found.error();
        nearby[i] = *std::move(found);
    }
    if (std::ranges::all_of(nearby, &std::vector<NearbyVolume>::empty)) return SharedNearby();
    return std::make_shared<const NearbyVolumes>(std::move(nearby));
}

}  // namespace karst::detail
