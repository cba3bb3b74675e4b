#include "edit/brush_pass.hpp"

#include "core/maths.hpp"
#include "edit/brush_image.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "edit/brush_pass.cpp"
#include <hwy/foreach_target.h>

#include "edit/stencil_inl.hpp"

// A pass adds the brush's move to each distance. That alone would bend the distances out of true,
// and their clamp would then cut terraces, so it also draws each toward what its neighbours imply.
HWY_BEFORE_NAMESPACE();
namespace karst::detail::HWY_NAMESPACE {
namespace {

using Kind = Stroke::Kind;

HWY_INLINE Floats all(double value) { return floats(static_cast<float>(value)); }
HWY_INLINE Triple all(Vec3 v) { return {all(v.x), all(v.y), all(v.z)}; }

/// The part of `value` that is further than `limit` from zero.
HWY_INLINE Floats beyond(Floats value, float limit) {
    return value - between(value, floats(-limit), floats(limit));
}

/// (1 − cos πt) / 2 within 0.0002 between 0 and 1, and exactly 0 and 1 beyond.
HWY_INLINE Floats ease_in(Floats t) {
    const Floats u = zero_to_one(t) - floats(0.5F);
    const Floats uu = u * u;
    return floats(0.5F) + u * (floats(1.5703125F) + uu * (floats(-2.5625F) + uu * floats(1.125F)));
}

/// The numbers of a stroke, in voxels.
struct Tool {
    Kind kind;
    bool is_prism;
    Floats step, radius, rim, per_fade, half_height, per_end_fade;
    Triple up, run, per_run;
    Floats level, rise, cosine;
    const BrushImage* image;
};

Tool tool_of(const Stroke& stroke) {
    const double radius = in_voxels(stroke.radius);
    const double fade = radius * stroke.falloff / 255;
    // An edge sharper than a voxel would show the grid, so even a hard disc fades over one.
    const double soft_fade = std::max(fade, 1.0);
    const Vec3 run = in_voxels(stroke.run);
    const double rise = in_voxels(stroke.levels[1] - stroke.levels[0]);
    const double square = std::max(dot(run, run), 1e-9);
    return {stroke.kind,
            stroke.is_prism(),
            all(1.0 * stroke.step / Stroke::step_unit),
            all(stroke.image ? 2 * radius : radius),
            all(radius + (soft_fade - fade) / 2),
            all(1 / soft_fade),
            all(in_voxels(stroke.half_height)),
            all(2 / radius),
            all(direction_of(stroke.up)),
            all(run),
            all(run / square),
            all(in_voxels(stroke.levels[0])),
            all(rise),
            all(std::sqrt(square / (square + rise * rise))),
            stroke.image.get()};
}

struct Grip {
    Floats weight;  ///< The falloff.
    Floats near;    ///< 1 wherever there is any weight, and 0 from a voxel beyond.
};

HWY_INLINE Grip grip_in(const BrushImage& image, const Triple& p) {
    const Floats middle = all((image.side - 1) / 2.0);
    const Floats x = dot(p, all(image.per_column));
    const Floats z = dot(p, all(image.per_row));
    const Floats last = all(image.side - 1.001);
    const Floats column = between(x + middle, floats(0), last);
    const Floats row = between(z + middle, floats(0), last);
    const Ints left = hn::ConvertTo(IntTag{}, column);
    const Ints top = hn::ConvertTo(IntTag{}, row);
    const Ints first = top * ints(image.side) + left;
    const Floats across = column - to_floats(left);
    const float* const weights = image.weights.data();
    const Floats a = hn::GatherIndex(FloatTag{}, weights, first);
    const Floats b = hn::GatherIndex(FloatTag{}, weights + 1, first);
    const Floats c = hn::GatherIndex(FloatTag{}, weights + image.side, first);
    const Floats d = hn::GatherIndex(FloatTag{}, weights + image.side + 1, first);
    const Floats upper = a + (b - a) * across;
    const Floats lower = c + (d - c) * across;
    const Floats to_rim = middle - hn::Max(hn::Abs(x), hn::Abs(z));
    const Floats near = zero_to_one(to_rim * all(1 / length(image.per_column)) + floats(1));
    return {upper + (lower - upper) * (row - to_floats(top)), near};
}

HWY_INLINE Grip grip_at(const Tool& tool, Triple p) {
    Floats ends = floats(1);
    Floats near_ends = floats(1);
    if (tool.is_prism) {
        const Floats height = dot(p, tool.up);
        p = less(less(p, tool.up, height), tool.run, zero_to_one(dot(p, tool.per_run)));
        const Floats to_end = tool.half_height - hn::Abs(height);
        ends = ease_in(to_end * tool.per_end_fade);
        near_ends = zero_to_one(to_end + floats(1));
    }
    if (tool.image != nullptr) {
        const Grip grip = grip_in(*tool.image, p);
        return {grip.weight * ends, grip.near * near_ends};
    }
    const Floats to_rim = tool.rim - hn::Sqrt(dot(p, p));
    return {ease_in(to_rim * tool.per_fade) * ends, zero_to_one(to_rim + floats(1)) * near_ends};
}

/// From a point to the plane or the ramp, which is level beyond its ends.
HWY_INLINE Floats distance_to_level(const Tool& tool, const Triple& p) {
    const Floats along = dot(p, tool.per_run);
    const Floats above = dot(p, tool.up) - tool.level - tool.rise * zero_to_one(along);
    const auto on_slope = hn::And(along > floats(0), along < floats(1));
    return hn::IfThenElse(on_slope, above * tool.cosine, above);
}

/// How far the ground faces up, from the neighbours that a lift draws from. Differences across the
/// voxel would let ripples grow on slopes.
HWY_INLINE Floats facing(const Tool& tool, const Stencil& around, Floats distance) {
    Floats sum = floats(0);
    for (int axis = 0; axis < 3; ++axis) {
        const auto from_before = tool.up[axis] * tool.step > floats(0);
        sum = sum + tool.up[axis] * hn::IfThenElse(from_before, distance - around.before[axis],
                                                   around.after[axis] - distance);
    }
    return between(sum, floats(0), floats(1.25F));
}

/// A run of voxels, and what their distances should be.
struct Survey {
    Floats sign;    ///< −1 in rock, 1 in air.
    Floats size;    ///< Of the distance; beyond the clamp, as the neighbours imply it.
    Floats error;   ///< What the size lacks.
    Floats across;  ///< Negative where the surface runs between the voxel and a neighbour.
    Triple normal;
};

HWY_INLINE Survey survey(const Stencil& around, bool extend) {
    const Floats sign = hn::CopySign(floats(1), around.own);
    const Floats stored = hn::Abs(around.own);
    const Triple near = around.nearest();
    const Floats across = hn::Min(hn::Min(near[0], near[1]), near[2]);
    const Triple gradient = around.gradient();
    const Floats slope = hn::Max(hn::Sqrt(dot(gradient, gradient)), floats(1e-3F));

    // Voxels at the surface say where it is, so they are only scaled. A thin wall has no gradient
    // across its middle, but has one across each face.
    const Floats steepest = hn::Max(slope, stored - across);
    const Floats scaled = stored * between(steepest, floats(0.9F), floats(1.1F)) / steepest;
    const Floats implied = hn::IfThenElse(across < floats(0), scaled, distance_after(near));
    const auto clamped = stored > floats(extend ? band - 0.01F : band);
    const Floats size = hn::IfThenElse(clamped, hn::Max(stored, implied), stored);
    const Floats per_slope = floats(1) / slope;
    return {sign,
            size,
            implied - size,
            across,
            {gradient[0] * per_slope, gradient[1] * per_slope, gradient[2] * per_slope}};
}

/// What to add to each distance. `pace` is the stroke's step after falloff and hardness.
HWY_INLINE Floats move_of(const Tool& tool, const Stencil& around, const Survey& voxel,
                          const Triple& p, Floats pace, const std::int8_t* noise) {
    const Floats distance = voxel.size * voxel.sign;
    const Floats most = hn::Abs(pace);
    switch (tool.kind) {
        case Kind::lift: return hn::Neg(pace) * facing(tool, around, distance);
        case Kind::level:
            return between(distance_to_level(tool, p) - distance, hn::Neg(most), most);
        case Kind::smooth: {
            // A bend of one step is only rounding. Off the surface, the clamp would pass for one.
            const Floats bend =
                beyond(around.sum_around() - around.own * floats(6), 1.0F / steps_per_voxel);
            return hn::IfThenElseZero(voxel.across < floats(0),
                                      most * between(bend, floats(-1), floats(1)));
        }
        case Kind::noise: return pace * to_floats(load_bytes(noise)) * floats(1.0F / 127);
        default: break;
    }
    return hn::Neg(pace);
}

/// The distances after the pass, with no regard to the clamp. `p` is from the stroke's centre.
HWY_INLINE Floats moved(const Tool& tool, const Stencil& around, const Triple& p, Floats ease,
                        const std::int8_t* noise) {
    const bool is_amount = tool.kind == Kind::amount;
    const Survey voxel = survey(around, !is_amount);
    const Floats distance = voxel.size * voxel.sign;
    // Voxels move as the nearest point of the surface does, which keeps their distances true.
    const Grip grip = grip_at(tool, is_amount ? p : less(p, voxel.normal, distance));
    const Floats pace = tool.step * ease;
    const Floats move = move_of(tool, around, voxel, p, pace * grip.weight, noise);

    // Mending is in proportion to the move, so that a slow brush does the same as a fast one, only
    // later. It leaves errors as small as its own, except to smoothing, which would stall on them.
    const auto at_surface = voxel.across < floats(0);
    const Floats outer_error = beyond(voxel.error, tool.kind == Kind::smooth ? 0 : 0.03F);
    const Floats outer_rate = hn::Abs(pace) * floats(6) * (is_amount ? floats(1) : grip.near);
    Floats mend = hn::IfThenElse(at_surface, voxel.error * zero_to_one(hn::Abs(move) * floats(2)),
                                 outer_error * zero_to_one(outer_rate));
    // An amount gathers in distances far from any surface, which must not be taken for errors.
    if (is_amount) mend = hn::Min(mend, floats(0));

    Floats result = distance + mend * voxel.sign + move;
    if (is_amount) {
        const Floats outside = hn::Sqrt(dot(p, p)) - tool.radius;
        const auto adds = tool.step > floats(0);
        result = between(result, hn::IfThenElse(adds, hn::Min(distance, outside), distance),
                         hn::IfThenElse(adds, distance, hn::Max(distance, hn::Neg(outside))));
    }
    // Only the move may change a voxel's side, and only an amount's may do so away from a surface.
    auto may_turn = move * voxel.sign < floats(0);
    if (!is_amount) may_turn = hn::And(may_turn, at_surface);
    const Floats least = floats(0.5F / steps_per_voxel);
    return hn::IfThenElse(may_turn, result, hn::Max(result * voxel.sign, least) * voxel.sign);
}

HWY_INLINE Floats ease_of(const std::uint8_t* resistance) {
    const Floats value = to_floats(load_bytes(resistance));
    return hn::IfThenElseZero(value < floats(BrushGrid::fixed), floats(1) / (value + floats(1)));
}

HWY_INLINE Ints in_steps(Floats change, float dither) {
    const Floats size = hn::Abs(change) * floats(steps_per_voxel) + floats(dither);
    return hn::ConvertTo(IntTag{}, hn::CopySign(size, change));
}

}  // namespace

void run_pass(const BrushPass& pass, BrushGrid& brush_grid) {
    const Tool tool = tool_of(pass.stroke);
    const VoxelBox part = brush_grid.part();
    const VoxelBox box = brush_grid.box();
    const auto strides = brush_grid.strides();
    const Steps* const distance = brush_grid.distance();
    Steps* const next = brush_grid.next();
    // Whole voxels plus one fraction are as exact far from the origin as near it.
    const Vec3 centre = in_voxels(pass.stroke.centre);
    const VoxelPos home = voxel_at(centre);
    const Triple fraction = all(centre_of(home) - centre);

    const hn::Rebind<Steps, FloatTag> steps_tag;
    for_each_row(part, [&](VoxelPos row) HWY_ATTR {
        std::size_t i = box.index(row);
        for (; row.x < part.max.x; row.x += static_cast<int>(float_lanes), i += float_lanes) {
            const Stencil around(distance + i, strides);
            if (tool.kind != Kind::amount && hn::AllTrue(FloatTag{}, around.is_deep())) continue;
            const Ints xs = hn::Iota(IntTag{}, row.x);
            const Triple p{to_floats(xs - ints(home.x)) + fraction[0],
                           to_floats(ints(row.y - home.y)) + fraction[1],
                           to_floats(ints(row.z - home.z)) + fraction[2]};
            const Floats ease = pass.resistance ? ease_of(pass.resistance + i) : floats(1);
            const Floats after =
                moved(tool, around, p, ease, pass.noise ? pass.noise + i : nullptr);
            const Ints change = hn::IfThenElseZero(xs < ints(part.max.x),
                                                   in_steps(after - around.own, pass.dither));
            // Demoting saturates, which is the clamp.
            hn::StoreU(hn::DemoteTo(steps_tag, load_bytes(distance + i) + change), steps_tag,
                       next + i);
        }
    });
}

}  // namespace karst::detail::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace karst::detail {

HWY_EXPORT(run_pass);

void run_pass(const BrushPass& pass, BrushGrid& brush_grid) {
    HWY_DYNAMIC_DISPATCH(run_pass)(pass, brush_grid);
}

}  // namespace karst::detail
#endif
