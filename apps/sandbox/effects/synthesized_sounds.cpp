#include "sandbox/effects/synthesized_sounds.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <complex>
#include <numbers>

#include "sandbox/effects/random.hpp"

namespace karst::sandbox {
namespace {

constexpr std::uint32_t takes_of_a_sound = 4;
constexpr double radians_a_hertz = 2 * std::numbers::pi / sample_rate;

/// One part of a sound. `decay` is the seconds in which it falls to 1/e.
struct Part {
    double level = 0, hertz = 1000, decay = 0.05;
};

struct SoundRecipe {
    std::string_view name;
    double seconds = 0.4, peak = 0.7;
    Part thump;            ///< A tone that sinks: the weight of the blow.
    Part rush;             ///< Noise: what slides.
    Part grit;             ///< Clicks: what cracks, and rains down.
    double clicks = 1000;  ///< A second, at first.
    Part ring = {};        ///< The overtones of a struck bar.
};

constexpr std::array<SoundRecipe, 8> sound_recipes = {{
    {"grass", 0.4, 0.55, {0.7, 105, 0.04}, {0.6, 2600, 0.06}, {0.7, 4200, 0.08}, 1500},
    {"dirt", 0.4, 0.7, {1, 85, 0.05}, {0.8, 520, 0.05}, {0.5, 1500, 0.09}, 600},
    {"stone",
     0.5,
     0.8,
     {0.5, 150, 0.025},
     {1, 2400, 0.012},
     {0.55, 2100, 0.12},
     170,
     {0.35, 1250, 0.022}},
    {"sand", 0.55, 0.45, {0.35, 80, 0.04}, {0.9, 4800, 0.11}, {0.3, 7000, 0.12}, 5000},
    {"snow", 0.4, 0.5, {0.4, 70, 0.04}, {0.2, 700, 0.06}, {1, 1050, 0.08}, 1100},
    {"gold",
     0.9,
     0.75,
     {0.35, 160, 0.02},
     {0.6, 3500, 0.008},
     {0.25, 3200, 0.1},
     120,
     {0.8, 1500, 0.17}},
    {"plain", 0.3, 0.65, {1, 130, 0.035}, {0.7, 1000, 0.025}, {0.35, 1800, 0.06}, 300},
    {"blast", 2.4, 1, {1, 46, 0.25}, {1.5, 130, 0.42}, {0.7, 1400, 0.4}, 2500, {0.3, 70, 0.1}},
}};

/// A state-variable filter in its trapezoidal form, which is stable at any pitch.
class BandPass {
public:
    BandPass(double hertz, double damping)
        : slope_(std::tan(hertz * radians_a_hertz / 2)), damping_(damping) {}

    double operator()(double in) {
        const double band = (band_ + slope_ * (in - low_)) / (1 + slope_ * (slope_ + damping_));
        low_ += 2 * slope_ * band;
        band_ = 2 * band - band_;
        return band;
    }

private:
    double slope_, damping_;
    double band_ = 0, low_ = 0;
};

double fall_a_sample(double decay) { return std::exp(-1 / (decay * sample_rate)); }

void scale_to(Samples& samples, double peak) {
    float most = 1e-9F;
    for (const float sample : samples) most = std::max(most, std::abs(sample));
    for (float& sample : samples) sample *= static_cast<float>(peak) / most;
}

/// `source` gives the next sample, and is told how much of the part is left.
template <class Source>
void add_part(Samples& sum, const Part& part, Source source) {
    Samples own(sum.size());
    const double fall = fall_a_sample(part.decay);
    double left = 1;
    for (float& sample : own) {
        sample = static_cast<float>(source(left));
        left *= fall;
        if (left < 1e-4) break;
    }
    scale_to(own, part.level);
    std::ranges::transform(sum, own, sum.begin(), std::plus());
}

void add_ring(Samples& sum, Part ring, Random& dice) {
    for (const double overtone : {1.0, 1.59, 2.76, 4.07}) {
        const auto turn =
            std::polar(1.0, ring.hertz * overtone * dice.between(0.97, 1.03) * radians_a_hertz);
        std::complex<double> phase = 1;
        add_part(sum, ring, [&](double left) {
            phase *= turn;
            return phase.imag() * left;
        });
        ring.level *= dice.between(0.45, 0.75);
        ring.decay *= 0.75;
    }
}

Samples make_take(SoundRecipe recipe, bool is_build, Random& dice) {
    for (Part* part : {&recipe.thump, &recipe.rush, &recipe.grit, &recipe.ring}) {
        part->hertz *= dice.between(0.87, 1.15) * (is_build && part != &recipe.thump ? 0.6 : 1);
        part->decay *= dice.between(0.85, 1.1) * (is_build ? 0.7 : 1);
    }
    if (is_build) recipe.thump.level += 0.6;

    Samples sum(static_cast<std::size_t>(recipe.seconds * sample_rate));
    double angle = 0;
    add_part(sum, recipe.thump, [&](double left) {
        angle += recipe.thump.hertz * (1 + left * left) * radians_a_hertz;
        return std::sin(angle) * left;
    });
    BandPass wide(recipe.rush.hertz, 1.3), narrow(recipe.grit.hertz, 0.4);
    add_part(sum, recipe.rush, [&](double left) { return wide(dice.between(-1, 1)) * left; });
    add_part(sum, recipe.grit, [&](double left) {
        const double root = std::sqrt(left);
        const bool clicks = dice.between(0, sample_rate) < recipe.clicks * root;
        return narrow(clicks ? dice.between(-1, 1) * root : 0);
    });
    if (recipe.ring.level > 0) add_ring(sum, recipe.ring, dice);

    // Either end would click if it did not start from silence.
    const float attack = (is_build ? 0.008F : 0.001F) * sample_rate;
    const auto count = static_cast<float>(sum.size());
    for (std::size_t i = 0; i < sum.size(); ++i) {
        const auto at = static_cast<float>(i);
        sum[i] *= std::min({1.0F, at / attack, 3 * (count - 1 - at) / count});
    }
    scale_to(sum, recipe.peak);
    return sum;
}

}  // namespace

std::vector<std::string_view> made_sound_names() {
    std::vector<std::string_view> names(sound_recipes.size());
    std::ranges::transform(sound_recipes, names.begin(), &SoundRecipe::name);
    return names;
}

std::vector<Sound> make_sounds(std::string_view name, Cue::Kind kind) {
    const auto* const recipe = std::ranges::find(sound_recipes, name, &SoundRecipe::name);
    if (recipe == sound_recipes.end()) return {};
    Random dice(static_cast<std::uint32_t>(recipe - sound_recipes.begin()));
    std::vector<Sound> takes(takes_of_a_sound);
    for (Sound& take : takes)
        take = std::make_shared<const Samples>(make_take(*recipe, kind == Cue::Kind::build, dice));
    return takes;
}

}  // namespace karst::sandbox
