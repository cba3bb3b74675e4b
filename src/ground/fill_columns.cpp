#include "ground/terrain_base.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "ground/fill_columns.cpp"
#include <hwy/foreach_target.h>

#include "core/simd_inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {

// A row's last vector spills into the next row, which is written after it.
void fill_columns(const float* heights, const float* factors, const Strata& strata,
                  const GridView& out) {
    const hn::Rebind<Steps, FloatTag> steps_tag;
    const hn::Rebind<std::uint8_t, FloatTag> ids_tag;
    const VoxelBox box = out.box;
    const std::size_t width = box.size().x;
    const std::span<const Strata::Stratum> layers = strata.layers;
    const Ints fill = ints(strata.fill);
    Steps* distance = out.distance;
    std::uint8_t* material = out.material;
    for (std::int32_t z = box.min.z; z < box.max.z; ++z, heights += width, factors += width) {
        for (std::int32_t y = box.min.y; y < box.max.y; ++y, distance += width, material += width) {
            const Floats level = floats(static_cast<float>(y) + 0.5F);
            for (std::size_t x = 0; x < width; x += float_lanes) {
                const Floats depth = hn::LoadU(FloatTag{}, heights + x) - level;
                const Ints steps = to_steps(hn::Neg(depth) * hn::LoadU(FloatTag{}, factors + x));
                Ints ids = fill;
                for (std::size_t i = layers.size(); i-- > 0;) {
                    const auto above = hn::RebindMask(IntTag{}, depth <= floats(layers[i].depth));
                    ids = hn::IfThenElse(above, ints(layers[i].material), ids);
                }
                ids = ids & hn::BroadcastSignBit(steps);
                hn::StoreU(hn::DemoteTo(steps_tag, steps), steps_tag, distance + x);
                hn::StoreU(hn::DemoteTo(ids_tag, ids), ids_tag, material + x);
            }
        }
    }
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst::detail {

HWY_EXPORT(fill_columns);

void fill_columns(const float* heights, const float* factors, const Strata& strata,
                  const GridView& out) {
    HWY_DYNAMIC_DISPATCH(fill_columns)(heights, factors, strata, out);
}

}  // namespace karst::detail
#endif
