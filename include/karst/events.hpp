#pragma once

#include <cstdint>
#include <vector>

#include <karst/geometry.hpp>
#include <karst/material.hpp>
#include <karst/mesh.hpp>

namespace karst {

/// Voxels of one volume changed, by any kind of edit, an undo, a redo or a reset. An undo has the
/// author of the step, and counts what comes back as built, so each author's amounts add up.
struct Edited {
    VolumeId volume;
    AuthorId author;
    Bounds bounds;            ///< Holds all that changed.
    std::int64_t voxels = 0;  ///< That opened, closed or changed their material.
    Amounts dug, built, fell;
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
    FragmentId id;
    VolumeId volume;
    AuthorId author;  ///< Who cut it loose.
    Amounts amounts;
    double mass = 0;       ///< Kilograms.
    WorldPos centre = {};  ///< Of mass.
    Vec3 velocity = {};    ///< From the explosion that cut it loose, or zero.
    Surface surface;       ///< Where it stood.
};

struct SupplyChanged {
    AuthorId author;
    double supply = 0;  ///< What the digger has now.
    double change = 0;
};

/// Each list is in the order in which things happened. A client has only `ready`.
struct Events {
    std::vector<Edited> edited;
    std::vector<Cue> cues;
    std::vector<Fragment> fragments;
    /// Fragments that an undo has put back into their volume. A redo hands them over again,
    /// so remove these before you add `fragments`.
    std::vector<FragmentId> recalled;
    std::vector<SupplyChanged> supplies;
    /// Viewers whose collision is now all in the batches: once after each is added, and again after
    /// it has moved to where there was none.
    std::vector<ViewerId> ready;
};

}  // namespace karst
