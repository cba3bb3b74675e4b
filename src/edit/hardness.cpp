#include "edit/hardness.hpp"

#include "field/channels.hpp"

namespace karst::detail {

void Resistance::survey(const Field& field, std::span<const ChunkPart> parts,
                        const std::function<ChunkShape(ChunkPos)>& shape_in) {
    VoxelSet resisting;
    for (const ChunkPart& part : parts) {
        const ChunkRef chunk = field.chunk(part.position);
        resisting.add(part.position, ChunkBits::where([&](std::size_t i) {
                          const int hardness = palette_.hardness(chunk->material[i]);
                          return hardness == 0 || chunk->wear_at(i) + power_ < hardness;
                      }));
    }
    if (resisting.empty()) return;

    VoxelSet opened;
    for (const ChunkPart& part : parts) {
        const ChunkPos at = part.position;
        const ChunkRef chunk = field.chunk(at);
        const ChunkBits hit =
            ChunkBits::of_signs(shape_in(at)) & ChunkBits::of_signs(chunk->distance);
        const ChunkBits bedrock = bedrock_in(*chunk, palette_);
        opened.add(at, hit - resisting[at]);
        worn_.add(at, (hit & resisting[at]) - bedrock);
        kept_.add(at, worn_[at] | bedrock);
    }
    // The distances on both sides of a surface place it, so those around rock that resists stay
    // too, unless they are needed for the wall of what opened.
    const VoxelSet near_opened = opened.grown(band);
    for (const auto& [at, near] : resisting.grown(band)) kept_.add(at, near - near_opened[at]);
}

void Resistance::hold(ChunkPos position, const Chunk& before, Chunk& after) const {
    kept_[position].for_each([&](std::size_t i) { copy_voxel(before, i, after); });
    worn_[position].for_each([&](std::size_t i) {
        after.wear.resize(chunk_voxels);
        after.wear[i] = static_cast<std::uint8_t>(after.wear[i] + power_);
    });
}

ChunkBits bedrock_in(const Chunk& chunk, const Palette& palette) {
    if (!palette.has_bedrock()) return {};
    return ChunkBits::where([&](std::size_t i) { return palette.is_bedrock(chunk.material[i]); });
}

ChunkBits fixed_in(ChunkPos position, const Field& field) {
    const Solid* workable = field.workable();
    if (workable == nullptr) return {};
    const VoxelBox box = voxels_of(position);
    return ChunkBits::of_box(position, box) - ChunkBits::of_signs(shape_of({workable, 1}, box));
}

bool keep_fixed(ChunkPos position, const Field& field, const Chunk& before, Chunk& after) {
    if (field.workable() == nullptr) return false;
    const ChunkBits fixed = fixed_in(position, field);
    fixed.for_each([&](std::size_t i) { copy_voxel(before, i, after); });
    drop_unused_channels(after);
    return fixed.any();
}

}  // namespace karst::detail
