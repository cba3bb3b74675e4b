#pragma once

#include "volume/volume_state.hpp"

namespace karst::detail {

/// A volume as its base has it.
class Unedited final : public Field {
public:
    explicit Unedited(const VolumeState& volume) : volume_(volume) {}

    const Base& base() const override { return volume_.base(); }
    ChunkRef chunk(ChunkPos position) const override { return volume_.base_chunk(position); }
    Side side(const VoxelBox& box) const override { return base().side(box); }

private:
    const VolumeState& volume_;
};

}  // namespace karst::detail
