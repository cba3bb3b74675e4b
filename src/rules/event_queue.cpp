#include "rules/event_queue.hpp"

#include <utility>

#include "rules/count_once.hpp"

namespace karst::detail {
namespace {

/// As many as World::count takes.
constexpr double max_tile_voxels = 1ULL << 32;

/// Counts the rock in a part of one chunk, and gives its number of voxels.
std::int64_t count_rock(const Chunk& chunk, const VoxelBox& part, MaterialCounts& counts) {
    if (part.count() == chunk_voxels)
        return count_changes(chunk, *uniform_chunk(0), counts, counts);
    std::int64_t voxels = 0;
    part.for_each([&](VoxelPos voxel) {
        const std::uint8_t material = chunk.material[index_in_chunk(voxel)];
        if (material == 0) return;
        ++counts[material];
        ++voxels;
    });
    return voxels;
}

/// Adds what the tiles that come and go do to the chunks that show the base. False, and nothing is
/// added, if they are too large.
bool count_tiles(const UndoStep& change, VolumeId volume, Yield& yield) {
    const TiledBase& before = *change.tiles.at(volume).before;
    const TiledBase& after = *change.tiles.at(volume).after;
    std::vector<VoxelBox> tiles = before.differences(after);
    double voxels = 0;
    for (VoxelBox& tile : tiles) voxels += (tile = tile.grown(-band)).count();
    if (voxels > max_tile_voxels) return false;

    // A tile has the rock of the ground that it is cut from.
    const Base& ground = after.ground();
    const auto has_rock = [&](const ChunkBox& box) {
        return ground.side(voxels_of(box)) != Side::air;
    };
    for (const VoxelBox& tile : tiles) {
        const bool is_new = bool{after.tile_at(centre_of(tile.min)).id};
        chunks_of(tile).descend(has_rock, [&](ChunkPos at) {
            if (change.chunks.contains({volume, at})) return;
            yield.voxels += count_rock(*ground.chunk(at), voxels_of(at) & tile,
                                       is_new ? yield.gained : yield.lost);
        });
    }
    return true;
}

/// Takes what fell from the volume out of the yield.
MaterialCounts take_fallen(const Falls& fallen, VolumeId volume, Yield& yield) {
    MaterialCounts fell{};
    for (const auto& fall : fallen) {
        if (fall->fragment.parent != volume) continue;
        for (const Amount& amount : fall->fragment.amounts) {
            const std::uint8_t material = amount.material.value;
            fell[material] += amount.voxels;
            // What fell may have been built within the same change.
            const std::int64_t was_there = std::min(yield.lost[material], amount.voxels);
            yield.lost[material] -= was_there;
            yield.gained[material] += amount.voxels - was_there;
        }
    }
    return fell;
}

}  // namespace

Result<std::vector<Edited>> account_for(const UndoStep& change, AuthorId author,
                                        const VolumeSet& volumes) {
    std::map<VolumeId, VolumeYield> yields;
    for (const auto& [id, record] : change.records())
        yields.try_emplace(id, VolumeYield{Yield(record), box_around(record)});
    for (const auto& [id, retiling] : change.tiles) {
        auto& [yield, box, is_uncounted] = yields[id];
        for (const VoxelBox& part : retiling.before->differences(*retiling.after)) box = box | part;
        is_uncounted = !count_tiles(change, id, yield);
    }
    if (auto counted = count_once(change, volumes, yields); !counted) return counted.error();
    // Rock that is pasted and falls at once may leave every chunk as it was.
    for (const Falls* falls : {&change.fallen, &change.recalled}) {
        for (const auto& fall : *falls) {
            if (volumes.find(fall->fragment.parent) == nullptr) continue;
            const Vec3 half = corner_of(fall->size) / (2.0 * fall->fineness);
            const VoxelBox box{voxel_at(fall->middle - half), voxel_at(fall->middle + half)};
            yields.try_emplace(fall->fragment.parent, VolumeYield{.box = box});
        }
    }

    std::vector<Edited> accounts;
    for (auto& [id, changes] : yields) {
        const VolumeState& volume = volumes[id];
        Yield& yield = changes.yield;
        Edited& edited = accounts.emplace_back(Edited{id, author});
        edited.is_uncounted = changes.is_uncounted;
        edited.bounds = volume.frame().to_world(changes.box);
        edited.voxels = yield.voxels;
        const MaterialCounts fell = take_fallen(change.fallen, id, yield);
        if (!volume.traits().is_counted) {
            volume.report(yield.lost, edited.carved);
            continue;
        }
        volume.report(yield.lost, edited.dug);
        volume.report(yield.gained, edited.built);
        volume.report(fell, edited.fell);
    }
    return accounts;
}

EditResult sum_of(const std::vector<Edited>& accounts) {
    EditResult result{.changed = !accounts.empty()};
    for (const Edited& edited : accounts) {
        result.dug.insert(result.dug.end(), edited.dug.begin(), edited.dug.end());
        result.built.insert(result.built.end(), edited.built.begin(), edited.built.end());
        result.fell.insert(result.fell.end(), edited.fell.begin(), edited.fell.end());
        result.carved.insert(result.carved.end(), edited.carved.begin(), edited.carved.end());
        result.is_uncounted = result.is_uncounted || edited.is_uncounted;
    }
    return result;
}

void EventQueue::advance(double seconds) {
    now_ += seconds;
    published_ = std::exchange(gathering_, {});
}

void EventQueue::follow(const Commit& commit) {
    std::ranges::copy(commit.cues, std::back_inserter(gathering_.cues));
    // A client's debris is only for show.
    if (commit.edited.empty()) return;
    std::ranges::copy(commit.edited, std::back_inserter(gathering_.edited));
    for (const auto& fall : commit.fallen) {
        if (!fall->is_rubble) gathering_.fragments.push_back(fall->fragment);
    }
}

void EventQueue::follow(const VolumeState& volume, VolumeChange change) {
    using Kind = VolumeEvent::Kind;
    if (change == VolumeChange::added) gathering_.volumes.push_back({Kind::added, volume.id()});
    if (change == VolumeChange::moved) gathering_.volumes.push_back({Kind::moved, volume.id()});
    if (change == VolumeChange::removed) gathering_.volumes.push_back({Kind::removed, volume.id()});
}

}  // namespace karst::detail
