#include "core/octave.hpp"

#include <algorithm>

#include "core/hash.hpp"
#include "core/noise.hpp"

namespace karst::detail {

std::vector<Octave> Octave::series(std::uint64_t seed, double wavelength, std::size_t count) {
    std::vector<Octave> octaves(count);
    for (Octave& octave : octaves) {
        octave.seed_ = seed = combine(seed, 1);
        octave.frequency_ = 1 / wavelength;
        // Each lattice is shifted, or all would be zero together at their corners.
        octave.x_ = static_cast<double>(seed & 0xffff) / 0x10000;
        octave.z_ = static_cast<double>(seed >> 48) / 0x10000;
        wavelength /= 2.13;
    }
    return octaves;
}

void Octave::add(std::span<const double> xs, std::span<const double> zs, double amplitude,
                 std::span<float> out, std::span<double> scratch) const {
    const std::span<double> us = scratch.first(xs.size());
    const std::span<double> vs = scratch.last(zs.size());
    for (std::size_t i = 0; i < xs.size(); ++i) us[i] = xs[i] * frequency_ + x_;
    for (std::size_t i = 0; i < zs.size(); ++i) vs[i] = zs[i] * frequency_ + z_;
    add_noise(seed_, us, vs, static_cast<float>(amplitude), out);
}

double Octave::stray(double step_x, double step_z) const {
    const double steps = (step_x * step_x + step_z * step_z) * frequency_ * frequency_;
    return std::min(2 * noise_limit, noise_bend_limit * steps / 8);
}

}  // namespace karst::detail
