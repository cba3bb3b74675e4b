#pragma once

#include <algorithm>

#include "edit/chunk_changes.hpp"
#include "field/base.hpp"

namespace karst::detail {

/// A field as it will be once a record is committed. Both must outlive it.
class EditedField final : public PagedField {
public:
    EditedField(const PagedField& under, const ChunkChanges& record)
        : under_(under), record_(record) {}

    const Base& base() const override { return under_.base(); }
    const Solid* workable() const override { return under_.workable(); }
    Result<> pin(const VoxelBox& box) const override { return under_.pin(box); }

    ChunkRef chunk(ChunkPos position) const override {
        const auto found = std::ranges::lower_bound(record_, position, {}, &ChangedChunk::position);
        return found != record_.end() && found->position == position ? found->after
                                                                     : under_.chunk(position);
    }

    Side side(const VoxelBox& box) const override {
        const ChunkBox chunks = chunks_of(box);
        for (auto it = std::ranges::lower_bound(record_, chunks.min, {}, &ChangedChunk::position);
             it != record_.end() && it->position.x < chunks.max.x; ++it) {
            if (chunks.contains(it->position)) return Side::either;
        }
        return under_.side(box);
    }

private:
    const PagedField& under_;
    const ChunkChanges& record_;
};

}  // namespace karst::detail
