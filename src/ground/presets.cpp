#include <algorithm>
#include <array>
#include <vector>

#include "core/hash.hpp"
#include "core/noise.hpp"
#include "ground/heights.hpp"

// Saves rest on what these give for a seed. Tests pin it by hash; a change needs a new version.
namespace karst::detail {
namespace {

class Flat final : public Heights {
public:
    void sample(std::span<const double> /*xs*/, std::span<const double> /*zs*/,
                std::span<float> out) const override {
        std::ranges::fill(out, 0.0F);
    }
    HeightRange range(const Area& /*area*/) const override { return {}; }
};

/// Octaves of noise, with slopes that a character can walk at any relief.
class Hills final : public Heights {
public:
    Hills(std::uint64_t seed, Vec3 size) {
        const double relief = std::min(size.y / 3, 40.0);
        double amplitude = relief * 0.7;
        double wavelength = relief * 3.6;
        for (Octave& octave : octaves_) {
            seed = combine(seed, 1);
            // Each lattice is shifted, or all would be zero together at their corners.
            octave = {seed, 1 / wavelength, static_cast<double>(seed & 0xffff) / 0x10000,
                      static_cast<double>(seed >> 48) / 0x10000, amplitude};
            amplitude *= 0.38;
            wavelength /= 2.13;
        }
    }

    void sample(std::span<const double> xs, std::span<const double> zs,
                std::span<float> out) const override {
        std::ranges::fill(out, 0.0F);
        std::vector<double> lattice(xs.size() + zs.size());
        const std::span<double> us = std::span(lattice).first(xs.size());
        const std::span<double> vs = std::span(lattice).last(zs.size());
        for (const Octave& octave : octaves_) {
            for (std::size_t i = 0; i < xs.size(); ++i) us[i] = xs[i] * octave.frequency + octave.x;
            for (std::size_t i = 0; i < zs.size(); ++i) vs[i] = zs[i] * octave.frequency + octave.z;
            add_noise(octave.seed, us, vs, static_cast<float>(octave.amplitude), out);
        }
    }

    // Between probes, each octave strays from a straight line by no more than its bend allows.
    HeightRange range(const Area& area) const override {
        constexpr std::size_t probes = 5;
        const double step_x = (area.max_x - area.min_x) / (probes - 1);
        const double step_z = (area.max_z - area.min_z) / (probes - 1);
        std::array<double, probes> xs{};
        std::array<double, probes> zs{};
        for (std::size_t i = 0; i < probes; ++i) {
            xs[i] = area.min_x + step_x * static_cast<double>(i);
            zs[i] = area.min_z + step_z * static_cast<double>(i);
        }
        std::array<float, probes * probes> heights{};
        sample(xs, zs, heights);

        double stray = 0;
        double limit = 0;
        for (const Octave& octave : octaves_) {
            const double steps =
                (step_x * step_x + step_z * step_z) * octave.frequency * octave.frequency;
            stray += octave.amplitude * std::min(2 * noise_limit, noise_bend_limit * steps / 8);
            limit += octave.amplitude * noise_limit;
        }
        const auto [least, most] = std::ranges::minmax(heights);
        return {std::max(least - stray, -limit), std::min(most + stray, limit)};
    }

private:
    struct Octave {
        std::uint64_t seed;
        double frequency, x, z, amplitude;
    };

    std::array<Octave, 5> octaves_{};
};

}  // namespace

std::unique_ptr<Heights> make_preset(Preset preset, std::uint64_t seed, Vec3 size) {
    if (preset == Preset::hills) return std::make_unique<Hills>(seed, size);
    return std::make_unique<Flat>();
}

}  // namespace karst::detail
