#pragma once

#include <map>

#include "volume/volume_view.hpp"

namespace karst::detail {

/// A volume as its base has it, or as that and some chunks over it do.
class UneditedField final : public Field {
public:
    explicit UneditedField(const VolumeView& volume, std::map<ChunkPos, ChunkRef> over = {})
        : volume_(volume), over_(std::move(over)) {}

    const Base& base() const override { return volume_.base(); }
    ChunkRef chunk(ChunkPos position) const override {
        const auto found = over_.find(position);
        return found != over_.end() ? found->second : volume_.base_chunk(position);
    }
    Side side(const VoxelBox& box) const override {
        return over_.empty() ? base().side(box) : Side::either;
    }

private:
    const VolumeView& volume_;
    std::map<ChunkPos, ChunkRef> over_;
};

}  // namespace karst::detail
