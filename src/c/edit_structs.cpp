#include "c/definitions.hpp"

namespace karst::c_api {
namespace {

Shape shape_of(const karst_shape& shape) {
    const WorldPos centre = point_of(shape.centre);
    const Vec3 edges = vector_of(shape.edges);
    const Rotation turn = rotation_of(shape.rotation);
    const Vec3 scale = edges == Vec3{} ? Vec3{1, 1, 1} : edges;
    switch (shape.kind) {
        case KARST_SHAPE_SPHERE: return Sphere{centre, shape.radius};
        case KARST_SHAPE_ELLIPSOID: return Ellipsoid{centre, edges / 2, turn};
        case KARST_SHAPE_BOX: return Box{centre, edges, turn};
        case KARST_SHAPE_CYLINDER: return Cylinder{centre, point_of(shape.end), shape.radius};
        case KARST_SHAPE_CAPSULE: return Capsule{centre, point_of(shape.end), shape.radius};
        case KARST_SHAPE_STAMP:
            if (shape.axes != nullptr) {
                return Stamp{need(shape.model, "the stamp's model").mesh, centre,
                             vector_of(shape.axes[0]), vector_of(shape.axes[1]),
                             vector_of(shape.axes[2])};
            }
            return Stamp{need(shape.model, "the stamp's model").mesh, centre,
                         turn * Vec3{.x = scale.x}, turn * Vec3{.y = scale.y},
                         turn * Vec3{.z = scale.z}};
        default: refuse("there is no kind of shape " + std::to_string(shape.kind));
    }
}

Dig dig_of(const karst_edit& edit, std::vector<Shape> shapes) {
    Dig dig{.shapes = std::move(shapes), .smoothing = {.radius = edit.smoothing_radius}};
    set_if_given(dig.power, edit.power);
    set_if_given(dig.smoothing.floor, edit.smoothing_floor);
    set_if_given(dig.smoothing.walls, edit.smoothing_walls);
    return dig;
}

Paint paint_of(const karst_edit& edit, std::vector<Shape> shapes) {
    Paint paint{.shapes = std::move(shapes),
                .material = text_of(edit.material),
                .automatic = edit.is_automatic != 0};
    set_if_given(paint.weight, edit.weight);
    return paint;
}

Sculpt sculpt_of(const karst_edit& edit, const karst_shape& shape) {
    Sculpt sculpt{.brush = static_cast<Brush>(edit.brush),
                  .centre = point_of(shape.centre),
                  .radius = shape.radius,
                  .falloff = 1 - edit.hardness,
                  .material = text_of(edit.material),
                  .end = point_of(shape.end),
                  .seed = edit.seed,
                  .image_turn = edit.image_turn};
    set_if_given(sculpt.strength, edit.strength);
    set_if_given(sculpt.held, edit.held_seconds);
    set_if_given(sculpt.normal, vector_of(edit.normal));
    set_if_given(sculpt.height, edit.height);
    set_if_given(sculpt.wavelength, edit.wavelength);
    set_if_given(sculpt.octaves, edit.octaves);
    set_if_given(sculpt.angle, edit.angle);
    set_if_given(sculpt.step_height, edit.step_height);
    if (edit.image == nullptr) return sculpt;
    Heightmap image{edit.image_columns, edit.image_rows};
    // The edit's own check names a wrong size.
    if (std::min(image.columns, image.rows) > 0 &&
        std::max(image.columns, image.rows) <= Sculpt::max_image_side)
        image.samples.assign(edit.image, edit.image + image.columns * image.rows);
    sculpt.image = std::make_shared<const Heightmap>(std::move(image));
    return sculpt;
}

Explosion explosion_of(const karst_edit& edit, const karst_shape& shape) {
    Explosion blast{
        .centre = point_of(shape.centre),
        .radius = shape.radius,
        .targets = converted(array_of(edit.targets, edit.target_count, "the targets"), point_of)};
    set_if_given(blast.power, edit.power);
    set_if_given(blast.speed, edit.speed);
    set_if_given(blast.damage, edit.damage);
    set_if_given(blast.damage_radius, edit.damage_radius);
    set_if_given(blast.rubble, edit.rubble);
    return blast;
}

Paste paste_of(const karst_edit& edit, const karst_shape& shape) {
    return {.copy = need(edit.copy, "the copy").own,
            .centre = point_of(shape.centre),
            .rotation = rotation_of(shape.rotation),
            .mirror_x = edit.mirror_x != 0,
            .mirror_y = edit.mirror_y != 0,
            .mirror_z = edit.mirror_z != 0,
            .part = static_cast<PastePart>(edit.part),
            .snaps = edit.snaps != 0};
}

/// Of a player's tool, which is never a stamp.
karst_shape shape_for_c(const Shape& shape) {
    const auto around = [](int kind, WorldPos centre, Vec3 edges, Rotation rotation) {
        return karst_shape{.size = sizeof(karst_shape),
                           .kind = kind,
                           .centre = to_c(centre),
                           .edges = to_c(edges),
                           .rotation = to_c(Transform{{}, rotation}).rotation};
    };
    const auto along = [](int kind, WorldPos from, WorldPos to, double radius) {
        return karst_shape{sizeof(karst_shape), kind, to_c(from), radius, to_c(to)};
    };
    if (const auto* it = std::get_if<Ellipsoid>(&shape))
        return around(KARST_SHAPE_ELLIPSOID, it->centre, it->radii * 2, it->rotation);
    if (const auto* it = std::get_if<Box>(&shape))
        return around(KARST_SHAPE_BOX, it->centre, it->size, it->rotation);
    if (const auto* it = std::get_if<Cylinder>(&shape))
        return along(KARST_SHAPE_CYLINDER, it->from, it->to, it->radius);
    if (const auto* it = std::get_if<Capsule>(&shape))
        return along(KARST_SHAPE_CAPSULE, it->from, it->to, it->radius);
    const auto& ball = std::get<Sphere>(shape);
    return along(KARST_SHAPE_SPHERE, ball.centre, {}, ball.radius);
}

}  // namespace

Edit edit_of(const karst_edit& edit) {
    const std::vector<karst_shape> given = read_all(edit.shapes, edit.shape_count, "a shape");
    if (given.empty()) refuse("the edit has no shape");
    std::vector<Shape> shapes = converted(given, shape_of);
    switch (edit.kind) {
        case KARST_DIG: return dig_of(edit, std::move(shapes));
        case KARST_BUILD: return Build{std::move(shapes), text_of(edit.material)};
        case KARST_PAINT: return paint_of(edit, std::move(shapes));
        case KARST_SCULPT: return sculpt_of(edit, given[0]);
        case KARST_EXPLODE: return explosion_of(edit, given[0]);
        case KARST_PASTE: return paste_of(edit, given[0]);
        default: refuse("there is no kind of edit " + std::to_string(edit.kind));
    }
}

karst_edit edit_for_c(const Edit& edit, std::vector<karst_shape>& shapes) {
    karst_edit given{};
    if (const auto* dig = std::get_if<Dig>(&edit)) {
        shapes = converted(dig->shapes, shape_for_c);
        given = {.kind = KARST_DIG,
                 .power = dig->power,
                 .smoothing_radius = dig->smoothing.radius,
                 .smoothing_floor = marked(dig->smoothing.floor),
                 .smoothing_walls = marked(dig->smoothing.walls)};
    } else if (const auto* build = std::get_if<Build>(&edit)) {
        shapes = converted(build->shapes, shape_for_c);
        given = {.kind = KARST_BUILD, .material = build->material.c_str()};
    } else if (const auto* paint = std::get_if<Paint>(&edit)) {
        shapes = converted(paint->shapes, shape_for_c);
        given = {.kind = KARST_PAINT,
                 .material = paint->material.c_str(),
                 .weight = paint->weight,
                 .is_automatic = paint->automatic};
    } else if (const auto* it = std::get_if<Sculpt>(&edit)) {
        shapes = {
            {sizeof(karst_shape), KARST_SHAPE_SPHERE, to_c(it->centre), it->radius, to_c(it->end)}};
        given = {.kind = KARST_SCULPT,
                 .material = it->material.c_str(),
                 .brush = static_cast<int>(it->brush),
                 .strength = marked(it->strength),
                 .held_seconds = it->held ? marked(*it->held) : 0,
                 .hardness = 1 - it->falloff,
                 .normal = to_c(it->normal),
                 .height = it->height ? marked(*it->height) : 0,
                 .wavelength = it->wavelength,
                 .seed = it->seed,
                 .angle = it->angle,
                 .step_height = it->step_height,
                 .octaves = it->octaves};
    }
    given.size = sizeof given;
    given.shapes = shapes.data();
    given.shape_count = shapes.size();
    return given;
}

}  // namespace karst::c_api
