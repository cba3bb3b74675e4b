// Makes a landscape, digs a hole in it and meshes the ground around a viewer.
#include <iostream>

#include <karst/world.hpp>

int main() {
    const karst::Terrain hills{.preset = karst::Preset::hills, .seed = 7};
    auto world = karst::World::create({.volumes = {{.name = "valley", .base = hills}}});
    if (!world) {
        std::cerr << world.error().message << '\n';
        return 1;
    }

    const auto ground = world->ray({.origin = {0, 100, 0}, .direction = {0, -1, 0}});
    if (!ground || !*ground) return 1;
    const auto result = world->edit(karst::Dig{{karst::Sphere{(*ground)->point, 2}}});
    if (!result) return 1;
    for (const karst::Amount& dug : result->dug) {
        std::cout << "dug " << dug.cubic_metres << " cubic metres of " << dug.name << '\n';
    }

    if (!world->add_viewer({.position = (*ground)->point, .view_distance = 50})) return 1;
    while (world->stats().meshing) {
        world->update(1.0 / 60);
        for (const karst::MeshBatch& batch : world->take_batches()) {
            std::cout << batch.pieces.size() << " pieces to draw\n";
        }
    }
}
