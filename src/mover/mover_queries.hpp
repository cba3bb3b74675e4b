#pragma once

#include <array>
#include <optional>
#include <vector>

#include <karst/mover.hpp>

#include "volume/near_rock.hpp"

namespace karst::detail {

/// All that a mover can meet in one call: rock, plants and the game's own ground. After a query has
/// failed it meets nothing more, so every search ends, and the call must give `failure`.
class MoverQueries {
public:
    MoverQueries(const VolumeFinder& volumes, const MoverObstacles& obstacles)
        : volumes_(volumes), obstacles_(obstacles) {}

    const std::optional<Error>& failure() const { return failure_; }

    /// Meets rock and the game's ground, whose hits have no volume. The direction has unit length.
    std::optional<Hit> cast(WorldPos origin, Vec3 direction, double distance);
    /// Has rays that go down cast at least this far, since the next mostly asks for that.
    void set_least_drop(double metres) { least_drop_ = metres; }
    /// The same as `cast`, and it meets the plants too.
    std::optional<Hit> cast_with_plants(WorldPos origin, Vec3 direction, double distance);
    /// As `cast`, through one volume.
    std::optional<Hit> cast_past(VolumeId passed, const Ray& ray);
    /// If so, `cast` hits nothing within the capsule. It is much cheaper than a few rays.
    bool is_clear(const Capsule& space);
    /// The same for the level rays from one point. It is cheaper still, and often cannot tell.
    bool is_clear_around(WorldPos middle, double radius);
    /// At least the colliders that meet the box. They last until the next call.
    const std::vector<PlantCollider>& plants_in(const Bounds& box);

    std::optional<WaterSample> water_at(WorldPos point);

    /// Null if there is none. It is found sooner if it is at `guess`.
    const VolumeView* volume(VolumeId id, WorldPos guess) const;

private:
    /// A step asks several times for the floor and the ceiling of one place.
    struct Upright {
        Ray ray{.max_distance = -1};
        std::optional<Hit> hit;
    };

    template <class T>
    T value_of(Result<T> result) {
        if (result) return *std::move(result);
        if (!failure_) failure_ = result.error();
        return {};
    }
    /// Null where the world must be asked.
    NearRock* near_rock(const Bounds& box);
    std::optional<Hit> cast_at_rock(const Ray& ray);
    std::optional<Hit> nearer_own(const Ray& ray, const std::optional<Hit>& rock);

    const VolumeFinder& volumes_;
    const MoverObstacles& obstacles_;
    std::optional<Error> failure_;
    double least_drop_ = 0;
    std::array<Upright, 8> uprights_;
    std::ptrdiff_t next_upright_ = 0;
    std::optional<Bounds> near_;  ///< The box of `near_rock_`.
    std::unique_ptr<NearRock> near_rock_;
    std::optional<Bounds> planted_;  ///< The box of `plants_`.
    std::vector<PlantCollider> plants_;
};

}  // namespace karst::detail
