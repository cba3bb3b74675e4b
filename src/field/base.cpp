#include "field/base.hpp"

#include "field/channels.hpp"

namespace karst::detail {

Side Base::side(const VoxelBox& box) const {
    const VoxelBox inside = box & bounds_;
    if (inside.empty()) return Side::air;
    const Side side = unbounded_side(inside);
    return side == Side::rock && inside != box ? Side::either : side;
}

void Base::sample(const GridView& out) const {
    if ((out.box & bounds_.grown(band)).empty()) return out.fill(deep_air, 0);
    sample_unbounded(out);
    clip_distances(sides_, out.box, out.distance);
    for (std::size_t i = 0; out.blend != nullptr && i < out.blend->size(); ++i) {
        if (out.distance[i] >= 0) (*out.blend)[i] = {};
    }
    if (bounds_.contains(out.box)) return;
    const Steps* const distance = out.distance;
    std::uint8_t* const material = out.material;
    for (std::size_t i = 0, size = out.size(); i < size; ++i) {
        material[i] = distance[i] < 0 ? material[i] : std::uint8_t{0};
    }
}

ChunkRef Base::chunk(ChunkPos position) const {
    const VoxelBox box = voxels_of(position);
    if ((box & bounds_.grown(band)).empty()) return uniform_chunk(0);
    const std::optional<std::uint8_t> material = uniform_material(box);
    if (material && (material == 0 || bounds_.grown(-band).contains(box)))
        return uniform_chunk(*material);
    auto sampled = make_blank_chunk();
    sample({box, sampled->distance.data(), sampled->material.data(), &sampled->blend});
    drop_unused_channels(*sampled);
    return sampled;
}

void Field::read(const GridView& out) const {
    chunks_of(out.box).for_each([&](ChunkPos at) { out.copy_from(at, *chunk(at)); });
}

}  // namespace karst::detail
