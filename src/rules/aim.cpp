#include "rules/aim.hpp"

#include "core/checks.hpp"
#include "rules/shapes.hpp"
#include "volume/queries.hpp"

namespace karst::detail {
namespace {

/// The level part of a direction. Straight up or down has none, and takes the default aim's.
Vec3 heading_of(Vec3 direction) {
    const Vec3 level = normalized({direction.x, 0, direction.z});
    return level == Vec3{} ? ToolRequest{}.aim : level;
}

/// It stops at straight up or down.
Vec3 raised(Vec3 direction, double degrees) {
    if (degrees == 0) return direction;
    const double level = length({direction.x, 0, direction.z});
    const double sine = sin_degrees(degrees);
    const double cosine = cos_degrees(degrees);
    return normalized(heading_of(direction) * std::max(0.0, level * cosine - direction.y * sine) +
                      Vec3{.y = direction.y * cosine + level * sine});
}

Result<Target> target_of_aim(WorldPos eye, Vec3 aim, double reach, const VolumeSet& volumes,
                             const Caster& cast) {
    const Ray ray{eye, aim, reach};
    const auto hit = cast ? cast(ray) : cast_world_ray(volumes.finder(), ray);
    if (!hit) return hit.error();
    if (*hit) return Target{(*hit)->volume, (*hit)->material, (*hit)->point, (*hit)->normal};
    return Error{ErrorCode::out_of_reach,
                 "there is no rock within " + text_of(reach) + " m that way"};
}

Result<Target> target_against(const Capsule& body, Vec3 aim, const VolumeSet& volumes) {
    const Vec3 half = (body.to - body.from) / 2;
    const WorldPos point = body.from + half * (1 + dot(aim, normalized(half))) + aim * body.radius;
    const auto sample = sample_world(volumes.finder(), point);
    if (!sample) return sample.error();
    if (sample->volume) return Target{sample->volume, sample->material, point, -aim};
    return Error{ErrorCode::out_of_reach, "there is no volume against the body that way"};
}

Shape shape_of(const ToolShape& tool, WorldPos target, Vec3 aim, double voxel_size) {
    const double width = std::max(2.0, 2 * band * voxel_size);
    const Vec3 size = tool.size.value_or(Vec3{width, width, width});
    const WorldPos centre = target + aim * tool.offset;
    // The shapes are the same from both ends, so the turn need never be a half circle.
    const Vec3 heading = heading_of(aim);
    const Rotation rotation =
        turn_between(heading, aim) * turn_between({.z = 1}, heading.z < 0 ? -heading : heading);
    const Vec3 half_length = aim * (size.z / 2);
    const Vec3 half_line = aim * (std::max(0.0, size.z - size.x) / 2);
    switch (tool.form) {
        case ToolForm::ellipsoid: return Ellipsoid{centre, size / 2, rotation};
        case ToolForm::box: return Box{centre, size, rotation};
        case ToolForm::cylinder:
            return Cylinder{centre - half_length, centre + half_length, size.x / 2};
        case ToolForm::capsule: return Capsule{centre - half_line, centre + half_line, size.x / 2};
        case ToolForm::sphere: break;
    }
    return Sphere{centre, size.x / 2};
}

std::string material_for(const ToolRequest& request, const DiggerDef& def) {
    const auto& listed = request.tool == Tool::paint ? def.paint_materials : def.build_materials;
    return request.material.empty() && !listed.empty() ? listed.front() : request.material;
}

Sculpt stroke_at(const Target& target, Brush brush, const BrushDef& def, const Capsule& body) {
    Sculpt sculpt{brush, target.point, def.radius, def.strength, def.falloff};
    sculpt.normal = target.normal;
    if (brush == Brush::ramp) {
        sculpt.centre = (body.from.y < body.to.y ? body.from : body.to) - Vec3{.y = body.radius};
        sculpt.end = target.point;
    }
    return sculpt;
}

}  // namespace

Result<Target> find_target(const ToolRequest& request, const DiggerDef& def,
                           const PlayerPose& stance, const VolumeSet& volumes, const Caster& cast) {
    Checks checks;
    checks.choice("the tool", request.tool, Tool::sculpt).direction("the aim", request.aim);
    if (checks.failed()) return checks.error();
    const Vec3 aim = raised(normalized(request.aim), def.pitch_offset);
    auto target = def.targeting == Targeting::aim
                      ? target_of_aim(stance.eye, aim, def.reach, volumes, cast)
                      : target_against(stance.body, aim, volumes);
    if (!target) return target;

    const VolumeState& volume = volumes[target->volume];
    const ToolShape& tool = def.tool ? *def.tool : volume.def().tool;
    const Shape shape = shape_of(tool, target->point, aim, volume.frame().voxel_size());
    std::string material = material_for(request, def);
    if (request.tool == Tool::dig) {
        target->edit = Dig{{shape}, tool.power, tool.smoothing};
    } else if (request.tool == Tool::paint) {
        target->edit = Paint{{shape}, std::move(material)};
    } else if (request.tool == Tool::sculpt) {
        Sculpt sculpt = stroke_at(*target, request.brush, def.brush, stance.body);
        sculpt.material = std::move(material);
        target->edit = std::move(sculpt);
    } else {
        if (material.empty()) {
            material =
                target->material ? volume.palette()[target->material].name : volume.def().fill;
        }
        target->edit = Build{{shape}, std::move(material)};
    }
    return target;
}

}  // namespace karst::detail
