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
    /// The part of a range that stands for 1.
    std::uint32_t share_of(std::uint32_t span) const {
        return static_cast<std::uint32_t>(std::uint64_t{span} * chance_ >> 16);
    }

    void learn(bool bit) {
        if (seen_ == first_shifts.size()) return move_toward(bit, 5);
        move_toward(bit, first_shifts[seen_++]);
    }

private:
    static constexpr std::array<std::uint8_t, 23> first_shifts = {
        1, 2, 2, 2, 3, 3, 3, 3, 3, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4, 4};

    // No branch, since many bits cannot be predicted.
    void move_toward(bool bit, int shift) {
        const int if_one = -static_cast<int>(bit);
        const int step = ((0xffff - chance_) >> shift & if_one) - (chance_ >> shift & ~if_one);
        chance_ = static_cast<std::uint16_t>(chance_ + step);
    }

    // A store to a byte may alias anything, and would drive the coder out of its registers.
    std::uint16_t chance_ = 0x8000, seen_ = 0;
};

/// The 32-bit numbers that the bits so far leave: from `low` to `low + span`.
class CoderRange {
protected:
    /// Keeps the part for `bit`, and calls `settled` with each leading byte that can no longer
    /// change.
    template <class Settled>
    void narrow(BitModel& model, bool bit, Settled&& settled) {
        const std::uint32_t share = model.share_of(span);
        const std::uint32_t if_zero = static_cast<std::uint32_t>(bit) - 1;
        low += (share + 1) & if_zero;
        span = (share & ~if_zero) | ((span - share - 1) & if_zero);
        model.learn(bit);
        while ((low ^ (low + span)) >> 24 == 0) {
            settled(static_cast<std::uint8_t>(low >> 24));
            low <<= 8;
            span = span << 8 | 0xff;
        }
    }

    std::uint32_t low = 0, span = UINT32_MAX;
};

class RangeEncoder : CoderRange {
public:
    explicit RangeEncoder(ByteWriter& out) : out_(&out) {}

    bool code(BitModel& model, bool bit) {
        narrow(model, bit, [out = out_](std::uint8_t byte) { out->byte(byte); });
        return bit;
    }

    /// Codes so many 1s, and then a 0 unless they are `most`. The copies stay in registers.
    int code_run(BitModel& model, int ones, int most) {
        RangeEncoder coder = *this;
        BitModel learning = model;
        for (int i = 0; i < ones; ++i) coder.code(learning, true);
        *this = coder;
        model = learning;
        if (ones < most) code(model, false);
        return ones;
    }

    /// Writes exactly the bytes that the decoder reads, so that it notices any that are missing.
    void finish() {
        for (int shift = 24; shift >= 0; shift -= 8) {
            out_->byte(static_cast<std::uint8_t>(low >> shift));
        }
    }

private:
    ByteWriter* out_;
};

class RangeDecoder : CoderRange {
public:
    explicit RangeDecoder(ByteReader& in) : in_(&in) {
        for (int i = 0; i < 4; ++i) value_ = value_ << 8 | in_->byte();
    }

    bool code(BitModel& model, bool /*ignored*/) { return take(model, is_one(model)); }

    int code_run(BitModel& model, int /*ignored*/, int most) {
        RangeDecoder coder = *this;
        BitModel learning = model;
        int ones = 0;
        for (; ones < most && coder.is_one(learning); ++ones) coder.take(learning, true);
        *this = coder;
        model = learning;
        if (ones < most) take(model, false);
        return ones;
    }

private:
    bool is_one(const BitModel& model) const { return value_ <= low + model.share_of(span); }
    bool take(BitModel& model, bool bit) {
        narrow(model, bit, [this](std::uint8_t) { value_ = value_ << 8 | in_->byte(); });
        return bit;
    }

    ByteReader* in_;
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
