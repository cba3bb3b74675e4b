#include "simulation/choices.hpp"

#include <algorithm>
#include <cmath>

#include "simulation/scene.hpp"

namespace karst::simulation {
namespace {

double rounded(double value) { return std::round(value * 20) / 20 + 0.0; }

bool spares_guarded_box(const Attempt& attempt) {
    const Bounds box = bounds_of(guarded_box.box);
    const Vec3 below = box.min - attempt.bounds.max;
    const Vec3 above = attempt.bounds.min - box.max;
    return std::max({below.x, below.y, below.z, above.x, above.y, above.z}) > 0;
}

}  // namespace

double Choices::number(double low, double high) { return rounded(between(low, high)); }

Vec3 Choices::vector(double low, double high) {
    return {number(low, high), number(low, high), number(low, high)};
}

WorldPos Choices::near(WorldPos centre, double reach) {
    const WorldPos point = centre + offset(reach);
    return {rounded(point.x), rounded(point.y), rounded(point.z)};
}

Rotation Choices::rotation() {
    if (one_in(3)) return {};
    return Rotation::from_degrees({below(360) - 179.0, below(170) - 85.0, below(360) - 179.0});
}

WorldPos Choices::place() {
    switch (below(8)) {
        case 0: return {number(-95, 95), number(-2, 2), number(-9, 9)};
        case 1: return {number(-14, 14), number(-4, 6), number(-9, 20)};
        case 2: return near(one_of(pillar_sites), 3);
        case 3:
        case 4: return near(one_of(all_volumes()).position - Vec3{.y = 1}, 2);
        default: return near(targets_.empty() ? WorldPos{} : one_of(targets_), 1);
    }
}

WorldPos Choices::feet() { return {one_in(3) ? number(-95, 95) : number(-9, 9), 1, number(-9, 9)}; }

std::string Choices::volume_name() { return one_of(all_volumes()).name; }

std::string Choices::material() { return one_in(4) ? "sand" : one_of(default_materials()).name; }

std::vector<Shape> Choices::shapes() {
    const WorldPos centre = place();
    std::vector<Shape> all{shape(centre)};
    if (one_in(5)) all.push_back(shape(near(centre, 4)));
    return all;
}

Shape Choices::shape(WorldPos centre) {
    const Vec3 radii = vector(0.3, 3);
    switch (below(9)) {
        case 0: return Ellipsoid{centre, radii, rotation()};
        case 1: return Box{centre, radii * 2, rotation()};
        case 2: return Box{centre, {radii.x * 4, 1, radii.z * 4}};
        case 3: return Cylinder{centre, near(centre + Vec3{.x = 4}, 3), radii.x};
        case 4: return Capsule{centre, near(centre, 5), radii.x};
        case 5:
            return Stamp{
                TriangleMesh::box(), centre, {.x = radii.x}, {.y = radii.y}, {.z = radii.z}};
        default: return Sphere{centre, radii.x};
    }
}

ToolRequest Choices::request() {
    return {.tool = static_cast<Tool>(one_in(3) ? below(8) : below(4)),
            .aim = {number(-1, 1), number(-2, -0.05), number(-1, 1)},
            .material = material(),
            .brush = static_cast<Brush>(below(10))};
}

DiggerDef Choices::rules() {
    DiggerDef rules{.reach = number(2, 8),
                    .targeting = one_in(5) ? Targeting::body : Targeting::aim,
                    .may_build = !one_in(4),
                    .may_paint = !one_in(4),
                    .may_sculpt = !one_in(4),
                    .may_undo = !one_in(4),
                    .interval = one_in(5) ? 2.0 : 0.0,
                    .may_carve = !one_in(3),
                    .may_enter = !one_in(6)};
    if (one_in(3)) rules.build_materials = {material(), "dirt"};
    if (one_in(3)) rules.paint_materials = {material()};
    if (one_in(3)) rules.supply = {.cost = 1.0 + below(2), .start = 1.0 * below(3), .cap = 4};
    if (one_in(2)) rules.can_dig = rules.can_build = spares_guarded_box;
    if (one_in(2)) rules.can_visit = [](const Visit&) { return true; };
    return rules;
}

}  // namespace karst::simulation
