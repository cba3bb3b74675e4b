#include <karst/world.hpp>

#include "mesh/mesher.hpp"
#include "workloads.hpp"

namespace karst::bench {
namespace {

std::size_t take_triangles(World& world) {
    std::size_t triangles = 0;
    for (const MeshBatch& batch : world.take_batches()) {
        for (const Piece& piece : batch.pieces) triangles += piece.mesh.indices.size() / 3;
    }
    return triangles;
}

/// The rock, with all of it meshed for a viewer.
Result<World> make_world(const Digs& digs) {
    auto world = World::create(make_layout(digs));
    if (!world) return world;
    if (auto viewer = world->add_viewer({}); !viewer) return viewer.error();
    world->finish_meshing();
    take_triangles(*world);
    return world;
}

}  // namespace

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

void dig_with_karst(benchmark::State& state, const Digs& digs) {
    std::size_t triangles = 0;
    Result<World> world = Error{};
    while (state.KeepRunning()) {
        state.PauseTiming();
        world = Error{};  // Or tidying up after the last world would fall to the first dig.
        world = make_world(digs);
        state.ResumeTiming();
        if (!world) return state.SkipWithError(world.error().message.c_str());
        for (const Sphere& sphere : digs.spheres) {
            const auto dug = digs.in_the_open ? world->edit(Explosion{sphere.centre, sphere.radius})
                                              : world->edit(Dig{{sphere}});
            if (!dug) return state.SkipWithError(dug.error().message.c_str());
            world->update(1.0 / 60);
            triangles += take_triangles(*world);
        }
    }
    report_triangles(state, triangles, digs.spheres.size());
}

}  // namespace karst::bench
