#pragma once

#include "rules/resolve.hpp"

// The parts of resolving that only a paste has.
namespace karst::detail {

Box box_of(const Paste& paste);

/// The paste, moved as Paste::snaps asks onto the grid of the last of those volumes.
Paste snapped(Paste paste, std::span<const VolumeState* const> touched);

/// Whether it puts each volume's share of the copy back where that came from.
bool restores(const Paste& paste, const VolumeSet& volumes);

/// If `is_restoring`, the volume takes its own share and no other.
Replace to_replace(const Paste& paste, const VolumeState& volume, bool is_restoring);

/// Fails if the edit would put down a material that the volume lacks.
Result<> check_pasted_materials(const VoxelEdit& edit, const VolumeState& volume);

}  // namespace karst::detail
