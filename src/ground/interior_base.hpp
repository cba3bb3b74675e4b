#pragma once

#include "field/base.hpp"

namespace karst::detail {

/// Any other base, with a cavity that stays within what is workable.
class InteriorBase final : public Base {
public:
    InteriorBase(std::shared_ptr<const Base> rock, const Solid& cavity, const Solid& workable)
        : Base(rock->sides()), rock_(std::move(rock)), cavity_(cavity), workable_(workable) {}

    std::shared_ptr<const Base> coarser(int level) const override;
    VoxelBox rock_bounds() const override { return rock_->rock_bounds(); }

private:
    Side unbounded_side(const VoxelBox& box) const override;
    void sample_unbounded(const GridView& out) const override;

    std::shared_ptr<const Base> rock_;
    Solid cavity_, workable_;
};

}  // namespace karst::detail
