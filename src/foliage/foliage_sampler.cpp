#include "foliage/foliage_sampler.hpp"

#include "core/hash.hpp"

// Saves name scattered plants by their darts. Tests pin these by hash; a change needs a new
// version.
namespace karst::detail {
namespace {

/// One of the three numbers from 0 to 1 in a hash.
double fraction(std::uint64_t hash, int which) {
    constexpr std::uint64_t steps = 1 << PlantCandidate::bits;
    return (static_cast<double>(hash >> (which * PlantCandidate::bits) & (steps - 1)) + 0.5) /
           steps;
}

/// A viewer gets about a hundred plots, each quick to place and to upload. Those that collide are
/// smaller, since a character needs only what is beside it.
int plot_shift_of(const FoliageDef& type, double voxel_size) {
    constexpr double max_plants = 1024;
    int shift = type.collides ? 2 : 3;
    for (; shift > 0; --shift) {
        const double side = (chunk_side << shift) * voxel_size;
        if (side <= type.distance / 3 && side * side * type.density <= max_plants) break;
    }
    return shift;
}

/// Takes the Y axis to `to` by the shortest way.
Rotation tilt(Vec3 to) {
    if (to.y < -1 + 1e-9) return {1, 0, 0, 0};
    return unit({to.z, 0, -to.x, 1 + to.y});
}

}  // namespace

Vec3 PlantCandidate::point() const {
    const Vec3 inside{fraction(hash, 0), fraction(hash, 1), fraction(hash, 2)};
    return corner_of(voxels_of(chunk).min) + inside * chunk_side;
}

FoliageSampler::FoliageSampler(const VolumeView& volume, FoliageId type)
    : volume_(&volume),
      type_(type),
      seed_(hash_bytes(bytes_of(def().name), hash_bytes(bytes_of(volume.name()), def().seed))),
      darts_per_chunk_(def().density * volume.frame().voxel_size() * volume.frame().voxel_size() *
                       chunk_voxels),
      plot_shift_(plot_shift_of(def(), volume.frame().voxel_size())),
      up_(up_in(volume)),
      least_rise_(cos_degrees(def().max_slope) - 1e-9) {
    if (def().materials.empty()) materials_.set().reset(0);
    for (const std::string& name : def().materials)
        materials_.set(volume.palette().find(name).value);
}

bool FoliageSampler::may_come_from(const ChunkBox& box) const {
    if (darts_per_chunk_ > 0 && volume_->base().side(voxels_of(box).grown(band)) == Side::either) {
        return true;
    }
    return volume_->plants().any_in(volume_->id(), type_, box);
}

std::uint64_t FoliageSampler::seed_of(ChunkPos chunk) const {
    return combine(combine(combine(seed_, chunk.x), chunk.y), chunk.z);
}

std::uint64_t FoliageSampler::darts_in(ChunkPos chunk) const {
    return static_cast<std::uint64_t>(darts_per_chunk_ + fraction(seed_of(chunk), 0));
}

PlantPlacement FoliageSampler::root_of(const PlantCandidate& dart, const Spot& home) const {
    const std::uint64_t hash = scramble(dart.hash);
    const double spread = def().max_scale - def().min_scale;
    return {home.point, home.normal, 360 * fraction(hash, 0),
            def().min_scale + spread * fraction(hash, 1)};
}

bool FoliageSampler::suits_biome(const PlantCandidate& dart, const Spot& home) const {
    return fraction(scramble(dart.hash), 2) < volume_->base().plant_share(type_, home.point);
}

bool FoliageSampler::grows_on(const Spot& spot) const {
    return materials_[spot.material.value] && dot(spot.normal, up_) >= least_rise_ &&
           !volume_->base().is_bare(spot.point);
}

Plant FoliageSampler::stand(const PlantId& id, const PlantPlacement& root, const Spot& spot) const {
    const Frame& frame = volume_->frame();
    const Vec3 axis =
        def().stance == Stance::upright ? Vec3{0, 1, 0} : frame.transform().rotation * spot.normal;
    return {id, frame.to_world(spot.point) - axis * (def().depth * root.scale),
            tilt(axis) * Rotation::about({0, 1, 0}, root.turn), root.scale};
}

WorldPos FoliageSampler::foot_of(const Plant& plant) const {
    return plant.position + plant.rotation * Vec3{0, def().depth * plant.scale, 0};
}

std::vector<FoliageSampler> all_species(const VolumeView& volume) {
    std::vector<FoliageSampler> all;
    for (std::size_t type = 1; type <= volume.foliage().size(); ++type) {
        all.emplace_back(volume, FoliageId{static_cast<std::uint8_t>(type)});
    }
    return all;
}

}  // namespace karst::detail
