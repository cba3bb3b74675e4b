#include "mesh/mesher.hpp"
#include "workloads.hpp"

namespace karst::bench {

void mesh_with_karst(benchmark::State& state, Landform landform, const MeshStyle& style) {
    const std::vector<detail::Grid> grids = make_grids(landform, style);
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
