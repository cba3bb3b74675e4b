#pragma once

#include <array>
#include <vector>

#include "ground/heights.hpp"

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

private:
    std::uint64_t seed_ = 0;
    double frequency_ = 0, x_ = 0, z_ = 0;
};

/// A few points across an area, from whose values its range is judged.
struct Probes {
    static constexpr std::size_t side = 5;
    using Values = std::array<float, side * side>;

    explicit Probes(const Area& area);

    double step_x, step_z;
    std::array<double, side> xs{}, zs{};
};

/// Octaves added up, each with 0.38 of the amplitude of the one before.
std::unique_ptr<Heights> make_swell(std::uint64_t seed, double amplitude, double wavelength,
                                    std::size_t octaves);

}  // namespace karst::detail
