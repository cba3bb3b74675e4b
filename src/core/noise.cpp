#include "core/noise.hpp"

#include <array>
#include <cassert>
#include <cmath>
#include <optional>

#include "core/hash.hpp"

namespace karst {
namespace {

using detail::combine;

constexpr std::size_t strip_width = 40;

/// One of the three parts of the gradient at a corner.
float part_of(std::uint64_t hash, int which) {
    return static_cast<float>(hash >> 16 * which & 0xffff) / 32768 - 1;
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

float mix(float from, float to, float part) { return from + (to - from) * part; }

/// The noise's value on one line of the lattice, and its slope toward the next.
struct Line {
    std::array<float, strip_width> value, slope;
};

/// What a corner gives at its own X, and its slopes along X and toward the next line.
struct Corner {
    float value, along, across;
};

using Gradient = std::array<float, 3>;

Gradient gradient_of(std::uint64_t hash) {
    return {part_of(hash, 0), part_of(hash, 1), part_of(hash, 2)};
}

/// The two corners either side of a slice act as one in it.
Corner corner_in_slice(const Gradient& near, const Gradient& far, const Place& z) {
    return {mix(near[2] * z.offset, far[2] * (z.offset - 1), z.fade), mix(near[0], far[0], z.fade),
            mix(near[1], far[1], z.fade)};
}

float value_between(const Corner& left, const Corner& right, const Place& x) {
    return mix(left.value + left.along * x.offset, right.value + right.along * (x.offset - 1),
               x.fade);
}

/// The corners run along X, then along the rows.
float value_in_cell(const std::array<Corner, 4>& corners, const Place& x, const Place& row) {
    const auto from_line = [&](const Corner& left, const Corner& right, float offset) {
        return value_between(left, right, x) + mix(left.across, right.across, x.fade) * offset;
    };
    return mix(from_line(corners[0], corners[1], row.offset),
               from_line(corners[2], corners[3], row.offset - 1), row.fade);
}

// Hashes each corner once for the whole strip, which is most of the speed of this noise.
template <class CornerAt>
void fill_line(std::span<const Place> places, Line& line, CornerAt&& corner_at) {
    Corner left{};
    Corner right{};
    for (std::size_t i = 0; i < places.size(); ++i) {
        const Place& place = places[i];
        if (i == 0 || place.cell != places[i - 1].cell) {
            left = i > 0 && place.cell == places[i - 1].cell + 1 ? right : corner_at(place.cell);
            right = corner_at(place.cell + 1);
        }
        line.value[i] = value_between(left, right, place);
        line.slope[i] = mix(left.across, right.across, place.fade);
    }
}

void fill_line_on_plane(std::uint64_t seed, std::span<const Place> places, std::int64_t z,
                        Line& line) {
    fill_line(places, line, [&](std::int64_t x) {
        const std::uint64_t hash = combine(combine(seed, x), z);
        return Corner{0, part_of(hash, 0), part_of(hash, 1)};
    });
}

void fill_line_in_space(std::uint64_t seed, std::span<const Place> places, std::int64_t y, Place z,
                        Line& line) {
    fill_line(places, line, [&](std::int64_t x) {
        const std::uint64_t column = combine(combine(seed, x), y);
        return corner_in_slice(gradient_of(combine(column, z.cell)),
                               gradient_of(combine(column, z.cell + 1)), z);
    });
}

template <class FillLine>
void add_rows(std::span<const Place> places, std::span<const double> rows, float amplitude,
              float* out, std::size_t stride, FillLine&& fill) {
    Line before;
    Line after;
    std::optional<std::int64_t> cell;
    for (std::size_t row = 0; row < rows.size(); ++row) {
        const Place at = place_of(rows[row]);
        if (cell != at.cell) {
            if (cell == at.cell - 1) {
                before = after;
            } else {
                fill(at.cell, before);
            }
            cell = at.cell;
            fill(at.cell + 1, after);
        }
        float* const values = out + row * stride;
        for (std::size_t i = 0; i < places.size(); ++i) {
            values[i] += mix(before.value[i] + before.slope[i] * at.offset,
                             after.value[i] + after.slope[i] * (at.offset - 1), at.fade) *
                         amplitude;
        }
    }
}

/// Visits the places of each strip of `xs`, with the index of its first.
template <class Visit>
void for_each_strip(std::span<const double> xs, Visit&& visit) {
    std::array<Place, strip_width> strip;
    for (std::size_t first = 0; first < xs.size(); first += strip_width) {
        const std::span places(strip.data(), std::min(strip_width, xs.size() - first));
        for (std::size_t i = 0; i < places.size(); ++i) places[i] = place_of(xs[first + i]);
        visit(places, first);
    }
}

}  // namespace

void add_noise(std::uint64_t seed, std::span<const double> xs, std::span<const double> zs,
               float amplitude, std::span<float> out) {
    assert(out.size() >= xs.size() * zs.size());
    for_each_strip(xs, [&](std::span<const Place> places, std::size_t first) {
        add_rows(places, zs, amplitude, out.data() + first, xs.size(),
                 [&](std::int64_t z, Line& line) { fill_line_on_plane(seed, places, z, line); });
    });
}

void add_noise(std::uint64_t seed, std::span<const double> xs, std::span<const double> ys,
               std::span<const double> zs, float amplitude, std::span<float> out) {
    assert(out.size() >= xs.size() * ys.size() * zs.size());
    for_each_strip(xs, [&](std::span<const Place> places, std::size_t first) {
        for (std::size_t slice = 0; slice < zs.size(); ++slice) {
            const Place z = place_of(zs[slice]);
            add_rows(places, ys, amplitude, out.data() + slice * ys.size() * xs.size() + first,
                     xs.size(), [&](std::int64_t y, Line& line) {
                         fill_line_in_space(seed, places, y, z, line);
                     });
        }
    });
}

void detail::add_noise_at_points(std::uint64_t seed, std::span<const double> xs,
                                 std::span<const double> zs, float amplitude,
                                 std::span<float> out) {
    std::array<Corner, 4> corners{};
    std::array<std::int64_t, 2> cell{};
    for (std::size_t i = 0; i < xs.size(); ++i) {
        const Place x = place_of(xs[i]);
        const Place z = place_of(zs[i]);
        if (i == 0 || cell[0] != x.cell || cell[1] != z.cell) {
            cell = {x.cell, z.cell};
            for (int n = 0; n < 4; ++n) {
                const std::uint64_t hash = combine(combine(seed, x.cell + n % 2), z.cell + n / 2);
                corners[n] = {0, part_of(hash, 0), part_of(hash, 1)};
            }
        }
        out[i] += value_in_cell(corners, x, z) * amplitude;
    }
}

void detail::add_noise_at_points(std::uint64_t seed, std::span<const double> xs,
                                 std::span<const double> ys, std::span<const double> zs,
                                 float amplitude, std::span<float> out) {
    std::array<Gradient, 4> near{};
    std::array<Gradient, 4> far{};
    std::array<std::int64_t, 3> cell{};
    for (std::size_t i = 0; i < xs.size(); ++i) {
        const Place x = place_of(xs[i]);
        const Place y = place_of(ys[i]);
        const Place z = place_of(zs[i]);
        if (i == 0 || cell[0] != x.cell || cell[1] != y.cell || cell[2] != z.cell) {
            cell = {x.cell, y.cell, z.cell};
            for (int n = 0; n < 4; ++n) {
                const std::uint64_t column = combine(combine(seed, x.cell + n % 2), y.cell + n / 2);
                near[n] = gradient_of(combine(column, z.cell));
                far[n] = gradient_of(combine(column, z.cell + 1));
            }
        }
        std::array<Corner, 4> corners{};
        for (int n = 0; n < 4; ++n) corners[n] = corner_in_slice(near[n], far[n], z);
        out[i] += value_in_cell(corners, x, y) * amplitude;
    }
}

float noise(std::uint64_t seed, double x, double z) {
    float value = 0;
    add_noise(seed, {&x, 1}, {&z, 1}, 1, {&value, 1});
    return value;
}

float noise(std::uint64_t seed, double x, double y, double z) {
    float value = 0;
    add_noise(seed, {&x, 1}, {&y, 1}, {&z, 1}, 1, {&value, 1});
    return value;
}

}  // namespace karst
