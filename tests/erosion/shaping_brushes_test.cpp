#include "erosion/landscapes.hpp"
#include "support/match.hpp"
#include "support/two_terrains.hpp"

namespace karst::test {
namespace {

constexpr std::array height_brushes = {Brush::erode, Brush::slump, Brush::terrace};

VolumeDef slope_land(double slope) {
    return shaped_land(64, [=](double x, double /*z*/) { return slope * x; });
}

/// Full on its first half of columns and rows, and empty elsewhere.
std::shared_ptr<const Heightmap> quarter_image() {
    Heightmap image{16, 16};
    for (int i = 0; i < 256; ++i) image.samples.push_back(i % 16 < 8 && i / 16 < 8 ? 200 : 0);
    return std::make_shared<const Heightmap>(image);
}

TEST(ErodeBrush, CutsGulliesWithinItsRadiusAndLeavesNoPit) {
    World world = make_world(slope_land(0.5));
    const HeightGrid before(world, 64);
    must(world.edit(Sculpt{Brush::erode, {}, 20, 4, 0.3}));
    const HeightGrid after(world, 64);
    std::vector<double> across;
    for (int z = -12; z < 12; ++z) across.push_back(after.at(-6, z) - before.at(-6, z));
    EXPECT_LT(std::ranges::min(across), -1.5);
    EXPECT_GT(std::ranges::max(across) - std::ranges::min(across), 1);
    after.for_each([&](int x, int z) {
        if (std::hypot(x + 0.5, z + 0.5) < 21) return;
        EXPECT_NEAR(after.at(x, z), before.at(x, z), 1e-5);
    });
    EXPECT_EQ(after.pits_and_spikes(0.3), 0);
    EXPECT_EQ(pits_in_voxels(world), 0);
}

TEST(SlumpBrush, BringsACliffToItsAngleAndKeepsItsRockAndItsGrass) {
    World world = make_world(cliff_land());
    const EditResult result = must(world.edit(Sculpt{.brush = Brush::slump,
                                                     .centre = {0, 6, 0},
                                                     .radius = 16,
                                                     .strength = 10,
                                                     .falloff = 0.2,
                                                     .held = 6,
                                                     .angle = 45}));
    EXPECT_NEAR(ground_height(world, -2, 0) - ground_height(world, 2, 0), 4, 0.5);
    EXPECT_NEAR(static_cast<double>(total_voxels(result.built) - total_voxels(result.dug)), 0, 60);
    const HeightGrid after(world, 16);
    for (const int x : {-5, -2, 3, 5})
        EXPECT_EQ(after.cell(x, 0).material, world.volumes()[0].find_material("grass")) << x;
}

TEST(TerraceBrush, MakesLevelStepsAtTheGivenHeightsAlsoInATurnedVolume) {
    VolumeDef leaning = flat_ground();
    leaning.rotation = Rotation::about({0, 0, 1}, 14);
    for (const VolumeDef& def : {slope_land(0.25), leaning}) {
        World world = make_world(def);
        must(world.edit(Sculpt{.brush = Brush::terrace,
                               .radius = 14,
                               .strength = 5,
                               .falloff = 0.1,
                               .height = 100,
                               .step_height = 2}));
        for (const double x : {-9.5, -8.0, -6.5, -1.5, 0.0, 1.5, 6.5, 8.0, 9.5})
            EXPECT_NEAR(ground_height(world, x, 1), 2 * std::round(x / 8), 0.06) << x;
    }
}

TEST(HeightBrushes, WorkInAVolumeOnItsSide) {
    World world = make_world({.name = "block",
                              .base = Block{},
                              .position = {0, -8, 0},
                              .rotation = Rotation::about({1, 0, 0}, 90),
                              .size = {24, 24, 32}});
    must(world.edit(Dig{{Box{{6, 8, 0}, {12, 8, 30}}}}));
    must(
        world.edit(Sculpt{.brush = Brush::slump, .centre = {0, 6, 0}, .radius = 6, .strength = 6}));
    EXPECT_GT(ground_height(world, 0.75, 0), 4.7);
    EXPECT_LT(ground_height(world, -0.75, 0), 7.3);
}

TEST(HeightBrushes, LeaveLevelGroundAloneAlsoAtItsSide) {
    World world = make_world(flat_ground({16, 32, 16}));
    for (const Brush brush : height_brushes) {
        for (const WorldPos at : {WorldPos{}, {8, 0, 0}, {-8, 0, 8}})
            EXPECT_FALSE(must(world.edit(Sculpt{brush, at, 12, 1})).changed);
    }
}

TEST(HeightBrushes, KeepACaveAndItsRoof) {
    for (const Brush brush : height_brushes) {
        World world = make_world(slope_land(0.8));
        dig(world, {0, -6, 0}, 2.5);
        const VoxelRange cave =
            must(world.voxel_grid({1})).range_around({{-3, -9, -3}, {2.9, -3.1, 2.9}});
        const VoxelData before = must(world.read_voxels({1}, cave));
        EXPECT_TRUE(
            must(world.edit(Sculpt{
                     .brush = brush, .radius = 12, .strength = 10, .angle = 10, .step_height = 12}))
                .changed);
        EXPECT_TRUE(must(world.read_voxels({1}, cave)).distances == before.distances);
        EXPECT_TRUE(is_solid(world, {0, -2.5, 0}));
    }
}

TEST(HeightBrushes, LeaveNoStepWhereTwoVolumesMeet) {
    const TwoTerrains seam;
    for (const Brush brush : height_brushes) {
        World world = seam.world();
        VolumeDef whole = seam.layout().volumes[0];
        whole.position = seam.at(0, 0, 0);
        World single = make_world(whole);
        for (World* each : {&world, &single}) {
            must(each->edit(Sculpt{Brush::raise, seam.at(-5, 0, 0), 9, 6}));
            must(each->edit(Sculpt{.brush = brush,
                                   .centre = seam.at(0, 2, 0),
                                   .radius = 8,
                                   .strength = 2,
                                   .held = 1,
                                   .angle = 20}));
        }
        for (double z = -4; z <= 4; ++z) {
            const auto step_in = [&](const World& it) {
                return ground_height(it, 31.75, z) - ground_height(it, 32.25, z);
            };
            EXPECT_NEAR(step_in(world), step_in(single), 0.2)
                << static_cast<int>(brush) << ' ' << z;
        }
    }
}

TEST(NoiseBrush, OctavesAddFinerBumpsToTheSameLargeOnes) {
    std::array<double, 2> bends{};
    std::array<std::vector<double>, 2> heights;
    for (const int which : {0, 1}) {
        World world = make_world(flat_ground());
        must(world.edit(Sculpt{.brush = Brush::noise,
                               .radius = 16,
                               .strength = 1,
                               .falloff = 0,
                               .wavelength = 8,
                               .octaves = 1 + 2 * which}));
        std::vector<double>& line = heights[which];
        for (double x = -12; x < 12; x += 0.5) line.push_back(ground_height(world, x, 1));
        for (std::size_t i = 2; i < line.size(); ++i)
            bends[which] += std::abs(line[i] - 2 * line[i - 1] + line[i - 2]);
    }
    EXPECT_GT(bends[1], 2 * bends[0]);
    EXPECT_THAT(heights[1], testing::Pointwise(testing::DoubleNear(0.75), heights[0]));
}

TEST(BrushImage, ShapesTheStrokeOutToItsCornersAndTurns) {
    for (const auto& [turn, x, z] : {std::tuple(0, -1, -1), {90, -1, 1}, {180, 1, 1}}) {
        World world = make_world(flat_ground());
        must(world.edit(Sculpt{.radius = 8,
                               .strength = 2,
                               .falloff = 0,
                               .image = quarter_image(),
                               .image_turn = 1.0 * turn}));
        EXPECT_NEAR(ground_height(world, 3 * x, 3 * z), 2, 0.05);
        EXPECT_NEAR(ground_height(world, 6.2 * x, 6.2 * z), 2, 0.1);
        EXPECT_NEAR(ground_height(world, -3 * x, 3 * z), 0, 0.02);
        EXPECT_NEAR(ground_height(world, 3 * x, -3 * z), 0, 0.02);
        EXPECT_NEAR(ground_height(world, 10 * x, 3 * z), 0, 0.02);
    }
}

TEST(BrushImage, ShapesEveryBrushButTheRampAndReachesClients) {
    Match match({.volumes = {slope_land(0.8)}});
    Player& player = match.join();
    for (const Brush brush : {Brush::lower, Brush::flatten, Brush::noise, Brush::smooth,
                              Brush::amount, Brush::erode, Brush::slump, Brush::terrace}) {
        const double clear = ground_height(match.world, 4, 4);
        const Sculpt stroke{.brush = brush,
                            .radius = 8,
                            .strength = 1,
                            .falloff = 0,
                            .angle = 20,
                            .image = quarter_image()};
        EXPECT_TRUE(must(match.world.edit(stroke)).changed);
        EXPECT_NEAR(ground_height(match.world, 4, 4), clear, 0.02);
        must(match.world.edit(Sculpt{
            .brush = brush, .centre = {0, 0, -16}, .radius = 6, .wavelength = 12, .octaves = 3}));
        match.step(10);
        EXPECT_EQ(player.world().hash(), match.world.hash());
    }
    EXPECT_EQ(player.client.stats().repairs, 0);
}

TEST(ShapingBrushes, ABadFieldIsNamed) {
    World world = make_world(flat_ground());
    const auto refuses = [&](const Sculpt& sculpt, std::string_view words) {
        return fails(world.edit(sculpt), ErrorCode::invalid_argument, words);
    };
    const auto image = [](Heightmap map) {
        return std::make_shared<const Heightmap>(std::move(map));
    };
    EXPECT_TRUE(refuses({.brush = Brush::noise, .octaves = 9}, "octaves"));
    EXPECT_TRUE(refuses({.brush = Brush::slump, .angle = 0}, "angle"));
    EXPECT_TRUE(refuses({.brush = Brush::terrace, .step_height = 0}, "step height"));
    EXPECT_TRUE(refuses({.brush = Brush::ramp, .image = quarter_image()}, "no image"));
    EXPECT_TRUE(refuses({.image = image({1, 2, {0, 1}})}, "columns"));
    EXPECT_TRUE(refuses({.image = image({2, 2, {0, 1}})}, "samples"));
    EXPECT_TRUE(refuses({.image = image({2, 2, {0, 1, NAN, 1}})}, "finite"));
}

}  // namespace
}  // namespace karst::test
