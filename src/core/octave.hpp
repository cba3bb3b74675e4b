#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <karst/geometry.hpp>

namespace karst::detail {

/// One wavelength of noise on the ground's plane.
class Octave {
public:
    /// Each is 2.13 times as fine as the one before.
    static std::vector<Octave> series(std::uint64_t seed, double wavelength, std::size_t count);

    /// As in Heights::sample. `scratch` has room for both lists.
    void add(std::span<const double> xs, std::span<const double> zs, double amplitude,
             std::span<float> out, std::span<double> scratch) const;
    /// How far it strays, at most, from straight lines between points so far apart.
    double stray(double step_x, double step_z) const;

    std::uint64_t seed() const { return seed_; }
    double frequency() const { return frequency_; }
    /// Of its lattice. That along Y is for noise in space.
    Vec3 shift() const { return {x_, static_cast<double>(seed_ >> 24 & 0xffff) / 0x10000, z_}; }

private:
    std::uint64_t seed_ = 0;
    double frequency_ = 0, x_ = 0, z_ = 0;
};

}  // namespace karst::detail
