// Highway compiles this once for each target, so its guard toggles in place of `#pragma once`.
#if defined(KARST_EDIT_STENCIL_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KARST_EDIT_STENCIL_INL
#undef KARST_EDIT_STENCIL_INL
#else
#define KARST_EDIT_STENCIL_INL
#endif

#include "core/simd_inl.hpp"
#include "field/chunk.hpp"

// What a run of voxels and their six neighbours say about the surface. Lengths are in voxels.
HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {

/// `a − b × times`.
HWY_INLINE Triple less(const Triple& a, const Triple& b, Floats times) {
    return {a[0] - b[0] * times, a[1] - b[1] * times, a[2] - b[2] * times};
}
HWY_INLINE Floats zero_to_one(Floats value) { return between(value, floats(0), floats(1)); }

template <class Byte>
HWY_INLINE Ints load_bytes(const Byte* from) {
    return hn::PromoteTo(IntTag{}, hn::LoadU(hn::Rebind<Byte, FloatTag>{}, from));
}

struct Stencil {
    Floats own;
    Triple before, after;

    HWY_INLINE Stencil(const Steps* at, const std::array<std::ptrdiff_t, 3>& strides)
        : own(load(at)),
          before{load(at - strides[0]), load(at - strides[1]), load(at - strides[2])},
          after{load(at + strides[0]), load(at + strides[1]), load(at + strides[2])} {}

    static HWY_INLINE Floats load(const Steps* at) {
        return (to_floats(load_bytes(at)) + floats(0.5F)) * floats(1.0F / steps_per_voxel);
    }

    HWY_INLINE Floats sum_around() const {
        return before[0] + after[0] + before[1] + after[1] + before[2] + after[2];
    }
    /// Whether all seven are deep in rock, or all deep in air.
    HWY_INLINE auto is_deep() const {
        return hn::Abs(sum_around() + own) > floats(7 * band - 0.06F);
    }

    HWY_INLINE Triple gradient() const {
        const Floats half = floats(0.5F);
        return {(after[0] - before[0]) * half, (after[1] - before[1]) * half,
                (after[2] - before[2]) * half};
    }

    /// On each axis the distance of the neighbour nearer the surface; negative if it lies beyond.
    HWY_INLINE Triple nearest() const { return {nearest_on(0), nearest_on(1), nearest_on(2)}; }
    HWY_INLINE Floats nearest_on(int axis) const {
        return hn::IfThenElse(own < floats(0), hn::Neg(hn::Max(before[axis], after[axis])),
                              hn::Min(before[axis], after[axis]));
    }
};

/// The distance that gives a gradient of length 1 with those of three neighbours: the upwind
/// solution of the eikonal equation, which is exact for a plane.
HWY_INLINE Floats distance_after(const Triple& near) {
    const Floats low = hn::Min(near[0], near[1]);
    const Floats high = hn::Max(near[0], near[1]);
    const Floats a = hn::Min(low, near[2]);
    const Floats b = between(near[2], low, high) - a;
    const Floats c = hn::Max(high, near[2]) - a;
    const auto root = [](Floats value) HWY_ATTR { return hn::Sqrt(hn::Max(value, floats(0))); };
    const Floats of_two =
        hn::IfThenElse(b < floats(1), (b + root(floats(2) - b * b)) * floats(0.5F), floats(1));
    const Floats sum = b + c;
    const Floats of_three =
        (sum + root(sum * sum - floats(3) * (b * b + c * c - floats(1)))) * floats(1.0F / 3);
    return a + hn::IfThenElse(c < of_two, of_three, of_two);
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
