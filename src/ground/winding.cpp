#include "ground/winding.hpp"

#include <numbers>

#include "core/maths.hpp"

namespace karst::detail {
namespace {

using std::numbers::pi;

/// A group of edges is far from this many times its radius on.
constexpr double far_ratio = 8;

/// The angle of (x, y) for y ≥ 0, to 10⁻⁷. The C library's differs between systems.
double angle_of(double x, double y) {
    if (y == 0) return x < 0 ? pi : 0;
    const double small = std::min(std::abs(x), y);
    const double large = std::max(std::abs(x), y);
    const bool wide = small > large * (std::numbers::sqrt2 - 1);
    const double t = wide ? (small - large) / (small + large) : small / large;
    double series = 0;
    for (const double term : {1.0 / 13, 1.0 / 11, 1.0 / 9, 1.0 / 7, 1.0 / 5, 1.0 / 3, 1.0}) {
        series = term - series * t * t;
    }
    double angle = t * series + (wide ? pi / 4 : 0);
    if (y > std::abs(x)) angle = pi / 2 - angle;
    return x < 0 ? pi - angle : angle;
}

/// `size` + v.x, where `size` is the length of v, without the loss of digits where they cancel.
double plus_x(Vec3 v, double size) {
    return v.x >= 0 ? size + v.x : (v.y * v.y + v.z * v.z) / (size - v.x);
}

// The solid angle of the triangle from the edge to infinity. Its gradient is the magnetic field of
// a current in the edge.
void add_edge(Vec3 a, Vec3 b, RimWinding& sum) {
    const double to_a = length(a);
    const double to_b = length(b);
    const double half_angle =
        angle_of(plus_x(a, to_a) * plus_x(b, to_b) + a.y * b.y + a.z * b.z, std::abs(turn(a, b)));
    sum.value += turns_left(a, b) ? 2 * half_angle : -2 * half_angle;

    const double spread = to_a * to_b * (to_a * to_b + dot(a, b));
    if (spread > 0) sum.gradient = sum.gradient + cross(a, b) * ((to_a + to_b) / spread);

    const Vec3 edge = b - a;
    const double along = std::clamp(-dot(a, edge) / dot(edge, edge), 0.0, 1.0);
    sum.clearance = std::min(sum.clearance, length(a + edge * along));
}

// As one short edge and one small loop, both at `r`.
void add_group(const RimTree::Node& node, Vec3 r, RimWinding& sum) {
    const double size = length(r);
    const double falloff = 1 / (size * size * size);
    const double facing = dot(node.area, r);
    sum.value += turn(r, node.chord) / (size * plus_x(r, size)) + facing * falloff;
    sum.gradient =
        sum.gradient + (cross(r, node.chord) - node.area + r * (3 * facing / dot(r, r))) * falloff;
    sum.clearance = std::min(sum.clearance, size - node.radius);
}

}  // namespace

RimWinding rim_winding(const RimTree& rim, Vec3 point) {
    RimWinding sum;
    rim.descend(
        [&](const RimTree::Node& node) {
            const Vec3 r = node.centre - point;
            const Vec3 to_curtain{std::max(r.x, 0.0), r.y, r.z};
            const double limit = node.radius * far_ratio;
            if (dot(to_curtain, to_curtain) < limit * limit) return true;
            add_group(node, r, sum);
            return false;
        },
        [&](const RimTree::Edge& edge) { add_edge(edge.from - point, edge.to - point, sum); });
    return {sum.value / (4 * pi), sum.gradient / (4 * pi), sum.clearance};
}

bool meets_curtain(const RimTree& rim, const VoxelBox& box) {
    if (box.size().y == 1 && box.size().z == 1) return false;
    const Vec3 low = corner_of(box.min);
    const Vec3 high = corner_of(box.max - 1);
    const auto may_shade = [&](const Extent& e) {
        return e.min.x <= high.x && e.min.y <= high.y && e.min.z <= high.z && e.max.y >= low.y &&
               e.max.z >= low.z;
    };
    bool met = false;
    rim.descend(
        [&](const RimTree::Node& node) { return !met && may_shade(node.extent); },
        [&](const RimTree::Edge& edge) {
            Extent extent;
            extent.add(edge.from);
            extent.add(edge.to);
            if (!may_shade(extent)) return;
            int left = 0;
            for (const Vec3 row : {low, high, Vec3{0, low.y, high.z}, Vec3{0, high.y, low.z}}) {
                left += turns_left(edge.from - row, edge.to - row) ? 1 : 0;
            }
            met = met || left % 4 != 0;
        });
    return met;
}

}  // namespace karst::detail
