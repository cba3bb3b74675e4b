#include <karst/fields.hpp>
#include <karst/pack.hpp>

#include "field/chunk_codec.hpp"
#include "support/foliage.hpp"
#include "support/lone_volume.hpp"
#include "support/match.hpp"
#include "support/meshes.hpp"
#include "support/property.hpp"
#include "support/random_formula.hpp"
#include "support/test_storage.hpp"
#include "support/vector_targets.hpp"

namespace karst::test {
namespace {

using namespace detail;

VolumeDef land_of(const Terrain& terrain) {
    return {.name = "land", .base = terrain, .size = {48, 32, 48}};
}

std::string material_at(const World& world, WorldPos at) {
    const MaterialId id = must(world.sample(at)).material;
    return id ? world.volumes()[0].material(id).name : "air";
}

/// A table on a post, over a plain at 0.
const std::string table_formula =
    "density = min(y, box(x, y - 8, z, 16, 4, 16), cylinder(x, y - 3, z, 2, 8))";

/// With all that a formula can have.
Terrain rich_terrain() {
    return {
        .preset = Preset::hills,
        .seed = 3,
        .formula =
            "height = ground + 3 * map('bump') + sin(x / 3) + random(x / 9, z / 9)\n"
            "warp = noise(x / 11, y / 5, z / 11, octaves = 2, seed = 4)",
        .formula_maps = {{"bump",
                          std::make_shared<const Heightmap>(Heightmap{3, 2, {0, 9, 2, 5, 1, 0}})}},
        .biomes = {
            {.name = "crags",
             .formula = "weight = smoothstep(-6, 6, x)\n"
                        "density = smooth_min(density + 4 * warp, torus(x - 9, z, y, 7, 3), 2)\n"
                        "material = if(depth > 3 and depth < 4.5 or slope > 120, 'gold', layers)",
             .layers = {{"dirt", 1}},
             .cover = {{.material = "stone", .min_slope = 50}}},
            {.name = "dunes",
             .formula =
                 "weight = smoothstep(4, 12, z)\n"
                 "height = 5 * ridges(x / 20 + noise(x / 9, z / 9), z / 20, octaves = 2)^1.5",
             .layers = {{"gold", 2}}}}};
}

TEST(FormulaGround, IsAPresetsGroundWhenWrittenAsOne) {
    const World preset =
        make_world(land_of({.preset = Preset::hills, .seed = 5, .relief = 10, .feature_size = 30}));
    const std::string hills = "7 * noise(x / 30, z / 30, octaves = 5, gain = 0.38)";
    for (const std::string& text :
         {"height = " + hills, "density = max(y - " + hills + ", y - 99)"}) {
        const World written = make_world(land_of({.seed = 5, .formula = text}));
        for (double x = -20; x < 20; x += 3.3)
            EXPECT_NEAR(ground_height(written, x, x / 2), ground_height(preset, x, x / 2), 0.01);
        for (const auto& [key, voxels] : count_of(preset))
            EXPECT_LE(std::abs(count_of(written)[key] - voxels), 5) << key.second;
    }
}

// Saves rest on these.
TEST(FormulaGround, IsPinnedOnEveryVectorTarget) {
    const std::vector<std::pair<Terrain, std::uint64_t>> pins = {
        {rich_terrain(), 0x3169e660810e84aU},
        {{.formula = "height = terrace(9 * noise(x / 20, z / 20, octaves = 4), 2, 0.4)"},
         0x7617a40c1a8aac56U}};
    for_each_vector_target([&] {
        for (const auto& [terrain, pin] : pins) {
            const LoneVolume volume({.volumes = {land_of(terrain)}});
            std::uint64_t sum = 0;
            chunks_of(volume.extent()).for_each([&](ChunkPos at) {
                sum += hash_chunk(at, *volume.chunk(at), volume.palette());
            });
            EXPECT_EQ(sum, pin);
        }
    });
}

/// The voxels of a box are those of its chunks, and as `side` says.
void expect_one_ground(const Base& base, const VoxelBox& box) {
    Grid grid;
    grid.reset(box);
    base.sample(grid.view_with_blend());
    const Side side = base.side(box);
    chunks_of(box).for_each([&](ChunkPos at) {
        const ChunkRef chunk = base.chunk(at);
        int wrong = 0;
        (voxels_of(at) & box).for_each([&](VoxelPos voxel) {
            const std::size_t i = box.index(voxel);
            const std::size_t own = index_in_chunk(voxel);
            const bool is_rock = chunk->distance[own] < 0;
            const bool is_right = grid.distance()[i] == chunk->distance[own] &&
                                  grid.material()[i] == chunk->material[own] &&
                                  grid.blend_at(i) == chunk->blend_at(own) &&
                                  is_rock == (chunk->material[own] != 0) &&
                                  side != (is_rock ? Side::air : Side::rock);
            wrong += is_right ? 0 : 1;
        });
        EXPECT_EQ(wrong, 0);
    });
}

TEST(FormulaGround, AVoxelIsTheSameInAnyBoxAtAnyLevel) {
    for_all_seeds(60, [](Random& random) {
        Terrain terrain = rich_terrain();
        if (random.below(2) == 0) {
            terrain.formula_maps[0].name = "m";
            terrain.formula = "warp = 0\ndensity = y + " + random_expression(random, 3);
        }
        SCOPED_TRACE(terrain.formula);
        const LoneVolume volume({.volumes = {land_of(terrain)}});
        const auto base = volume.base().coarser(random.below(2));
        for (const Base* each : {&volume.base(), base.get()}) {
            const VoxelPos size = each->bounds().size();
            const VoxelPos min =
                each->bounds().min + VoxelPos{random.below(size.x) - 9, random.below(size.y) - 9,
                                              random.below(size.z) - 9};
            expect_one_ground(*each,
                              {min, min + VoxelPos{1 + random.below(80), 1 + random.below(30),
                                                   1 + random.below(12)}});
        }
    });
}

TEST(FormulaGround, BoundsTellEmptySpaceAndDeepRock) {
    Terrain terrain = rich_terrain();
    const LoneVolume volume({.volumes = {{.name = "v", .base = terrain, .size = {128, 128, 128}}}});
    int undecided = 0;
    const ChunkBox chunks = chunks_of(volume.bounds());
    chunks.for_each(
        [&](ChunkPos at) { undecided += volume.side(voxels_of(at)) == Side::either ? 1 : 0; });
    EXPECT_LT(undecided, chunks.count() / 5);
}

TEST(FormulaGround, LayersLieUnderEveryFloorAndCoverOnWallsAndCeilings) {
    const World world = make_world(land_of({.layers = {{"grass", 1}, {"dirt", 1}},
                                            .cover = {{.material = "gold", .min_slope = 150}},
                                            .formula = table_formula}));
    EXPECT_EQ(material_at(world, {5, 9.7, 5}), "grass");
    EXPECT_EQ(material_at(world, {5, 8.3, 5}), "dirt");
    EXPECT_EQ(material_at(world, {5, 7.7, 5}), "stone");
    EXPECT_EQ(material_at(world, {5, 6.2, 5}), "gold");
    EXPECT_EQ(material_at(world, {5, 3, 5}), "air");
    EXPECT_EQ(material_at(world, {5, -0.3, 5}), "grass");
    EXPECT_EQ(material_at(world, {0, -0.3, 0}), "stone");
}

TEST(FormulaGround, MaterialsFollowPlaceDepthAndSlope) {
    const World world = make_world(land_of(
        {.formula = "height = max(x, 0) - 2\nmaterial = if(slope > 44 and slope < 46, 'dirt',\n"
                    "  if(depth > 9 and depth < 11 or z > 20, 'gold', layers))"}));
    EXPECT_EQ(material_at(world, {-9, -2.3, 0}), "grass");
    EXPECT_EQ(material_at(world, {9, 6.6, 0}), "dirt");
    EXPECT_EQ(material_at(world, {-9, -10.6, 0}), "stone");
    EXPECT_EQ(material_at(world, {-9, -12, 0}), "gold");
    EXPECT_EQ(material_at(world, {-9, -13.4, 0}), "stone");
    EXPECT_EQ(material_at(world, {9, -14, 22}), "gold");
}

VolumeDef two_biomes() {
    return with_foliage(
        land_of({.biomes = {{.name = "low", .plants = {"reed"}},
                            {.name = "high",
                             .formula = "weight = (x + 8) / 16\nheight = height + 4",
                             .layers = {{"gold", 3}},
                             .plants = {"pine"}}}}),
        {{.name = "reed", .density = 1}, {.name = "pine", .density = 1}, {.name = "weed"}});
}

TEST(Biomes, BlendInShapeAndPaintAndHaveTheirOwnLayers) {
    const World world = make_world(two_biomes());
    for (const double x : {-20, -4, 0, 6, 20})
        EXPECT_NEAR(ground_height(world, x, 0), std::clamp(x / 4 + 2, 0.0, 4.0), 0.02);
    EXPECT_EQ(material_at(world, {-20, -2, 0}), "dirt");
    EXPECT_EQ(material_at(world, {20, 2, 0}), "gold");

    const LoneVolume volume({.volumes = {two_biomes()}});
    const VoxelPos voxel = voxel_at(volume->frame().to_voxels(WorldPos{-4.25, 0.75, 0}));
    const ChunkRef chunk = volume.chunk(chunk_of(voxel));
    const Blend blend = chunk->blend_at(index_in_chunk(voxel));
    EXPECT_EQ(chunk->material[index_in_chunk(voxel)], volume.palette().find("grass").value);
    EXPECT_EQ(blend.material[0], volume.palette().find("gold").value);
    EXPECT_NEAR(blend.weight[0], 255 * 3.75 / 16, 1);
}

TEST(Biomes, PlantsThinOutWithTheirBiomeAndOthersGrowEverywhere) {
    VolumeDef def = two_biomes();
    std::get<Terrain>(def.base).caves = Caves{};
    must(must(FieldRef(def).make("terrain.spline.0.name")).set("path"));
    std::get<Terrain>(def.base).tiling = Tiling{48, -16, 16};
    World world = make_world(def);
    const auto count = [&](int type, double from, double to) {
        return static_cast<double>(std::ranges::count_if(plants_of(world), [&](const Plant& it) {
            return it.id.type.value == type && it.position.x > from && it.position.x < to &&
                   it.position.y > -1;
        }));
    };
    EXPECT_EQ(count(1, 8, 24) + count(2, -24, -8), 0);
    EXPECT_NEAR(count(1, -24, -8), 768, 100);
    EXPECT_NEAR(count(2, -8, 0), 96, 35);
    EXPECT_NEAR(count(2, 0, 8), 288, 60);
    EXPECT_GT(std::min(count(3, -24, -8), count(3, 8, 24)), 40);

    std::get<Terrain>(def.base).biomes[0].plants = {"reed", "pine"};
    must(world.redefine_volume({1}, def));
    EXPECT_NEAR(count(2, -24, -8), 768, 100);
    std::get<Terrain>(def.base).biomes[0].plants = {"fern"};
    EXPECT_TRUE(fails(world.add_volume(def), ErrorCode::invalid_argument));
}

TEST(FormulaGround, TakesCavesVeinsABottomTilesAndNoEnd) {
    VolumeDef def = land_of({.formula = table_formula});
    const Ledger plain = count_of(make_world(def));
    auto& terrain = std::get<Terrain>(def.base);
    terrain.caves = Caves{20, 2, 2};
    def.veins = {{.material = "gold", .share = 0.1, .min_depth = 4}};
    Ledger rich = count_of(make_world(def));
    const auto stone = std::pair(1U, std::string("stone"));
    EXPECT_GT((rich[{1, "gold"}]), 1000);
    EXPECT_LT((rich[stone] + rich[{1, "gold"}]), plain.at(stone) - 1000);

    terrain = {.formula = "density = min(y, sphere(repeat(x, 40), y, z, 5))",
               .tiling = Tiling{16, -8, 8}};
    World tiled = make_world(def);
    EXPECT_FALSE(is_solid(tiled, {20, 3, 0}));
    must(tiled.add_tile({1}, 1, 0));
    EXPECT_TRUE(is_solid(tiled, {20, 3, 0}));

    terrain.tiling.reset();
    terrain.endless = true;
    const World endless = make_world(def);
    for (const double x : {23.0, 4'000'023.0}) EXPECT_NEAR(ground_height(endless, x, 0), 4, 0.06);
}

TEST(FormulaGround, FarOverhangsAreDrawnAtCoarseLevels) {
    VolumeDef def = land_of({.formula = "density = min(y, box(x - 300, y - 20, z, 80, 16, 80))"});
    def.size = {800, 64, 200};
    World world = make_world(def);
    must(world.add_viewer({.position = {0, 2, 0}, .view_distance = 500}));
    world.finish_meshing();
    double lowest_ceiling = 99;
    for (const MeshBatch& batch : world.take_batches()) {
        for (const Piece& piece : batch.pieces) {
            for (std::size_t i = 0; i < piece.mesh.positions.size(); ++i) {
                const WorldPos at = piece.transform.to_world(widened(piece.mesh.positions[i]));
                if (at.y < 5 || piece.mesh.normals[i].y > -0.99F) continue;
                EXPECT_GT(piece.id.level, 0);
                lowest_ceiling = std::min(lowest_ceiling, at.y);
            }
        }
    }
    EXPECT_NEAR(lowest_ceiling, 12, 0.5);
}

TEST(FormulaGround, HoldsWaterAndIsSculpted) {
    World world = make_world(land_of({.formula = "density = max(y, -sphere(x, y + 2, z, 5))"}));
    must(world.water().pour({0, -1, 0}, 40));
    for (int i = 0; i < 300; ++i) world.update(1.0 / 30);
    EXPECT_TRUE(must(world.water_at({0, -6, 0})));
    must(world.edit(Sculpt{.brush = Brush::raise, .centre = {14, 0, 14}, .radius = 4}));
    EXPECT_GT(ground_height(world, 14, 14), 0.1);
}

TEST(FormulaGround, ReachesSavesPacksAndClientsAndMigrates) {
    const Layout layout{.volumes = {land_of(rich_terrain())}};
    Match match(layout);
    dig(match.world, {0, -9, 0}, 3);
    Player& player = match.join();
    EXPECT_EQ(match.hash_of(player), match.world.hash());
    EXPECT_EQ(ground_height(player.world(), 3, 2), ground_height(match.world, 3, 2));
    const World unpacked = must(World::create(must(read_pack(must(match.world.bake()))).layout));
    EXPECT_EQ(count_of(unpacked), count_of(match.world));

    TestStorage storage;
    {
        World world = must(World::create(layout, {.storage = &storage}));
        dig(world, {0, -9, 0}, 3);
        must(world.save());
    }
    EXPECT_EQ(must(World::create(layout, {.storage = &storage})).hash(), match.world.hash());
    const Layout next{.volumes = {land_of({.formula = table_formula})}};
    EXPECT_TRUE(fails(World::create(next, {.storage = &storage}), ErrorCode::incompatible));
    WorldOptions options{.storage = &storage};
    options.saves.on_layout_change = LayoutChange::migrate;
    const World migrated = must(World::create(next, options));
    EXPECT_FALSE(is_solid(migrated, {0, -9, 0}));
    EXPECT_TRUE(is_solid(migrated, {5, 8, 5}));
}

TEST(FormulaGround, AClientGetsALargeHeightmapThatAFormulaBuildsOn) {
    Heightmap map{300, 300, std::vector<float>(90'000)};
    for (std::size_t i = 0; i < map.samples.size(); ++i) map.samples[i] = static_cast<float>(i % 7);
    Match match({.volumes = {land_of({.heightmap = std::make_shared<const Heightmap>(map),
                                      .height_scale = 0.1,
                                      .formula = "height = 3 * ground - 4"})}});
    Player& player = match.join();
    EXPECT_EQ(ground_height(player.world(), 20, 9), ground_height(match.world, 20, 9));
    EXPECT_NEAR(ground_height(player.world(), 20, 9), -3.1, 1);
}

}  // namespace
}  // namespace karst::test
