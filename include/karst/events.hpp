#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <karst/geometry.hpp>
#include <karst/material.hpp>
#include <karst/mesh.hpp>
#include <karst/physics.hpp>
#include <karst/shapes.hpp>
#include <karst/smoke.hpp>
#include <karst/storage.hpp>
#include <karst/structure.hpp>

namespace karst {

/// Voxels of one volume changed, by an edit, an undo, a redo or a reset. The volume's count changes
/// by exactly `built − dug − fell`. An undo has the author of the edit that it undoes, and counts
/// restored rock as built, so each author's amounts add up.
struct Edited {
    VolumeId volume;           ///< An edit that changes several volumes has an event for each.
    AuthorId author;           ///< The digger that made the change; zero for the game itself.
    Bounds bounds;             ///< Encloses all that changed.
    std::int64_t voxels = 0;   ///< How many were removed, added or given another material.
    Amounts dug, built, fell;  ///< As the EditResult fields of these names.
    /// Rock removed from a fragment. The other amounts are then empty, because the rock was already
    /// counted when it fell.
    Amounts carved;
    bool is_uncounted = false;  ///< As in EditResult.
};

/// Tells the game to play particles and a sound. A hit that removes no rock has a cue too.
struct Cue {
    /// Which effect to play.
    enum class Kind {
        dig,    ///< A dig or a brush hit rock.
        build,  ///< A build was made.
        blast,  ///< An explosion went off.
    };

    Kind kind = Kind::dig;  ///< The sort of edit that caused it.
    AuthorId author;        ///< The digger that caused it; zero for the game itself.
    VolumeId volume;        ///< The volume that was hit; zero if an explosion hit none.
    WorldPos place = {};    ///< The centre of the edit's shape.
    Vec3 normal = {};       ///< The direction out of the ground there, for aiming particles.
    MaterialId material;    ///< The material to take colours and sounds from.
};

/// Rock that was cut off from every anchor, and has left its volume.
struct Fragment {
    VolumeId id;               ///< The fragment's own volume. Zero if it vanished at once.
    VolumeId parent;           ///< The volume that it broke off. Set only in Events::fragments.
    AuthorId author;           ///< The digger that cut it loose. Set only in Events::fragments.
    Amounts amounts;           ///< Its rock, by material.
    double mass = 0;           ///< Kilograms.
    WorldPos centre = {};      ///< Its centre of mass.
    Vec3 velocity = {};        ///< Metres a second.
    bool is_cosmetic = false;  ///< True for debris that each machine makes for itself.
    bool is_resting = false;   ///< True once the physics engine has put it to sleep.
};

/// A player's building supply changed. See SupplyDef.
struct SupplyChanged {
    AuthorId author;    ///< The player's digger.
    double supply = 0;  ///< The new total.
    double change = 0;  ///< Positive for a gain, negative for a cost.
};

/// A player has entered or left an interior. The game must move their character.
struct Teleport {
    AuthorId author;     ///< The player's digger.
    VolumeId interior;   ///< The interior that they entered or left.
    bool enters = true;  ///< False if they left.
    Capsule body;        ///< Their body at its new position.
};

/// A volume was added to the world, moved or removed.
struct VolumeEvent {
    /// What happened to the volume.
    enum class Kind {
        added,    ///< It was added or loaded, or came into a client's range.
        moved,    ///< It was given another place. A rigid body's motion raises no event.
        removed,  ///< It was removed, unloaded or lost to another shard, or left a client's range.
    };

    Kind kind = Kind::added;  ///< A redefined volume is removed, and added under a new id.
    VolumeId volume;          ///< World::volume no longer finds one that was removed.
};

/// A save finished or failed, or the storage needs attention.
struct SaveEvent {
    /// What happened. docs/saving.md says what to do about each.
    enum class Kind {
        saved,           ///< All that changed before the save began would survive a power cut.
        write_failed,    ///< The changes are still in memory, and will be tried again.
        read_failed,     ///< Meshing waits for the storage, and calls that need it fail.
        damaged,         ///< A stored chunk is corrupt, and shows unedited. Its bytes stay.
        held_elsewhere,  ///< Another shard has the volume, so this world cannot have it.
        layout_changed,  ///< World::create has migrated a volume or set the save aside.
        journaled,       ///< The changes are safe in the journal, but not yet in the storage.
        replayed,        ///< World::create has written the journal's changes to the storage.
        kept,            ///< Changes can no longer be saved, and are kept for `import_kept`.
        conflict,        ///< Another shard has written `key`. Its value stays; `value` is kept.
    };

    Kind kind = Kind::saved;  ///< Decides which of the other fields are set.
    std::string volume;       ///< The name of the volume concerned, or empty.
    std::string message;      ///< For a log. Empty for `saved`.
    /// For `saved`, `write_failed` and `journaled`: which save. Each save includes the changes of
    /// all earlier ones, even of those that failed.
    SaveId save;
    std::string key;             ///< For `conflict`: the key that was given to World::set_data.
    std::optional<Bytes> value;  ///< For `conflict`: the value that this world had set.
};

/// What happened in a world between two updates. Each list is in order of time. A client gets only
/// `ready`, `volumes`, `reshaped`, `smoke`, `cues`, `stress`, `impacts`, its own player's
/// `supplies`, and in `edited` the edits that the server's game made in that player's name.
struct Events {
    std::vector<Edited> edited;       ///< Changes to voxels; pay rewards from these.
    std::vector<Cue> cues;            ///< Particles and sounds to play.
    std::vector<Fragment> fragments;  ///< Rock that broke off.

    std::vector<SupplyChanged> supplies;  ///< Changes to players' building supply.
    /// Viewers whose collision meshes have all been delivered. A viewer is listed once after it is
    /// added, and again after it jumps to ground that had no collision.
    std::vector<ViewerId> ready;
    std::vector<VolumeEvent> volumes;  ///< Includes fragments that appear and vanish.
    std::vector<SaveEvent> saves;      ///< Finished saves, and storage problems.
    std::vector<Teleport> teleports;   ///< Players whom the game must move.
    /// Boxes in which walkable ground changed. Rebuild your navmesh there from World::snapshot.
    std::vector<Bounds> reshaped;
    std::vector<SmokeEvent> smoke;    ///< Clouds that entered a new phase.
    std::vector<StressEvent> stress;  ///< Overloaded rock that is about to break, or has broken.
    std::vector<Impact> impacts;      ///< Bodies that hit something.
    /// Bodies that fell out of the world. Each has been removed, and is in `volumes` too.
    std::vector<VolumeId> left_world;
};

}  // namespace karst
