#include "workloads.hpp"

#include <cmath>
#include <cstdlib>

#include <karst/import.hpp>

namespace karst::bench {

Digs make_tunnel() {
    Digs digs{.rock = {{-20, -5, -20}, {20, 5, 20}}, .voxel_size = 0.15};
    for (int i = 0; i < 150; ++i) {
        digs.spheres.push_back(
            {{12 * std::cos(0.04 * i), 2 * std::sin(0.1 * i), 12 * std::sin(0.04 * i)}, 0.9});
    }
    return digs;
}

Digs make_blast() { return {{{-24, -16, -24}, {24, 0, 24}}, 0.25, {{{}, 6}}, true}; }

Digs make_large_blast() { return {{{-48, -40, -48}, {48, 0, 48}}, 0.25, {{{}, 30}}, true}; }

Layout make_layout(const Digs& digs) {
    const Vec3 size = digs.rock.max - digs.rock.min;
    VolumeDef rock{.name = "rock",
                   .base = Block{},
                   .position = digs.rock.min + size / 2,
                   .size = size,
                   .voxel_size = digs.voxel_size};
    if (digs.in_the_open) {
        rock.base = Terrain{};
        rock.position.y = digs.rock.max.y;
        rock.size.y *= 2;
    }
    return {.volumes = {rock}};
}

std::shared_ptr<const TriangleMesh> given_mesh() {
    const char* file = std::getenv("KARST_BENCH_MESH");
    Result<TriangleMesh> mesh = file != nullptr ? read_mesh(file) : Error{};
    return mesh ? std::make_shared<const TriangleMesh>(*std::move(mesh)) : nullptr;
}

Layout make_horizon(double side) {
    return {.volumes = {{.name = "horizon",
                         .base = Terrain{Preset::hills},
                         .size = {side, 256, side},
                         .voxel_size = 0.25}}};
}

void report_triangles(benchmark::State& state, std::size_t triangles, std::size_t meshings) {
    state.counters["triangles"] = static_cast<double>(triangles) / static_cast<double>(meshings) /
                                  static_cast<double>(state.iterations());
}

}  // namespace karst::bench
