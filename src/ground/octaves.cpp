#include "ground/octaves.hpp"

#include <algorithm>

#include "core/hash.hpp"
#include "core/noise.hpp"

namespace karst::detail {
namespace {

class Swell final : public Heights {
public:
    Swell(std::vector<Octave> octaves, double amplitude)
        : octaves_(std::move(octaves)), amplitude_(amplitude) {}

    void sample(std::span<const double> xs, std::span<const double> zs,
                std::span<float> out) const override {
        std::ranges::fill(out, 0.0F);
        std::vector<double> scratch(xs.size() + zs.size());
        double amplitude = amplitude_;
        for (const Octave& octave : octaves_) {
            octave.add(xs, zs, amplitude, out, scratch);
            amplitude *= gain;
        }
    }

    HeightRange range(const Area& area) const override {
        const Probes probes(area);
        Probes::Values heights{};
        sample(probes.xs, probes.zs, heights);
        double stray = 0;
        double limit = 0;
        double amplitude = amplitude_;
        for (const Octave& octave : octaves_) {
            stray += amplitude * octave.stray(probes.step_x, probes.step_z);
            limit += amplitude * noise_limit;
            amplitude *= gain;
        }
        const auto [least, most] = std::ranges::minmax(heights);
        return {std::max(least - stray, -limit), std::min(most + stray, limit)};
    }

private:
    static constexpr double gain = 0.38;

    std::vector<Octave> octaves_;
    double amplitude_;
};

}  // namespace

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

Probes::Probes(const Area& area)
    : step_x((area.max_x - area.min_x) / (side - 1)),
      step_z((area.max_z - area.min_z) / (side - 1)) {
    for (std::size_t i = 0; i < side; ++i) {
        xs[i] = area.min_x + step_x * static_cast<double>(i);
        zs[i] = area.min_z + step_z * static_cast<double>(i);
    }
}

std::unique_ptr<Heights> make_swell(std::uint64_t seed, double amplitude, double wavelength,
                                    std::size_t octaves) {
    return std::make_unique<Swell>(Octave::series(seed, wavelength, octaves), amplitude);
}

}  // namespace karst::detail
