#include "formula/sources.hpp"

#include <numbers>

#include "core/hash.hpp"
#include "core/noise.hpp"
#include "core/octave.hpp"

namespace karst::detail::formula {
namespace {

/// Far quicker than sin_degrees, and right to a float's precision.
float sine_of_turns(double turns) {
    const auto part = static_cast<float>(turns - std::floor(turns));
    const float r =
        std::max(0.25F - std::abs(part - 0.25F), part - 1) * (2 * std::numbers::pi_v<float>);
    float series = 1;
    for (const float divisor : {110.0F, 72.0F, 42.0F, 20.0F, 6.0F})
        series = 1 - series * r * r * (1 / divisor);
    return std::min(std::max(r * series, -1.0F), 1.0F);
}

template <Plain function>
class PlainSource final : public Source {
public:
    PlainSource() : Source(1) {}

    void at_points(const Coordinates& points, std::span<float> out) const override {
        for (std::size_t i = 0; i < out.size(); ++i) out[i] = at(points[0][i]);
    }

    Interval range(const Box& box) const override {
        const auto passes = [&](double part) {
            return std::floor(box[0].least - part) != std::floor(box[0].most - part);
        };
        const Interval ends{at(box[0].least), at(box[0].most)};
        if (function == Plain::fraction && passes(0)) return {0, 1};
        if (function != Plain::sine) return ends;
        constexpr float rounding = 2e-6F;
        return {passes(0.75) ? -1 : std::max(std::min(ends.least, ends.most) - rounding, -1.0F),
                passes(0.25) ? 1 : std::min(std::max(ends.least, ends.most) + rounding, 1.0F)};
    }

private:
    static float at(double value) {
        if constexpr (function == Plain::sine) return sine_of_turns(value);
        if constexpr (function == Plain::floor) value = std::floor(value);
        if constexpr (function == Plain::fraction) value -= std::floor(value);
        return static_cast<float>(value);
    }
};

class NoiseSource final : public Source {
public:
    explicit NoiseSource(const NoiseDef& def) : Source(def.dimensions) {
        const std::vector<Octave> series = Octave::series(def.seed, 1, def.first + def.count);
        double amplitude = 1;
        for (const Octave& octave : std::span(series).subspan(def.first)) {
            const auto [x, y, z] = octave.shift();
            waves_.push_back({octave.seed(),
                              octave.frequency(),
                              {x, def.dimensions == 2 ? z : y, z},
                              static_cast<float>(amplitude)});
            amplitude *= def.gain;
        }
    }

    void at_points(const Coordinates& points, std::span<float> out) const override {
        for_each_wave(waves_, points, out, [&](const Wave& wave, const Coordinates& at) {
            dimensions() == 2
                ? add_noise_at_points(wave.seed, at[0], at[1], wave.amplitude, out)
                : add_noise_at_points(wave.seed, at[0], at[1], at[2], wave.amplitude, out);
        });
    }

    bool on_grid(const Coordinates& lines, std::span<float> out) const override {
        sum_on_grid(waves_, lines, out);
        return true;
    }

