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
    if (random.below(4) == 0) def.veins = {{"gold", 2, 0.1, 1.0 * random.below(3)}};
    switch (random.below(6)) {
        case 4:
            def.base = Terrain{.preset = static_cast<Preset>(2 + random.below(3)),
                               .seed = static_cast<std::uint64_t>(random.below(99)),
                               .detail = {0.3 * random.below(2), 3},
                               .caves = Caves{12, 1.5, 2.0 * random.below(2)}};
            break;
        case 5:
            def.base = MeshSolid{TriangleMesh::ellipsoid(), def.size.x, {}, 1.0 * random.below(2)};
            break;
        case 0: break;
        case 1:
            def.base = Terrain{Preset::hills, static_cast<std::uint64_t>(random.below(99))};
            break;
        case 2: def.base = Terrain{.heightmap = random_heightmap(random)}; break;
        default: def.base = Block{static_cast<BlockShape>(random.below(3))};
    }
    return def;
}

Shape random_shape(Random& random) {
    const WorldPos centre = WorldPos{} + random.offset(8);
    const Vec3 radii = Vec3{2.1, 2.1, 2.1} + random.offset(2);
    const Rotation turn = Rotation::from_degrees(random.offset(180));
    switch (random.below(12)) {
        case 0: return Ellipsoid{centre, radii, turn};
        case 1:
        case 2: return Box{centre, {radii.x * 5, radii.y, radii.z * 5}, turn};
        case 3: return Cylinder{centre, centre + random.offset(6), radii.x};
        case 4: return Capsule{centre, centre + random.offset(6), radii.x};
        case 5:
            return Stamp{TriangleMesh::box(), centre, turn * Vec3{.x = 4}, turn * Vec3{.y = 3},
                         turn * Vec3{.z = 2}};
        default: return Sphere{centre, radii.x};
    }
}

}  // namespace

std::vector<MaterialDef> hard_materials() {
    std::vector<MaterialDef> materials = default_materials();
    materials[2].hardness = 2;
    materials[3].hardness = 3;
    materials.push_back({.name = "bedrock", .hardness = 0});
    return materials;
}

VolumeDef flat_ground(Vec3 size) { return {.name = "ground", .size = size, .fill = "stone"}; }

World make_world(const VolumeDef& volume, const WorldOptions& options) {
    return must(World::create({.volumes = {volume}}, options));
}

Layout random_layout(Random& random) {
    Layout layout{.volumes = {random_volume(random, "first")}};
    if (random.below(3) == 0) layout.volumes.push_back(random_volume(random, "second"));
    if (random.below(2) == 0) return layout;
    layout.materials = hard_materials();
    if (auto* terrain = std::get_if<Terrain>(&layout.volumes[0].base)) {
        terrain->layers = {{"dirt", 1}, {"stone", 3}};
        layout.volumes[0].fill = "bedrock";
    }
    return layout;
}

Edit random_edit(Random& random) {
    std::vector<Shape> shapes;
    for (int i = random.below(2); i >= 0; --i) shapes.push_back(random_shape(random));
    const std::string material = default_materials()[random.below(4)].name;
    const WorldPos centre = WorldPos{} + random.offset(6);
    switch (random.below(10)) {
        case 0: return Paint{shapes, random.below(4) == 0 ? "" : material};
        case 1: return Paint{shapes, material, 1 + random.below(254)};
        case 2: return Explosion{centre, random.between(1, 5), 1 + random.below(3)};
        case 3:
            return Sculpt{.brush = static_cast<Brush>(random.below(7)),
                          .centre = centre,
                          .radius = random.between(1, 3),
                          .end = centre + random.offset(4)};
        case 4: return Dig{shapes, 2, {.radius = 2, .walls = 0.5}};
        case 5:
        case 6: return Dig{shapes};
        default: return Build{shapes, material};
    }
}

World random_world(Random& random) {
    Layout layout = random_layout(random);
    for (VolumeDef& volume : layout.volumes)
        volume.style.style = static_cast<Style>(random.below(3));
    World world = must(World::create(layout));
    for (int i = 0; i < 5; ++i) must(world.edit(random_edit(random)));
    return world;
}

EditResult dig(World& world, WorldPos centre, double radius) {
    return must(world.edit(Dig{{Sphere{centre, radius}}}));
}

EditResult build(World& world, WorldPos centre, double radius, const std::string& material) {
    return must(world.edit(Build{{Sphere{centre, radius}}, material}));
}

bool is_solid(const World& world, WorldPos point) { return must(world.sample(point)).solid(); }

double ground_height(const World& world, double x, double z) {
    return must(world.ground_height(x, z)).value();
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
