#include "edit/combine.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "edit/combine.cpp"
#include <hwy/foreach_target.h>

#include "core/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {

/// Removes the shape, or adds it if `material` is one.
void combine_shape(const Chunk& before, const ChunkShape& shape, std::uint8_t material,
                   Chunk& after) {
    const DistanceTag steps_tag;
    const ByteTag ids_tag;
    for (std::size_t i = 0; i < chunk_voxels; i += byte_lanes) {
        const auto old_steps = hn::LoadU(steps_tag, &before.distance[i]);
        const auto old_ids = hn::LoadU(ids_tag, &before.material[i]);
        const auto to_shape = hn::LoadU(steps_tag, &shape[i]);
        const auto steps =
            material == 0 ? hn::Max(old_steps, hn::Not(to_shape)) : hn::Min(old_steps, to_shape);
        const auto ids =
            hn::IfThenElse(old_ids == hn::Zero(ids_tag), hn::Set(ids_tag, material), old_ids);
        const auto rock = hn::RebindMask(ids_tag, steps < hn::Zero(steps_tag));
        hn::StoreU(steps, steps_tag, &after.distance[i]);
        hn::StoreU(hn::IfThenElseZero(rock, ids), ids_tag, &after.material[i]);
    }
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst::detail {

HWY_EXPORT(combine_shape);

ChunkShape shape_of(std::span<const Solid> solids, const VoxelBox& box) {
    ChunkShape shape;
    shape.fill(deep_air);
    for (const Solid& solid : solids) add_solid(solid, box, shape.data());
    return shape;
}

void remove_shape(const Chunk& before, const ChunkShape& shape, Chunk& after) {
    HWY_DYNAMIC_DISPATCH(combine_shape)(before, shape, 0, after);
}

void add_shape(const Chunk& before, const ChunkShape& shape, MaterialId material, Chunk& after) {
    HWY_DYNAMIC_DISPATCH(combine_shape)(before, shape, material.value, after);
}

}  // namespace karst::detail
#endif
