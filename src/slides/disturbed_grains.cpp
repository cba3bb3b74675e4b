#include "slides/disturbed_grains.hpp"

#include "volume/grains.hpp"
#include "volume/neighbours.hpp"

namespace karst::detail {
namespace {

/// Those of the voxels that are grains with air beside them, or may be for all that the changes
/// tell. The others are disturbed when a grain beside them moves.
VoxelSet exposed_grains(const VoxelSet& voxels, const Commit::Chunks& chunks) {
    const auto known = [&](ChunkPos at) -> const Chunk* {
        const auto found =
            std::ranges::lower_bound(chunks.changes, at, {}, &ChangedChunk::position);
        return found != chunks.changes.end() && found->position == at ? found->after.get()
                                                                      : nullptr;
    };
    VoxelSet grains;
    for (const auto& [at, bits] : voxels) {
        const Chunk* chunk = known(at);
        grains.add(at, chunk != nullptr ? bits & grains_in(*chunk, chunks.volume.palette()) : bits);
    }
    VoxelSet air;
    for (const auto& [at, bits] : grains.with_neighbours()) {
        const Chunk* chunk = known(at);
        air.add(at, chunk != nullptr ? bits - ChunkBits::of_signs(chunk->distance) : bits);
    }
    return without(grains, without(grains, air.with_neighbours()));
}

/// Adds the voxels of other volumes that lie beside what has been opened in this one.
void add_beside(const VolumeSet& volumes, const Commit::Chunks& chunks,
                std::map<VolumeId, VoxelSet>& disturbed) {
    const VolumeView& volume = chunks.volume;
    for (const VolumeView* other :
         neighbours_of(volumes.finder(), volume, box_around(chunks.changes))) {
        if (!can_slide(*other)) continue;
        const VoxelMap map(volume.frame(), other->frame());
        std::map<ChunkPos, ChunkBits> beside;
        for (const auto& [position, bits] : opened_by(chunks.changes)) {
            const VoxelPos first = voxels_of(position).min;
            bits.for_each([&](std::size_t i) {
                const VoxelBox box =
                    map.box(VoxelBox::of(first + offset_in_chunk(i))).grown(1) & other->bounds();
                chunks_of(box).for_each(
                    [&](ChunkPos at) { beside[at] |= ChunkBits::of_box(at, box); });
            });
        }
        for (const auto& [at, bits] : beside) disturbed[other->id()].add(at, bits);
    }
}

VoxelSet without_generated(const VoxelSet& voxels, const VolumeView& volume) {
    VoxelSet rest;
    for (const auto& [at, bits] : voxels)
        rest.add(at, bits - grains_in(*volume.base_chunk(at), volume.palette()));
    return rest;
}

}  // namespace

std::map<VolumeId, VoxelSet> find_disturbed_grains(const Commit& commit, const VolumeSet& volumes) {
    std::map<VolumeId, VoxelSet> disturbed;
    for (const Commit::Chunks& chunks : commit.chunks) {
        add_beside(volumes, chunks, disturbed);
        if (!can_slide(chunks.volume)) continue;
        // A grain that comes to rest steepens nothing.
        const VoxelSet changed = commit.carves && !commit.is_slide ? altered_by(chunks.changes)
                                                                   : opened_by(chunks.changes);
        add_all(disturbed[chunks.volume.id()], exposed_grains(changed.grown(1), chunks));
    }
    for (const auto& [id, voxels] : commit.unheld) add_all(disturbed[id], voxels);
    if (commit.carves) return disturbed;
    for (auto& [id, voxels] : disturbed) {
        for (const Commit::Chunks& chunks : commit.chunks) {
            if (chunks.volume.id() == id) voxels = without(voxels, altered_by(chunks.changes));
        }
        voxels = without_generated(voxels, volumes[id]);
    }
    return disturbed;
}

Result<std::map<VolumeId, VoxelSet>> find_grains_beside(const VolumeView& volume,
                                                        const VolumeSet& volumes) {
    std::map<VolumeId, VoxelSet> beside;
    for (const VolumeView* other : neighbours_of(volumes.finder(), volume, volume.bounds())) {
        if (!can_slide(*other)) continue;
        const VoxelBox box =
            VoxelMap(volume.frame(), other->frame()).box(volume.bounds()).grown(1) &
            other->bounds();
        if (box.empty()) continue;
        const Result<std::vector<ChunkPos>> edited = other->edits().positions_in(chunks_of(box));
        if (!edited) return edited.error();
        for (const ChunkPos at : *edited) beside[other->id()].add(at, ChunkBits::of_box(at, box));
    }
    return beside;
}

VoxelSet altered_by(const ChunkChanges& changes) {
    VoxelSet voxels;
    for (const ChangedChunk& change : changes)
        voxels.add(change.position,
                   ChunkBits::of_unequal(change.before->material, change.after->material));
    return voxels;
}

void add_all(VoxelSet& set, const VoxelSet& more) {
    for (const auto& [at, bits] : more) set.add(at, bits);
}

VoxelSet without(const VoxelSet& set, const VoxelSet& others) {
    VoxelSet rest;
    for (const auto& [at, bits] : set) rest.add(at, bits - others[at]);
    return rest;
}

}  // namespace karst::detail
