#pragma once

#include <karst/physics.hpp>
#include <map>
#include <span>

#include "bodies/body_shape.hpp"
#include "bodies/fragment_set.hpp"
#include "stream/streamer.hpp"

namespace karst::detail {

/// Keeps the host's physics up with the volumes that move, and those with the physics. A body that
/// rests undisturbed costs an update nothing.
class BodySync {
public:
    /// `physics` and `workers` may be null.
    BodySync(VolumeSet& volumes, VolumeLoader& loader, Streamer& streamer, Physics* physics,
             JobSystem* workers)
        : volumes_(volumes),
          loader_(loader),
          streamer_(streamer),
          physics_(physics),
          workers_(workers) {}
    BodySync(const BodySync&) = delete;
    BodySync& operator=(const BodySync&) = delete;
    ~BodySync();

    void follow(const Commit& commit);
    void follow(const VolumeState& volume, VolumeChange change);
    /// Water has risen or sunk there.
    void follow_water(const Bounds& box);

    /// Before the streamer's update, which then brings the ground that they need. A client
    /// simulates only its own debris.
    void prepare(double seconds, bool is_authority);
    void step(double seconds);
    /// Builds all shapes now and asks for their ground. The next update then has no deadline.
    void finish();

    // What happened in the last step.
    std::span<const Impact> impacts() const { return impacts_; }
    std::span<const VolumeId> settled() const { return settled_; }
    std::span<const VolumeId> left_world() const { return left_world_; }

    bool has_physics() const { return physics_ != nullptr; }
    std::vector<Fragment> fragments();

    // In body_sync_forces.cpp.
    Result<> push(VolumeId id, Vec3 impulse, std::optional<WorldPos> at);
    /// The velocity and the spin that such a push would add. None if it is no body with a mass.
    std::optional<Motion> change_by(VolumeId id, Vec3 impulse, WorldPos at) const;
    /// Of any volume. One that is no body has those of the bodies that touch it.
    std::vector<Contact> contacts(VolumeId id) const;
    /// Moves a volume, and the bodies that it carries.
    Result<> move(VolumeId id, const Transform& place);

private:
    /// Why a body is to be tested for lying inside others.
    enum class Check {
        none,
        at_rest,
        sunk,       ///< It is moving, and its middle is in rock.
        disturbed,  ///< It is held until then.
    };

    struct Entry {
        Entry(const VolumeState& of, bool needs_hulls, std::uint64_t round)
            : volume(of), shape(of, needs_hulls), clear_at(round), place(of.frame().transform()) {}

        const VolumeState& volume;
        BodyShape shape;
        int builds_taken = 0;
        /// The round of collision after which its rock is no longer a part of the static ground.
        std::uint64_t clear_at;
        Transform place;               ///< Where the physics or this class last put it.
        std::optional<Sphere> ground;  ///< Within which it has asked for collision.
        Check check = Check::disturbed;
        int lifts_undisturbed = 0;  ///< In a row.
        /// Whether the physics has no hulls for it, or has some that hold its fragments.
        bool lacks_hulls = true;
        bool is_known = false;  ///< To the physics.
        bool is_held = true;
        bool is_displaced = false;  ///< Whether it has been put elsewhere since the last step.
        std::uint64_t told = 0;     ///< The pose revision that the physics has.
        Transform calm_place;       ///< In water: where it has stayed for `calm_seconds`.
        double calm_seconds = 0;

        bool is_shaped() const { return shape.is_current() && builds_taken == shape.builds(); }
        /// Around its centre of mass.
        Sphere sphere() const;
    };

    /// Rock that the physics will have after a round of collision.
    struct LateRock {
        Bounds box;
        std::uint64_t round;
    };

    /// Whether this machine decides where it is.
    bool is_own(const Entry& entry) const {
        return is_authority_ || !entry.volume.traits().is_replicated;
    }
    bool is_simulated(const Entry& entry) const { return is_own(entry) && !entry.volume.is_held(); }
    bool is_idle(const Entry& entry) const;
    void follow_pose(const VolumeState& volume);
    void forget(VolumeId id);
    void remove(VolumeId id);
    void pose(Entry& entry, const Motion& motion);

    void build_shapes(const Deadline& deadline);
    void take_shape(Entry& entry);
    /// Takes it out of the physics, and lets the ground around it go.
    void withdraw(Entry& entry);
    void keep_ground(Entry& entry, double seconds);
    bool may_move(const Entry& entry, double seconds, bool are_hulls_late) const;
    void tell_state(Entry& entry, bool is_held);
    void take(const BodyState& state);
    bool has_left_world(const BodyState& state) const;

    // In body_sync_water.cpp.
    void float_bodies(double seconds);

    // In body_sync_lifts.cpp.
    void note_new_rock(const VolumeState& volume, const VoxelBox& voxels);
    void disturb(const Bounds& box);
    void lift_buried(const Deadline& deadline);
    Result<> lift(Entry& entry);
    bool is_ground(const VolumeState& volume) const;

    // In body_sync_forces.cpp.
    std::vector<Contact> bare_contacts(VolumeId id) const;
    /// The bodies that rest mostly on the volume, or on each other and so on it.
    std::vector<VolumeId> load_of(VolumeId id) const;
    void carry(std::span<const VolumeId> load, const Transform& from, const Transform& to);
    /// Of the rock that lies that way from a place on the volume's surface.
    MaterialId material_at(VolumeId id, WorldPos place, Vec3 inward) const;
    template <class Touch>
    void add_materials(Touch& touch) const {
        if (!touch.material) touch.material = material_at(touch.body, touch.place, touch.normal);
        if (!touch.other_material)
            touch.other_material = material_at(touch.other, touch.place, -touch.normal);
    }

    VolumeSet& volumes_;
    VolumeLoader& loader_;
    Streamer& streamer_;
    Physics* physics_;
    JobSystem* workers_;
    bool is_authority_ = true;
    bool is_finishing_ = false;
    bool is_posing_ = false;  ///< Whether the pose that is being followed is one of its own.
    std::uint32_t updates_ = 0;
    std::map<VolumeId, Entry> entries_;
    std::map<VolumeId, Entry*> awake_;  ///< All but those that are idle.
    std::vector<LateRock> late_rock_;
    std::vector<Impact> impacts_;
    std::vector<VolumeId> settled_, left_world_;
};

}  // namespace karst::detail
