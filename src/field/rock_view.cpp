#include "field/rock_view.hpp"

#include <utility>

#include "core/maths.hpp"
#include "field/joined_field.hpp"

namespace karst::detail {
namespace {

Vec3 nearest_in(VoxelPos cube, Vec3 point) {
    const Vec3 low = corner_of(cube);
    return {std::clamp(point.x, low.x, low.x + 1), std::clamp(point.y, low.y, low.y + 1),
            std::clamp(point.z, low.z, low.z + 1)};
}

}  // namespace

bool RockView::may_have_surface(const VoxelBox& box) const {
    const Side side = field_.side(box);
    return side == Side::either || (side == Side::rock && passed_.any());
}

MaterialId RockView::material(VoxelPos voxel) {
    std::uint8_t id = cursor_.chunk_at(voxel).material[index_in_chunk(voxel)];
    if (joined_ != nullptr && id == 0 && joined_->at(voxel) < 0) id = joined_->material_at(voxel);
    return passed_[id] ? MaterialId{} : MaterialId{id};
}

Cell RockView::cell(VoxelPos first) {
    Cell cell = cursor_.cell(first);
    if (joined_ != nullptr && !blocky_) join(cell);
    return without_passed(cell);
}

// A cell that is wholly outside stays air, so the rock ends there.
void RockView::join(Cell& cell) {
    const VoxelBox room = field_.base().room_at(cell.first);
    const VoxelBox corners{cell.first, cell.first + 2};
    if ((room & corners).empty() || room.grown(-band).contains(corners)) return;
    for (int corner = 0; corner < 8; ++corner) {
        const VoxelPos voxel = cell.first + Cell::offset(corner);
        cell.distance[corner] = joined_->at(voxel);
        if (cell.distance[corner] < 0 && cell.material[corner] == 0)
            cell.material[corner] = joined_->material_at(voxel);
    }
}

Cell RockView::without_passed(Cell cell) const {
    if (passed_.none()) return cell;
    for (int corner = 0; corner < 8; ++corner) {
        if (!passed_[cell.material[corner]]) continue;
        cell.distance[corner] = static_cast<Steps>(~cell.distance[corner]);
        cell.material[corner] = 0;
    }
    return cell;
}

Sides RockView::reach_at(VoxelPos voxel) const {
    return reach_of(field_.base().room_at(voxel), joined_->frame());
}

bool RockView::is_buried(Vec3 point) const {
    return joined_ != nullptr && joined_->is_buried(point);
}

VoxelSample RockView::sample(Vec3 point) {
    // Beyond its reach a neighbour answers. A ray may end on the limit, either side by rounding.
    const auto is_within = [&](const Sides& reach) {
        constexpr Vec3 rounding{1e-6, 1e-6, 1e-6};
        return Sides{reach.min - rounding, reach.max + rounding}.hold(point);
    };
    if (joined_ != nullptr && !is_within(reach_at(voxel_at(point))))
        return RockView(field_, blocky_ ? Style::blocky : Style::smooth, passed_).sample(point);
    if (blocky_) return sample_cubes(point);
    const Cell around = cell(Cell::around(point));
    const double distance = around.distance_at(point);
    return {distance, around.normal_at(point),
            distance < 0 ? around.material_at(point) : MaterialId{}};
}

VoxelSample RockView::sample_cubes(Vec3 point) {
    const VoxelPos own = voxel_at(point);
    const MaterialId inside = material(own);
    Vec3 way;
    // Of cubes that are equally near, one that shares a face with the point's own gives the normal.
    std::pair least{to_voxels(deep_air), 0.0};
    VoxelBox::of(own).grown(band).for_each([&](VoxelPos other) {
        if (!material(other) == !inside) return;
        const Vec3 gap = point - nearest_in(other, point);
        const Vec3 step = corner_of(own - other);
        const std::pair nearness{length(gap), dot(step, step)};
        if (nearness >= least) return;
        least = nearness;
        way = normalized(nearness.first > 0 ? gap : step);
    });
    if (!inside) return {least.first, way, {}};
    return {0 - least.first, Vec3{} - way, least.first > 0 ? inside : MaterialId{}};
}

Vec3 RockView::normal_met(Vec3 point, Vec3 direction) {
    Vec3 normal = blocky_ ? face_met(point, direction) : Vec3{};
    if (normal == Vec3{}) normal = sample(point).normal;
    return normal == Vec3{} ? -direction : normal;
}

Vec3 RockView::face_met(Vec3 point, Vec3 direction) {
    constexpr Vec3 rounding{1e-4, 1e-4, 1e-4};
    const VoxelBox touched{voxel_at(point - rounding), voxel_at(point + rounding) + 1};
    Vec3 normal;
    touched.for_each([&](VoxelPos cube) {
        if (!material(cube)) return;
        for (int axis = 0; axis < 3; ++axis) {
            VoxelPos back;
            back[axis] = parts(direction)[axis] > 0 ? -1 : 1;
            if (!touched.contains(cube + back) || material(cube + back)) continue;
            if (dot(corner_of(back), direction) < dot(normal, direction)) normal = corner_of(back);
        }
    });
    return normal;
}

}  // namespace karst::detail
