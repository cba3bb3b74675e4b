#include "rules/aim.hpp"

#include "core/checks.hpp"
#include "rules/shapes.hpp"
#include "rules/tunnel.hpp"
#include "volume/queries.hpp"

namespace karst::detail {
namespace {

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

Result<Target> target_at(WorldPos point, WorldPos eye, Vec3 aim, const DiggerDef& def,
                         const VolumeSet& volumes) {
    if (!def.may_pick_point)
        return Error{ErrorCode::not_allowed, "the player may not pick the point for their tool"};
    if (auto checked = Checks().position("the point", point).result(); !checked)
        return checked.error();
    if (length(point - eye) > def.reach) {
        return Error{ErrorCode::out_of_reach,
                     "the point is beyond the player's reach of " + text_of(def.reach) + " m"};
    }
    const auto sample = sample_world(volumes.finder(), point);
    if (!sample) return sample.error();
    if (!sample->volume) return Error{ErrorCode::out_of_reach, "there is no volume at the point"};
    return Target{sample->volume, sample->material, point,
                  sample->normal != Vec3{} ? sample->normal : -aim};
}

double default_width(double voxel_size) { return std::max(2.0, 2 * band * voxel_size); }

const ToolShape& tool_for(const DiggerDef& def, const VolumeState& volume) {
    return def.tool ? *def.tool : volume.def().tool;
}

bool digs_tunnels(const DiggerDef& def, const VolumeState& volume) {
    const ToolShape& tool = tool_for(def, volume);
    return tool.form == ToolForm::sphere && !tool.size && tool.offset == 0 &&
           !volume.traits().is_movable;
}

/// The dig of a player who walks on, or presses against rock. None if it is an ordinary one.
Result<std::optional<Target>> tunnel_target(const Result<Target>& aimed, Vec3 aim,
                                            const DiggerDef& def, const Aiming& player,
                                            const VolumeSet& volumes) {
    std::optional<Target> target;
    if (aimed) target = *aimed;
    if (target && !digs_tunnels(def, volumes[target->volume])) return std::optional<Target>();
    constexpr double least_advance = 0.005;
    if (!target || dot(player.advance, heading_of(aim)) < least_advance) {
        const auto rock = find_obstruction(volumes.finder(), player.pose.body, aim);
        if (!rock) return rock.error();
        if (!*rock || length((*rock)->point - player.pose.eye) > def.reach)
            return std::optional<Target>();
        // The aim may pass over the rock that is in the way.
        const Hit& hit = **rock;
        if (!target || target->volume != hit.volume)
            target = {hit.volume, hit.material, hit.point, hit.normal};
    }
    const VolumeState& volume = volumes[target->volume];
    if (!digs_tunnels(def, volume)) return std::optional<Target>();
    const double voxel_size = volume.frame().voxel_size();
    auto shapes = tunnel_shapes(volumes.finder(),
                                {player.pose.body, aim, target->point, default_width(voxel_size),
                                 voxel_size, volume.style().style == Style::blocky});
    if (!shapes) return shapes.error();
    if (shapes->empty()) return std::optional<Target>();
    const ToolShape& tool = tool_for(def, volume);
    target->edit = Dig{*std::move(shapes), tool.power, tool.smoothing};
    return target;
}

/// A volume has no room for rock outside its box, so a build on its side goes into the volume whose
/// air is there.
const VolumeState& volume_to_build_in(const Target& target, const VolumeSet& volumes) {
    const auto holds = [&](const VolumeState& volume) {
        const Vec3 point = volume.frame().to_voxels(target.point);
        return volume.traits().is_editable && volume.bounds().grown(-1).contains(voxel_at(point));
    };
    const VolumeState& aimed_at = volumes[target.volume];
    if (holds(aimed_at)) return aimed_at;
    for (const VolumeView* other : volumes.finder().around(target.point)) {
        if (!other->traits().is_object && holds(volumes[other->id()])) return volumes[other->id()];
    }
    return aimed_at;
}

Shape shape_of(const ToolShape& tool, WorldPos target, Vec3 aim, double voxel_size) {
    const double width = default_width(voxel_size);
    const Vec3 size = tool.size.value_or(Vec3{width, width, width});
    const WorldPos centre = target + aim * tool.offset;
    const Rotation rotation = turn_along(aim);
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

Result<Target> find_target(const ToolRequest& request, const DiggerDef& def, const Aiming& player,
                           const VolumeSet& volumes) {
    const PlayerPose& stance = player.pose;
    Checks checks;
    checks.choice("the tool", request.tool, Tool::sculpt).direction("the aim", request.aim);
    if (checks.failed()) return checks.error();
    const Vec3 aim = raised(normalized(request.aim), def.pitch_offset);
    auto target = request.point ? target_at(*request.point, stance.eye, aim, def, volumes)
                  : def.targeting == Targeting::aim
                      ? target_of_aim(stance.eye, aim, def.reach, volumes, player.cast)
                      : target_against(stance.body, aim, volumes);
    if (request.tool == Tool::dig && def.targeting == Targeting::aim && !request.point &&
        is_walkable(aim) && (target || target.error().code == ErrorCode::out_of_reach)) {
        auto tunnel = tunnel_target(target, aim, def, player, volumes);
        if (!tunnel) return tunnel.error();
        if (*tunnel) return **std::move(tunnel);
    }
    if (!target) return target;

    const VolumeState& aimed_at = volumes[target->volume];
    const VolumeState& volume =
        request.tool == Tool::build ? volume_to_build_in(*target, volumes) : aimed_at;
    const ToolShape& tool = tool_for(def, volume);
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
        if (target->material) {
            const std::string& found = aimed_at.palette()[target->material].name;
            target->material = volume.palette().find(found);
            if (material.empty() && target->material) material = found;
        }
        if (material.empty()) material = volume.def().fill;
        target->volume = volume.id();
        target->edit = Build{{shape}, std::move(material)};
    }
    return target;
}

}  // namespace karst::detail
