#include "game/generators.hpp"

#include <algorithm>
#include <vector>

#include <karst/noise.hpp>

namespace karst::game {
namespace {

/// Towers, arches and overhangs on a plain. Saves rest on what it gives for a seed.
class Arches final : public Generator {
public:
    explicit Arches(std::uint64_t seed) : seed_(seed) {}

    void generate(const Points& points) const override {
        std::vector<float> lumps(points.density.size());
        double metres = 38;
        float amplitude = 1;
        for (std::uint64_t octave = 0; octave < 3; ++octave, metres /= 2.7, amplitude /= 3.2F) {
            add_noise(seed_ + octave, in_units(points.xs, metres),
                      in_units(points.ys, metres * 0.8), in_units(points.zs, metres), amplitude,
                      lumps);
        }
        for (std::size_t i = 0; i < lumps.size(); ++i) {
            const auto y = static_cast<float>(points.ys[i / points.xs.size() % points.ys.size()]);
            const float plain = y - lumps[i] * plain_relief;
            const float tower = (0.14F - lumps[i]) * 40 + y * y / 60;
            points.density[i] = std::max(std::min(plain, tower), y - top);
        }
    }

    Holds holds(Vec3 min, Vec3 max) const override {
        if (min.y > top) return Holds::air;
        return max.y < -2.2 * plain_relief ? Holds::rock : Holds::either;
    }

private:
    static constexpr float plain_relief = 2, top = 40;

    static std::vector<double> in_units(std::span<const double> places, double metres) {
        std::vector<double> units(places.size());
        std::ranges::transform(places, units.begin(),
                               [&](double place) { return place / metres + 0.5; });
        return units;
    }

    std::uint64_t seed_;
};

}  // namespace

Generators built_in_generators() {
    return {{"arches", [](const VolumeDef& volume, std::span<const MaterialDef> /*palette*/) {
                 return std::shared_ptr<const Generator>(
                     std::make_shared<Arches>(std::get<Terrain>(volume.base).seed));
             }}};
}

}  // namespace karst::game
