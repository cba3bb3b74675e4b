#include "formula/arithmetic.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "formula/arithmetic.cpp"
#include <hwy/foreach_target.h>

#include "core/simd_inl.hpp"

// Targets differ in which zero `Min` and `Max` give for two of opposite sign. Nothing here tells
// the two apart.
HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {

namespace {

using formula::Op;

static_assert(float_lanes <= formula::max_lanes);

HWY_INLINE Floats limited(Floats value) {
    return between(value, floats(-formula::max_value), floats(formula::max_value));
}

HWY_INLINE Floats quotient(Floats a, Floats b) {
    const auto is_zero = b == floats(0);
    return hn::IfThenZeroElse(is_zero, limited(a / hn::IfThenElse(is_zero, floats(1), b)));
}

template <Op op>
HWY_INLINE Floats result_of(Floats a, [[maybe_unused]] Floats b, [[maybe_unused]] Floats c) {
    if constexpr (op == Op::add) return limited(a + b);
    if constexpr (op == Op::subtract) return limited(a - b);
    if constexpr (op == Op::multiply) return limited(a * b);
    if constexpr (op == Op::divide) return quotient(a, b);
    if constexpr (op == Op::min) return hn::Min(a, b);
    if constexpr (op == Op::max) return hn::Max(a, b);
    if constexpr (op == Op::less) return hn::IfThenElseZero(a < b, floats(1));
    if constexpr (op == Op::abs) return hn::Abs(a);
    if constexpr (op == Op::sqrt) return hn::Sqrt(hn::Max(a, floats(0)));
    if constexpr (op == Op::select) return hn::IfThenElse(a > floats(0), b, c);
    if constexpr (op == Op::mix) return limited(a * (floats(1) - c) + b * c);
    if constexpr (op == Op::ease) {
        const Floats t = between(a, floats(0), floats(1));
        return hn::Min(t * t * (floats(3) - floats(2) * t), floats(1));
    }
    if constexpr (op == Op::smooth_min) {
        const Floats overlap = hn::Max(c - hn::Abs(a - b), floats(0));
        return limited(hn::Min(a, b) - quotient(overlap * overlap, floats(4) * c));
    }
}

template <Op op>
void run(const formula::Operands& operands, float* out, std::size_t count) {
    const FloatTag tag;
    const auto [a, b, c] = operands;
    const std::size_t mask_a = a.is_constant ? 0 : SIZE_MAX;
    const std::size_t mask_b = b.is_constant ? 0 : SIZE_MAX;
    const std::size_t mask_c = c.is_constant ? 0 : SIZE_MAX;
    for (std::size_t i = 0; i < count; i += float_lanes) {
        hn::StoreU(result_of<op>(hn::LoadU(tag, a.values + (i & mask_a)),
                                 hn::LoadU(tag, b.values + (i & mask_b)),
                                 hn::LoadU(tag, c.values + (i & mask_c))),
                   tag, out + i);
    }
}

}  // namespace

void apply_operation(Op op, const formula::Operands& operands, float* out, std::size_t count) {
    switch (op) {
        case Op::add: return run<Op::add>(operands, out, count);
        case Op::subtract: return run<Op::subtract>(operands, out, count);
        case Op::multiply: return run<Op::multiply>(operands, out, count);
        case Op::divide: return run<Op::divide>(operands, out, count);
        case Op::min: return run<Op::min>(operands, out, count);
        case Op::max: return run<Op::max>(operands, out, count);
        case Op::less: return run<Op::less>(operands, out, count);
        case Op::abs: return run<Op::abs>(operands, out, count);
        case Op::sqrt: return run<Op::sqrt>(operands, out, count);
        case Op::ease: return run<Op::ease>(operands, out, count);
        case Op::select: return run<Op::select>(operands, out, count);
        case Op::mix: return run<Op::mix>(operands, out, count);
        case Op::smooth_min: return run<Op::smooth_min>(operands, out, count);
        default: return;
    }
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst::detail {

HWY_EXPORT(apply_operation);

void formula::apply_to_all(Op op, const Operands& operands, float* out, std::size_t count) {
    HWY_DYNAMIC_DISPATCH(apply_operation)(op, operands, out, count);
}

float formula::apply_to(Op op, std::array<float, 3> arguments) {
    std::array<float, max_lanes + 2> values{arguments[0], arguments[1], arguments[2]};
    apply_to_all(op, {{{values.data()}, {values.data() + 1}, {values.data() + 2}}}, values.data(),
                 1);
    return values[0];
}

}  // namespace karst::detail
#endif
