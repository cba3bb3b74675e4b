#include "field/material_counts.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/material_counts.cpp"
#include <hwy/foreach_target.h>

#include "core/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {

// A vector seldom holds more than two materials, so each pass takes the first that is left and
// counts all its like at once.
HWY_INLINE void count_marked(const std::uint8_t* materials, hn::Mask<ByteTag> left,
                             MaterialCounts& counts) {
    const ByteTag tag;
    const auto ids = hn::LoadU(tag, materials);
    left = hn::AndNot(ids == hn::Zero(tag), left);
    while (!hn::AllFalse(tag, left)) {
        const std::uint8_t id = materials[hn::FindKnownFirstTrue(tag, left)];
        const auto alike = hn::And(left, ids == hn::Set(tag, id));
        counts[id] += static_cast<std::int64_t>(hn::CountTrue(tag, alike));
        left = hn::AndNot(alike, left);
    }
}

std::int64_t count_differing(const std::uint8_t* before, const std::uint8_t* after,
                             std::size_t size, MaterialCounts& lost, MaterialCounts& gained) {
    const ByteTag tag;
    std::size_t count = 0;
    for (std::size_t i = 0; i < size; i += byte_lanes) {
        const auto differing = hn::LoadU(tag, before + i) != hn::LoadU(tag, after + i);
        if (hn::AllFalse(tag, differing)) continue;
        count += hn::CountTrue(tag, differing);
        count_marked(before + i, differing, lost);
        count_marked(after + i, differing, gained);
    }
    return static_cast<std::int64_t>(count);
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst::detail {

HWY_EXPORT(count_differing);

void count_voxels(const Chunk& chunk, MaterialCounts& census) {
    count_changes(chunk, *uniform_chunk(0), census, census);
}

std::int64_t count_changes(const Chunk& before, const Chunk& after, MaterialCounts& lost,
                           MaterialCounts& gained, const VoxelBox& part) {
    if (before.material[0] != after.material[0] && is_uniform(before) && is_uniform(after)) {
        if (before.material[0] != 0) lost[before.material[0]] += chunk_voxels;
        if (after.material[0] != 0) gained[after.material[0]] += chunk_voxels;
        return chunk_voxels;
    }
    const auto [first, end] = slices_of(part);
    return HWY_DYNAMIC_DISPATCH(count_differing)(&before.material[first], &after.material[first],
                                                 end - first, lost, gained);
}

}  // namespace karst::detail
#endif
