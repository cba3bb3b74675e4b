#include "field/solid.hpp"

#include "core/maths.hpp"

namespace karst::detail {
namespace {

std::array<std::int64_t, 3> to_units(Vec3 voxels, std::int64_t least) {
    const auto round = [least](double value) {
        const double units = std::floor(value * Solid::unit + 0.5);
        return static_cast<std::int64_t>(
            std::clamp(units, static_cast<double>(least), double{Solid::max_length}));
    };
    return {round(voxels.x), round(voxels.y), round(voxels.z)};
}

Vec3 from_units(const std::array<std::int64_t, 3>& units) {
    const Vec3 whole{static_cast<double>(units[0]), static_cast<double>(units[1]),
                     static_cast<double>(units[2])};
    return whole / Solid::unit;
}

}  // namespace

Solid Solid::of(Kind kind, Vec3 centre, Vec3 half_size, Rotation rotation) {
    Solid solid{kind, to_units(centre, -max_length), to_units(half_size, 1)};
    if (kind == Kind::sphere) return solid;
    const Rotation r = detail::unit(rotation);
    const auto round = [](double part) {
        return static_cast<std::int16_t>(std::floor(part * INT16_MAX + 0.5));
    };
    solid.turn = {round(r.x), round(r.y), round(r.z), round(r.w)};
    return solid;
}

Vec3 Solid::centre_in_voxels() const { return from_units(centre); }

Vec3 Solid::half_size_in_voxels() const { return from_units(half_size); }

Rotation Solid::rotation() const {
    if (turn == unturned) return {};
    return detail::unit({1.0 * turn[0], 1.0 * turn[1], 1.0 * turn[2], 1.0 * turn[3]});
}

VoxelBox Solid::box() const {
    Vec3 half = half_size_in_voxels() + Vec3{band, band, band};
    if (kind == Kind::capsule) half.y += half_size_in_voxels().x;
    if (turn != unturned) half = turned_extent(rotation(), half);
    const Vec3 to_centre{0.5, 0.5, 0.5};
    const Vec3 middle = centre_in_voxels() + to_centre;
    return {voxel_at(middle - half), voxel_at(middle + half)};
}

std::pair<double, double> Solid::squared_band() const {
    const double radius = half_size_in_voxels().x;
    const double inner = std::max(radius * 0.9999 - band, 0.0);
    const double outer = radius * 1.0001 + band;
    return {inner * inner, outer * outer};
}

std::optional<Steps> Solid::uniform_in(const VoxelBox& voxels) const {
    if (kind != Kind::sphere) return {};
    double nearest = 0;
    double farthest = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double middle = static_cast<double>(centre[axis]) / unit;
        const double low = voxels.min[axis] + 0.5 - middle;
        const double high = voxels.max[axis] - 0.5 - middle;
        const double closest = std::clamp(0.0, low, high);
        nearest += closest * closest;
        farthest += std::max(low * low, high * high);
    }
    const auto [inner, outer] = squared_band();
    if (nearest > outer) return deep_air;
    return farthest < inner ? std::optional(deep_rock) : std::nullopt;
}

}  // namespace karst::detail
