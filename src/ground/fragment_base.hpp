#pragma once

#include <karst/result.hpp>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "field/base.hpp"
#include "field/palette.hpp"

namespace karst::detail {

/// Rock that is given voxel by voxel, with air all around.
class FragmentBase final : public Base {
public:
    using Chunks = std::map<ChunkPos, ChunkRef>;

    FragmentBase(const Sides& sides, Chunks chunks,
                 std::shared_ptr<const FragmentBase> pristine = {})
        : Base(sides), chunks_(std::move(chunks)), pristine_(std::move(pristine)) {}

    /// The voxels of `box`, moved into `bounds`, which is as large. With a `pristine`, it keeps
    /// what that has there too.
    static std::shared_ptr<const FragmentBase> cut(const Chunks& rock, const VoxelBox& box,
                                                   const VoxelBox& bounds, const Base* pristine);
    static Result<std::shared_ptr<const Base>> decode(std::string_view encoded,
                                                      const VoxelBox& bounds,
                                                      const Palette& palette);
    std::string encode(const Palette& palette) const;

    std::shared_ptr<const Base> coarser(int level) const override;
    const Base& pristine() const override { return pristine_ ? *pristine_ : *this; }

private:
    Side unbounded_side(const VoxelBox& box) const override;
    void sample_unbounded(const GridView& out) const override;

    Chunks chunks_;
    std::shared_ptr<const FragmentBase> pristine_;
};

}  // namespace karst::detail
