#pragma once

#include "sandbox/render/gpu_piece.hpp"

namespace karst::sandbox {

/// These two have their feet on the origin.
GpuPiece make_player_figure();
GpuPiece make_creature_figure();

/// Around the origin.
GpuPiece make_grenade();

}  // namespace karst::sandbox
