#pragma once

#include <map>

#include "edit/chunk_changes.hpp"
#include "field/base.hpp"

namespace karst::detail {

/// What has shaped some voxels.
enum class EditSource { dig, brush };

/// A field with the changes of one edit over it, so that each pass of the edit sees the last.
class Draft final : public Field {
public:
    explicit Draft(const Field& under, ChunkChanges changes = {});

    const Base& base() const override { return under_.base(); }
    ChunkRef chunk(ChunkPos position) const override;
    Side side(const VoxelBox& box) const override;
    const Solid* workable() const override { return under_.workable(); }

    /// The field's fixed voxels stay as they are.
    void set(ChunkPos position, std::shared_ptr<Chunk> after);
    /// Takes the distances and materials of `part` from a grid. Wear and soft paint stay where the
    /// material does.
    void write(const Grid& grid, const VoxelBox& part, EditSource shaper);

    /// The chunks that differ from the field underneath.
    ChunkChanges finish() &&;

private:
    const Field& under_;
    std::map<ChunkPos, ChangedChunk> changes_;
};

}  // namespace karst::detail
