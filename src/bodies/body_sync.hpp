#pragma once

#include <karst/physics.hpp>
#include <map>

#include "bodies/body_shape.hpp"
#include "bodies/fragment_set.hpp"
#include "stream/streamer.hpp"

namespace karst::detail {

/// Keeps the host's physics up with the volumes that move, and those with the physics.
class BodySync {
public:
    /// `physics` may be null.
    BodySync(VolumeSet& volumes, Streamer& streamer, FragmentSet& fragment_set, Physics* physics)
        : volumes_(volumes), streamer_(streamer), fragment_set_(fragment_set), physics_(physics) {}
    BodySync(const BodySync&) = delete;
    BodySync& operator=(const BodySync&) = delete;
    ~BodySync();

    void follow(const Commit& commit);
    void follow(const VolumeState& volume, VolumeChange change);

    /// Before the streamer's update, which then brings the ground that they need. A client
    /// simulates only its own debris.
    void prepare(bool is_authority);
    void step(double seconds);

    bool has_physics() const { return physics_ != nullptr; }
    std::vector<Fragment> fragments();

private:
    struct Entry {
        Entry(const VolumeState& of, std::uint64_t round)
            : volume(of), shape(of), clear_at(round) {}

        const VolumeState& volume;
        BodyShape shape;
        /// The round of collision after which its rock is no longer a part of the static ground.
        std::uint64_t clear_at;
        double radius = 0;  ///< Metres around its centre of mass.
        bool is_simulated = false;
        bool is_reshaped = true;
        bool is_known = false;  ///< To the physics.
        bool is_held = true;
        std::uint64_t told = 0;  ///< The pose revision that the physics has.
    };

    void forget(VolumeId id);

    void reshape(Entry& entry);
    /// Takes it out of the physics, and lets the ground around it go.
    void withdraw(Entry& entry);
    bool has_ground(const Entry& entry, double seconds) const;
    BodyState state_of(const Entry& entry) const;
    void take(const BodyState& state, double lowest);

    VolumeSet& volumes_;
    Streamer& streamer_;
    FragmentSet& fragment_set_;
    Physics* physics_;
    std::map<VolumeId, Entry> entries_;
};

}  // namespace karst::detail
