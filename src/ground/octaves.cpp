#include "ground/octaves.hpp"

#include <algorithm>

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
