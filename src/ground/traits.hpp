#pragma once

#include <karst/layout.hpp>

namespace karst::detail {

/// How the rest of the library treats a volume. Only this folder asks what kind of volume it is.
struct VolumeTraits {
    bool is_streamed = true;  ///< Its pieces come and go with the viewers.
    int coarsest_level = 8;   ///< Of detail: it is drawn no coarser from afar.
    /// It is one thing: meshed and sent whole, held up by itself, and of a limited size.
    bool is_object = false;
    bool is_movable = false;  ///< It is a body, or becomes one when it is carved.
    /// It broke off another volume. It is a body from the start, is saved with that volume, and is
    /// none of World::volumes.
    bool has_parent = false;
    bool is_saved = true;
    bool is_replicated = true;  ///< If not, each machine has its own, which no edit or query meets.
    bool is_editable = true;    ///< If not, it is only carved, and that is never undone.
    bool is_counted = true;     ///< In counts, yields and hashes.
    bool is_solid = true;       ///< If not, queries and smoke pass through it.
    bool drops_bodies = false;  ///< What is cut loose becomes a fragment, and not mere debris.
    bool shows_only_changes = false;  ///< The game draws the rest itself.
    bool has_tiles = false;
    bool has_lowest_layer = false;  ///< Which no player opens, as nothing may lie under it.
    /// All its sides but the top are cuts through ground that goes on, and no surface to a brush.
    bool has_cut_sides = false;
    bool has_owner = false;  ///< It may be a player's interior.
    double lifetime = 0;     ///< Seconds after which it ends; 0 if it stays.
};

/// `has_strength` is its palette's. It matters only to `drops_bodies`.
VolumeTraits traits_of(const VolumeDef& def, bool has_strength = false);

}  // namespace karst::detail
