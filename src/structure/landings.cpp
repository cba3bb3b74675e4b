#include "structure/landings.hpp"

#include <numbers>

#include "field/grid.hpp"
#include "field/sampling.hpp"

namespace karst::detail {
namespace {

/// Metres a second: that of a drop of half a metre.
constexpr double slowest_landing = 3;
constexpr double seconds_of_a_blow = 0.05;

/// Of a blow's energy, what goes into crushing the ground.
constexpr double share_for_dent = 0.5;
constexpr double dent_depth_per_radius = 1.0 / 3;
constexpr int most_dents = 4;  ///< In one update.
// In voxels.
constexpr double least_dent_radius = 1.5, greatest_dent_radius = 16;

/// Boxes around the points that took a blow. Each is so large that the force would not tear it out
/// by itself, or else every landing would only chip a corner.
std::vector<VoxelBox> struck_boxes(const VolumeState& body, std::span<const WorldPos> points,
                                   double force, const Strength& strength) {
    const Frame& frame = body.frame();
    const double area =
        force / static_cast<double>(points.size()) / (strength.tension * pascals_per_megapascal);
    const double longest = std::ranges::max(parts(corner_of(body.bounds().size())));
    const int reach = static_cast<int>(
        std::max(2.0, std::min(std::sqrt(area) / 2 / frame.voxel_size(), longest / 8)));
    std::vector<VoxelBox> boxes;
    boxes.reserve(points.size());
    for (const WorldPos point : points)
        boxes.push_back(VoxelBox::of(voxel_at(frame.to_voxels(point))).grown(reach));
    return boxes;
}

Solid dent_of(const Frame& frame, const Impact& impact, double radius) {
    const Vec3 normal = frame.transform().rotation.inverse() * impact.normal;
    // Half a turn about the axis between the two takes Y to the normal, or to its opposite.
    const Vec3 axis = normalized(Vec3{.y = normal.y < 0 ? -1.0 : 1.0} + normal);
    return Solid::of(Solid::Kind::ellipsoid, frame.to_voxels(impact.place),
                     {radius, radius * dent_depth_per_radius, radius},
                     {.x = axis.x, .y = axis.y, .z = axis.z, .w = 0});
}

/// Whether it would take only rock that is crushed at `pressure`, and leave the lowest layer whole.
bool yields(const VolumeState& ground, const Solid& dent, double pressure) {
    const VoxelBox box = dent.box() & ground.bounds();
    const Result<PinnedVoxels> voxels = ground.pin(box);
    if (box.empty() || !voxels) return false;
    std::vector<Steps> distance(static_cast<std::size_t>(box.count()) + GridView::slack, deep_air);
    add_solid(dent, box, distance.data());
    VoxelCursor cursor(*voxels);
    bool is_soft = true;
    auto next = distance.begin();
    box.for_each([&](VoxelPos voxel) {
        if (*next++ > 0) return;
        const std::uint8_t material = cursor.chunk_at(voxel).material[index_in_chunk(voxel)];
        if (material == 0) return;
        is_soft = is_soft && ground.palette().strength(material).compression < pressure &&
                  (voxel.y > ground.bounds().min.y || !ground.traits().has_lowest_layer);
    });
    return is_soft;
}

/// A host's physics may name any material.
std::optional<Strength> strength_of(const VolumeState& volume, MaterialId material) {
    const auto& materials = volume.palette().materials();
    if (!material || material.value > materials.size()) return std::nullopt;
    return materials[material.value - 1U].strength;
}

}  // namespace

void Landings::follow_impacts() {
    if (!solver_.is_active()) return;
    int dents = 0;
    for (const Impact& impact : bodies_.impacts()) {
        if (impact.is_cosmetic || !(impact.speed >= slowest_landing) ||
            !std::isfinite(impact.impulse * impact.speed * length(impact.normal)))
            continue;
        const VolumeState *body = volumes_.find(impact.body), *other = volumes_.find(impact.other);
        if (body != nullptr) load_body(*body, impact, impact.normal * impact.impulse);
        if (other == nullptr) continue;
        if (other->motion()) {
            load_body(*other, impact, impact.normal * -impact.impulse);
        } else if (body != nullptr && !other->traits().is_object && dents < most_dents) {
            dents += dent_ground(*other, *body, impact) ? 1 : 0;
        }
    }
}

void Landings::load_body(const VolumeState& body, const Impact& impact, Vec3 impulse) {
    const bool is_first = body.id() == impact.body;
    const std::optional<Strength> strength =
        strength_of(body, is_first ? impact.material : impact.other_material);
    if (!body.palette().has_strength() || body.is_held()) return;
    const Vec3 force = impulse / seconds_of_a_blow;
    const std::optional<Motion> change = bodies_.change_by(body.id(), force, impact.place);
    if (!change) return;

    std::vector<WorldPos> points;
    for (const Contact& contact : bodies_.contacts(body.id())) {
        if (contact.other == (is_first ? impact.other : impact.body) && contact.force > 0)
            points.push_back(contact.place);
    }
    if (points.empty()) points.push_back(impact.place);
    // Each part of it resists the change with its inertia.
    const Frame& frame = body.frame();
    const Rotation inward = frame.transform().rotation.inverse();
    solver_.add_landing(
        {.body = body.id(),
         .held = struck_boxes(body, points, length(force), strength.value_or(Strength{})),
         .acceleration = inward * -change->state.velocity,
         .centre = frame.to_voxels(frame.transform().to_world(change->centre)),
         .spin_up = inward * change->state.spin * -frame.voxel_size()},
        hooks_.cause_of(impact.body));
}

bool Landings::dent_ground(const VolumeState& ground, const VolumeState& body,
                           const Impact& impact) {
    const std::optional<Strength> soil = strength_of(ground, impact.other_material);
    const std::optional<Strength> rock = strength_of(body, impact.material);
    // Ground that is not much the softer of the two leaves the breaking to the body.
    const double pressure = rock ? rock->compression / 2 : std::numeric_limits<double>::max();
    if (!soil || soil->compression >= pressure) return false;

    const double edge = ground.frame().voxel_size();
    const double energy = impact.impulse * impact.speed / 2;
    const double cubic_metres =
        share_for_dent * energy / (soil->compression * pascals_per_megapascal);
    const double cubed_radius = cubic_metres / (std::numbers::pi * 2 / 3 * dent_depth_per_radius);
    // The largest that the energy pays for, in steps of a tenth.
    for (double radius = greatest_dent_radius; radius >= least_dent_radius; radius *= 0.9) {
        const double metres = radius * edge;
        if (metres * metres * metres > cubed_radius) continue;
        const Solid dent = dent_of(ground.frame(), impact, radius);
        if (!yields(ground, dent, pressure)) continue;
        const Result<bool> changed = hooks_.crack(ground.id(), {dent}, hooks_.cause_of(body.id()));
        return changed && *changed;
    }
    return false;
}

}  // namespace karst::detail