    // A wave strays only so far from straight lines between a few probes. One that is too fine for
    // them may have any of its values.
    Interval range(const Box& box) const override {
        const std::size_t side = dimensions() == 2 ? 5 : 4;
        std::array<std::array<double, 5>, 3> probes{};
        Coordinates lines;
        std::size_t count = 1;
        double steps = 0;
        for (std::size_t axis = 0; axis < dimensions(); ++axis) {
            const auto [least, most] = box[axis];
            const double step = (most - least) / static_cast<double>(side - 1);
            for (std::size_t i = 0; i < side; ++i)
                probes[axis][i] = least + step * static_cast<double>(i);
            lines[axis] = std::span(probes[axis]).first(step > 0 ? side : 1);
            count *= lines[axis].size();
            steps += step * step;
        }
        const double limit = dimensions() == 2 ? noise_limit : noise_limit_in_space;
        const double furthest = std::max(
            {-box[0].least, box[0].most, -box[1].least, box[1].most, -box[2].least, box[2].most});
        double stray = 0;
        double whole = 0;
        std::size_t probed = 0;
        for (const Wave& wave : waves_) {
            const double rounding = 1e-5 + 1e-14 * furthest * wave.frequency;
            const double own = noise_bend_limit * steps * wave.frequency * wave.frequency / 8;
            if (own + rounding < limit) ++probed;
            stray += wave.amplitude * (std::min(own + rounding, limit) + 1e-5);
            whole += wave.amplitude * (limit + 1e-5);
        }
        std::array<float, 64> values{};
        if (probed > 0)
            sum_on_grid(std::span(waves_).first(probed), lines, std::span(values).first(count));
        const auto [least, most] = std::ranges::minmax(std::span(values).first(count));
        return {static_cast<float>(std::max(least - stray, -whole)),
                static_cast<float>(std::min(most + stray, whole))};
    }

private:
    struct Wave {
        std::uint64_t seed;
        double frequency;
        std::array<double, 3> shift;
        float amplitude;
    };

    template <class Add>
    void for_each_wave(std::span<const Wave> waves, const Coordinates& places, std::span<float> out,
                       Add&& add) const {
        std::ranges::fill(out, 0.0F);
        std::vector<double> scaled(places[0].size() + places[1].size() + places[2].size());
        for (const Wave& wave : waves) {
            Coordinates at;
            double* next = scaled.data();
            for (std::size_t axis = 0; axis < dimensions(); ++axis) {
                at[axis] = {next, places[axis].size()};
                for (const double place : places[axis])
                    *next++ = tamed_coordinate(place * wave.frequency + wave.shift[axis]);
            }
            add(wave, at);
        }
    }

    void sum_on_grid(std::span<const Wave> waves, const Coordinates& lines,
                     std::span<float> out) const {
        for_each_wave(waves, lines, out, [&](const Wave& wave, const Coordinates& at) {
            dimensions() == 2 ? add_noise(wave.seed, at[0], at[1], wave.amplitude, out)
                              : add_noise(wave.seed, at[0], at[1], at[2], wave.amplitude, out);
        });
    }

    std::vector<Wave> waves_;
};

class RandomSource final : public Source {
public:
    RandomSource(std::size_t dimensions, std::uint64_t seed) : Source(dimensions), seed_(seed) {}

    void at_points(const Coordinates& points, std::span<float> out) const override {
        for (std::size_t i = 0; i < out.size(); ++i)
            out[i] = at([&](std::size_t axis) { return points[axis][i]; });
    }

    Interval range(const Box& box) const override {
        for (const Extent& extent : box) {
            if (std::floor(extent.least) != std::floor(extent.most)) return {0, 1};
        }
        const float value = at([&](std::size_t axis) { return box[axis].least; });
        return {value, value};
    }

private:
    template <class Coordinate>
    float at(Coordinate&& coordinate) const {
        std::uint64_t hash = seed_;
        for (std::size_t axis = 0; axis < dimensions(); ++axis)
            hash = combine(hash, static_cast<std::int64_t>(std::floor(coordinate(axis))));
        return static_cast<float>(static_cast<std::int32_t>(hash >> 40)) * 0x1p-24F;
    }

    std::uint64_t seed_;
};

}  // namespace

SharedSource make_plain(Plain function) {
    switch (function) {
        case Plain::floor: return std::make_shared<PlainSource<Plain::floor>>();
        case Plain::fraction: return std::make_shared<PlainSource<Plain::fraction>>();
        case Plain::sine: return std::make_shared<PlainSource<Plain::sine>>();
        default: return std::make_shared<PlainSource<Plain::itself>>();
    }
}

SharedSource make_noise(const NoiseDef& def) { return std::make_shared<NoiseSource>(def); }

SharedSource make_random(std::size_t dimensions, std::uint64_t seed) {
    return std::make_shared<RandomSource>(dimensions, seed);
}

}  // namespace karst::detail::formula
