// Highway compiles this once for each target, so its guard toggles in place of `#pragma once`.
#if defined(KARST_MESH_PLANES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KARST_MESH_PLANES_INL
#undef KARST_MESH_PLANES_INL
#else
#define KARST_MESH_PLANES_INL
#endif

#include "field/chunk.hpp"
#include "mesh/batch_inl.hpp"

// Where the faces in a bent cell meet. There is a plane for each crossed edge: what the edge's end
// outside the bend sees, because the gradient at the inner end is a mix of the faces'.
HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {

/// Those cells of a batch that have a crease, packed together. Each column has room for one more
/// store of 16 bytes or a vector.
struct alignas(64) CreasedCells {
    static constexpr std::size_t room = batch_size + 64;
    static constexpr int bent = 1, boxed = 2;

    std::array<std::array<Steps, room>, 8> corners;
    std::array<std::int8_t, room> creases;
    std::array<std::array<float, room>, 3> place;
    std::size_t count;
};

/// One corner of each cell that is an outer end of crossed edges. Its distance and gradient are
/// those of the field or its negative, whichever makes the distance positive.
struct Planes {
    std::array<Column<std::int8_t>, 3> gradient;  ///< Clamped, where it is too steep to count.
    std::array<Column<std::int8_t>, 3> is_near;   ///< −1 if the corner is at 0 along the axis.
    Column<std::uint8_t> distance;                ///< In half steps.
    Column<std::int8_t> edges;                    ///< Negated. 0 if the cell has no more planes.
};

/// A cell has at most six such corners, and seldom more than four. Picking them out, a byte for
/// each cell, takes less time than working on all eight in floats.
struct alignas(64) PlaneLists {
    std::array<Planes, 6> nth;
    std::array<std::uint8_t, batch_size / byte_lanes> lengths;  ///< The most in each vector.
};

using Distances = hn::Vec<DistanceTag>;

/// The sign of the distance at the mean of each cell's crossings, as −1, 0 or 1.
inline void find_inner_sides(const CreasedCells& cells, Column<std::int8_t>& sides) {
    const std::size_t count = cells.count;
    for (std::size_t i = 0; i < count; i += float_lanes) {
        const Triple mean = triple_at(cells.place, i);
        std::array<Floats, 4> values;
        for (int n = 0; n < 4; ++n) {
            const Floats near = load_floats(&cells.corners[n][i]);
            values[n] =
                (near + floats(0.5F)) + (load_floats(&cells.corners[n + 4][i]) - near) * mean[2];
        }
        for (int n = 0; n < 2; ++n) values[n] = values[n] + (values[n + 2] - values[n]) * mean[1];
        const Floats inner = values[0] + (values[1] - values[0]) * mean[0];
        // A float's bits have its sign as an integer too, and a sum that cancels gives +0.
        store(hn::DemoteTo(hn::Rebind<std::int8_t, IntTag>{}, hn::BitCast(IntTag{}, inner)),
              &sides[i]);
    }
}

/// Of two values, four or eight, the one whose index has a 0 bit for each mask that is set.
template <std::size_t size, class... Masks>
HWY_INLINE Distances pick(const std::array<Distances, size>& values, hn::Mask<DistanceTag> is_even,
                          Masks... others) {
    std::array<Distances, size / 2> half;
    for (std::size_t i = 0; i < half.size(); ++i)
        half[i] = hn::IfThenElse(is_even, values[2 * i], values[2 * i + 1]);
    if constexpr (size == 2) {
        return half[0];
    } else {
        return pick(half, others...);
    }
}

/// Lists the planes of the vector of cells that starts at `i`, in the order of their corners.
HWY_INLINE void list_planes(const CreasedCells& cells, std::size_t i, Distances side,
                            PlaneLists& lists) {
    const DistanceTag tag;
    const Distances zero = hn::Zero(tag);
    const auto bits = [=](int set) HWY_ATTR { return hn::Set(tag, static_cast<std::int8_t>(set)); };
    std::array<Distances, 8> corners;
    std::array<Distances, 8> is_inner;
    std::array<Distances, 2> inner_count{zero, zero};  // Of the even corners, and of the odd.
    for (unsigned corner = 0; corner < 8; ++corner) {
        corners[corner] =
            hn::LoadU(tag, &cells.corners[corner][i]) ^ hn::VecFromMask(tag, side > zero);
        is_inner[corner] = hn::VecFromMask(tag, corners[corner] < zero);
        inner_count[std::popcount(corner) % 2] =
            inner_count[std::popcount(corner) % 2] + is_inner[corner];
    }
    std::array<Distances, 8> edges;
    Distances left = zero;  // A bit for each corner that is still to be listed.
    for (unsigned corner = 0; corner < 8; ++corner) {
        // A corner's neighbours are those of the other parity, but for the opposite one.
        edges[corner] = hn::AndNot(
            is_inner[corner], inner_count[1 - std::popcount(corner) % 2] - is_inner[7 - corner]);
        left = left | hn::IfThenZeroElse(edges[corner] == zero, bits(1 << corner));
    }
    const Distances bent = hn::LoadU(tag, &cells.creases[i]) & bits(CreasedCells::bent);
    left = hn::IfThenZeroElse(hn::Or(side == zero, bent == zero), left);
    std::array<std::array<Distances, 4>, 3> rises;
    for (int n = 0; n < 12; ++n) {
        const int from = start_of_edge(n / 4, n % 4);
        rises[n / 4][n % 4] = hn::SaturatedSub(corners[from + (1 << n / 4)], corners[from]);
    }
    std::uint8_t length = 0;
    for (; !hn::AllTrue(tag, left == zero); ++length) {
        Planes& planes = lists.nth[length];
        const Distances first = left & hn::Neg(left);
        left = left ^ first;
        const std::array near = {(first & bits(0xaa)) == zero, (first & bits(0xcc)) == zero,
                                 (first & bits(0xf0)) == zero};
        for (int axis = 0; axis < 3; ++axis) {
            store(pick(rises[axis], near[(axis + 1) % 3], near[(axis + 2) % 3]),
                  &planes.gradient[axis][i]);
            store(hn::VecFromMask(tag, near[axis]), &planes.is_near[axis][i]);
        }
        const Distances distance = pick(corners, near[0], near[1], near[2]);
        store(hn::BitCast(ByteTag{}, distance + distance + bits(1)), &planes.distance[i]);
        store(hn::IfThenZeroElse(first == zero, pick(edges, near[0], near[1], near[2])),
              &planes.edges[i]);
    }
    lists.lengths[i / byte_lanes] = length;
}

/// A cell that is not bent has none.
inline void list_planes(const CreasedCells& cells, PlaneLists& lists) {
    alignas(64) Column<std::int8_t> sides{};
    find_inner_sides(cells, sides);
    for (std::size_t i = 0; i < cells.count; i += byte_lanes)
        list_planes(cells, i, hn::LoadU(DistanceTag{}, &sides[i]), lists);
}

// A power of two changes no rounding, so the sums are in units that spare multiplications. A normal
// is `normal_unit` long, and `way_unit` turns a way through a cell into what gives half steps along
// such a normal. A determinant stays below 2^121.
inline constexpr float normal_unit = 2.0F * steps_per_voxel * steps_per_voxel * steps_per_voxel;
inline constexpr float way_unit = 2 * steps_per_voxel / normal_unit;

/// The point nearest to the planes of the vector of cells that starts at `i`, drawn a little toward
/// `mean` so that it is unique on a face or an edge. The equations are all negated, as `edges` is.
HWY_INLINE Triple meet_planes(const PlaneLists& lists, std::size_t i, const Triple& mean) {
    Triple to_near;
    Triple to_far;
    for (int axis = 0; axis < 3; ++axis) {
        to_near[axis] = mean[axis] * floats(-way_unit);
        to_far[axis] = to_near[axis] + floats(way_unit);
    }
    const Floats pull = floats(-0.05F * normal_unit * normal_unit);
    Triple diagonal{pull, pull, pull};
    Triple across{floats(0), floats(0), floats(0)};
    Triple miss = across;
    for (const Planes& planes : std::span(lists.nth.data(), lists.lengths[i / byte_lanes])) {
        Triple normal = triple_at(planes.gradient, i);
        // One Newton step toward unit length, in place of a root and a division. It is exact.
        Floats scale = floats(3.0F * steps_per_voxel * steps_per_voxel);
        for (const Floats part : normal) scale = hn::NegMulAdd(part, part, scale);
        scale = hn::Max(scale, floats(0));
        Triple to_corner;
        for (int axis = 0; axis < 3; ++axis) {
            normal[axis] = normal[axis] * scale;
            const Floats is_near = hn::BitCast(FloatTag{}, load_ints(&planes.is_near[axis][i]));
            to_corner[axis] = hn::IfThenElse(hn::MaskFromVec(is_near), to_near[axis], to_far[axis]);
        }
        const Floats gap = dot(normal, to_corner) - load_floats(&planes.distance[i]);
        const Floats edges = load_floats(&planes.edges[i]);
        for (int axis = 0; axis < 3; ++axis) {
            const Floats weighted = normal[axis] * edges;
            diagonal[axis] = diagonal[axis] + weighted * normal[axis];
            across[(axis + 2) % 3] = across[(axis + 2) % 3] + weighted * normal[(axis + 1) % 3];
            miss[axis] = miss[axis] + weighted * gap;
        }
    }
    const auto [xx, yy, zz] = diagonal;
    const auto [yz, zx, xy] = across;
    const Triple row_x{yy * zz - yz * yz, zx * yz - xy * zz, xy * yz - zx * yy};
    const Triple row_y{row_x[1], xx * zz - zx * zx, xy * zx - xx * yz};
    const Triple row_z{row_x[2], row_y[2], xx * yy - xy * xy};
    const Floats scale = floats(1 / way_unit) / dot(row_x, {xx, xy, zx});
    return {mean[0] + dot(row_x, miss) * scale, mean[1] + dot(row_y, miss) * scale,
            mean[2] + dot(row_z, miss) * scale};
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
