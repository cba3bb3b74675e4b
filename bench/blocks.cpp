#include "blocks.hpp"

#include <algorithm>
#include <cmath>

#include "mesh/mesher.hpp"

namespace karst::bench {
namespace {

double distance_in(Landform landform, double k, Vec3 p) {
    using std::cos;
    using std::sin;
    if (landform == Landform::sphere) {
        return length(p - Vec3{16.5 + sin(k), 16.5 + sin(2 * k), 16.5 + sin(3 * k)}) - 14;
    }
    const double x = p.x + 32 * k;
    if (landform == Landform::ground) {
        return p.z - (16.5 + 5 * sin(0.11 * x) * cos(0.13 * p.y) + 2 * sin(0.31 * x + 0.23 * p.y));
    }
    const auto [a, b, c] = Vec3{x, p.y + 7 * k, p.z + 3 * k} * 0.37;
    return 2 * (sin(a) * cos(b) + sin(b) * cos(c) + sin(c) * cos(a) + 0.3);
}

}  // namespace

std::vector<SampleBlock> make_blocks(Landform landform, int margin) {
    const int side = block_side + margin;
    std::vector<SampleBlock> blocks(64);
    for (std::size_t k = 0; k < blocks.size(); ++k) {
        for (int i = 0; i < side * side * side; ++i) {
            const int x = i % side - margin;
            const int y = i / side % side - margin;
            const int z = i / side / side - margin;
            const double distance =
                distance_in(landform, static_cast<double>(k), {1.0 * x, 1.0 * y, 1.0 * z});
            blocks[k].push_back(
                static_cast<std::int8_t>(std::clamp(std::floor(64 * distance), -128.0, 127.0)));
        }
    }
    return blocks;
}

std::vector<detail::Grid> make_grids(Landform landform, const MeshStyle& style) {
    const int margin = detail::PieceShape{.style = style.style}.normal_margin();
    std::vector<detail::Grid> grids;
    for (const SampleBlock& block : make_blocks(landform, margin)) {
        detail::Grid& grid = grids.emplace_back();
        grid.reset({detail::VoxelPos{} - margin, {block_side, block_side, block_side}});
        std::ranges::copy(block, grid.view().distance);
        std::ranges::transform(block, grid.view().material, [](std::int8_t sample) -> std::uint8_t {
            return sample < 0 ? 1 : 0;
        });
    }
    return grids;
}

}  // namespace karst::bench
