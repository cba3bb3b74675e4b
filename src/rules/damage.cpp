#include "rules/damage.hpp"

#include "edit/edited_field.hpp"
#include "volume/queries.hpp"

namespace karst::detail {
namespace {

/// A point on the ground, moved just clear of it, so that the ground does not shelter what stands
/// on it.
WorldPos lifted(WorldPos point, const VolumeSet& volumes, const FieldOf& field_of) {
    const Sample sample = *sample_world(volumes, point, field_of);
    if (!sample.volume) return point;
    const double clearance = volumes[sample.volume].frame().voxel_size() / 4;
    if (sample.distance > clearance || sample.distance < -2 * clearance) return point;
    return point + sample.normal * (clearance - sample.distance);
}

bool is_sheltered(WorldPos from, WorldPos to, const VolumeSet& volumes, const FieldOf& field_of) {
    from = lifted(from, volumes, field_of);
    to = lifted(to, volumes, field_of);
    const auto hit = cast_world_ray(volumes, {from, to - from, length(to - from)}, {}, field_of);
    return hit && *hit;
}

}  // namespace

std::vector<double> damage_of(const Explosion& explosion, const PlannedEdit& plan,
                              const VolumeSet& volumes) {
    std::optional<EditedField> dug, standing;
    const FieldOf field_of = [&](const VolumeState& volume) -> const Field& {
        const auto found = std::ranges::find(plan.edits, volume.id(), &ResolvedEdit::volume);
        if (found == plan.edits.end()) return volume;
        const auto i = static_cast<std::size_t>(found - plan.edits.begin());
        return standing.emplace(dug.emplace(volume, plan.records[i]), plan.collapses[i].removal);
    };
    const double reach = explosion.damage_radius.value_or(2 * explosion.radius);
    std::vector<double> damage;
    for (const WorldPos target : explosion.targets) {
        const double share = 1 - length(target - explosion.centre) / reach;
        const bool is_hit = share > 0 && !is_sheltered(explosion.centre, target, volumes, field_of);
        damage.push_back(is_hit ? explosion.damage * share : 0);
    }
    return damage;
}

}  // namespace karst::detail
