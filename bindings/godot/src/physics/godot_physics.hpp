#pragma once

#include <map>

#include <karst/foliage.hpp>
#include <karst/physics.hpp>

#include "physics/ground_colliders.hpp"

namespace karst::godot {

/// The metadata of a fragment's RigidBody3D that holds its id.
inline constexpr const char* fragment_meta = "karst_fragment";

/// Gives Karst's ground to Godot's physics as static bodies, and its bodies as RigidBody3D nodes.
/// Godot steps them by itself.
class GodotPhysics final : public Physics {
public:
    GodotPhysics(const gd::Node3D& parent, GroundColliders::FindNode find_node)
        : parent_(parent), ground_(parent, std::move(find_node)) {}

    void apply(const MeshBatch& ground) override { ground_.apply(ground); }
    void set_body(const Body& body, const BodyState& state) override;
    void set_state(const BodyState& state) override;
    void remove_body(VolumeId id) override;
    std::vector<BodyState> step(double seconds) override;
    std::vector<Contact> contacts(VolumeId body) const override;
    std::vector<Impact> impacts() const override { return impacts_; }

    void set_plot(const Plot& plot, const FoliageDef& type, std::uint32_t layer);
    void remove_plot(const PlotId& id) { plots_.erase(id); }
    /// Builds the ground in `urgent` and around its own bodies, and more until the deadline.
    void build_ground(std::vector<Sphere> urgent, std::chrono::steady_clock::time_point deadline);
    const GroundColliders& ground() const { return ground_; }
    /// Null unless the volume is a body.
    gd::RigidBody3D body_of(VolumeId id) const;
    /// The bodies that have moved since the last call.
    std::vector<VolumeId> take_moved() { return std::exchange(moved_, {}); }
    /// The bodies whose nodes the game has freed, or queued for that.
    std::vector<VolumeId> freed() const;
    /// Gives such a body a new node.
    void restore(VolumeId id);
    /// Wakes those of the game's bodies, and of its own, that lie near changes since the last call.
    void wake(std::span<const gd::RigidBody3D> others);

private:
    struct Moving {
        gd::OwnedNode<gd::RigidBody3D> node;
        std::int64_t shapes = 0;  ///< The id of their owner.
        Body body;
        BodyState last;
        double radius = 0;
        Transform still_at = {};
        double still_for = 0;  ///< Seconds for which it has stayed near there.
    };

    VolumeId volume_of(const gd::Object& collider) const;
    static bool has_settled(Moving& body, const Transform& now, double seconds);
    void note_impact(const Moving& body, const BodyState& now, double seconds);

    gd::Node3D parent_;
    GroundColliders ground_;
    std::map<PlotId, StaticCollider> plots_;
    std::map<VolumeId, Moving> bodies_;
    std::vector<VolumeId> moved_;
    std::vector<Sphere> changes_;
    std::vector<Impact> impacts_;
};

}  // namespace karst::godot
