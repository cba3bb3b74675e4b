#include "mesh/surroundings.hpp"

#include "mesh/flanges.hpp"

namespace karst::detail {

Surroundings::Surroundings(const NearbyVolumes& volumes, const PieceShape& shape,
                           const LevelSource& own)
    : shape_(shape), own_(own) {
    for (int i = 0; i < 3; ++i) {
        for (const NearbyVolume& volume : volumes[i])
            levels_[i].emplace_back(volume, shape.level + i - 1);
    }
}

Side Surroundings::side(int level, const VoxelBox& box) const {
    const Side side = own_.side(level, box);
    if (side != Side::air || at(level).empty() || !at(level)[0].volume().joins) return side;
    const VoxelBox& bounds = at(level)[0].volume().base->bounds();
    return own_.side(level, with_flange_roots(box, bounds)) == Side::air ? side : Side::either;
}

void Surroundings::read(int level, Grid& grid) const {
    own_.read(level, grid);
    if (!at(level).empty()) add_flanges(at(level), grid.view());
}

}  // namespace karst::detail
