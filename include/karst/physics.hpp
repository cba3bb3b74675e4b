#pragma once

#include <cstdint>
#include <karst/geometry.hpp>
#include <karst/ids.hpp>
#include <karst/mesh.hpp>
#include <vector>

namespace karst {

/// The shape and mass of a volume that moves as a rigid body. Points are in metres from the
/// volume's centre, along its own axes.
struct Body {
    VolumeId id;  ///< The volume that this body moves.
    /// Convex hulls, each given by its points. A concave body has several, up to 16.
    std::vector<std::vector<Vec3>> hulls;
    double mass = 0;   ///< Kilograms.
    Vec3 centre = {};  ///< The centre of mass.
    /// The inertia tensor about the centre of mass, in kg m². `moments` is xx, yy and zz;
    /// `products` is yz, zx and xy.
    Vec3 moments = {}, products = {};
    double friction = 0.7;              ///< The MaterialDef::friction of its most common material.
    std::uint32_t collision_layer = 1;  ///< VolumeDef::collision_layer.
    /// If true, it collides only with static ground, and pushes nothing.
    bool is_cosmetic = false;
};

/// The pose and velocity of a rigid body.
struct BodyState {
    /// Who moves the body.
    enum class Mode {
        moving,   ///< The physics engine simulates it.
        resting,  ///< The physics engine has put it to sleep.
        held,     ///< Kinematic: Karst places it, as its ground is not ready or a server moves it.
    };

    VolumeId id;               ///< The Body::id that this state belongs to.
    Transform transform = {};  ///< The pose of the volume's centre, not of the centre of mass.
    Vec3 velocity = {};        ///< Of its centre of mass, in metres a second.
    Vec3 spin = {};            ///< Angular velocity, in radians a second about the world's axes.
    Mode mode = Mode::moving;  ///< Physics::step reports `moving` or `resting`.
};

/// Connects the game's physics engine. World::update calls it, in metres with Y up whatever
/// MeshOutput says. It must wake the bodies that touch a piece or a body that changes or is
/// removed.
class Physics {
public:
    virtual ~Physics() = default;

    /// Updates the static collision meshes around bodies, and around viewers that ask for
    /// collision. A patch is delivered whole, including its unedited ground.
    virtual void apply(const MeshBatch& ground) = 0;
    /// Adds a body, or replaces the one with its id.
    virtual void set_body(const Body& body, const BodyState& state) = 0;
    /// Changes a body that was thrown by a blast, moved, held or released.
    virtual void set_state(const BodyState& state) = 0;
    /// Removes a body that `set_body` added.
    virtual void remove_body(VolumeId id) = 0;
    /// Advances the simulation. Returns the states of the bodies that are moving, and of those that
    /// came to rest.
    virtual std::vector<BodyState> step(double seconds) = 0;
};

}  // namespace karst
