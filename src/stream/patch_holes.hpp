#pragma once

#include <bitset>
#include <map>
#include <set>

#include "volume/volume_state.hpp"

namespace karst::detail {

/// A bit for each column of a piece of full detail, along X and then Z: whether it makes a hole.
using PieceHoles = std::bitset<chunk_side * chunk_side>;

/// The holes of a patch's pieces on show, so that each opens in the batch that fills it.
class PatchHoles {
public:
    void set(const PieceId& piece, const PieceHoles& holes);
    /// Adds the squares that have changed since the last call.
    void take(const VolumeState& volume, std::vector<Holes>& out);

private:
    using Square = std::pair<std::int32_t, std::int32_t>;

    std::map<Square, std::map<std::int32_t, PieceHoles>> holes_;
    std::set<Square> changed_;
};

}  // namespace karst::detail
