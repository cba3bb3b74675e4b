#include "mover/mover_queries.hpp"

#include "core/bounds.hpp"
#include "foliage/plant_colliders.hpp"
#include "volume/queries.hpp"
#include "volume/query_filter.hpp"
#include "volume/voxel_difference.hpp"

namespace karst::detail {
namespace {

/// The world refuses a query from beyond its range of coordinates, where there is no rock either.
bool is_in_range(WorldPos point) { return contains(bounds_around({}, max_coordinate), point); }

}  // namespace

std::optional<Hit> MoverQueries::cast(WorldPos origin, Vec3 direction, double distance) {
    if (failure_ || !is_in_range(origin)) return {};
    const auto cast_anew = [&](const Ray& ray) { return nearer_own(ray, cast_at_rock(ray)); };
    if (direction.x != 0 || direction.z != 0) return cast_anew({origin, direction, distance});
    const std::span<Upright> uprights(uprights_);
    auto known = std::ranges::find_if(uprights, [&](const Upright& it) {
        return it.ray.origin == origin && it.ray.direction == direction &&
               it.ray.max_distance >= distance;
    });
    if (known == uprights.end()) {
        known = uprights.begin() + next_upright_++ % std::ssize(uprights);
        known->ray = {origin, direction, std::max(distance, direction.y < 0 ? least_drop_ : 0)};
        known->hit = cast_anew(known->ray);
    }
    return known->hit && known->hit->distance <= distance ? known->hit : std::nullopt;
}

std::optional<Hit> MoverQueries::cast_with_plants(WorldPos origin, Vec3 direction,
                                                  double distance) {
    // A long ray looks for ground, and plants stand near that.
    constexpr double longest = 64;
    const std::optional<Hit> rock = cast(origin, direction, distance);
    const double end = rock ? rock->distance : std::min(distance, longest);
    const double start = std::max(0.0, end - longest);
    const WorldPos from = origin + direction * start;
    const WorldPos to = origin + direction * end;
    std::optional<Hit> plant =
        first_contact(plants_in(joined({from, from}, {to, to})), {from, from, 0}, to - from);
    if (!plant) return rock;
    plant->distance = start + std::max(0.0, plant->distance);
    plant->point = origin + direction * plant->distance;
    return plant;
}

std::optional<Hit> MoverQueries::cast_past(VolumeId passed, const Ray& ray) {
    if (failure_ || !is_in_range(ray.origin)) return {};
    QueryFilter others{.pass_through = obstacles_.filter.pass_through};
    for (const VolumeView* volume : volumes_.along(ray.origin, ray.direction, ray.max_distance)) {
        if (volume->id() != passed && lets_meet(obstacles_.filter, *volume))
            others.volumes.push_back(volume->id());
    }
    if (others.volumes.empty()) return nearer_own(ray, {});
    return nearer_own(ray, value_of(cast_world_ray(volumes_, ray, others)));
}

NearRock* MoverQueries::near_rock(const Bounds& box) {
    // Enough for the rest of a usual step.
    constexpr double spare = 1;
    if (!near_ || !contains(*near_, box))
        near_rock_ =
            NearRock::around(volumes_, near_.emplace(grown(box, spare)), obstacles_.filter);
    return near_rock_.get();
}

std::optional<Hit> MoverQueries::cast_at_rock(const Ray& ray) {
    constexpr double longest_near = 4;
    const WorldPos end = ray.origin + ray.direction * std::min(ray.max_distance, longest_near);
    NearRock* near = ray.max_distance >= 0 && ray.max_distance <= longest_near
                         ? near_rock(joined({ray.origin, ray.origin}, {end, end}))
                         : nullptr;
    if (near != nullptr && near->takes(ray.max_distance))
        return near->cast({ray.origin, normalized(ray.direction), ray.max_distance});
    if (!obstacles_.filter.water) return value_of(cast_world_ray(volumes_, ray, obstacles_.filter));
    QueryFilter rock = obstacles_.filter;
    rock.water = false;
    return value_of(cast_world_ray(volumes_, ray, rock));
}

std::optional<Hit> MoverQueries::nearer_own(const Ray& ray, const std::optional<Hit>& rock) {
    if (!obstacles_.own_ground) return rock;
    std::optional<Hit> own = obstacles_.own_ground(
        {ray.origin, ray.direction, rock ? rock->distance : ray.max_distance});
    if (!own || value_of(find_patch(volumes_, own->point))) return rock;
    own->volume = {};
    return own;
}

bool MoverQueries::is_clear(const Capsule& space) {
    if (failure_ || !is_in_range(space.from) || !is_in_range(space.to)) return true;
    // With the rock at hand, the rays cost less than this.
    const Bounds axis = joined({space.from, space.from}, {space.to, space.to});
    if (obstacles_.own_ground || near_rock(grown(axis, space.radius)) != nullptr) return false;
    // A little wider, since an overlap takes curved rock for flat facets.
    const auto rock =
        overlap_world(volumes_, {space.from, space.to, space.radius * 1.1}, obstacles_.filter);
    return rock && !*rock;
}

bool MoverQueries::is_clear_around(WorldPos middle, double radius) {
    if (failure_ || obstacles_.own_ground) return false;
    const Vec3 reach{radius, 0, radius};
    const Bounds disc{middle - reach, middle + reach};
    NearRock* near = near_rock(disc);
    return near != nullptr && near->is_air(disc);
}

const std::vector<PlantCollider>& MoverQueries::plants_in(const Bounds& box) {
    // Enough for the rest of a usual step.
    constexpr double spare = 1.25;
    if (planted_ && contains(*planted_, box) && !failure_) return plants_;
    planted_ = grown(box, spare);
    plants_.clear();
    if (!failure_) plants_ = value_of(find_colliders(volumes_, *planted_, obstacles_.filter));
    return plants_;
}

std::optional<WaterSample> MoverQueries::water_at(WorldPos point) {
    if (volumes_.water() == nullptr || failure_ || !is_in_range(point)) return {};
    return value_of(volumes_.water()->at(volumes_, point));
}

const VolumeView* MoverQueries::volume(VolumeId id, WorldPos guess) const {
    for (const VolumeView* volume : volumes_.around(guess, 1)) {
        if (volume->id() == id) return volume;
    }
    if (!volumes_.require(id)) return nullptr;
    return volumes_.any([&](const VolumeView& volume) { return volume.id() == id; });
}

}  // namespace karst::detail
