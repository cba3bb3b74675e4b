#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "core/bytes.hpp"

// A binary range coder. The encoder and the decoder have one signature: both take the value, which
// the decoder ignores, and return it. So each format is written once, as a template over the two.
namespace karst::detail {

/// The chance that the next bit is 1. It learns fast from its first bits, since a chunk is short.
class BitModel {
public:
    std::uint32_t split(std::uint32_t low, std::uint32_t high) const {
        return low + static_cast<std::uint32_t>(std::uint64_t{high - low} * chance_ >> 16);
    }

    void learn(bool bit) {
        constexpr std::array<std::uint8_t, 24> shifts = {1, 2, 2, 2, 3, 3, 3, 3, 3, 4, 4, 4,
                                                         4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 5};
        const int shift = shifts[seen_];
        if (seen_ + 1U < shifts.size()) ++seen_;
        const int step = bit ? (0xffff - chance_) >> shift : -(chance_ >> shift);
        chance_ = static_cast<std::uint16_t>(chance_ + step);
    }

private:
    std::uint16_t chance_ = 0x8000;
    std::uint8_t seen_ = 0;
};

/// The part of all 32-bit numbers that the bits so far leave.
class CoderRange {
protected:
    /// Keeps the part for `bit`, and calls `settled` with each leading byte that can no longer
    /// change.
    template <class Settled>
    void narrow(BitModel& model, std::uint32_t middle, bool bit, Settled&& settled) {
        high = bit ? middle : high;
        low = bit ? low : middle + 1;
        model.learn(bit);
        while ((low ^ high) >> 24 == 0) {
            settled(static_cast<std::uint8_t>(low >> 24));
            low <<= 8;
            high = high << 8 | 0xff;
        }
    }

    std::uint32_t low = 0, high = UINT32_MAX;
};

class RangeEncoder : CoderRange {
public:
    explicit RangeEncoder(ByteWriter& out) : out_(out) {}

    bool code(BitModel& model, bool bit) {
        narrow(model, model.split(low, high), bit, [this](std::uint8_t byte) { out_.byte(byte); });
        return bit;
    }

    /// Writes exactly the bytes that the decoder reads, so that it notices any that are missing.
    void finish() {
        for (int shift = 24; shift >= 0; shift -= 8) {
            out_.byte(static_cast<std::uint8_t>(low >> shift));
        }
    }

private:
    ByteWriter& out_;
};

class RangeDecoder : CoderRange {
public:
    explicit RangeDecoder(ByteReader& in) : in_(in) {
        for (int i = 0; i < 4; ++i) value_ = value_ << 8 | in_.byte();
    }

    bool code(BitModel& model, bool /*ignored*/) {
        const std::uint32_t middle = model.split(low, high);
        const bool bit = value_ <= middle;
        narrow(model, middle, bit, [this](std::uint8_t) { value_ = value_ << 8 | in_.byte(); });
        return bit;
    }

private:
    ByteReader& in_;
    std::uint32_t value_ = 0;
};

/// Numbers that are mostly small: the count of their bits in unary, then the bits.
class NaturalModel {
public:
    template <class Coder>
    std::uint32_t code(Coder& coder, std::uint32_t value) {
        const auto wanted = static_cast<int>(std::bit_width(value));
        int width = 0;
        while (width < 32 && coder.code(wider_[width], width < wanted)) ++width;
        if (width == 0) return 0;
        std::uint32_t result = 1;
        for (int bit = width - 2; bit >= 0; --bit) {
            BitModel& model = bit == width - 2 ? second_[width - 1] : rest_;
            result = result << 1 | (coder.code(model, (value >> bit & 1) != 0) ? 1 : 0);
        }
        return result;
    }

private:
    std::array<BitModel, 32> wider_, second_;
    BitModel rest_;
};

/// Numbers that are mostly near zero. They wrap around at 32 bits.
class IntegerModel {
public:
    template <class Coder>
    std::int32_t code(Coder& coder, std::int32_t value) {
        const auto bits = static_cast<std::uint32_t>(value);
        const std::uint32_t size = size_.code(coder, value < 0 ? 0 - bits : bits);
        const bool negative = size != 0 && coder.code(sign_, value < 0);
        return static_cast<std::int32_t>(negative ? 0 - size : size);
    }

private:
    NaturalModel size_;
    BitModel sign_;
};

}  // namespace karst::detail
