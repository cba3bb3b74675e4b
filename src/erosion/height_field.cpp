#include "erosion/height_field.hpp"

namespace karst::detail {
namespace {

void coarsen_column(const HeightField& fine, int x, int z, HeightField& coarse) {
    ColumnLimits sum{0, 0, 0, {{{0, 0}, {0, 0}}}};
    float count = 0;
    // Means of limits that are far away would drown those that are near.
    const float reach = 8 * coarse.spacing;
    for (int corner = 0; corner < 4; ++corner) {
        const std::size_t i = fine.index(2 * x + corner % 2, 2 * z + corner / 2);
        if (!fine.has(i)) continue;
        const ColumnLimits& limits = fine.limits[i];
        const float height = fine.height[i];
        ++count;
        sum.start += height;
        sum.floor += std::max(limits.floor, height - 8 * reach);
        sum.ceiling += std::min(limits.ceiling, height + 8 * reach);
        for (std::size_t n = 0; n < sum.hard.size(); ++n) {
            sum.hard[n].top += std::max(limits.hard[n].top, height - reach);
            sum.hard[n].hardness += limits.hard[n].hardness;
        }
    }
    if (count == 0) return;
    const std::size_t at = coarse.index(x, z);
    const auto mean = [&](ColumnLimits::HardLayer layer) {
        return ColumnLimits::HardLayer{layer.top / count, layer.hardness / count};
    };
    coarse.height[at] = sum.start / count;
    coarse.limits[at] = {sum.start / count,
                         sum.floor / count,
                         sum.ceiling / count,
                         {mean(sum.hard[0]), mean(sum.hard[1])}};
}

/// At a column of the next finer field, by a quadratic spline.
float coarse_move(const HeightField& coarse, int x, int z) {
    // A fine column lies a quarter of a coarse one from the middle of its own.
    constexpr std::array<float, 3> shares = {9.0F / 32, 22.0F / 32, 1.0F / 32};
    float move = 0;
    for (int row = 0; row < 3; ++row) {
        for (int column = 0; column < 3; ++column) {
            std::size_t i = coarse.index(x / 2 + (x % 2 == 0 ? column - 1 : 1 - column),
                                         z / 2 + (z % 2 == 0 ? row - 1 : 1 - row));
            if (!coarse.has(i)) i = coarse.index(x / 2, z / 2);
            move += (coarse.height[i] - coarse.limits[i].start) * (shares[row] * shares[column]);
        }
    }
    return move;
}

}  // namespace

HeightField::HeightField(int columns, int rows, float voxels)
    : width(columns), depth(rows), spacing(voxels) {
    for (std::size_t way = 0; way < offsets.size(); ++way)
        offsets[way] = index(column_steps[way].x, column_steps[way].z) - index(0, 0);
}

void HeightField::allocate() {
    height.assign(size(), no_height);
    limits.assign(size(), {});
}

bool HeightField::is_at_edge(std::size_t i) const {
    return std::any_of(offsets.begin(), offsets.begin() + 8,
                       [&](std::size_t offset) { return !has(i + offset); });
}

std::vector<SharedHeights> add_pyramid(Stages& stages, const SharedHeights& field, int coarser) {
    stages.add(field->depth, 3.0 * field->width, [field](int row) {
        field->for_each_in(row, [&](std::size_t i) { field->limits[i].start = field->height[i]; });
    });
    std::vector levels{field};
    for (int level = 0; level < coarser; ++level) {
        const SharedHeights fine = levels.back();
        const SharedHeights coarse = levels.emplace_back(std::make_shared<HeightField>(
            (fine->width + 1) / 2, (fine->depth + 1) / 2, fine->spacing * 2));
        stages.add(coarse->depth, 50.0 * coarse->width, [fine, coarse](int row) {
            if (row == 0) coarse->allocate();
            for (int x = 0; x < coarse->width; ++x) coarsen_column(*fine, x, row, *coarse);
        });
    }
    return levels;
}

void add_coarse_moves(Stages& stages, const SharedHeights& coarse, const SharedHeights& fine) {
    stages.add(fine->depth, 30.0 * fine->width, [coarse, fine](int row) {
        fine->for_each_in(row, [&](std::size_t i) {
            const auto x = static_cast<int>(i - fine->index(0, row));
            fine->height[i] =
                fine->limits[i].clamped(fine->height[i] + coarse_move(*coarse, x, row));
        });
    });
}

}  // namespace karst::detail
