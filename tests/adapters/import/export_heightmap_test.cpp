#include "adapters/import/heightmap_fixture.hpp"

namespace karst::test {
namespace {

using testing::ElementsAre;

struct ExportHeightmap : testing::Test {
    World world_of(const VolumeDef& volume) const {
        return must(World::create({materials, {volume}}));
    }

    std::vector<MaterialDef> materials = {
        {.name = "stone"}, {.name = "../red clay"}, {.name = "gold"}};
    VolumeDef hills = {
        .name = "hills",
        .base = Terrain{.preset = Preset::hills, .seed = 3, .relief = 6, .feature_size = 40},
        .position = {100, 20, -50},
        .rotation = Rotation::from_degrees({0, 30, 0}),
        .size = {48, 32, 24},
        .fill = "stone"};
    ScratchFolder folder;
    std::filesystem::path file = folder.path() / "top.PNG";
};

TEST_F(ExportHeightmap, ImportingItGivesTheGroundBack) {
    World world = world_of(hills);
    const Transform frame{hills.position, hills.rotation};
    const auto top = [&](const World& of, double x, double z) {
        return must(of.ray({frame.to_world({x, 30, z})})).value();
    };
    must(world.edit(Sculpt{
        .brush = Brush::raise, .centre = top(world, 10, 4).point, .radius = 6, .strength = 1}));
    must(world.edit(Paint{{Sphere{top(world, -10, -5).point, 4}}, "../red clay"}));
    const HeightmapExport written =
        must(export_heightmap(world, VolumeId{1}, file, {.weights = true}));
    EXPECT_EQ(written.columns, 97);
    EXPECT_EQ(written.rows, 49);
    EXPECT_THAT(names_in(folder.path()),
                ElementsAre("top-1-stone.png", "top-2-___red_clay.png", "top.PNG"));

    const auto load = [](const std::filesystem::path& name, int bits) {
        const HeightmapFile map = must(read_heightmap(name));
        EXPECT_EQ(map.bits, bits);
        return std::make_shared<const Heightmap>(map);
    };
    Terrain terrain{.heightmap = load(file, 16),
                    .height_scale = written.height_scale,
                    .height_offset = written.height_offset};
    for (const auto& [material, name] : written.weight_maps)
        terrain.weight_maps.push_back({material, load(name, 8)});
    hills.base = terrain;
    const World copy = world_of(hills);
    for (double x = -23.7; x < 23.8; x += 0.79) {
        for (double z = -11.7; z < 11.8; z += 0.78) {
            const bool at_edge = std::abs(x) > 23 || std::abs(z) > 11;
            ASSERT_NEAR(top(copy, x, z).distance, top(world, x, z).distance, at_edge ? 0.15 : 0.05)
                << x << " " << z;
        }
    }
    EXPECT_EQ(top(copy, -10, -5).material, MaterialId{2});
    EXPECT_EQ(top(copy, -10, 5).material, MaterialId{1});
}

TEST_F(ExportHeightmap, F8WeightMapsHaveTheTrueWeightsOfSoftPaint) {
    World world = world_of(hills);
    must(world.edit(Paint{{Sphere{hills.position, 40}}, "gold", 60}));
    const HeightmapExport written =
        must(export_heightmap(world, VolumeId{1}, file, {.weights = true}));
    ASSERT_EQ(written.weight_maps.size(), 2U);
    EXPECT_THAT(must(read_heightmap(written.weight_maps[0].file)).samples, testing::Each(195));
    EXPECT_THAT(must(read_heightmap(written.weight_maps[1].file)).samples, testing::Each(60));
}

TEST_F(ExportHeightmap, FlatGroundIsOneValue) {
    hills.base = Terrain{.base_level = 2};
    const HeightmapExport written =
        must(export_heightmap(world_of(hills), VolumeId{1}, file, {.columns = 3, .rows = 2}));
    EXPECT_NEAR(written.height_offset, 2, 0.001);
    const HeightmapFile map = must(read_heightmap(file));
    EXPECT_EQ(map.samples.size(), 6U);
    EXPECT_LT(std::ranges::max(map.samples) * written.height_scale, 0.001);
    EXPECT_THAT(names_in(folder.path()), ElementsAre("top.PNG"));
}

TEST_F(ExportHeightmap, AWrongRequestWritesNothing) {
    const World world = world_of(hills);
    EXPECT_TRUE(fails(export_heightmap(world, VolumeId{2}, file), ErrorCode::not_found));
    EXPECT_TRUE(fails(export_heightmap(world, VolumeId{1}, file, {.columns = 20000}),
                      ErrorCode::too_large));
    EXPECT_TRUE(fails(export_heightmap(world, VolumeId{1}, folder.path() / "a.tif"),
                      ErrorCode::invalid_argument, ".png"));
    EXPECT_TRUE(fails(export_heightmap(world, VolumeId{1}, folder.path() / "no" / "a.png"),
                      ErrorCode::not_found, "folder"));
    EXPECT_THAT(names_in(folder.path()), ElementsAre());
}

}  // namespace
}  // namespace karst::test
