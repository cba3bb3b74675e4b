#pragma once

#include <cstdint>
#include <karst/geometry.hpp>
#include <karst/ids.hpp>
#include <karst/mesh.hpp>
#include <vector>

namespace karst {

/// The shape and the mass of a volume that moves. Places are metres along the volume's own axes,
/// from its centre.
struct Body {
    VolumeId id;
    /// Each is the convex hull of its points. A concave body has several, and 16 at most.
    std::vector<std::vector<Vec3>> hulls;
    double mass = 0;   ///< Kilograms.
    Vec3 centre = {};  ///< Of mass.
    /// The inertia tensor about that, in kg m²: xx, yy and zz, and then yz, zx and xy.
    Vec3 moments = {}, products = {};
    double friction = 0.7;
    std::uint32_t collision_layer = 1;  ///< VolumeDef::collision_layer.
    bool is_cosmetic = false;  ///< If so it collides only with static ground, and pushes nothing.
};

struct BodyState {
    enum class Mode {
        moving,
        resting,  ///< The physics has put it to sleep.
        held,     ///< Karst places it: its ground is not ready, or a server moves it.
    };

    VolumeId id;
    Transform transform = {};  ///< Of the volume, and not of its centre of mass.
    Vec3 velocity = {};        ///< Of its centre of mass, in metres a second.
    Vec3 spin = {};            ///< Radians a second about the world's axes.
    Mode mode = Mode::moving;
};

/// The host's physics engine. World::update calls it, in metres with Y up whatever MeshOutput says.
/// It must wake the bodies that touch a piece or a body that changes or goes.
class Physics {
public:
    virtual ~Physics() = default;

    /// Static collision: around bodies, and around the viewers that ask for it. A patch comes
    /// whole.
    virtual void apply(const MeshBatch& ground) = 0;
    /// Adds a body, or replaces the one with its id.
    virtual void set_body(const Body& body, const BodyState& state) = 0;
    virtual void set_state(const BodyState& state) = 0;
    virtual void remove_body(VolumeId id) = 0;
    /// Lets time pass. Gives the states of the bodies that move, and of those that came to rest.
    virtual std::vector<BodyState> step(double seconds) = 0;
};

}  // namespace karst
