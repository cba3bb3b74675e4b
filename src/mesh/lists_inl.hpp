// Highway compiles this once for each target, so its guard toggles in place of `#pragma once`.
#if defined(KARST_MESH_LISTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KARST_MESH_LISTS_INL
#undef KARST_MESH_LISTS_INL
#else
#define KARST_MESH_LISTS_INL
#endif

#include <bit>

#include "core/simd_inl.hpp"

// Turns bits into lists, a byte at a time and by tables, since a loop over the bits of a word
// mispredicts at its end. Each step writes eight entries, and the next writes over those too many.
HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {

using Eight = std::array<std::uint16_t, 8>;

/// For each byte, `entry(n)` for each bit n that is set.
template <class Entry>
constexpr std::array<Eight, 256> table_of_bits(Entry entry) {
    std::array<Eight, 256> table{};
    for (unsigned byte = 0; byte < table.size(); ++byte) {
        for (unsigned rest = byte, i = 0; rest != 0; rest &= rest - 1)
            table[byte][i++] = static_cast<std::uint16_t>(entry(std::countr_zero(rest)));
    }
    return table;
}

alignas(16) inline constexpr auto places_of_bits = table_of_bits([](int n) { return n; });

HWY_INLINE void store_sums(const Eight& values, std::size_t added, std::uint16_t* out) {
    const hn::CappedTag<std::uint16_t, 8> tag;
    const auto more = hn::Set(tag, static_cast<std::uint16_t>(added));
    for (std::size_t i = 0; i < values.size(); i += hn::Lanes(tag))
        hn::StoreU(hn::LoadU(tag, &values[i]) + more, tag, out + i);
}

/// Writes those of the 16 bytes at `from` that the bytes of `order` name.
HWY_INLINE void shuffle_bytes(const void* from, const Eight& order, void* to) {
    const auto* const in = static_cast<const std::uint8_t*>(from);
    const auto* const picks = reinterpret_cast<const std::uint8_t*>(order.data());
    auto* const out = static_cast<std::uint8_t*>(to);
#if HWY_TARGET == HWY_SCALAR
    for (std::size_t i = 0; i < 16; ++i) out[i] = in[picks[i]];
#elif HWY_TARGET == HWY_WASM
    // Highway 1.0 does a table look-up a byte at a time there, though there is an instruction.
    wasm_v128_store(out, wasm_i8x16_swizzle(wasm_v128_load(in), wasm_v128_load(picks)));
#else
    const hn::Full128<std::uint8_t> tag;
    hn::StoreU(hn::TableLookupBytes(hn::LoadU(tag, in), hn::LoadU(tag, picks)), tag, out);
#endif
}

HWY_INLINE const std::uint8_t* bytes_of(std::span<const std::uint64_t> words) {
    return reinterpret_cast<const std::uint8_t*>(words.data());
}

/// Lists the bits that are set, and gives their number. For bits of which many are.
HWY_INLINE std::size_t list_dense_bits(std::span<const std::uint64_t> words, std::uint16_t* list) {
    const std::uint8_t* const bytes = bytes_of(words);
    std::size_t count = 0;
    for (std::size_t first = 0; first < words.size_bytes(); first += 8) {
        if (words[first / 8] == 0) continue;
        HWY_UNROLL(8)
        for (std::size_t n = 0; n < 8; ++n) {
            const unsigned byte = bytes[first + n];
            store_sums(places_of_bits[byte], 8 * (first + n), list + count);
            count += static_cast<std::size_t>(std::popcount(byte));
        }
    }
    return count;
}

/// Lists the bits that are set, and gives their number. For bits of which few are. For each byte
/// that has any, calls `visit` with its first bit's place, the byte and the list's length so far.
template <std::size_t words, class Visit>
HWY_INLINE std::size_t list_bits(const std::array<std::uint64_t, words>& bits, std::uint16_t* list,
                                 Visit&& visit) {
    static_assert(words % 8 == 0);
    const ByteTag tag;
    const std::uint8_t* const bytes = bytes_of(bits);
    std::array<std::uint64_t, words / 8> is_used;
    pack_bits(tag, is_used,
              [&](std::size_t i) HWY_ATTR { return hn::LoadU(tag, bytes + i) != hn::Zero(tag); });
    std::array<std::uint16_t, 8 * words + 8> used;
    std::size_t count = 0;
    for (const std::size_t i : std::span(used.data(), list_dense_bits(is_used, used.data()))) {
        const unsigned byte = bytes[i];
        store_sums(places_of_bits[byte], 8 * i, list + count);
        visit(8 * i, byte, count);
        count += static_cast<std::size_t>(std::popcount(byte));
    }
    return count;
}

template <std::size_t words>
std::size_t list_bits(const std::array<std::uint64_t, words>& bits, std::uint16_t* list) {
    return list_bits(bits, list, [](auto... /*unused*/) {});
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
