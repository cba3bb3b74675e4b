#include "edit/combine.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "edit/combine.cpp"
#include <hwy/foreach_target.h>

#include "core/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {

namespace {

template <bool adds>
HWY_INLINE void combine_as(const Chunk& before, const ChunkShape& shape, std::uint8_t material,
                           Chunk& after, ChunkBits& changed) {
    const DistanceTag steps_tag;
    const ByteTag ids_tag;
    pack_bits(steps_tag, changed.words, [&](std::size_t i) HWY_ATTR {
        const auto old_steps = hn::LoadU(steps_tag, &before.distance[i]);
        const auto to_shape = hn::LoadU(steps_tag, &shape[i]);
        const auto steps =
            adds ? hn::Min(old_steps, to_shape) : hn::Max(old_steps, hn::Not(to_shape));
        auto ids = hn::LoadU(ids_tag, &before.material[i]);
        if (adds) ids = hn::IfThenElse(ids == hn::Zero(ids_tag), hn::Set(ids_tag, material), ids);
        const auto rock = hn::RebindMask(ids_tag, steps < hn::Zero(steps_tag));
        hn::StoreU(steps, steps_tag, &after.distance[i]);
        hn::StoreU(hn::IfThenElseZero(rock, ids), ids_tag, &after.material[i]);
        return adds ? steps < old_steps : steps > old_steps;
    });
}

}  // namespace

void combine_shape(const Chunk& before, const ChunkShape& shape, std::uint8_t material,
                   Chunk& after, ChunkBits& changed) {
    if (material == 0) return combine_as<false>(before, shape, material, after, changed);
    combine_as<true>(before, shape, material, after, changed);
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

ChunkBits combine(const Chunk& before, const ChunkShape& shape, MaterialId material, Chunk& after) {
    ChunkBits changed;
    HWY_DYNAMIC_DISPATCH(combine_shape)(before, shape, material.value, after, changed);
    return changed;
}

}  // namespace karst::detail
#endif
