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

using NextNumber = std::function<std::int64_t()>;

// For ever is -1.
void add_numbers(const FieldView& field, std::vector<std::int64_t>& numbers) {
    for (const double part : numbers_in(field.get()))
        numbers.push_back(std::isinf(part) ? -1 : std::llround(part * steps_of(field.field())));
}

void take_numbers(const FieldRef& field, const NextNumber& next) {
    std::vector<double> parts = numbers_in(field.get());
    for (double& part : parts) {
        part = static_cast<double>(next()) / steps_of(field.field());
        if (part < 0 && field.range().allows_infinity) part = SmokeDef::for_ever;
    }
    FieldRow::overwrite(field, with_numbers(field.get(), parts));
}

}  // namespace

Millis to_millis(double seconds) { return seconds > 1e13 ? never : std::llround(seconds * 1000); }

SmokeNumbers numbers_of(const SmokeDef& def) {
    SmokeNumbers numbers;
    for (const FieldView& field : FieldView(def).fields()) {
        if (field.is_list()) numbers.fields.push_back(static_cast<std::int64_t>(field.size()));
        add_numbers(field, numbers.fields);
        for (std::size_t i = 0; field.is_list() && i < field.size(); ++i) {
            for (const FieldView& inner : field.item(i).fields()) add_numbers(inner, numbers.items);
        }
    }
    return numbers;
}

SmokeDef smoke_of(std::span<const std::int64_t> fields, const NextNumber& next_item) {
    SmokeDef def;
    const NextNumber next_field = [number = fields.begin()]() mutable { return *number++; };
    for (const FieldRef& field : FieldRef(def).fields()) {
        if (!field.is_list()) {
            take_numbers(field, next_field);
        } else if (field.resize(static_cast<std::size_t>(next_field()))) {
            for (std::size_t i = 0; i < field.size(); ++i) {
                for (const FieldRef& inner : field.item(i).fields()) take_numbers(inner, next_item);
            }
        }
    }
    for (std::vector<CurvePoint>* points : {&def.expansion_points, &def.dissipation_points})
        std::ranges::stable_sort(*points, {}, &CurvePoint::time);
    return def;
}

SmokeDef rounded(const SmokeDef& def) {
    const SmokeNumbers numbers = numbers_of(def);
    return smoke_of(numbers.fields, [item = numbers.items.begin()]() mutable { return *item++; });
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
