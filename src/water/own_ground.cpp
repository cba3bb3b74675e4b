#include "water/own_ground.hpp"

#include <cmath>

namespace karst::detail {

std::optional<double> OwnGround::top_at(const VolumeFinder& volumes, double x, double z) const {
    if (!height_) return std::nullopt;
    const WorldPos top{x, height_(x, z), z};
    if (std::isnan(top.y) || std::abs(top.y) > max_coordinate) return std::nullopt;
    for (const VolumeView* volume : volumes.around(top)) {
        if (volume->traits().shows_only_changes &&
            volume->bounds().contains(voxel_at(volume->frame().to_voxels(top))))
            return std::nullopt;
    }
    return top.y;
}

}  // namespace karst::detail
