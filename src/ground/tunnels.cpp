#include "ground/tunnels.hpp"

#include "core/hash.hpp"
#include "core/noise.hpp"
#include "ground/veins.hpp"

namespace karst::detail {

bool Tunnels::may_reach(const LevelScale& gauge, const VoxelBox& box, double voxels) const {
    constexpr int side = 4;
    std::array<std::vector<double>, 3> probes;
    double steps = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double step = (box.size()[axis] - 1) * gauge.voxel_size / (side - 1);
        for (int i = 0; i < side; ++i)
            probes[axis].push_back(gauge.metres_at(axis, box.min[axis]) + i * step);
        steps += step * frequency(axis) * step * frequency(axis);
    }
    const double reach = (caves_.radius + (voxels + 0.05) * gauge.voxel_size) / metres_in_unit();
    double nearest = 0;
    for (const int which : {0, 1}) {
        std::array<float, std::size_t{side} * side * side> values{};
        sample_noise(which, probes, values);
        const auto [least, most] = std::ranges::minmax(values);
        const double from_zero =
            std::max(0.0, std::max(least, -most) - noise_bend_limit * steps / 8 - 1e-6);
        nearest += from_zero * from_zero;
    }
    return nearest < reach * reach;
}

void Tunnels::carve(const Base& ground, const LevelScale& gauge, double floor,
                    const GridView& out) const {
    if (!may_reach(gauge, out.box, band)) return;
    std::array<std::vector<float>, 2> noise;
    for (const int which : {0, 1}) {
        noise[which].resize(out.size());
        sample_noise(which,
                     {gauge.along(0, out.box), gauge.along(1, out.box), gauge.along(2, out.box)},
                     noise[which]);
    }
    Grid above;
    if (caves_.min_depth > 0) sample_above(ground, gauge, out.box, caves_.min_depth, above);
    const auto unit = static_cast<float>(metres_in_unit() / gauge.voxel_size);
    const auto radius = static_cast<float>(caves_.radius / gauge.voxel_size);
    const auto width = static_cast<std::size_t>(out.box.size().x);
    for (std::size_t first = 0, row = 0; first < out.size(); first += width, ++row) {
        const auto y = out.box.min.y + static_cast<std::int32_t>(row % out.box.size().y);
        const Steps over_floor = to_steps(static_cast<float>(floor - y - 0.5));
        for (std::size_t i = first; i < first + width; ++i) {
            const float from_middle =
                std::sqrt(noise[0][i] * noise[0][i] + noise[1][i] * noise[1][i]) * unit;
            Steps cave = std::max(to_steps(from_middle - radius), over_floor);
            if (caves_.min_depth > 0) cave = std::max(cave, above.distance()[i]);
            out.distance[i] = std::max(out.distance[i], static_cast<Steps>(~cave));
            if (out.distance[i] >= 0) out.material[i] = 0;
        }
    }
}

// Where the noise is zero, its slope is about 0.9 for each cell.
double Tunnels::metres_in_unit() const { return caves_.scale / 0.9; }

void Tunnels::sample_noise(int which, std::array<std::vector<double>, 3> metres,
                           std::span<float> out) const {
    for (int axis = 0; axis < 3; ++axis) {
        for (double& place : metres[axis]) place = place * frequency(axis) + 0.21 + 0.5 * which;
    }
    add_noise(combine(seed_, 3 + which), metres[0], metres[1], metres[2], 1, out);
}

}  // namespace karst::detail
