#include <karst/world.hpp>

#include "workloads.hpp"

namespace karst::bench {
namespace {

const std::string hills = "height = 28 * noise(x / 144, z / 144, octaves = 5, gain = 0.38)\n";

const std::string mountains = R"(
wave(n, size) = noise(x / size, z / size, seed = n)
crest(v) = max(0, 1.02 - 1.9 * sqrt(v * v + 0.0001))^2
size = 640 * 2.13
n2 = wave(2, size / 2.13^2)
n3 = wave(3, size / 2.13^3)
next(weight, h) = weight * 0.55 + smoothstep(0, 0.7, h) * 0.45
h1 = crest(wave(1, size / 2.13)) * 0.55; w = smoothstep(-0.15, 0.45, h1)
h2 = crest(n2) * w; w = next(w, h2)
h3 = crest(n3) * w; w = next(w, h3)
h4 = crest(wave(4, size / 2.13^4)) * w; w = next(w, h4)
h5 = crest(wave(5, size / 2.13^5)) * w; w = next(w, h5)
h6 = crest(wave(6, size / 2.13^6)) * w; w = next(w, h6)
h7 = crest(wave(7, size / 2.13^7)) * w; w = next(w, h7)
h8 = crest(wave(8, size / 2.13^8)) * w
fine = h5 + 0.44 * (h6 + 0.44 * (h7 + 0.44 * h8))
sum = h1 + 0.25 * (h2 + 0.44 * (h3 + 0.44 * (h4 + 0.44 * fine)))
range = smoothstep(-0.6, 0.45, wave(0, size) + 0.7 * n2 + 0.25 * n3) * 0.85 + 0.25
height = 400 * (sum * range - 0.45)
)";

Layout layout_of(Preset preset, Writing writing) {
    const bool is_hills = preset == Preset::hills;
    Terrain terrain{.cover = {{.material = "stone", .min_slope = 38}}};
    if (is_hills) terrain.cover.clear();
    if (writing == Writing::preset) {
        terrain.preset = preset;
        terrain.relief = is_hills ? 40 : 400;
        terrain.feature_size = is_hills ? 144 : 640;
    } else {
        terrain.formula = is_hills ? hills : mountains;
    }
    // A ceiling far above keeps Karst from seeing that the ground is a height.
    if (writing == Writing::density) terrain.formula += "density = max(y - height, y - 1000)";
    return {.volumes = {{.name = "land", .base = terrain, .size = {4000, 600, 4000}}}};
}

/// All that a player sees from the middle. 0 if it fails.
std::size_t mesh_view(const Layout& layout) {
    auto world = World::create(layout);
    if (!world) return 0;
    if (!world->add_viewer(ViewerDef::player({0, world->ground_height(0, 0)->value() + 1.6, 0})))
        return 0;
    world->finish_meshing();
    std::size_t triangles = 0;
    for (const MeshBatch& batch : world->take_batches()) {
        for (const Piece& piece : batch.pieces) {
            for (std::size_t i = 0; i < piece.mesh.indices.size(); i += 3)
                triangles += piece.mesh.normals[piece.mesh.indices[i]].y > 0.1F ? 1 : 0;
        }
    }
    return triangles;
}

}  // namespace

void mesh_written_ground(benchmark::State& state, Preset preset, Writing writing) {
    const auto expected = static_cast<double>(mesh_view(layout_of(preset, Writing::preset)));
    const Layout layout = layout_of(preset, writing);
    double triangles = 0;
    while (state.KeepRunning()) triangles = static_cast<double>(mesh_view(layout));
    state.counters["triangles"] = triangles;
    if (triangles == 0 || std::abs(triangles / expected - 1) > 0.02)
        state.SkipWithError("it is not the preset's ground");
}

}  // namespace karst::bench
