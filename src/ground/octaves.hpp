#pragma once

#include <array>
#include <vector>

#include "core/octave.hpp"
#include "ground/heights.hpp"

namespace karst::detail {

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
