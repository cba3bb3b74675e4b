#include "core/noise.hpp"

#include <array>
#include <cassert>
#include <cmath>
#include <optional>

#include "core/hash.hpp"

namespace karst::detail {
namespace {

constexpr std::size_t strip_width = 40;

struct Gradient {
    float x, z;
};

Gradient gradient_at(std::uint64_t seed, std::int64_t x, std::int64_t z) {
    const std::uint64_t hash = combine(combine(seed, x), z);
    const auto part = [](std::uint64_t bits) {
        return static_cast<float>(bits & 0xffff) / 32768 - 1;
    };
    return {part(hash), part(hash >> 16)};
}

/// A coordinate within its cell of the lattice.
struct Place {
    std::int64_t cell;
    float offset, fade;
};

Place place_of(double coordinate) {
    auto cell = static_cast<std::int64_t>(coordinate);
    if (static_cast<double>(cell) > coordinate) --cell;
    const auto t = static_cast<float>(coordinate - static_cast<double>(cell));
    return {cell, t, t * t * t * (t * (t * 6 - 15) + 10)};
}

/// The noise's value and its slope along Z, on one line of the lattice.
struct Line {
    std::array<float, strip_width> value, slope;
};

// Hashes each corner once for the whole strip, which is most of the speed of this noise.
void fill_line(std::uint64_t seed, std::span<const Place> places, std::int64_t z, Line& line) {
    Gradient left{};
    Gradient right{};
    for (std::size_t i = 0; i < places.size(); ++i) {
        const Place& place = places[i];
        if (i == 0 || place.cell != places[i - 1].cell) {
            left = i > 0 && place.cell == places[i - 1].cell + 1 ? right
                                                                 : gradient_at(seed, place.cell, z);
            right = gradient_at(seed, place.cell + 1, z);
        }
        const float from_left = left.x * place.offset;
        line.value[i] = from_left + (right.x * (place.offset - 1) - from_left) * place.fade;
        line.slope[i] = left.z + (right.z - left.z) * place.fade;
    }
}

}  // namespace

void add_noise(std::uint64_t seed, std::span<const double> xs, std::span<const double> zs,
               float amplitude, std::span<float> out) {
    assert(out.size() >= xs.size() * zs.size());
    for (std::size_t first = 0; first < xs.size(); first += strip_width) {
        const std::size_t width = std::min(strip_width, xs.size() - first);
        std::array<Place, strip_width> places;
        for (std::size_t i = 0; i < width; ++i) places[i] = place_of(xs[first + i]);

        Line before;
        Line after;
        std::optional<std::int64_t> cell;
        for (std::size_t row = 0; row < zs.size(); ++row) {
            const Place z = place_of(zs[row]);
            if (cell != z.cell) {
                if (cell == z.cell - 1) {
                    before = after;
                } else {
                    fill_line(seed, {places.data(), width}, z.cell, before);
                }
                cell = z.cell;
                fill_line(seed, {places.data(), width}, z.cell + 1, after);
            }
            float* values = &out[row * xs.size() + first];
            for (std::size_t i = 0; i < width; ++i) {
                const float low = before.value[i] + before.slope[i] * z.offset;
                const float high = after.value[i] + after.slope[i] * (z.offset - 1);
                values[i] += (low + (high - low) * z.fade) * amplitude;
            }
        }
    }
}

}  // namespace karst::detail
