#pragma once

#include <algorithm>
#include <array>
#include <cmath>

// A formula that is written with these gives a value from floats, and bounds from intervals.
namespace karst::detail {

struct Interval {
    float least = 0, most = 0;

    friend Interval operator+(Interval a, Interval b) {
        return {a.least + b.least, a.most + b.most};
    }
    friend Interval operator+(Interval a, float b) { return a + Interval{b, b}; }
    friend Interval operator*(Interval a, Interval b) {
        const std::array<float, 4> ends = {a.least * b.least, a.least * b.most, a.most * b.least,
                                           a.most * b.most};
        return {std::min(std::min(ends[0], ends[1]), std::min(ends[2], ends[3])),
                std::max(std::max(ends[0], ends[1]), std::max(ends[2], ends[3]))};
    }
    friend Interval operator*(Interval a, float b) { return a * Interval{b, b}; }
};

inline float size_of(float x) { return std::abs(x); }
inline Interval size_of(Interval x) {
    return {std::max({x.least, -x.most, 0.0F}), std::max(-x.least, x.most)};
}

/// `curve` only rises, or only falls.
template <class Curve>
float along(float x, Curve&& curve) {
    return curve(x);
}
template <class Curve>
Interval along(Interval x, Curve&& curve) {
    const auto [least, most] = std::minmax({curve(x.least), curve(x.most)});
    return {least, most};
}

/// Eases from 0 at `from` to 1 at `to`.
template <class Number>
Number ease(Number x, float from, float to) {
    return along(x, [from, scale = 1 / (to - from)](float value) {
        const float t = std::min(std::max((value - from) * scale, 0.0F), 1.0F);
        return t * t * (3 - 2 * t);
    });
}

}  // namespace karst::detail
