#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include <karst/world.hpp>

class btCollisionObject;
class btDiscreteDynamicsWorld;
class btRigidBody;

namespace karst {

/// A collision mask that matches every layer.
inline constexpr std::uint32_t all_layers = 0xffffffff;

/// The settings of a BulletPhysics.
struct BulletDef {
    Vec3 gravity = {0, -9.81, 0};  ///< Metres a second squared.
    double max_speed = 60;         ///< The speed limit for Karst's bodies, in metres a second.
    std::uint32_t body_mask = all_layers;  ///< The layers that Karst's bodies collide with.
    /// Seconds of real time after which a call of `step` begins no further step, and drops the rest
    /// of its time. It always makes the first. With infinity, no result depends on the clock.
    double budget = 0.015;
};

/// A raycast hit. Its volume and material are zero unless it is on voxels.
struct BulletHit : Hit {
    const btCollisionObject* object = nullptr;  ///< Set if the game's own Bullet object was hit.
};

/// Simulates a world's rigid bodies with Bullet, in double precision and in steps of 1/60 s. One
/// call of `step` makes at most 15 steps, and drops the rest of its time. A collision layer is a
/// Bullet filter group.
class BulletPhysics final : public Physics {
public:
    /// Makes an empty simulation, to be given to WorldOptions::physics.
    explicit BulletPhysics(const BulletDef& def = {});
    ~BulletPhysics() override;

    /// The Bullet world, for adding the game's own bodies, which the game must remove again. Do not
    /// step it: World::update does.
    btDiscreteDynamicsWorld& dynamics();
    /// Bullet's own body for a fragment or an object, for joints and forces; null until an update
    /// has given it hulls. Its origin is the centre of mass, and its axes are the principal ones. A
    /// carve keeps the same body, and moves the frames of its joints so that they stay in place.
    /// When the volume goes or stops being a body, this and its joints are taken out of `dynamics`.
    /// Keep the pointer for as long as a joint refers to it.
    std::shared_ptr<btRigidBody> rigid_body(VolumeId id);

    /// Sets the game's own static ground, solid from both sides, and replaces any earlier one.
    /// Nothing collides with it where `is_hole` returns true; for patches, ask World::patch_at
    /// there.
    Result<> set_ground(const TriangleMesh& mesh, std::function<bool(WorldPos)> is_hole = {},
                        std::uint32_t layer = 1);

    /// A raycast against the world's rock, and against the game's own ground and bodies on
    /// `layers`. Returns the nearest hit.
    Result<std::optional<BulletHit>> ray(const World& world, const Ray& ray,
                                         const QueryFilter& filter = {},
                                         std::uint32_t layers = all_layers) const;
    /// Whether the game's own ground or bodies on those layers lie between two points.
    bool crosses(WorldPos from, WorldPos to, std::uint32_t layers = all_layers) const;

    /// A callback for Smoke::set_obstacles: like `crosses`, but also true inside a convex body. It
    /// must not outlive this object.
    SmokeObstacles smoke_obstacles(std::uint32_t layers = all_layers) const;

    void apply(const MeshBatch& ground) override;
    void set_body(const Body& body, const BodyState& state) override;
    void set_state(const BodyState& state) override;
    void remove_body(VolumeId id) override;
    std::vector<BodyState> step(double seconds) override;
    std::vector<Contact> contacts(VolumeId body) const override;
    std::vector<Impact> impacts() const override;
    bool collides_with(std::uint32_t layer) const override;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace karst
