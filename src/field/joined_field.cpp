#include "field/joined_field.hpp"

#include <utility>

namespace karst::detail {
namespace {

/// What a side makes of the distances in a layer. Layer 0 is the first outside it.
int steps_of_side(int layer) { return to_steps(static_cast<float>(layer) + 0.5F); }

VoxelPos nearest_in(const VoxelBox& box, VoxelPos voxel) {
    for (int axis = 0; axis < 3; ++axis)
        voxel[axis] = std::clamp(voxel[axis], box.min[axis], box.max[axis] - 1);
    return voxel;
}

}  // namespace

Sides reach_of(const VoxelBox& room, const Frame& frame) {
    constexpr Vec3 rounding{1e-3, 1e-3, 1e-3};
    const Vec3 more = frame.overhang() + rounding;
    return {corner_of(room.min) - more, corner_of(room.max) + more};
}

JoinedField::Part::Part(const GroundPart& part, const Frame& own)
    : GroundPart(part),
      from_own(own, part.frame),
      to_own(part.frame, own),
      readable(part.field.extent()),
      cursor(part.field) {}

Steps JoinedField::Part::stored(VoxelPos voxel) {
    voxel = nearest_in(readable, voxel);
    return cursor.chunk_at(voxel).distance[index_in_chunk(voxel)];
}

int JoinedField::Part::uncut(VoxelPos voxel, const VoxelBox& room, int axes) {
    if (axes == 0) return stored(voxel);
    const int axis = axes - 1;
    const int high = voxel[axis] - room.max[axis];
    const int low = room.min[axis] - 1 - voxel[axis];
    // Further out the ground stays as it is in the last layer of the band.
    const int last = std::min(std::max(high, low), band - 1);
    if (last < -band) return uncut(voxel, room, axis);
    const AxisStep outward{axis, high >= low ? 1 : -1};
    const auto moved_to = [&](int layer) {
        voxel[axis] = outward.sign > 0 ? room.max[axis] + layer : room.min[axis] - 1 - layer;
        return voxel;
    };
    const auto in_layer = [&](int layer) { return uncut(moved_to(layer), room, axis); };
    const int own = in_layer(last);
    if (own > steps_of_side(last)) return own;
    int before = in_layer(-band - 2);
    int distance = in_layer(-band - 1);
    for (int layer = -band; layer <= last; ++layer) {
        int next = layer == last ? own : in_layer(layer);
        if (next <= steps_of_side(layer)) {
            const auto rise =
                layer == -1 ? rise_beside(moved_to(layer), room, outward) : std::nullopt;
            next = std::clamp(distance + rise.value_or(distance - before), int{deep_rock}, next);
        }
        before = std::exchange(distance, next);
    }
    return distance;
}

// On curved ground this is nearer the truth than the rise between the layers further in.
std::optional<int> JoinedField::Part::rise_beside(VoxelPos voxel, const VoxelBox& room,
                                                  AxisStep outward) {
    std::optional<VoxelPos> beside;
    int greatest = steps_of_side(-1);
    for (const AxisStep way : all_ways) {
        if (way.axis == outward.axis || !room.contains(way.from(voxel))) continue;
        const int distance = uncut(way.from(voxel), room, outward.axis);
        if (distance <= greatest) continue;
        greatest = distance;
        beside = way.from(voxel);
    }
    if (!beside) return {};
    return greatest -
           uncut(AxisStep{outward.axis, -outward.sign}.from(*beside), room, outward.axis);
}

double JoinedField::Part::uncut(Vec3 point, const VoxelBox& room) {
    const VoxelPos first = Cell::around(point);
    const Vec3 t = point - centre_of(first);
    double sum = 0;
    for (int corner = 0; corner < 8; ++corner) {
        const VoxelPos offset = Cell::offset(corner);
        double share = 1;
        for (int axis = 0; axis < 3; ++axis)
            share *= offset[axis] != 0 ? parts(t)[axis] : 1 - parts(t)[axis];
        if (share < 1e-9) continue;  // Where the grids agree, one voxel is enough.
        const double distance = to_voxels(static_cast<Steps>(uncut(first + offset, room)));
        const VoxelPos inside = nearest_in(room & readable, first + offset);
        const bool is_passed =
            distance < 0 && passed[cursor.chunk_at(inside).material[index_in_chunk(inside)]];
        sum += share * (is_passed ? -distance : distance);
    }
    return sum;
}

JoinedField::JoinedField(const GroundPart& own, const VoxelBox& readable) {
    parts_.emplace_back(own, own.frame).readable = readable & own.field.extent();
}

Steps JoinedField::at(VoxelPos voxel) {
    Known& known = known_[(voxel.x & 15) | (voxel.y & 15) << 4 | (voxel.z & 1) << 8];
    if (known.distance && known.voxel == voxel) return *known.distance;
    Part& own = parts_[0];
    Steps steps = own.readable.contains(voxel) ? own.stored(voxel) : deep_air;
    const VoxelBox room = own.field.base().room_at(voxel);
    if (!room.empty() && !room.grown(-band).contains(voxel)) {
        double uncut = to_voxels(static_cast<Steps>(own.uncut(voxel, room)));
        // A neighbour knows its own place better, as far as the nearest own voxel allows.
        const VoxelPos inside = nearest_in(room, voxel);
        const auto theirs = inside != voxel ? beyond(own, centre_of(voxel), 1) : std::nullopt;
        if (theirs && !(theirs->is_clamped && theirs->voxels > 0)) {
            const double least = to_voxels(static_cast<Steps>(own.uncut(inside, room))) -
                                 length(corner_of(voxel - inside));
            uncut = std::min(uncut, std::max(theirs->voxels, least));
        }
        const double joined = with_open_sides(own, centre_of(voxel), room, uncut, 1);
        steps = std::min(steps, to_steps(static_cast<float>(joined)));
    }
    known = {voxel, steps};
    return steps;
}

Steps JoinedField::ground_at(VoxelPos voxel) {
    Part& own = parts_[0];
    const VoxelBox room = own.field.base().room_at(voxel);
    const auto theirs = room.contains(voxel) ? std::nullopt : beyond(own, centre_of(voxel), 1);
    if (!theirs) return at(voxel);
    const Steps steps = to_steps(static_cast<float>(theirs->voxels));
    if (room.empty()) return steps;
    // A neighbour that overlaps it has a surface of its own inside, which this one must not copy.
    Part& part = *theirs->part;
    const Vec3 nearest = centre_of(nearest_in(room, voxel));
    const Vec3 inside = part.from_own.point(nearest + normalized(nearest - centre_of(voxel)) *
                                                          (1 + part.to_own.scale()));
    if (Sides::of(part.field.base().room_at(voxel_at(inside))).hold(inside)) return at(voxel);
    const auto ours = static_cast<Steps>(own.uncut(voxel, room));
    if (theirs->is_clamped) return steps < 0 ? std::min(steps, ours) : std::max(steps, ours);
    // Two grids round one plane differently, which a brush must not take for a bump.
    const double rounding = 2 * std::max(1.0, part.to_own.scale());
    return std::abs(steps - ours) <= rounding ? ours : steps;
}

bool JoinedField::is_buried(Vec3 point) {
    const auto theirs = beyond(parts_[0], point, 1);
    return theirs && theirs->voxels < -0.1 * theirs->part->to_own.scale();
}

bool JoinedField::is_in_larger(Vec3 point) {
    const auto theirs = beyond(parts_[0], point, 1);
    const auto size = [](const Part& part) {
        return length(corner_of(part.field.base().room().size())) * part.frame.voxel_size();
    };
    return theirs && theirs->voxels < 0 && size(*theirs->part) > size(parts_[0]);
}

std::uint8_t JoinedField::material_at(VoxelPos voxel) {
    Part& own = parts_[0];
    const auto nearest = [](Part& part, VoxelPos to) {
        const VoxelBox box = part.field.base().room_at(to) & part.readable;
        if (box.empty()) return MaterialId{};
        to = nearest_in(box, to);
        return MaterialId{part.cursor.chunk_at(to).material[index_in_chunk(to)]};
    };
    MaterialId found = nearest(own, voxel);
    if (const auto theirs = found ? std::nullopt : beyond(own, centre_of(voxel), 0)) {
        Part& part = *theirs->part;
        if (const MaterialId id = nearest(part, part.from_own.voxel(voxel)))
            found = own.palette.find(part.palette[id].name);
    }
    return std::max<std::uint8_t>(found.value, 1);
}

std::optional<JoinedField::Distance> JoinedField::beyond(const Part& asker, Vec3 point, int depth) {
    const Vec3 shared = asker.to_own.point(point);
    std::optional<Distance> least;
    for (Part& part : parts_) {
        if (&part == &asker) continue;
        const Vec3 there = part.from_own.point(shared);
        const VoxelBox room = part.field.base().room_at(voxel_at(there));
        if ((room & part.readable).empty() || !reach_of(room, part.frame).hold(there)) continue;
        double distance = part.uncut(there, room);
        if (depth > 0) distance = with_open_sides(part, there, room, distance, depth - 1);
        const double scale = part.frame.voxel_size() / asker.frame.voxel_size();
        if (!least || distance * scale < least->voxels)
            least = {distance * scale, scale < 1 && std::abs(distance) > band - 0.5, &part};
    }
    return least;
}

double JoinedField::with_open_sides(const Part& part, Vec3 point, const VoxelBox& room,
                                    double distance, int depth) {
    for (const auto [axis, sign] : all_ways) {
        const double out = sign * (parts(point)[axis] - (sign > 0 ? room.max : room.min)[axis]);
        if (out <= distance) continue;
        // It looks at the first layer outside, whose distance may differ by the way there.
        const double way = std::max(0.5 - out, 0.0);
        const Vec3 outward = corner_of(AxisStep{axis, sign}.from(VoxelPos{}));
        const auto other = beyond(part, point + outward * way, depth);
        const bool is_top = axis == 1 && sign > 0;
        if (!other) {
            if (!part.has_cut_sides || is_top) distance = out;
        } else if (!other->is_clamped) {
            distance = std::max(distance, std::min(out, other->voxels - way));
        } else if (other->voxels > 0) {
            distance = out;
        }
    }
    return distance;
}

}  // namespace karst::detail
