#pragma once

#include <span>
#include <vector>

#include "stream/octree.hpp"
#include "stream/selection.hpp"

namespace karst::detail {

/// The nodes on show, among the leaves of a tree.
struct DrawnNodes {
    Octree tree;
    NodeSet drawn;
};

/// Adds the pieces on show that read what was touched, at any level.
void find_touched(const Selection& owner, const DrawnNodes& tree, const ChangedRegion& touch,
                  std::vector<PieceId>& pieces);

/// Adds the pieces on show that lie in any of the boxes, or meet one on their far sides, in no
/// fixed order.
void find_beside(const Selection& owner, const DrawnNodes& tree, std::span<const VoxelBox> spaces,
                 std::vector<PieceId>& pieces);

}  // namespace karst::detail
