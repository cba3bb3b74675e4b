#include "net/heightmap_sender.hpp"

#include <algorithm>

#include "core/maths.hpp"
#include "ground/heightmap_codec.hpp"
#include "ground/level_scale.hpp"
#include "net/protocol.hpp"

namespace karst::detail {

HeightmapSender::HeightmapSender(const VolumeState& volume, const Heightmap& map,
                                 const std::vector<bool>& cached)
    : volume_(volume),
      map_(map),
      parts_(map.columns, map.rows, volume.def().size),
      is_sent_(static_cast<std::size_t>(parts_.all().count())),
      left_(is_sent_.size()) {
    if (cached.size() != is_sent_.size()) return;
    is_sent_ = cached;
    left_ -= std::ranges::count(cached, true);
}

std::optional<PartPos> HeightmapSender::lacking_under(const VoxelBox& box) const {
    if (is_done()) return {};
    std::optional<PartPos> found;
    parts_under(volume_.frame(), parts_, box).for_each([&](PartPos part) {
        if (!is_sent_[parts_.all().index(part)]) found = part;
    });
    return found;
}

std::optional<PartPos> HeightmapSender::lacking_near(WorldPos player, double metres) {
    if (is_done()) return {};
    const Vec3 at = volume_.frame().transform().to_local(player);
    if (const PartPos centre = parts_.at(at.x, at.z); std::exchange(centre_, centre) != centre)
        ring_ = 0;
    const PartBox near = parts_.in({at.x - metres, at.z - metres, at.x + metres, at.z + metres});
    for (; !is_done() && !PartBox::of(centre_).grown(ring_ - 1).contains(near); ++ring_) {
        for (int along = -ring_; along <= ring_; ++along) {
            for (const PartPos step : {PartPos{along, 0, -ring_}, PartPos{along, 0, ring_},
                                       PartPos{-ring_, 0, along}, PartPos{ring_, 0, along}}) {
                const PartPos part = centre_ + step;
                if (parts_.all().contains(part) && !is_sent_[parts_.all().index(part)]) return part;
            }
        }
    }
    return {};
}

Bytes HeightmapSender::message_of(PartPos part) {
    is_sent_[parts_.all().index(part)] = true;
    --left_;
    ByteWriter out = message(ToClient::heights);
    write_heightmap(out.natural(volume_.id().value).natural(part.x).natural(part.z),
                    parts_.cut(map_, part));
    return out.take();
}

PartBox parts_under(const Frame& frame, const MapParts& parts, const VoxelBox& box) {
    // The voxels either side give the slopes.
    const LevelScale gauge{frame.centre(), frame.voxel_size()};
    const Vec3 low = gauge.metres_at(box.min - 1);
    const Vec3 high = gauge.metres_at(box.max);
    return parts.in({low.x, low.z, high.x, high.z});
}

VoxelBox voxels_over(const VolumeState& volume, const MapParts& parts, PartPos part) {
    const Area area = parts.area_of(part);
    const Frame& frame = volume.frame();
    const auto voxel = [&](double x, double y, double z) {
        const auto cut = [&](double metres) {
            return std::clamp(metres / frame.voxel_size(), -Frame::max_side, Frame::max_side);
        };
        return voxel_at(frame.centre() + Vec3{cut(x), y, cut(z)});
    };
    const VoxelBox box{voxel(area.min_x, -Frame::max_side, area.min_z),
                       voxel(area.max_x, Frame::max_side, area.max_z)};
    return box.grown(band) & volume.base().room().grown(band);
}

}  // namespace karst::detail
