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

/// A point at which a body touches something.
struct Contact {
    VolumeId body;        ///< The volume whose contacts were asked for.
    VolumeId other;       ///< The ground or the body that it touches; zero for the game's own.
    WorldPos place = {};  ///< Where they touch.
    Vec3 normal = {};     ///< Of unit length, out of `other` and toward `body`.
    double force = 0;     ///< Newtons with which `other` presses on `body`, along the normal.
    /// The rock of each there, as an id in its own palette. Zero for the game's own.
    MaterialId material, other_material;
};

/// A body has hit the ground or another body. One blow is one impact, however many points touch.
struct Impact {
    VolumeId body;        ///< The faster of the two; zero for a body of the game's own.
    VolumeId other;       ///< What it hit; zero for the game's own ground or body.
    WorldPos place = {};  ///< The middle of the points that took the blow.
    Vec3 normal = {};     ///< Of unit length, out of `other` and toward `body`.
    double impulse = 0;   ///< Newton seconds along the normal.
    double speed = 0;     ///< Metres a second at which they approached each other there.
    /// The rock of each there, as an id in its own palette. Zero for the game's own.
    MaterialId material, other_material;
    bool is_cosmetic = false;  ///< True if the body is debris that each machine makes for itself.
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
    /// Changes a body that was pushed, thrown, moved, lifted, held or released.
    virtual void set_state(const BodyState& state) = 0;
    /// Removes a body that `set_body` added.
    virtual void remove_body(VolumeId id) = 0;
    /// Advances the simulation. Returns the states of the bodies that are moving, and of those that
    /// came to rest.
    virtual std::vector<BodyState> step(double seconds) = 0;

    /// What a body touched in the last step that it was awake in. Karst fills in the materials that
    /// are zero. With no contacts, a volume that the game moves carries no load.
    virtual std::vector<Contact> contacts([[maybe_unused]] VolumeId body) const { return {}; }
    /// The impacts of the last `step`. Karst fills in the materials that are zero.
    virtual std::vector<Impact> impacts() const { return {}; }
    /// Whether Karst's bodies collide with volumes of that VolumeDef::collision_layer. Karst lifts
    /// a body out of the volumes that it collides with, and out of no others.
    virtual bool collides_with([[maybe_unused]] std::uint32_t layer) const { return true; }
};

}  // namespace karst
