#include "smoke/settings.hpp"

#include <algorithm>
#include <cmath>

#include "core/checks.hpp"
#include "core/maths.hpp"
#include "schema/field_checks.hpp"
#include "schema/row.hpp"

namespace karst::detail {
namespace {

constexpr double max_grid_voxels = 1 << 22;

/// How many of the whole numbers that travel make one of the field's unit.
double steps_of(const FieldInfo& field) {
    using enum FieldType;
    return field.type == number || field.type == vector || field.type == colour ? 1000 : 1;
}

}  // namespace

Millis to_millis(double seconds) { return seconds > 1e13 ? never : std::llround(seconds * 1000); }

// For ever is -1.
SmokeNumbers numbers_of(const SmokeDef& def) {
    SmokeNumbers numbers;
    for (const FieldView& field : FieldView(def).fields()) {
        for (const double part : numbers_in(field.get()))
            numbers.push_back(std::isinf(part) ? -1 : std::llround(part * steps_of(field.field())));
    }
    return numbers;
}

SmokeDef smoke_of(const SmokeNumbers& numbers) {
    SmokeDef def;
    auto number = numbers.begin();
    for (const FieldRef& field : FieldRef(def).fields()) {
        std::vector<double> parts = numbers_in(field.get());
        for (double& part : parts) {
            part = static_cast<double>(*number++) / steps_of(field.field());
            if (part < 0 && field.range().allows_infinity) part = SmokeDef::for_ever;
        }
        FieldRow::overwrite(field, with_numbers(field.get(), parts));
    }
    return def;
}

WorldPos rounded(WorldPos position) {
    const auto round = [](double metres) { return std::round(metres * 1000) / 1000; };
    return {round(position.x), round(position.y), round(position.z)};
}

Result<> check(const SmokeDef& def) {
    if (auto checked = check(FieldView(def)); !checked) return within("smoke", checked.error());
    Checks checks;
    double voxels = 1;
    for (const double edge : parts(def.extent / def.voxel_size)) {
        checks.range("an edge of the smoke's extent", edge, 0, 1000, "voxels");
        voxels *= edge + 1;
    }
    return checks.range("the smoke's extent", voxels, 0, max_grid_voxels, "voxels").result();
}

Result<> check(const SmokeHole& hole) {
    return Checks()
        .position("the hole's start", hole.shape.from)
        .position("the hole's end", hole.shape.to)
        .length("the hole's radius", hole.shape.radius)
        .range("the hole's end_radius", hole.end_radius.value_or(0), 0, max_coordinate, "m")
        .range("the hole's time", hole.seconds, 0.001, 3600, "s")
        .result();
}

SmokeHole hole_of(const Explosion& explosion) {
    constexpr double seconds = 4;
    return {{explosion.centre, explosion.centre, std::min(2 * explosion.radius, max_coordinate)},
            {},
            seconds};
}

}  // namespace karst::detail
