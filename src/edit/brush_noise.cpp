#include "edit/brush_noise.hpp"

#include "core/hash.hpp"
#include "core/maths.hpp"
#include "field/grid.hpp"

namespace karst::detail {
namespace {

/// Where the voxels along one axis lie in the lattice, which has a random value at each corner.
struct Places {
    std::int32_t first_corner = 0;
    std::vector<std::size_t> corner;  ///< The one before each voxel, counted from the first.
    std::vector<float> fade;

    Places(std::int32_t from, std::int32_t to, double wavelength)
        : first_corner(floor_to_grid((from + 0.5) / wavelength)) {
        for (std::int32_t at = from; at < to; ++at) {
            const double place = (at + 0.5) / wavelength;
            const std::int32_t before = floor_to_grid(place);
            const double t = place - before;
            corner.push_back(before - first_corner);
            fade.push_back(static_cast<float>(t * t * (3 - 2 * t)));
        }
    }

    std::size_t corners() const { return corner.back() + 2; }
};

/// `values` is blocks of one run of `width` numbers for each corner. Gives a run for each voxel.
template <class Out>
std::vector<Out> interpolate(const std::vector<float>& values, std::size_t width,
                             const Places& places) {
    std::vector<Out> out(values.size() / places.corners() * places.fade.size());
    Out* to = out.data();
    for (std::size_t block = 0; block < values.size(); block += places.corners() * width) {
        for (std::size_t voxel = 0; voxel < places.fade.size(); ++voxel, to += width) {
            const float* from = &values[block + places.corner[voxel] * width];
            const float fade = places.fade[voxel];
            for (std::size_t i = 0; i < width; ++i) {
                to[i] = static_cast<Out>(from[i] + (from[i + width] - from[i]) * fade);
            }
        }
    }
    return out;
}

std::vector<std::int8_t> noise_octave(std::uint64_t seed, double wavelength, const VoxelBox& box) {
    const Places xs(box.min.x, box.max.x, wavelength);
    const Places ys(box.min.y, box.max.y, wavelength);
    const Places zs(box.min.z, box.max.z, wavelength);
    const auto end = [](const Places& places) {
        return places.first_corner + static_cast<std::int32_t>(places.corners());
    };
    const VoxelBox lattice{{xs.first_corner, ys.first_corner, zs.first_corner},
                           {end(xs), end(ys), end(zs)}};
    std::vector<float> values;
    lattice.for_each([&](VoxelPos corner) {
        const std::uint64_t hash = combine(combine(combine(seed, corner.x), corner.y), corner.z);
        values.push_back(static_cast<float>(hash % 255) - 127);
    });
    values = interpolate<float>(values, 1, xs);
    values = interpolate<float>(values, xs.fade.size(), ys);
    return interpolate<std::int8_t>(values, xs.fade.size() * ys.fade.size(), zs);
}

}  // namespace

std::vector<std::int8_t> brush_noise(std::uint32_t seed, double wavelength, int octaves,
                                     const VoxelBox& box) {
    std::vector<std::int8_t> noise = noise_octave(seed, wavelength, box);
    // Octaves seldom peak together, so the first keeps its height and the sum is clamped.
    for (int octave = 1; octave < octaves; ++octave) {
        const int scale = 1 << octave;
        const std::vector<std::int8_t> finer =
            noise_octave(combine(seed, octave), std::max(wavelength / scale, 1.0), box);
        for (std::size_t i = 0; i < noise.size(); ++i)
            noise[i] = static_cast<std::int8_t>(std::clamp(noise[i] + finer[i] / scale, -127, 127));
    }
    noise.resize(noise.size() + GridView::slack);
    return noise;
}

}  // namespace karst::detail
