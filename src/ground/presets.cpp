#include "core/interval.hpp"
#include "core/noise.hpp"
#include "ground/octaves.hpp"

// Saves rest on what these give for a seed. Tests pin it by hash; a change needs a new version.
namespace karst::detail {
namespace {

/// Crests along the lines where each octave is zero. The finer ones gather on the crests of the
/// coarser, which leaves the valleys smooth. From 0 to about 1.
template <class Number>
Number ridges(std::span<const Number> noise) {
    const auto crest = [](float size) {
        const float height = std::max(0.0F, 1.02F - 1.9F * std::sqrt(size * size + 0.0001F));
        return height * height;
    };
    Number sum = along(size_of(noise[0]), crest) * 0.55F;
    Number weight = ease(sum, -0.15F, 0.45F);
    float amplitude = 0.25F;
    for (const Number& octave : noise.subspan(1)) {
        const Number height = along(size_of(octave), crest) * weight;
        sum = sum + height * amplitude;
        weight = weight * 0.55F + ease(height, 0, 0.7F) * 0.45F;
        amplitude *= 0.44F;
    }
    return sum;
}

// Each shape gives a height in reliefs, from octaves of noise and the distance from the centre. Its
// first wavelength and that distance are in feature sizes.

struct Mountains {
    static constexpr std::size_t octaves = 9;
    static constexpr double wavelength = 2.13;

    template <class Number>
    static Number height(const std::array<Number, octaves>& noise, Number /*distance*/) {
        const Number range =
            ease(noise[0] + noise[2] * 0.7F + noise[3] * 0.25F, -0.6F, 0.45F) * 0.85F + 0.25F;
        return ridges(std::span<const Number>(noise).subspan(1)) * range + -0.45F;
    }
};

/// A plateau, into which rivers have cut three cliffs with ledges between.
struct Canyon {
    static constexpr std::size_t octaves = 7;
    static constexpr double wavelength = 1;

    template <class Number>
    static Number height(const std::array<Number, octaves>& noise, Number /*distance*/) {
        const Number river = size_of(noise[0] + noise[1] * 0.3F + noise[2] * 0.14F);
        const Number out =
            river + noise[3] * 0.05F + noise[4] * 0.028F + noise[5] * 0.012F + noise[6] * 0.004F;
        const Number cliffs = ease(out, 0.05F, 0.075F) * 0.25F + ease(out, 0.12F, 0.14F) * 0.25F +
                              ease(out, 0.185F, 0.2F) * 0.2F;
        return cliffs + ease(out, 0, 0.23F) * 0.24F + noise[2] * 0.04F + noise[4] * 0.012F + -0.47F;
    }
};

/// Its shore is at height 0, in a sea bed 0.15 reliefs deep.
struct Island {
    static constexpr std::size_t octaves = 8;
    static constexpr double wavelength = 0.45;

    template <class Number>
    static Number height(const std::array<Number, octaves>& noise, Number distance) {
        const Number out =
            distance * 2 + noise[0] * 0.3F + noise[1] * 0.28F + noise[2] * 0.12F + noise[3] * 0.05F;
        const Number inland = ease(out, 0.85F, -0.05F);
        return ease(out, 1.15F, 0.6F) * 0.19F + inland * (ridges<Number>(noise) * 0.8F + 0.1F) +
               -0.15F;
    }
};

template <class Shape>
class Shaped final : public Heights {
public:
    Shaped(std::uint64_t seed, const Landscape& scale)
        : scale_(scale),
          octaves_(Octave::series(seed, scale.feature_size * Shape::wavelength, Shape::octaves)) {}

    void sample(std::span<const double> xs, std::span<const double> zs,
                std::span<float> out) const override {
        const std::size_t count = xs.size() * zs.size();
        const std::vector<float> noise = sample_octaves(xs, zs);
        auto distance = out.begin();
        for (const double z : zs) {
            for (const double x : xs) *distance++ = distance_of(x, z);
        }
        for (std::size_t i = 0; i < count; ++i) {
            std::array<float, Shape::octaves> here;
            for (std::size_t n = 0; n < here.size(); ++n) here[n] = noise[n * count + i];
            out[i] = Shape::height(here, out[i]) * static_cast<float>(scale_.relief);
        }
    }

    HeightRange range(const Area& area) const override {
        const Probes probes(area);
        const std::vector<float> noise = sample_octaves(probes.xs, probes.zs);
        constexpr std::size_t count = Probes::side * Probes::side;
        constexpr auto limit = static_cast<float>(noise_limit);
        std::array<Interval, Shape::octaves> bounds;
        for (std::size_t n = 0; n < bounds.size(); ++n) {
            const auto [least, most] =
                std::ranges::minmax(std::span(noise).subspan(n * count, count));
            const auto stray =
                static_cast<float>(octaves_[n].stray(probes.step_x, probes.step_z) + 1e-6);
            bounds[n] = {std::max(least - stray, -limit), std::min(most + stray, limit)};
        }
        const Interval distance{
            distance_of(std::clamp(0.0, area.min_x, area.max_x),
                        std::clamp(0.0, area.min_z, area.max_z)),
            distance_of(std::max(-area.min_x, area.max_x), std::max(-area.min_z, area.max_z))};
        const Interval height = Shape::height(bounds, distance) + Interval{-1e-5F, 1e-5F};
        return {height.least * scale_.relief, height.most * scale_.relief};
    }

private:
    float distance_of(double x, double z) const {
        return static_cast<float>(std::sqrt(x * x + z * z) / scale_.feature_size);
    }

    /// One whole grid after another.
    std::vector<float> sample_octaves(std::span<const double> xs,
                                      std::span<const double> zs) const {
        const std::size_t count = xs.size() * zs.size();
        std::vector<float> noise(count * Shape::octaves);
        std::vector<double> scratch(xs.size() + zs.size());
        for (std::size_t n = 0; n < Shape::octaves; ++n) {
            octaves_[n].add(xs, zs, 1, std::span(noise).subspan(n * count, count), scratch);
        }
        return noise;
    }

    Landscape scale_;
    std::vector<Octave> octaves_;
};

}  // namespace

Landscape landscape_of(const Terrain& terrain, Vec3 size) {
    const auto with = [&](double relief, double in_reliefs) {
        relief = terrain.relief.value_or(relief);
        return Landscape{relief, terrain.feature_size.value_or(relief * in_reliefs)};
    };
    const double side = std::min({size.x, size.z, 4000.0});
    switch (terrain.preset) {
        case Preset::mountains: return with(std::min({size.y * 0.8, side / 3, 500.0}), 1.6);
        case Preset::canyon: return with(std::min(size.y * 0.7, 100.0), 6.5);
        case Preset::island: {
            const double across = terrain.feature_size.value_or(side * 0.8);
            return {terrain.relief.value_or(std::min(size.y * 0.6, across / 3)), across};
        }
        default: return with(std::min(size.y / 3, 40.0), 3.6);
    }
}

std::unique_ptr<Heights> make_preset(Preset preset, std::uint64_t seed, const Landscape& scale) {
    switch (preset) {
        case Preset::mountains: return std::make_unique<Shaped<Mountains>>(seed, scale);
        case Preset::canyon: return std::make_unique<Shaped<Canyon>>(seed, scale);
        case Preset::island: return std::make_unique<Shaped<Island>>(seed, scale);
        // Its slopes are ones that a character can walk, at any relief.
        case Preset::hills: return make_swell(seed, scale.relief * 0.7, scale.feature_size, 5);
        default: return make_swell(seed, 0, 1, 0);
    }
}

}  // namespace karst::detail
