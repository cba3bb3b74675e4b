#include "edit/detach.hpp"

#include "edit/draft.hpp"
#include "field/channels.hpp"

namespace karst::detail {

std::map<ChunkPos, ChunkRef> copy_island(const Field& field, const VoxelSet& island) {
    std::map<ChunkPos, ChunkRef> chunks;
    for (const auto& [position, near] : island.grown(band)) {
        const ChunkRef whole = field.chunk(position);
        auto copy = make_blank_chunk();
        view_of(position, *copy).fill(deep_air, 0);
        const ChunkBits other_rock = ChunkBits::of_signs(whole->distance) - island[position];
        (near - other_rock).for_each([&](std::size_t i) { copy_voxel(*whole, i, *copy); });
        chunks.emplace(position, std::move(copy));
    }
    return chunks;
}

ChunkChanges remove_islands(const Field& field, std::span<const VoxelSet> islands) {
    VoxelSet gone;
    for (const VoxelSet& island : islands) {
        for (const auto& [position, bits] : island) gone.add(position, bits);
    }
    const VoxelSet near_gone = gone.grown(band);
    VoxelSet staying;
    for (const auto& [position, near] : near_gone.grown(band)) {
        staying.add(position,
                    (ChunkBits::of_signs(field.chunk(position)->distance) & near) - gone[position]);
    }
    const VoxelSet near_staying = staying.grown(band);

    Draft draft(field);
    for (const auto& [position, near] : near_gone) {
        const ChunkBits cleared = gone[position] | (near - near_staying[position]);
        const ChunkRef before = field.chunk(position);
        auto after = std::make_shared<Chunk>(*before);
        cleared.for_each([&](std::size_t i) {
            after->distance[i] = deep_air;
            after->material[i] = 0;
        });
        carry_channels(*before, *after);
        draft.set(position, std::move(after));
    }
    return std::move(draft).finish();
}

}  // namespace karst::detail
