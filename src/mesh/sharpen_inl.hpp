// Highway compiles this once for each target, so its guard toggles in place of `#pragma once`.
#if defined(KARST_MESH_SHARPEN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef KARST_MESH_SHARPEN_INL
#undef KARST_MESH_SHARPEN_INL
#else
#define KARST_MESH_SHARPEN_INL
#endif

#include "core/simd_inl.hpp"
#include "field/chunk.hpp"

// Finds edges and corners from a cell's own eight distances, so that pieces need no wider overlap.
HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {

/// The distances at the corners of a vector of cells, in steps. Bits 0, 1 and 2 of the index are X,
/// Y and Z.
using Corners = std::array<Floats, 8>;

HWY_INLINE Floats interpolate(Corners values, const Triple& at) {
    for (int axis = 2; axis >= 0; --axis) {
        for (int i = 0; i < 1 << axis; ++i)
            values[i] = values[i] + (values[i + (1 << axis)] - values[i]) * at[axis];
    }
    return values[0];
}

/// The point nearest to a plane for each crossed edge, drawn a little toward `mean` so that it is
/// unique on a face or an edge. A plane is what the edge's end outside the bend sees, because the
/// gradient at the inner end is a mix of the faces'.
HWY_INLINE Triple meet_planes(const Corners& corners, const Triple& mean) {
    const Floats per_step = floats(1.0F / steps_per_voxel);
    const Floats pull = floats(0.05F);
    const Floats inner = interpolate(corners, mean);
    Triple diagonal{pull, pull, pull};
    Triple across{floats(0), floats(0), floats(0)};  // YZ, ZX and XY.
    Triple miss = across;
    HWY_UNROLL(8)
    for (int corner = 0; corner < 8; ++corner) {
        Triple normal;
        Triple to_corner;
        Floats edges = floats(0);
        for (int axis = 0; axis < 3; ++axis) {
            const int bit = 1 << axis;
            normal[axis] = (corners[corner | bit] - corners[corner & ~bit]) * per_step;
            to_corner[axis] = floats((corner & bit) != 0 ? 1 : 0) - mean[axis];
            edges =
                edges + hn::IfThenElseZero(
                            corners[corner | bit] * corners[corner & ~bit] < floats(0), floats(1));
        }
        edges = hn::IfThenElseZero(corners[corner] * inner < floats(0), edges);
        // One Newton step toward unit length, in place of a root and a division.
        const Floats scale = hn::Max(floats(1.5F) - floats(0.5F) * dot(normal, normal), floats(0));
        for (Floats& part : normal) part = part * scale;
        const Floats gap = dot(normal, to_corner) - corners[corner] * per_step;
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
    const Floats scale = floats(1) / dot(row_x, {xx, xy, zx});
    return {mean[0] + dot(row_x, miss) * scale, mean[1] + dot(row_y, miss) * scale,
            mean[2] + dot(row_z, miss) * scale};
}

/// Moves `place` to the corner, edge or face of a box along the grid's axes, in the cells whose
/// corners outside it have exactly that box's distances. Planes cannot find such a corner when it
/// lies near a cell's side. `sign` is 1 for a box of rock and −1 for one of air.
HWY_INLINE void meet_box(const Corners& corners, float sign, const Triple& mean, Triple& place) {
    Corners outside;
    for (int corner = 0; corner < 8; ++corner)
        outside[corner] = hn::Max(corners[corner] * floats(sign), floats(0));
    std::array<std::array<Floats, 2>, 3> clear;
    for (int axis = 0; axis < 3; ++axis) {
        const int next = 1 << (axis + 1) % 3;
        const int last = 1 << (axis + 2) % 3;
        for (int side = 0; side < 2; ++side) {
            const int first = side << axis;
            clear[axis][side] =
                hn::Min(hn::Min(outside[first], outside[first + next]),
                        hn::Min(outside[first + last], outside[first + next + last]));
        }
    }
    Floats miss = floats(0);
    for (int corner = 0; corner < 8; ++corner) {
        const Floats expected = hn::Max(hn::Max(clear[0][corner & 1], clear[1][corner >> 1 & 1]),
                                        clear[2][corner >> 2]);
        miss = hn::Max(miss, outside[corner] - expected);
    }
    const Floats per_step = floats(1.0F / steps_per_voxel);
    for (int axis = 0; axis < 3; ++axis) {
        const auto [low, high] = clear[axis];
        const Floats face =
            hn::IfThenElse(high > floats(0), floats(1) - high * per_step,
                           hn::IfThenElse(low > floats(0), low * per_step, mean[axis]));
        place[axis] = hn::IfThenElse(miss == floats(0), face, place[axis]);
    }
}

/// Whether the four corners of a side of the cell are equally far from the surface, as those of a
/// box's outermost side are.
HWY_INLINE hn::Mask<FloatTag> has_level_side(const Corners& corners) {
    const auto is_level = [&](int first, int next, int last) HWY_ATTR {
        return hn::And(hn::And(corners[first] == corners[first + next],
                               corners[first] == corners[first + last]),
                       corners[first] == corners[first + next + last]);
    };
    return hn::Or(hn::Or(hn::Or(is_level(0, 2, 4), is_level(1, 2, 4)),
                         hn::Or(is_level(0, 1, 4), is_level(2, 1, 4))),
                  hn::Or(is_level(0, 1, 2), is_level(4, 1, 2)));
}

struct Creases {
    hn::Mask<FloatTag> bent;  ///< The distances twist by much.
    /// Or by as much as they fall along a crossed edge, as they do at any edge of a box.
    hn::Mask<FloatTag> any;
};

HWY_INLINE Creases find_creases(const Corners& corners) {
    Floats twist = floats(0);
    const Floats much = floats(steps_per_voxel / 8.0F);
    Floats least = much;
    for (int axis = 0; axis < 3; ++axis) {
        const int next = 1 << (axis + 1) % 3;
        const int last = 1 << (axis + 2) % 3;
        std::array<Floats, 4> falls;
        for (int edge = 0; edge < 4; ++edge) {
            const int corner = (edge & 1) * next + (edge >> 1) * last;
            const Floats from = corners[corner];
            const Floats to = corners[corner + (1 << axis)];
            falls[edge] = from - to;
            least =
                hn::IfThenElse(from * to < floats(0), hn::Min(least, hn::Abs(falls[edge])), least);
        }
        twist = hn::Max(twist, hn::Max(hn::Abs(falls[0] - falls[1]), hn::Abs(falls[2] - falls[3])));
    }
    return {twist >= much, twist >= least};
}

/// From the mean of a cell's crossings toward where its faces meet. Smooth ground stays as it is.
HWY_INLINE Triple sharpened(const Corners& corners, Triple mean, float sharpness) {
    const auto [bent, creased] = find_creases(corners);
    if (hn::AllFalse(FloatTag{}, creased)) return mean;
    Triple place = mean;
    if (!hn::AllFalse(FloatTag{}, bent)) {
        const Triple met = meet_planes(corners, mean);
        for (int axis = 0; axis < 3; ++axis)
            place[axis] = hn::IfThenElse(bent, met[axis], mean[axis]);
    }
    if (!hn::AllFalse(FloatTag{}, hn::And(creased, has_level_side(corners)))) {
        meet_box(corners, -1, mean, place);
        meet_box(corners, 1, mean, place);
    }
    for (int axis = 0; axis < 3; ++axis) {
        const Floats move = between(place[axis], floats(0), floats(1)) - mean[axis];
        mean[axis] = mean[axis] + hn::IfThenElseZero(creased, move * floats(sharpness));
    }
    return mean;
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
