#pragma once

#include <karst/layout.hpp>

#include "field/base.hpp"
#include "field/solid.hpp"

namespace karst::detail {

/// A box, ellipsoid or cylinder of one material that fills its bounds.
class BlockBase final : public Base {
public:
    BlockBase(const Sides& sides, BlockShape shape, MaterialId fill);

    std::shared_ptr<const Base> coarser(int level) const override;
    VoxelBox rock_bounds() const override;

private:
    std::optional<std::uint8_t> uniform_material(const VoxelBox& box) const override;
    Side unbounded_side(const VoxelBox& box) const override;
    void sample_unbounded(const GridView& out) const override;

    BlockShape shape_;
    Solid solid_;
    MaterialId fill_;
};

}  // namespace karst::detail
