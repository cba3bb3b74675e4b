#include "water/pipe_kernels.hpp"

#include "water/water_tile.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "water/pipe_kernels.cpp"
#include <hwy/foreach_target.h>

#include "core/simd_inl.hpp"

// Virtual pipes (O'Brien and Hodgins, 1995) between the air spans of columns. Flux is a float, but
// what moves is a whole number that one cell loses and another gains, so no water is ever lost.
HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {

namespace {

HWY_INLINE Ints load(const std::int32_t* at) { return hn::LoadU(IntTag{}, at); }
HWY_INLINE Floats load(const float* at) { return hn::LoadU(FloatTag{}, at); }
HWY_INLINE bool any(hn::Mask<IntTag> mask) { return !hn::AllFalse(IntTag{}, mask); }

}  // namespace

Activity drive_pipes(const FlowRules& given, Pipes& pipes, std::size_t first, std::size_t count,
                     PipeEnds from, PipeEnds to, Height* moved) {
    constexpr float drag = 0.01F * cell_units;
    // Units a step that do not keep a tile awake.
    constexpr int trickle = 4;
    const FlowRules rules = given;
    const Height *sills = pipes.sill.data() + first, *lintels = pipes.lintel.data() + first;
    const Height* throats = pipes.throat.data() + first;
    float* fluxes = pipes.flux.data() + first;
    const Ints shortest_fall = ints(rules.shortest_fall), longest_fall = ints(rules.longest_fall);
    Ints most = ints(0);
    for (std::size_t i = 0; i < count; i += float_lanes) {
        const Ints sill = load(sills + i), lintel = load(lintels + i);
        const Ints level_a = load(from.level + i), level_b = load(to.level + i);
        const Ints head_a = load(from.head + i), head_b = load(to.head + i);
        const Ints widest =
            hn::IfThenElse(hn::Min(level_a, level_b) < sill,
                           hn::Min(load(throats + i), lintel - sill), lintel - sill);
        const auto open_at = [&](Ints level) HWY_ATTR {
            return hn::Max(hn::Min(level - sill, widest), ints(0));
        };

        const Floats open = to_floats(open_at(hn::Max(level_a, level_b)));
        const Floats driven = hn::Min(open, hn::Min(load(from.opening + i), load(to.opening + i)));
        const Floats per_open = floats(1) / hn::Max(open, floats(1));
        // A deep drop would take a pipe to its limit at once, and make a full span chatter.
        const Ints lowest = sill - longest_fall;
        const Floats push = to_floats(hn::Max(head_a, lowest) - hn::Max(head_b, lowest));
        Floats flux = load(fluxes + i);
        // The losses shrink with `driven` as the push does, so a steady flow does not rest on it.
        const Floats loss =
            floats(rules.damping) +
            hn::IfThenElseZero(flux * push < floats(0), floats(rules.uphill_damping)) +
            floats(drag) * hn::Abs(flux) * per_open * hn::Min(per_open, floats(1 / rules.shallow));
        flux = flux * (floats(1) - hn::Min(loss * driven * per_open, floats(0.5F))) +
               floats(rules.gravity) * driven * push;

        // No faster than Torricelli's jet, from the head above the sill.
        const auto is_forward = hn::RebindMask(IntTag{}, flux > floats(0));
        const Ints wet = open_at(hn::IfThenElse(is_forward, level_a, level_b));
        const Ints landing = hn::Min(hn::Max(hn::IfThenElse(is_forward, level_b, level_a), lowest),
                                     sill - shortest_fall);
        const Floats head = to_floats(hn::IfThenElse(is_forward, head_a, head_b) - landing);
        const Floats limit =
            to_floats(wet) *
            hn::Min(floats(rules.jet) * hn::Sqrt(hn::Max(head, floats(0))), floats(0.25F));
        flux = between(flux, floats(0) - limit, limit);
        // A flux that dies away must not become a denormal number, which a host may flush.
        flux = hn::IfThenElseZero(hn::Abs(flux) > floats(0x1p-12F), flux);
        hn::StoreU(flux, FloatTag{}, fluxes + i);

        const Ints size = hn::Min(hn::ConvertTo(IntTag{}, hn::Abs(flux)), hn::ShiftRight<2>(wet));
        hn::StoreU(hn::IfThenElse(is_forward, size, ints(0) - size), IntTag{}, moved + i);
        most = hn::Max(most, size);
    }
    return {any(most > ints(0)), any(most > ints(trickle))};
}

CellTotals settle_cells(const FlowRules& rules, const CellArrays& given) {
    using ByteLanes = hn::Rebind<std::int8_t, IntTag>;
    // Each cell has the sum of the pipes on its two sides.
    constexpr auto flow_per_cell = static_cast<float>(0.5 / seconds_per_step_and_metre / flow_step);
    const CellArrays cells = given;
    const Floats free_opening = floats(rules.free_opening);
    // In two halves, since the sum may pass 32 bits.
    Ints fixed_low = ints(0), fixed_high = ints(0), most = ints(0);
    for (std::size_t i = 0; i < tile_columns; i += float_lanes) {
        const std::array in{load(cells.moved[0] + i - 1), load(cells.moved[1] + i - tile_side)};
        const std::array out{load(cells.moved[0] + i), load(cells.moved[1] + i)};
        const Ints gain = in[0] - out[0] + in[1] - out[1], is_free = load(cells.is_free + i);
        const Ints lost = hn::AndNot(is_free, gain);
        fixed_low = fixed_low + (lost & ints(0xffff));
        fixed_high = fixed_high + hn::ShiftRight<16>(lost);
        const Ints amount = load(cells.amount + i) + (gain & is_free);
        most = hn::Max(most, amount);

        // The head looks half a step ahead, which damps the shortest waves.
        const Ints floor = load(cells.floor + i), ceiling = load(cells.ceiling + i);
        const Ints ahead =
            floor + amount + hn::ShiftRight<1>(amount - load(cells.earlier_amount + i));
        const Ints excess = hn::Min(hn::Max(ahead - ceiling, ints(0)), ints(1 << 22));
        const Ints head = hn::Min(ahead, ceiling) + excess * ints(head_per_excess);
        const Ints level = hn::Min(floor + amount, ceiling);
        const auto is_own = hn::MaskFromVec(is_free);
        const auto is_nearly_full =
            hn::RebindMask(FloatTag{}, ahead + ints(cell_units / 8) > ceiling);
        hn::StoreU(amount, IntTag{}, cells.amount + i);
        hn::StoreU(amount, IntTag{}, cells.earlier_amount + i);
        hn::StoreU(hn::IfThenElse(is_own, level, load(cells.level + i)), IntTag{}, cells.level + i);
        hn::StoreU(hn::IfThenElse(is_own, head, load(cells.head + i)), IntTag{}, cells.head + i);
        hn::StoreU(hn::IfThenElse(is_nearly_full, free_opening * floats(1.0F / head_per_excess),
                                  free_opening),
                   FloatTag{}, cells.opening + i);

        const Floats scale =
            floats(flow_per_cell) / to_floats(hn::Max(level - floor, ints(least_depth)));
        for (std::size_t axis = 0; axis < 2; ++axis) {
            const Ints through = (in[axis] + out[axis] + load(cells.crossed[axis] + i)) & is_free;
            const Floats flow = between(to_floats(through) * scale, floats(-127), floats(127));
            hn::StoreU(hn::DemoteTo(ByteLanes{}, hn::ConvertTo(IntTag{}, flow)), ByteLanes{},
                       cells.flow[axis] + i);
            hn::StoreU(ints(0), IntTag{}, cells.crossed[axis] + i);
        }
    }
    const auto sum = [](Ints values) HWY_ATTR {
        return std::int64_t{hn::GetLane(hn::SumOfLanes(IntTag{}, values))};
    };
    return {sum(fixed_high) * 0x10000 + sum(fixed_low), any(most > ints(0))};
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst::detail {

HWY_EXPORT(drive_pipes);
HWY_EXPORT(settle_cells);

FlowRules::FlowRules(double cell_size) {
    constexpr double g = 9.81, discharge = 0.6;
    const double step = cell_size * seconds_per_step_and_metre, metre = cell_units / cell_size;
    gravity = static_cast<float>(g * step * step / (cell_size * cell_size) / metre);
    jet = static_cast<float>(discharge * std::sqrt(2 * g / metre) * step / cell_size);
    damping = static_cast<float>(0.1 * step);
    uphill_damping = static_cast<float>(2 * step);
    shallow = static_cast<float>(0.05 * metre);
    shortest_fall = static_cast<Height>(0.1 * metre);
    longest_fall = static_cast<Height>(0.2 * metre);
    // The step is stable up to 23 m.
    free_opening = static_cast<float>(16 * metre);
}

void Pipes::resize(std::size_t count) {
    for (auto* heights : {&sill, &lintel, &throat}) heights->resize(count, highest_height);
    flux.resize(count);
}

Activity drive_pipes(const FlowRules& rules, Pipes& pipes, std::size_t first, std::size_t count,
                     PipeEnds from, PipeEnds to, Height* moved) {
    return HWY_DYNAMIC_DISPATCH(drive_pipes)(rules, pipes, first, count, from, to, moved);
}

CellTotals settle_cells(const FlowRules& rules, const CellArrays& cells) {
    return HWY_DYNAMIC_DISPATCH(settle_cells)(rules, cells);
}

}  // namespace karst::detail
#endif
