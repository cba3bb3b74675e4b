#pragma once

#include <functional>
#include <vector>

#include "smoke/lattice.hpp"

namespace karst::detail {

using WallSource = std::function<Walls(BlockPos)>;

/// Fills a lattice in the order of the shortest way at any angle, by Lazy Theta* (Nash, Koenig and
/// Tovey, 2010). It holds only scratch memory.
class Flooder {
public:
    /// It asks for the walls of a block once, when the smoke gets there.
    std::vector<SmokePos> flood(const Lattice& lattice, const SmokeDef& def, std::uint32_t seed,
                                SmokePos source, const WallSource& walls);

private:
    class Run;
    struct Node {
        float cost, haste;  ///< Its turn comes at their product.
        std::uint32_t parent;
        std::array<std::int16_t, 3> at;
    };

    // For each voxel. All flags are 0 between two floods, so that a small one costs little.
    std::vector<std::uint8_t> flags_;
    std::vector<std::uint32_t> node_of_;
    std::vector<float> lumps_;
    std::vector<Node> nodes_;
    std::vector<std::uint64_t> heap_;
};

/// Whether walls are on all sides of the voxel, as they are inside rock.
bool is_enclosed(SmokePos cell, const WallSource& walls);

}  // namespace karst::detail
