#include "smoke/views.hpp"

#include <algorithm>
#include <cmath>

#include "field/ray_cast.hpp"

namespace karst::detail {
namespace {

/// Holes are finer than voxels, so each voxel is tried at so many points.
constexpr int hole_samples = 4;

Vec3 to_vector(SmokePos at) { return {1.0 * at.x, 1.0 * at.y, 1.0 * at.z}; }

bool is_inside(const SmokeHole& hole, WorldPos point) {
    const Vec3 axis = hole.shape.to - hole.shape.from;
    const double along =
        axis == Vec3{} ? 0
                       : std::clamp(dot(point - hole.shape.from, axis) / dot(axis, axis), 0.0, 1.0);
    const double radius =
        hole.shape.radius * (1 - along) + hole.end_radius.value_or(hole.shape.radius) * along;
    return length(point - (hole.shape.from + axis * along)) < radius;
}

double share_outside(std::span<const SmokeHole> holes, WorldPos from, Vec3 way) {
    double outside = 0;
    for (int i = 0; i < hole_samples; ++i) {
        const WorldPos point = from + way * ((i + 0.5) / hole_samples);
        if (std::ranges::none_of(holes,
                                 [&](const SmokeHole& hole) { return is_inside(hole, point); }))
            ++outside;
    }
    return outside / hole_samples;
}

/// Grows a box from a voxel along each axis in turn, for as long as all that it gains is left.
SmokeBox grow_box(SmokePos first, const SmokeBox& whole, const std::vector<bool>& left) {
    SmokeBox box = SmokeBox::of(first);
    for (const int axis : {0, 2, 1}) {
        for (bool fits = true; fits && box.max[axis] < whole.max[axis];) {
            SmokeBox layer = box;
            layer.min[axis] = layer.max[axis]++;
            layer.for_each([&](SmokePos at) { fits = fits && left[whole.index(at)]; });
            if (fits) ++box.max[axis];
        }
    }
    return box;
}

}  // namespace

SmokeHole TimedHole::at(Millis time) const {
    const double spent =
        static_cast<double>(time - opened) / static_cast<double>(closes() - opened);
    SmokeHole now = hole;
    now.shape.radius *= 1 - spent * spent;
    if (now.end_radius) *now.end_radius *= 1 - spent * spent;
    return now;
}

double thickness_along(const CloudState& cloud, Millis time, WorldPos from, WorldPos to,
                       std::span<const SmokeHole> holes) {
    const Spread* spread = cloud.spread_at(time);
    if (spread == nullptr || spread->box().empty() || from == to) return 0;
    const double size = cloud.lattice.voxel_size;
    const VoxelRay ray{cloud.lattice.to_cells(from), normalized(to - from),
                       length(to - from) / size};
    auto [near, far] = part_within(to_vector(spread->box().min), to_vector(spread->box().max), ray);
    const Spread::Moment moment = cloud.moment(time);
    double thickness = 0;
    while (near < far) {
        // A little ahead, so that a point on a face counts as in the voxel that the ray enters.
        const SmokePos cell = cell_at(ray.at(near + 1e-5));
        const double end =
            std::max(near + 1e-5, part_within(to_vector(cell), to_vector(cell + 1), ray).to);
        if (const Spread::Voxel* voxel = spread->find(cell)) {
            const double metres = (end - near) * size;
            thickness +=
                metres * moment.density_of(*voxel) / UINT8_MAX *
                share_outside(holes, from + ray.direction * (near * size), ray.direction * metres);
        }
        near = end;
    }
    return thickness;
}

std::vector<Bounds> merged_boxes(const CloudState& cloud, Millis time) {
    const Spread* spread = cloud.spread_at(time);
    if (spread == nullptr) return {};
    const SmokeBox& whole = spread->box();
    const Spread::Moment moment = cloud.moment(time);
    std::vector<bool> left(static_cast<std::size_t>(whole.count()));
    for (const Spread::Voxel& voxel : spread->voxels())
        left[whole.index(voxel.at)] = moment.density_of(voxel) > UINT8_MAX / 2;
    std::vector<Bounds> boxes;
    whole.for_each([&](SmokePos first) {
        if (!left[whole.index(first)]) return;
        const SmokeBox box = grow_box(first, whole, left);
        box.for_each([&](SmokePos at) { left[whole.index(at)] = false; });
        boxes.push_back(cloud.lattice.bounds_of(box));
    });
    return boxes;
}

bool touches(const SmokeHole& hole, const Bounds& bounds) {
    const auto& [from, to, radius] = hole.shape;
    const Vec3 reach = Vec3{1, 1, 1} * std::max(radius, hole.end_radius.value_or(0));
    const auto [near, far] =
        part_within(bounds.min - from - reach, bounds.max - from + reach,
                    {{}, from == to ? Vec3{.y = 1} : normalized(to - from), length(to - from)});
    return near <= far;
}

SmokeGrid GridCopy::refresh(const CloudState& cloud, Millis time) {
    const Spread* spread = cloud.spread_at(time);
    SmokeBox changed;
    if (spread != spread_.get()) {
        const auto held =
            std::ranges::find(cloud.spreads, spread, &std::shared_ptr<const Spread>::get);
        spread_ = spread != nullptr ? *held : nullptr;
        changed = box_ =
            spread != nullptr && !spread->box().empty() ? spread->box().grown(1) : SmokeBox{};
        density_.assign(static_cast<std::size_t>(box_.count()), 0);
        order_ = density_;
    }
    const Spread::Moment moment = cloud.moment(time);
    for (const Spread::Voxel& voxel :
         spread != nullptr ? spread->voxels() : std::span<const Spread::Voxel>()) {
        const std::size_t index = box_.index(voxel.at);
        const std::uint8_t density = moment.density_of(voxel);
        order_[index] = voxel.order;
        if (std::exchange(density_[index], density) != density)
            changed = changed | SmokeBox::of(voxel.at);
    }
    const auto listed = [](SmokePos at) { return SmokeGrid::Voxel{at.x, at.y, at.z}; };
    if (changed.empty()) changed = {box_.min, box_.min};
    return {cloud.lattice.bounds_of(box_),  listed(box_.size()),           density_, order_,
            listed(changed.min - box_.min), listed(changed.max - box_.min)};
}

}  // namespace karst::detail
