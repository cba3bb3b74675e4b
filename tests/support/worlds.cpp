#include "support/worlds.hpp"

#include <array>

namespace karst::test {
namespace {

std::shared_ptr<Heightmap> random_heightmap(Random& random) {
    auto map = std::make_shared<Heightmap>();
    map->columns = 2 + random.below(12);
    map->rows = 2 + random.below(12);
    for (int i = 0; i < map->columns * map->rows; ++i) {
        map->samples.push_back(static_cast<float>(random.below(256)));
    }
    return map;
}

VolumeDef random_volume(Random& random, std::string name) {
    VolumeDef def{.name = std::move(name),
                  .position = WorldPos{} + random.offset(3),
                  .size = Vec3{16, 12, 16} + random.offset(4),
                  .voxel_size = std::array{0.4, 0.5, 1.0}[random.below(3)]};
    if (random.below(3) == 0) def.rotation = Rotation::from_degrees(random.offset(180));
    switch (random.below(4)) {
        case 0: break;
        case 1:
            def.base = Terrain{Preset::hills, static_cast<std::uint64_t>(random.below(99))};
            break;
        case 2: def.base = Terrain{.heightmap = random_heightmap(random)}; break;
        default: def.base = Block{static_cast<BlockShape>(random.below(3))};
    }
    return def;
}

}  // namespace

VolumeDef flat_ground(Vec3 size) { return {.name = "ground", .size = size, .fill = "stone"}; }

World make_world(const VolumeDef& volume, const WorldOptions& options) {
    return must(World::create({.volumes = {volume}}, options));
}

Layout random_layout(Random& random) {
    Layout layout{.volumes = {random_volume(random, "first")}};
    if (random.below(3) == 0) layout.volumes.push_back(random_volume(random, "second"));
    return layout;
}

Edit random_edit(Random& random) {
    std::vector<Shape> shapes;
    for (int i = random.below(2); i >= 0; --i) {
        shapes.emplace_back(Sphere{WorldPos{} + random.offset(9), random.between(0.1, 4)});
    }
    if (random.below(2) == 0) return Dig{shapes};
    return Build{shapes, default_materials()[random.below(4)].name};
}

EditResult dig(World& world, WorldPos centre, double radius) {
    return must(world.edit(Dig{{Sphere{centre, radius}}}));
}

EditResult build(World& world, WorldPos centre, double radius, const std::string& material) {
    return must(world.edit(Build{{Sphere{centre, radius}}, material}));
}

bool is_solid(const World& world, WorldPos point) { return must(world.sample(point)).solid(); }

double ground_height(const World& world, double x, double z) {
    return must(world.ray({.origin = {x, 1000, z}})).value().point.y;
}

void add_to(Ledger& ledger, const Amounts& amounts, int sign) {
    for (const Amount& amount : amounts) {
        ledger[{amount.volume.value, amount.name}] += sign * amount.voxels;
    }
    std::erase_if(ledger, [](const auto& entry) { return entry.second == 0; });
}

void add_to(Ledger& ledger, const EditResult& result) {
    add_to(ledger, result.built);
    add_to(ledger, result.dug, -1);
    add_to(ledger, result.fell, -1);
}

Ledger count_of(const World& world) {
    Ledger ledger;
    add_to(ledger, must(world.count()));
    return ledger;
}

}  // namespace karst::test
