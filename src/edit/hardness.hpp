#pragma once

#include <functional>
#include <span>

#include "edit/combine.hpp"
#include "edit/voxel_edit.hpp"
#include "field/palette.hpp"
#include "field/voxel_set.hpp"

namespace karst::detail {

ChunkBits bedrock_in(const Chunk& chunk, const Palette& palette);
/// The voxels outside what is workable.
ChunkBits fixed_in(ChunkPos position, const Field& field);

/// Puts those voxels back as they were, and says whether the chunk has any.
bool keep_fixed(ChunkPos position, const Field& field, const Chunk& before, Chunk& after);

/// What one hit leaves standing.
class Resistance {
public:
    Resistance(const Palette& palette, int power) : palette_(palette), power_(power) {}

    /// Finds the rock that the hit is too weak for. Without a survey, none is.
    void survey(const Field& field, std::span<const ChunkPart> parts,
                const std::function<ChunkShape(ChunkPos)>& shape_in);

    bool holds_any_in(ChunkPos position) const { return !kept_.empty() && kept_[position].any(); }
    /// Puts that rock back into a chunk that the shape was cut from, and wears it.
    void hold(ChunkPos position, const Chunk& before, Chunk& after) const;

private:
    const Palette& palette_;
    int power_;
    VoxelSet worn_, kept_;
};

}  // namespace karst::detail
