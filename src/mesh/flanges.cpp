#include "mesh/flanges.hpp"

#include <optional>

namespace karst::detail {
namespace {

// In voxels.
constexpr double one_step = 1.0 / steps_per_voxel;
/// A volume's distances tell nothing beyond these, once its band and its sides have limited them.
constexpr double deep_inside = -1.25, far_outside = 1.45;
/// What a volume's distances may be off by, where they are extrapolated in a pit.
constexpr double extrapolation_error = 0.35;

/// Some of the sides of a volume, beyond which another one lies.
struct OpenSides {
    Sides sides;
    VoxelPos outward;  ///< −1, 0 or 1 along each axis.

    /// Negative on the inside.
    double beyond(int axis, double at) const {
        return outward[axis] > 0 ? at - parts(sides.max)[axis] : parts(sides.min)[axis] - at;
    }
    /// The layer of voxels that lies so far from an open side, as far as there are any.
    std::int32_t layer(int axis, int depth) const {
        const VoxelBox box = sides.voxels();
        depth = std::min(depth, box.size()[axis] - 1);
        return outward[axis] > 0 ? box.max[axis] - 1 - depth : box.min[axis] + depth;
    }
    /// It moves only across the sides that it is beyond.
    VoxelPos at_depth(VoxelPos voxel, int depth) const {
        for (int axis = 0; axis < 3; ++axis) {
            if (outward[axis] * (voxel[axis] - layer(axis, 0)) > 0)
                voxel[axis] = layer(axis, depth);
        }
        return voxel;
    }
};

VoxelPos nearest_in(const VoxelBox& box, VoxelPos voxel) {
    for (int axis = 0; axis < 3; ++axis)
        voxel[axis] = std::clamp(voxel[axis], box.min[axis], box.max[axis] - 1);
    return voxel;
}

bool holds(const NearbyVoxels& voxels, Vec3 own_point) {
    constexpr Vec3 slack{0.01, 0.01, 0.01};
    if (!voxels.volume().joins) return false;
    const Vec3 point = voxels.from_own(own_point);
    const Sides sides = voxels.sides_at(point);
    return !sides.voxels().empty() && Sides{sides.min - slack, sides.max + slack}.hold(point);
}

bool is_others_rock(std::span<NearbyVoxels> volumes, Vec3 own_point) {
    return std::ranges::any_of(volumes.subspan(1), [&](NearbyVoxels& other) {
        return holds(other, own_point) && other.distance_at(other.from_own(own_point)) < 0;
    });
}

/// Those near a point of a volume. `is_open` gets an axis, and a point just across that side in the
/// voxels of the piece's volume.
template <class IsOpen>
OpenSides open_sides(const NearbyVoxels& volume, Vec3 point, double near, IsOpen&& is_open) {
    OpenSides open{volume.sides_at(point), {}};
    const auto min = parts(open.sides.min);
    const auto max = parts(open.sides.max);
    auto inside = parts(point);
    for (int axis = 0; axis < 3; ++axis)
        inside[axis] = std::min(std::max(inside[axis], min[axis] + 0.25), max[axis] - 0.25);
    for (int axis = 0; axis < 3; ++axis) {
        const bool is_far = max[axis] - inside[axis] < inside[axis] - min[axis];
        const double side = is_far ? max[axis] : min[axis];
        if (std::abs(side - inside[axis]) > near) continue;
        auto across = inside;
        across[axis] = side + (is_far ? 0.5 : -0.5);
        if (is_open(axis, volume.to_own({across[0], across[1], across[2]})))
            open.outward[axis] = is_far ? 1 : -1;
    }
    return open;
}

/// Of the piece's volume: the side across one axis, if any is given, and those that rock lies
/// against. The others are its surface, as the walls of a block that stands in a terrain are.
OpenSides own_open_sides(std::span<NearbyVoxels> volumes, VoxelPos voxel,
                         std::optional<int> known) {
    return open_sides(volumes[0], centre_of(voxel), band + 2, [&](int axis, Vec3 across) {
        return axis == known || is_others_rock(volumes, across);
    });
}

/// The distance that a voxel would have if the open sides did not cut the volume off. An edit keeps
/// none for it, so it is extrapolated from the layers inside, along one axis after another.
double uncut(NearbyVoxels& voxels, const OpenSides& open, VoxelPos voxel, int axis = 2) {
    if (axis < 0) return to_voxels(voxels.steps(voxel));
    const int out = open.outward[axis] * (voxel[axis] - open.layer(axis, 0));
    if (open.outward[axis] == 0 || out < 0) return uncut(voxels, open, voxel, axis - 1);
    std::array<double, 3> layers{};
    for (int depth = 0; depth < 3; ++depth) {
        voxel[axis] = open.layer(axis, depth);
        layers[depth] = uncut(voxels, open, voxel, axis - 1);
    }
    auto [first, second, third] = layers;
    const double cut = open.beyond(axis, open.layer(axis, 0) + 0.5) + one_step;
    if (first <= cut && second <= cut - 1) return std::min(second, third);
    if (first <= cut) first = std::min(first, 2 * second - third);
    return std::clamp<double>(first + out * (first - second), -band, band);
}

double uncut_at(std::span<NearbyVoxels> volumes, NearbyVoxels& voxels, Vec3 point) {
    const OpenSides open = open_sides(voxels, point, 1.5, [&](int /*axis*/, Vec3 across) {
        return holds(volumes[0], across) || is_others_rock(volumes, across);
    });
    Cell cell{Cell::around(point), {}, {}};
    for (int corner = 0; corner < 8; ++corner) {
        cell.distance[corner] =
            to_steps(static_cast<float>(uncut(voxels, open, cell.first + Cell::offset(corner))));
    }
    return cell.distance_at(point);
}

/// Whether a surface meets the open sides near the voxel. The rest of a side needs no flange.
bool is_at_rim(NearbyVoxels& own, const OpenSides& open, VoxelPos voxel) {
    for (const int depth : {0, 2}) {
        const VoxelPos inner = open.at_depth(voxel, depth);
        for (int way = 0; way < 6; ++way) {
            if (open.outward[way / 2] != 0) continue;
            VoxelPos next = inner;
            next[way / 2] += way % 2 == 0 ? 1 : -1;
            if (std::abs(own.steps(next) - own.steps(inner)) > steps_per_voxel / 4) return true;
        }
    }
    return false;
}

/// The distance to the rock that both the volume's own ground and another's have beyond its sides.
std::optional<double> shared_distance(std::span<NearbyVoxels> volumes, Vec3 point, double own) {
    std::optional<double> least;
    for (NearbyVoxels& other : volumes.subspan(1)) {
        if (!other.volume().has_rock || !holds(other, point)) continue;
        const double found = uncut_at(volumes, other, other.from_own(point));
        if (found > far_outside && own < 0) continue;
        double distance = std::max(found / other.scale(), own - extrapolation_error);
        if (found < deep_inside) distance = own;
        if (found > far_outside) distance = std::max(own, distance);
        least = std::min(distance, least.value_or(distance));
    }
    return least;
}

struct FlangeVoxel {
    Steps distance = deep_air;
    std::uint8_t material = 0;
};

/// Of a voxel outside the volume's sides.
FlangeVoxel flange_at(std::span<NearbyVoxels> volumes, VoxelPos voxel, double beyond) {
    NearbyVoxels& own = volumes[0];
    const Vec3 point = centre_of(voxel);
    const auto holds_point = [&](const NearbyVoxels& other) { return holds(other, point); };
    if (std::ranges::none_of(volumes.subspan(1), holds_point)) return {};
    const VoxelBox room = own.sides_at(point).voxels();
    if (room.empty()) return {};
    const VoxelPos nearest = nearest_in(room, voxel);
    std::optional<int> only_axis;
    for (int axis = 0; axis < 3; ++axis) {
        VoxelPos across = nearest;
        across[axis] = voxel[axis];
        if (across == voxel && across != nearest) only_axis = axis;
    }
    const OpenSides open = own_open_sides(volumes, voxel, only_axis);
    for (int axis = 0; axis < 3; ++axis) {
        if (voxel[axis] != nearest[axis] && open.outward[axis] == 0) return {};
    }
    if (!is_at_rim(own, open, voxel)) return {};
    const std::optional<double> shared = shared_distance(volumes, point, uncut(own, open, voxel));
    if (!shared) return {};
    // It leaves the side without a bend, which would show in the shading.
    const double dip = beyond * beyond * beyond / 16;
    const Steps distance = to_steps(static_cast<float>(*shared + dip));
    if (distance >= 0) return {distance};
    // On a slope the nearest of the volume's own rock lies a voxel along the side.
    std::uint8_t material = own.material(nearest);
    VoxelBox::of(nearest).grown(1).for_each([&](VoxelPos at) {
        if (material == 0) material = own.material(at);
    });
    return {material != 0 ? distance : Steps{0}, material};
}

/// A piece without any is often never meshed, so it has no flange even if it is.
bool has_own_rock(NearbyVoxels& own, const GridView& grid) {
    bool any = std::any_of(grid.distance, grid.distance + grid.size(),
                           [](Steps steps) { return steps < 0; });
    const VoxelBox& bounds = own.volume().base->bounds();
    if (any || !(grid.box & bounds).empty()) return any;
    (with_flange_roots(grid.box, bounds) & bounds).for_each([&](VoxelPos at) {
        any = any || own.steps(at) < 0;
    });
    return any;
}

}  // namespace

void add_flanges(std::span<NearbyVoxels> volumes, const GridView& grid) {
    NearbyVoxels& own = volumes[0];
    if (!own.volume().joins || !has_own_rock(own, grid)) return;
    const VoxelBox box = grid.box.grown(1);
    // How far each voxel lies beyond the sides.
    std::vector<Steps> outside(static_cast<std::size_t>(box.count()) + GridView::slack, deep_rock);
    own.volume().base->clip(box, outside.data());
    // Cubes have no rounded edge, and lack only the coarse ones that a side passes through.
    const Steps widest = own.volume().is_blocky ? to_steps(0.48F) : to_steps(flange_width - 0.05F);
    std::unordered_map<VoxelPos, FlangeVoxel, GridHash> flange;
    std::size_t index = 0;
    box.for_each([&](VoxelPos at) {
        const Steps beyond = outside[index++];
        if (beyond < 0 || beyond > widest) return;
        const FlangeVoxel voxel = flange_at(volumes, at, to_voxels(beyond));
        if (voxel.distance != deep_air) flange.emplace(at, voxel);
    });

    // The air next to its rock gets nearer to a surface, and the rock behind it further from one.
    const auto follow = [&](VoxelPos at, int axis) {
        Steps& distance = grid.distance[grid.box.index(at)];
        if (const auto found = flange.find(at); found != flange.end()) {
            distance = std::min(distance, found->second.distance);
            grid.material[grid.box.index(at)] = found->second.material;
        } else if (distance < 0) {
            const double inner = uncut(own, own_open_sides(volumes, at, axis), at);
            distance = std::min(distance, to_steps(static_cast<float>(inner)));
        }
    };
    for (const auto& [at, voxel] : flange) {
        for (int way = 0; way < 7 && voxel.distance < 0; ++way) {
            VoxelPos next = at;
            if (way < 6) next[way / 2] += way % 2 == 0 ? 1 : -1;
            if (grid.box.contains(next)) follow(next, way / 2);
        }
    }
}

}  // namespace karst::detail
