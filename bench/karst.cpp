#include <karst/world.hpp>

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
