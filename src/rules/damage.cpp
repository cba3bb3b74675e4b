#include "rules/damage.hpp"

#include "edit/edited_field.hpp"
#include "volume/queries.hpp"

namespace karst::detail {
namespace {

/// A point on the ground, moved just clear of it, so that the ground does not shelter what stands
/// on it.
Result<WorldPos> lifted(WorldPos point, const VolumeSet& volumes, const FieldOf& field_of) {
    const Result<Sample> sample = sample_world(volumes.finder(), point, field_of);
    if (!sample) return sample.error();
    if (!sample->volume) return point;
    const double clearance = volumes[sample->volume].frame().voxel_size() / 4;
    if (sample->distance > clearance || sample->distance < -2 * clearance) return point;
    return point + sample->normal * (clearance - sample->distance);
}

Result<bool> is_sheltered(WorldPos blast, WorldPos target, const VolumeSet& volumes,
                          const FieldOf& field_of) {
    const Result<WorldPos> from = lifted(blast, volumes, field_of);
    const Result<WorldPos> to = from ? lifted(target, volumes, field_of) : from;
    if (!to) return to.error();
    const Ray ray{*from, *to - *from, length(*to - *from)};
    const auto hit = cast_world_ray(volumes.finder(), ray, {}, field_of);
    // A target at the very centre gives the ray no direction.
    if (!hit && is_unread(hit.error())) return hit.error();
    return hit && *hit;
}

}  // namespace

Result<std::vector<double>> damage_of(const Explosion& explosion, const PlannedEdit& plan,
                                      const VolumeSet& volumes) {
    std::optional<EditedField> dug, standing;
    const FieldOf field_of = [&](const PinnedVoxels& own) -> const PagedField& {
        const auto found = std::ranges::find(plan.edits, own.volume().id(), &ResolvedEdit::volume);
        const auto fall =
            std::ranges::find(plan.collapses, own.volume().id(), &PlannedEdit::Collapse::volume);
        const PagedField* field = &own;
        if (found != plan.edits.end()) {
            const auto i = static_cast<std::size_t>(found - plan.edits.begin());
            field = &dug.emplace(own, plan.records[i]);
        }
        return fall != plan.collapses.end() ? standing.emplace(*field, fall->removal) : *field;
    };
    std::vector<double> damage;
    for (const WorldPos target : explosion.targets) {
        const double share = 1 - length(target - explosion.centre) / reach_of(explosion);
        const Result<bool> is_safe =
            share > 0 ? is_sheltered(explosion.centre, target, volumes, field_of) : true;
        if (!is_safe) return is_safe.error();
        damage.push_back(*is_safe ? 0 : explosion.damage * share);
    }
    return damage;
}

}  // namespace karst::detail
