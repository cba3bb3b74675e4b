#include "ground/veins.hpp"

#include <karst/noise.hpp>

#include "core/bytes.hpp"
#include "core/hash.hpp"

namespace karst::detail {
namespace {

/// In sizes: a peak of the noise is about half as wide.
constexpr double wavelength = 2;

/// The level that this share of all the noise is above, judged from points far apart.
float level_for(double share) {
    if (share >= 1) return -2;
    std::array<double, 40> places{};
    for (std::size_t i = 0; i < places.size(); ++i)
        places[i] = 1.6180339887 * static_cast<double>(i + 1);
    std::vector<float> values(places.size() * places.size() * places.size());
    add_noise(0, places, places, places, 1, values);
    const auto level =
        values.begin() + static_cast<std::ptrdiff_t>(share * static_cast<double>(values.size()));
    std::ranges::nth_element(values, level, std::greater{});
    return *level;
}

}  // namespace

void sample_above(const Base& ground, const LevelScale& gauge, const VoxelBox& box, double metres,
                  Grid& out) {
    const VoxelPos up{.y = -floor_to_grid(-metres / gauge.voxel_size)};
    out.reset({box.min + up, box.max + up});
    ground.sample(out.view());
}

Ore::Ore(const Vein& vein, const Palette& palette)
    : material_(palette.find(vein.material).value),
      seed_(hash_bytes(bytes_of(vein.material), vein.seed)),
      size_(vein.size),
      min_depth_(vein.min_depth),
      threshold_(level_for(vein.share)) {
    for (std::size_t id = 1; id <= palette.materials().size(); ++id) {
        gives_way_[id] = !palette.is_bedrock(static_cast<std::uint8_t>(id));
    }
}

void Ore::add(const Base& ground, const LevelScale& gauge, const GridView& out) const {
    Grid above;
    const Steps* roof = out.distance;
    if (min_depth_ > 0) {
        sample_above(ground, gauge, out.box, min_depth_, above);
        roof = above.distance();
        if (std::none_of(roof, roof + out.size(), [](Steps steps) { return steps < 0; })) return;
    }
    // The shifts keep the voxels off the lattice's planes, where the noise has fewer peaks.
    const double scale = 1 / (wavelength * size_);
    std::vector<float> values(out.size());
    add_noise(seed_, gauge.along(0, out.box, scale, 0.13), gauge.along(1, out.box, scale, 0.37),
              gauge.along(2, out.box, scale, 0.71), 1, values);
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (values[i] > threshold_ && roof[i] < 0 && gives_way_[out.material[i]])
            out.material[i] = material_;
    }
}

}  // namespace karst::detail
