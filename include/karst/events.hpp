#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <karst/geometry.hpp>
#include <karst/material.hpp>
#include <karst/mesh.hpp>
#include <karst/shapes.hpp>
#include <karst/smoke.hpp>
#include <karst/storage.hpp>

namespace karst {

/// Voxels of one volume changed, by any kind of edit, an undo, a redo or a reset. An undo has the
/// author of the step, and counts what comes back as built, so each author's amounts add up.
/// The volume's count changes by exactly `built − dug − fell`.
struct Edited {
    VolumeId volume;
    AuthorId author;
    Bounds bounds;            ///< Holds all that changed.
    std::int64_t voxels = 0;  ///< That opened, closed or changed their material.
    Amounts dug, built, fell;
    /// If the volume is a fragment, this alone is set: its rock was counted once, when it fell.
    Amounts carved;
    bool is_uncounted = false;  ///< As in EditResult.
};

/// A moment for particles and a sound. A hit that opens no rock has one too.
struct Cue {
    enum class Kind { dig, build, blast };

    Kind kind = Kind::dig;
    AuthorId author;
    VolumeId volume;
    WorldPos place = {};
    Vec3 normal = {};
    MaterialId material;
};

/// Rock that was cut off from every anchor, and has left its volume.
struct Fragment {
    VolumeId id;      ///< The volume that it now is. None if it vanished at once.
    VolumeId parent;  ///< That it broke off. Only an event has it.
    AuthorId author;  ///< Who cut it loose. Only an event has it.
    Amounts amounts;
    double mass = 0;       ///< Kilograms.
    WorldPos centre = {};  ///< Of mass.
    Vec3 velocity = {};
    bool is_cosmetic = false;
    bool is_resting = false;
};

struct SupplyChanged {
    AuthorId author;
    double supply = 0;  ///< What the digger has now.
    double change = 0;
};

/// A player has gone into an interior or come out. The game moves their character.
struct Teleport {
    AuthorId author;
    VolumeId interior;
    bool enters = true;
    Capsule body;  ///< Where they are now.
};

struct VolumeEvent {
    /// One that is loaded counts as added, and one that is unloaded or lost as removed.
    enum class Kind { added, moved, removed };

    Kind kind = Kind::added;
    VolumeId volume;
};

struct SaveEvent {
    enum class Kind {
        saved,           ///< All that changed before the save began would survive a power cut.
        write_failed,    ///< The changes are still in memory, and will be tried again.
        read_failed,     ///< Meshes wait for the storage, and calls that need it fail.
        damaged,         ///< A chunk shows as the layout has it; its bytes are kept in the save.
        held_elsewhere,  ///< Another shard has the volume, so this world does not, or no longer.
        layout_changed,  ///< World::create has migrated a volume or set the save aside.
        journaled,       ///< The storage lacks the changes, but the journal has them.
        replayed,        ///< World::create has written what the journal had to the storage.
        kept,            ///< Changes can no longer be saved, and are kept for `import_kept`.
        conflict,        ///< Another shard has written `key`. Its value stays; `value` is kept.
    };

    Kind kind = Kind::saved;
    std::string volume;   ///< Its name, if the event is of one.
    std::string message;  ///< For a log. Empty for `saved`.
    /// Of `saved`, `write_failed` and `journaled`. Each save holds all that the earlier ones were
    /// to.
    SaveId save;
    std::string key;             ///< Of a conflict, as given to World::set_data.
    std::optional<Bytes> value;  ///< Of a conflict: what this world had set.
};

/// Each list is in the order in which things happened. A client has `ready`, `volumes`, `reshaped`,
/// `smoke`, `cues`, its player's `supplies`, and in `edited` what the game did in its player's
/// name.
struct Events {
    std::vector<Edited> edited;
    std::vector<Cue> cues;
    std::vector<Fragment> fragments;

    std::vector<SupplyChanged> supplies;
    /// Viewers whose collision is now all in the batches: once after each is added, and again after
    /// it has moved to where there was none.
    std::vector<ViewerId> ready;
    std::vector<VolumeEvent> volumes;  ///< Fragments come and go too. A body's motion is no event.
    std::vector<SaveEvent> saves;
    std::vector<Teleport> teleports;
    /// Boxes in which what World::snapshot gives has changed, for a game's own navigation.
    std::vector<Bounds> reshaped;
    std::vector<SmokeEvent> smoke;
};

}  // namespace karst
