#include "field/material_counts.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "field/material_counts.cpp"
#include <hwy/foreach_target.h>

#include "core/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {

// A vector seldom holds more than two materials, so each pass takes the first that is left and
// counts all its like at once.
std::int64_t count_marked(const std::uint8_t* materials, const std::uint8_t* others,
                          MaterialCounts& census) {
    const ByteTag tag;
    std::size_t differing = 0;
    for (std::size_t i = 0; i < chunk_voxels; i += byte_lanes) {
        const auto ids = hn::LoadU(tag, materials + i);
        auto left = ids != (others != nullptr ? hn::LoadU(tag, others + i) : hn::Zero(tag));
        if (hn::AllFalse(tag, left)) continue;
        differing += hn::CountTrue(tag, left);
        left = hn::And(left, ids != hn::Zero(tag));
        while (!hn::AllFalse(tag, left)) {
            const std::uint8_t id = materials[i + hn::FindKnownFirstTrue(tag, left)];
            const auto alike = hn::And(left, ids == hn::Set(tag, id));
            census[id] += static_cast<std::int64_t>(hn::CountTrue(tag, alike));
            left = hn::AndNot(alike, left);
        }
    }
    return static_cast<std::int64_t>(differing);
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst::detail {

HWY_EXPORT(count_marked);

void count_voxels(const Chunk& chunk, MaterialCounts& census) {
    HWY_DYNAMIC_DISPATCH(count_marked)(chunk.material.data(), nullptr, census);
}

std::int64_t count_changes(const Chunk& before, const Chunk& after, MaterialCounts& lost,
                           MaterialCounts& gained) {
    HWY_DYNAMIC_DISPATCH(count_marked)(before.material.data(), after.material.data(), lost);
    return HWY_DYNAMIC_DISPATCH(count_marked)(after.material.data(), before.material.data(),
                                              gained);
}

}  // namespace karst::detail
#endif
