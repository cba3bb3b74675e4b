#pragma once

#include <algorithm>
#include <array>
#include <cmath>

namespace karst::detail {

/// a + b t + c t² + d t³.
struct Cubic {
    double a = 0, b = 0, c = 0, d = 0;

    double operator()(double t) const { return a + t * (b + t * (c + t * d)); }

    /// Goes from this to `other` by a share of `start + rate × t`. Neither may have a `d`.
    Cubic mixed(const Cubic& other, double start, double rate) const {
        const Cubic rise{other.a - a, other.b - b, other.c - c};
        return {a + rise.a * start, b + rise.b * start + rise.a * rate,
                c + rise.c * start + rise.b * rate, rise.c * rate};
    }

    /// Cuts the range from 0 to `length` into three parts, in each of which it only rises or falls.
    std::array<double, 3> monotone_ends(double length) const {
        const double discriminant = c * c - 3 * b * d;
        if (discriminant <= 0) return {0, 0, length};
        // This form of the quadratic formula stays exact as `d` goes to zero.
        const double q = -(c + std::copysign(std::sqrt(discriminant), c));
        const double one = std::clamp(b / q, 0.0, length);
        const double other = d == 0 ? 0 : std::clamp(q / (3 * d), 0.0, length);
        return {std::min(one, other), std::max(one, other), length};
    }

    /// Where it turns negative between the two, to a millionth of their distance and short of it.
    double root(double not_negative, double negative) const {
        for (int halving = 0; halving < 20; ++halving) {
            const double middle = (not_negative + negative) / 2;
            ((*this)(middle) < 0 ? negative : not_negative) = middle;
        }
        return not_negative;
    }
};

}  // namespace karst::detail
