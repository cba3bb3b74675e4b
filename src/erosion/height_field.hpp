#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <limits>
#include <memory>
#include <vector>

#include "erosion/stages.hpp"

namespace karst::detail {

/// The height of a column that has no ground. It is neither above nor below any other.
inline constexpr float no_height = std::numeric_limits<float>::quiet_NaN();
/// Further than any height, and yet finite in sums.
inline constexpr float far_height = 1e9F;

/// What limits the height of one column. Heights are in voxels.
struct ColumnLimits {
    struct HardLayer {
        float top = -far_height, hardness = 1;
    };

    float start = no_height;  ///< Its height before the erosion.
    float floor = -far_height, ceiling = far_height;
    /// The first rock that is harder than 1, and the hardest under that.
    std::array<HardLayer, 2> hard;

    float hardness_at(float height) const {
        return height > hard[0].top   ? 1
               : height > hard[1].top ? hard[0].hardness
                                      : hard[1].hardness;
    }
    float clamped(float height) const { return std::min(std::max(height, floor), ceiling); }
    /// The height to which it slumps beside one of `other`, where soft ground can stand `rise`
    /// higher. Rock of hardness n stands n times as steep.
    float highest_beside(float other, float rise) const {
        float height = other + rise;
        for (const HardLayer& layer : hard)
            height = std::max(height, std::min(layer.top, other + rise * layer.hardness));
        return std::max(height, floor);
    }
};

/// The way to a neighbouring column.
struct ColumnStep {
    int x, z;
    float length;
};
/// The eight nearest, and then the knight's moves, without which heaps would be octagons. The
/// first half of each eight lie earlier in the arrays, and the rest are their opposites.
inline constexpr std::array<ColumnStep, 16> column_steps = {{{-1, 0, 1},
                                                             {0, -1, 1},
                                                             {-1, -1, 1.4142135F},
                                                             {1, -1, 1.4142135F},
                                                             {1, 0, 1},
                                                             {0, 1, 1},
                                                             {1, 1, 1.4142135F},
                                                             {-1, 1, 1.4142135F},
                                                             {-2, -1, 2.236068F},
                                                             {2, -1, 2.236068F},
                                                             {-1, -2, 2.236068F},
                                                             {1, -2, 2.236068F},
                                                             {2, 1, 2.236068F},
                                                             {-2, 1, 2.236068F},
                                                             {1, 2, 2.236068F},
                                                             {-1, 2, 2.236068F}}};
inline constexpr std::array<std::size_t, 8> earlier_steps = {0, 1, 2, 3, 8, 9, 10, 11};

/// The top of some ground, as a grid of columns. Its arrays have a border with no ground, so that
/// any of `column_steps` may be taken from any column.
struct HeightField {
    static constexpr int border = 2;

    /// Its arrays are empty until `allocate`.
    HeightField(int columns, int rows, float voxels = 1);
    void allocate();

    std::size_t size() const { return index(width + border, depth + border - 1); }
    std::size_t index(int x, int z) const {
        return static_cast<std::size_t>(z + border) * static_cast<std::size_t>(width + 2 * border) +
               static_cast<std::size_t>(x + border);
    }
    bool has(std::size_t i) const { return !std::isnan(height[i]); }
    /// Whether one of its eight neighbours has no ground.
    bool is_at_edge(std::size_t i) const;
    /// Visits the index of each column of a row that has ground.
    template <class Visit>
    void for_each_in(int row, Visit&& visit) const {
        for (std::size_t i = index(0, row), end = index(width, row); i < end; ++i) {
            if (has(i)) visit(i);
        }
    }
    /// Calls `visit(i, neighbour, length)` for the neighbours that a sweep has passed. Turns from 0
    /// to 2 × depth sweep forward and then back, which carries a slope any distance.
    template <class Visit>
    void sweep(int turn, Visit&& visit) const {
        const bool is_back = turn >= depth;
        const int row = is_back ? 2 * depth - 1 - turn : turn;
        for (int n = 0; n < width; ++n) {
            const std::size_t i = index(is_back ? width - 1 - n : n, row);
            if (!has(i)) continue;
            for (const std::size_t way : earlier_steps) {
                const std::size_t other = i + offsets[is_back ? way + 4 : way];
                if (has(other)) visit(i, other, column_steps[way].length * spacing);
            }
        }
    }

    int width, depth;
    float spacing;  ///< Voxels from one column to the next.
    /// To add to an index for each of `column_steps`. They wrap around.
    std::array<std::size_t, 16> offsets{};
    std::vector<float> height;
    std::vector<ColumnLimits> limits;
};

using SharedHeights = std::shared_ptr<HeightField>;

/// The field, and then `coarser` more, each with half as many columns a side as the last. The
/// stages fill them in, and start each column of all at its present height.
std::vector<SharedHeights> add_pyramid(Stages& stages, const SharedHeights& field, int coarser);

/// Moves a field as far as the next coarser one has moved since its start.
void add_coarse_moves(Stages& stages, const SharedHeights& coarse, const SharedHeights& fine);

}  // namespace karst::detail
