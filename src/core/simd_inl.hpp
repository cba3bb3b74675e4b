// Highway compiles this once for each target, so its guard toggles in place of `#pragma once`.
#if defined(KARST_CORE_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KARST_CORE_SIMD_INL
#undef KARST_CORE_SIMD_INL
#else
#define KARST_CORE_SIMD_INL
#endif

#include <array>
#include <cstdint>
#include <cstring>
#include <span>

#include <hwy/highway.h>

// Kernels use no approximate operation, and a fused one only where the product is exact, so every
// target gives the same bits.
HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// At most a chunk's row of floats, and at most a word of bits for a vector of bytes.
using FloatTag = hn::CappedTag<float, 16>;
using IntTag = hn::Rebind<std::int32_t, FloatTag>;
using DistanceTag = hn::CappedTag<std::int8_t, 64>;
using ByteTag = hn::CappedTag<std::uint8_t, 64>;
using Floats = hn::Vec<FloatTag>;
using Ints = hn::Vec<IntTag>;

inline constexpr std::size_t float_lanes = hn::MaxLanes(FloatTag{});
inline constexpr std::size_t byte_lanes = hn::MaxLanes(ByteTag{});

HWY_INLINE Floats floats(float value) { return hn::Set(FloatTag{}, value); }
HWY_INLINE Ints ints(std::int32_t value) { return hn::Set(IntTag{}, value); }
HWY_INLINE Floats to_floats(Ints value) {
#if HWY_TARGET == HWY_WASM
    // Where Clang sees that no lane is negative it converts as unsigned, which x86 must emulate.
    __asm__("" : "+r"(value.raw));
#endif
    return hn::ConvertTo(FloatTag{}, value);
}

using Triple = std::array<Floats, 3>;

HWY_INLINE Floats dot(const Triple& a, const Triple& b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}
HWY_INLINE Floats between(Floats value, Floats least, Floats most) {
    return hn::Min(hn::Max(value, least), most);
}

/// The vector form of to_steps in field/chunk.hpp.
HWY_INLINE Ints to_steps(Floats voxels) {
    const Ints size =
        hn::ConvertTo(IntTag{}, hn::Min(hn::Abs(voxels) * floats(63.999F), floats(127)));
    return size ^ hn::VecFromMask(IntTag{}, hn::RebindMask(IntTag{}, voxels < floats(0)));
}

template <class Tag>
HWY_INLINE std::uint64_t bits_of(Tag tag, hn::Mask<Tag> mask) {
#if HWY_TARGET == HWY_WASM
    // Highway 1.0 gathers the bits by multiplying there, though there is an instruction.
    if constexpr (hn::MaxLanes(Tag{}) == 16) return wasm_i8x16_bitmask(mask.raw);
    if constexpr (hn::MaxLanes(Tag{}) == 8 && sizeof(hn::TFromD<Tag>) == 2)
        return wasm_i16x8_bitmask(mask.raw);
#endif
    std::array<std::uint8_t, 8> bytes{};
    hn::StoreMaskBits(tag, mask, bytes.data());
    std::uint64_t bits = 0;
    std::memcpy(&bits, bytes.data(), (hn::MaxLanes(Tag{}) + 7) / 8);
    return bits;
}

/// Fills the words with masks of bytes. `mask_at(i)` gives that of the vector that starts at bit i.
template <class Tag, class MaskAt>
HWY_INLINE void pack_bits(Tag tag, std::span<std::uint64_t> words, MaskAt&& mask_at) {
    for (std::size_t i = 0; i < words.size(); ++i) {
        std::uint64_t packed = 0;
        for (std::size_t lane = 0; lane < 64; lane += byte_lanes)
            packed |= bits_of(tag, mask_at(64 * i + lane)) << lane;
        words[i] = packed;
    }
}

/// Sets bit i for each negative value i. The values fill the words exactly.
HWY_INLINE void pack_signs(const std::int8_t* values, std::span<std::uint64_t> words) {
    const DistanceTag tag;
    pack_bits(tag, words,
              [&](std::size_t i) HWY_ATTR { return hn::LoadU(tag, values + i) < hn::Zero(tag); });
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
