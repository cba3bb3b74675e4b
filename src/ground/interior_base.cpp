#include "ground/interior_base.hpp"

#include <algorithm>
#include <vector>

namespace karst::detail {

std::shared_ptr<const Base> InteriorBase::coarser(int level) const {
    const auto shrunk = [size = 1 << level](const Solid& solid) {
        return Solid::of(solid.kind, solid.centre_in_voxels() / size,
                         solid.half_size_in_voxels() / size);
    };
    return std::make_shared<InteriorBase>(rock_->coarser(level), shrunk(cavity_),
                                          shrunk(workable_));
}

Side InteriorBase::unbounded_side(const VoxelBox& box) const {
    const Side side = rock_->side(box);
    return side == Side::rock && !(box & cavity_.box()).empty() ? Side::either : side;
}

void InteriorBase::sample_unbounded(const GridView& out) const {
    rock_->sample(out);
    if ((out.box & cavity_.box()).empty()) return;
    std::vector<Steps> cavity(out.size() + GridView::slack, deep_air);
    std::vector<Steps> workable = cavity;
    add_solid(cavity_, out.box, cavity.data());
    add_solid(workable_, out.box, workable.data());
    for (std::size_t i = 0; i < out.size(); ++i) {
        out.distance[i] =
            std::max(out.distance[i], static_cast<Steps>(~std::max(cavity[i], workable[i])));
        if (out.distance[i] >= 0) out.material[i] = 0;
    }
}

}  // namespace karst::detail
