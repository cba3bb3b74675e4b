#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>

#include <karst/world.hpp>

class btCollisionObject;
class btDiscreteDynamicsWorld;

namespace karst {

inline constexpr std::uint32_t all_layers = 0xffffffff;

struct BulletDef {
    Vec3 gravity = {0, -9.81, 0};
    double max_speed = 60;                 ///< Of Karst's bodies, in metres a second.
    std::uint32_t body_mask = all_layers;  ///< The layers that Karst's bodies collide with.
};

/// A hit on anything but voxels has no volume and no material.
struct BulletHit : Hit {
    const btCollisionObject* object = nullptr;  ///< If it is one that the game has added.
};

/// Moves a world's bodies with Bullet, in double precision and in steps of 1/60 s. One call of
/// `step` makes 15 at most, and drops the rest of its time. A layer is a Bullet filter group.
class BulletPhysics final : public Physics {
public:
    explicit BulletPhysics(const BulletDef& def = {});
    ~BulletPhysics() override;

    /// For the game's own bodies, which it must take out again. World::update steps it.
    btDiscreteDynamicsWorld& dynamics();

    /// The game's own ground, in place of the last; both of its sides are solid. Nothing meets it
    /// where `is_hole` says so, which for patches is where World::patch_at finds one.
    Result<> set_ground(const TriangleMesh& mesh, std::function<bool(WorldPos)> is_hole = {},
                        std::uint32_t layer = 1);

    /// The nearer of the world's rock, and of the game's own ground and bodies on those layers.
    Result<std::optional<BulletHit>> ray(const World& world, const Ray& ray,
                                         const QueryFilter& filter = {},
                                         std::uint32_t layers = all_layers) const;
    /// Whether the game's own ground or bodies on those layers lie between two points.
    bool crosses(WorldPos from, WorldPos to, std::uint32_t layers = all_layers) const;

    /// For Smoke::set_obstacles: as `crosses`, and true inside a convex body too. It must not
    /// outlive this.
    SmokeObstacles smoke_obstacles(std::uint32_t layers = all_layers) const;

    void apply(const MeshBatch& ground) override;
    void set_body(const Body& body, const BodyState& state) override;
    void set_state(const BodyState& state) override;
    void remove_body(VolumeId id) override;
    std::vector<BodyState> step(double seconds) override;

private:
    struct Parts;
    std::unique_ptr<Parts> parts_;
};

}  // namespace karst
