#include "edit/request_checks.hpp"

#include "core/checks.hpp"
#include "edit/voxel_edit.hpp"

namespace karst::detail {
namespace {

constexpr double max_held_seconds = 8;

void add(Checks& checks, const Sphere& sphere) {
    checks.position("the centre", sphere.centre).length("the radius", sphere.radius);
}

void add(Checks& checks, const Ellipsoid& ellipsoid) {
    checks.position("the centre", ellipsoid.centre)
        .size("the radii", ellipsoid.radii)
        .rotation("the rotation", ellipsoid.rotation);
}

void add(Checks& checks, const Box& box) {
    checks.position("the centre", box.centre)
        .size("the size", box.size)
        .rotation("the rotation", box.rotation);
}

void add(Checks& checks, const Cylinder& cylinder) {
    checks.position("the cylinder's start", cylinder.from)
        .position("the cylinder's end", cylinder.to)
        .length("the cylinder's radius", cylinder.radius)
        .that(length(cylinder.to - cylinder.from) > 0, "the cylinder's ends must differ");
}

void add(Checks& checks, const Capsule& capsule) {
    checks.position("the capsule's start", capsule.from)
        .position("the capsule's end", capsule.to)
        .length("the capsule's radius", capsule.radius);
}

// Stamps::box_of checks a stamp, since it remembers which meshes it has seen.
void add(Checks& /*checks*/, const Stamp& /*stamp*/) {}

void add(Checks& checks, const std::vector<Shape>& shapes) {
    checks.range("the number of shapes", static_cast<double>(shapes.size()), 1,
                 VoxelEdit::max_solids);
    for (const Shape& shape : shapes) std::visit([&](const auto& is) { add(checks, is); }, shape);
}

void add(Checks& checks, int power, const Smoothing& smoothing) {
    checks.range("power", power, 1, 255)
        .range("the smoothing's radius", smoothing.radius, 0, max_coordinate, "m")
        .range("the smoothing's floor", smoothing.floor, 0, 1)
        .range("the smoothing's walls", smoothing.walls, 0, 1);
}

void add(Checks& checks, const Dig& dig) {
    add(checks, dig.shapes);
    add(checks, dig.power, dig.smoothing);
}

void add(Checks& checks, const Build& build) { add(checks, build.shapes); }

void add(Checks& checks, const Paint& paint) {
    add(checks, paint.shapes);
    checks.range("weight", paint.weight, 1, 255)
        .that(!paint.automatic || paint.material.empty(), "automatic paint takes no material");
}

void add(Checks& checks, const Heightmap& image) {
    checks.range("the image's columns", image.columns, 2, Sculpt::max_image_side)
        .range("the image's rows", image.rows, 2, Sculpt::max_image_side)
        .that(std::ssize(image.samples) == std::int64_t{image.columns} * image.rows,
              "the image needs columns times rows samples")
        .that(std::ranges::all_of(image.samples, [](float it) { return std::abs(it) < 1e30F; }),
              "the image's samples must be finite, and under 1e30");
}

void add(Checks& checks, const Sculpt& sculpt) {
    checks.choice("the brush", sculpt.brush, Brush::terrace)
        .position("the centre", sculpt.centre)
        .length("the radius", sculpt.radius)
        .range("the strength", sculpt.strength, sculpt.brush == Brush::amount ? -max_coordinate : 0,
               max_coordinate, "m")
        .range("the falloff", sculpt.falloff, 0, 1)
        .range("the time held", sculpt.held.value_or(0), 0, max_held_seconds, "s");
    if (sculpt.brush == Brush::flatten && sculpt.height) {
        checks.range("the height", *sculpt.height, -max_coordinate, max_coordinate, "m");
    } else if (sculpt.brush == Brush::flatten) {
        checks.direction("the normal", sculpt.normal);
    } else if (sculpt.brush == Brush::ramp) {
        checks.position("the end", sculpt.end);
    } else if (sculpt.brush == Brush::noise) {
        checks.length("the wavelength", sculpt.wavelength)
            .range("the number of octaves", sculpt.octaves, 1, Stroke::max_octaves);
    } else if (sculpt.brush == Brush::slump) {
        checks.range("the angle", sculpt.angle, 5, 85, "degrees");
    } else if (sculpt.brush == Brush::terrace) {
        checks.length("the step height", sculpt.step_height)
            .range("the height", sculpt.height.value_or(0), -max_coordinate, max_coordinate, "m");
    }
    if (!sculpt.image) return;
    checks.that(sculpt.brush != Brush::ramp, "a ramp takes no image")
        .direction("the normal", sculpt.normal)
        .range("the image's turn", sculpt.image_turn, -1e6, 1e6, "degrees");
    add(checks, *sculpt.image);
}

void add(Checks& checks, const Explosion& explosion) {
    add(checks, Sphere{explosion.centre, explosion.radius});
    add(checks, explosion.power, {});
    checks.range("speed", explosion.speed, 0, 1e6, "m/s")
        .range("damage", explosion.damage, 0, 1e12)
        .range("rubble", explosion.rubble, 0, 64, "lumps");
    if (explosion.damage_radius) checks.length("damage_radius", *explosion.damage_radius);
    for (const WorldPos target : explosion.targets) checks.position("a target", target);
}

void add(Checks& checks, const Paste& paste) {
    checks.that(!paste.copy.empty(), "there is nothing to paste; copy a region first")
        .position("the centre", paste.centre)
        .rotation("the rotation", paste.rotation)
        .choice("the part", paste.part, PastePart::air);
}

}  // namespace

Result<> check(const Capsule& capsule) {
    Checks checks;
    add(checks, capsule);
    return checks.result();
}

Result<> check(const Edit& edit) {
    Checks checks;
    std::visit([&](const auto& kind) { add(checks, kind); }, edit);
    return checks.result();
}

}  // namespace karst::detail
