#include <algorithm>

#include "mesh/mesher.hpp"
#include "workloads.hpp"

namespace karst::bench {

void mesh_with_karst(benchmark::State& state, Landform landform, const MeshStyle& style) {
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
    detail::Mesher mesher;
    std::size_t triangles = 0;
    while (state.KeepRunning()) {
        for (const detail::Grid& grid : grids) {
            triangles += mesher.mesh(grid, {.style = style}).indices.size() / 3;
        }
    }
    report_triangles(state, triangles, grids.size());
}

}  // namespace karst::bench
