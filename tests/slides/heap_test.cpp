// The shapes in which loose ground comes to rest.

#include <numbers>

#include "slides/beach.hpp"
#include "support/property.hpp"
#include "support/two_terrains.hpp"

namespace karst::test {
namespace {

constexpr double radians_per_degree = std::numbers::pi / 180;

/// From under any roof that a turned volume has.
double height_at(const World& world, double x, double z) {
    return must(world.ray({{x, 23, z}, {0, -1, 0}})).value().point.y;
}

/// The straight line that best fits a heap's side.
struct Flank {
    double degrees = 0;
    double roughness = 0;  ///< Metres, as the root of the mean square.
};

/// Of a heap at the origin that stands on y = 0, between 15% and 80% of its height.
Flank flank_of(const World& world, double bearing) {
    const Vec3 way = Rotation::about({0, 1, 0}, bearing) * Vec3{.x = 1};
    const double top = height_at(world, 0, 0);
    std::vector<Vec3> points;
    Vec3 mean;
    for (int i = 0; i < 600; ++i) {
        const double out = i * 0.05;
        const double height = height_at(world, way.x * out, way.z * out);
        if (height < 0.15 * top) break;
        if (height < 0.8 * top) mean = mean + points.emplace_back(Vec3{out, height});
    }
    const auto count = static_cast<double>(points.size());
    mean = mean / count;
    double across = 0;
    double along = 0;
    for (const Vec3 point : points) {
        across += (point.x - mean.x) * (point.y - mean.y);
        along += (point.x - mean.x) * (point.x - mean.x);
    }
    const double angle = std::atan2(-across, along);
    double squares = 0;
    for (const Vec3 point : points)
        squares += std::pow(dot(point - mean, {std::sin(angle), std::cos(angle)}), 2);
    return {angle / radians_per_degree, std::sqrt(squares / count)};
}

/// Builds a column that makes a heap of about that height, and checks all its sides.
void expect_cone(World& world, double repose, double height) {
    const double radius = height / std::tan(repose * radians_per_degree);
    const double tall = std::min(3 * height, 30.0);
    must(world.edit(sand_column({}, tall, radius * std::sqrt(height / 3 / tall))));
    const std::int64_t sand = sand_in(world);
    let_rest(world);
    EXPECT_EQ(sand_in(world), sand);
    double least = 90;
    double most = 0;
    double roughest = 0;
    for (int bearing = 0; bearing < 360; bearing += 15) {
        const Flank flank = flank_of(world, bearing);
        EXPECT_NEAR(flank.degrees, repose, 4) << "at a bearing of " << bearing;
        least = std::min(least, flank.degrees);
        most = std::max(most, flank.degrees);
        roughest = std::max(roughest, flank.roughness);
    }
    // Stairs of whole voxels would have about 0.14 m. So has a spire that is a few voxels wide.
    if (repose <= 70) {
        EXPECT_LT(roughest, 0.08);
    }
    testing::Test::RecordProperty("degrees", std::to_string(least) + " to " + std::to_string(most));
    testing::Test::RecordProperty("roughness", std::to_string(roughest));
}

Layout tall_beach(double repose) {
    Layout layout = beach(repose);
    layout.volumes[0].size = {80, 64, 80};
    return layout;
}

class HeapAngle : public testing::TestWithParam<int> {};

TEST_P(HeapAngle, AColumnSlumpsIntoASmoothConeOfItsAngle) {
    const double repose = GetParam();
    World world = make_beach(tall_beach(repose));
    expect_cone(world, repose, std::min(10 * std::tan(repose * radians_per_degree) + 1, 14.0));
}

INSTANTIATE_TEST_SUITE_P(Heap, HeapAngle,
                         testing::Values(10, 15, 20, 27, 31, 34, 37, 40, 45, 52, 60, 70, 80));

TEST(Heap, DownIsTheWorldsInATurnedVolume) {
    for (const Vec3 turn : {Vec3{0, 30, 0}, {20, 35, 10}, {45, 0, 35}, {180, 0, 0}}) {
        SCOPED_TRACE(turn.x);
        Layout layout = tall_beach(34);
        layout.volumes[0].base = Terrain{.base_level = -31};
        layout.volumes[0].rotation = Rotation::from_degrees(turn);
        layout.volumes[0].collapse.max_voxels = 0;
        World world = make_beach(layout);
        must(world.edit(Dig{{Box{{0, 12, 0}, {30, 24, 30}}}}));
        must(world.edit(Build{{Box{{0, -1, 0}, {30, 2, 30}}}, "stone"}));
        expect_cone(world, 34, 7);
    }
}

TEST(Heap, SandPoursIntoATunnelFromItsRoof) {
    World world = make_beach(sand_flat());
    must(world.edit(Dig{{Box{{0, -5.5, 0}, {3, 3, 20}}}}));
    const std::int64_t sand = sand_in(world);
    let_rest(world);
    EXPECT_EQ(sand_in(world), sand);
    EXPECT_EQ(must(world.ray({{0, -5.5, 0}, {0, -1, 0}})).value().distance, 0);
    EXPECT_LT(ground_height(world, 0, 0), -1);
    EXPECT_NEAR(ground_height(world, 12, 0), 0, 0.01);
}

TEST(Heap, ThePitInASandFlatGetsSidesOfTheAngle) {
    Layout layout = sand_flat();
    layout.volumes[0].base = Terrain{.layers = {{"sand", 14}}};
    World world = make_beach(layout);
    must(world.edit(Dig{{Cylinder{{0, -12, 0}, {0, 1, 0}, 4}}}));
    let_rest(world);
    for (int bearing = 0; bearing < 360; bearing += 15) {
        const Vec3 way = Rotation::about({0, 1, 0}, bearing) * Vec3{.x = 1};
        const double rise = ground_height(world, 7.5 * way.x, 7.5 * way.z) -
                            ground_height(world, 2 * way.x, 2 * way.z);
        EXPECT_NEAR(std::atan(rise / 5.5) / radians_per_degree, 34, 4) << bearing;
    }
}

TEST(Heap, TheDesignersCliffStandsUntilItIsDisturbed) {
    Layout layout = beach();
    layout.volumes[0].base =
        Terrain{.heightmap = std::make_shared<const Heightmap>(
                    Heightmap{9, 2, {0, 0, 0, 0, 0, 9, 9, 9, 9, 0, 0, 0, 0, 0, 9, 9, 9, 9}})};
    layout.volumes[0].size.z = 12;
    layout.volumes[0].fill = "sand";
    World world = make_beach(layout);
    const double height = ground_height(world, 7, 0);
    EXPECT_FALSE(world.stats().sliding);
    dig(world, {-12, ground_height(world, -12, 0), 0}, 1);
    let_rest(world);
    EXPECT_EQ(ground_height(world, 7, 0), height);
    dig(world, {4, ground_height(world, 4, 0), 0}, 1);
    let_rest(world);
    EXPECT_LT(ground_height(world, 7, 0), height - 0.5);
}

TEST(Heap, ABoxOfRockOneVoxelThickHoldsItAll) {
    World world = make_beach();
    must(world.edit(Build{{Box{{0, 3, 0}, {5, 6, 5}}}, "stone"}));
    must(world.edit(Dig{{Box{{0, 5, 0}, {4, 8, 4}}}}));
    must(world.edit(sand_column({0, 4, 0}, 8, 1)));
    let_rest(world);
    EXPECT_EQ(total_voxels(must(world.count(Bounds{{-2, 1, -2}, {2, 6, 2}})), "sand"),
              sand_in(world));
}

TEST(Heap, AnotherVolumesWallHoldsItThoughThinnerThanAVoxel) {
    Layout layout = beach();
    layout.volumes.push_back({.name = "wall",
                              .base = Block{},
                              .position = {2, 3, 0},
                              .size = {0.25, 8, 24},
                              .voxel_size = 0.125,
                              .fill = "stone"});
    World world = make_beach(layout);
    must(world.edit(sand_column({-0.5, 0, 0})));
    let_rest(world);
    EXPECT_GT(ground_height(world, 1.5, 0), 1);
    EXPECT_EQ(total_voxels(must(world.count(Bounds{{2, -1, -20}, {20, 9, 20}})), "sand"), 0);
}

TEST(Heap, ABankRestsOnAnotherVolumeAndFollowsADigInIt) {
    Layout layout = beach();
    layout.volumes.push_back({.name = "bank",
                              .base = Terrain{.base_level = -7},
                              .position = {0.1, 2.15, 0},
                              .rotation = Rotation::about({0, 1, 0}, 20),
                              .size = {24, 16, 24},
                              .voxel_size = 0.4,
                              .fill = "stone"});
    World world = make_beach(layout);
    must(world.edit(sand_column({0, 0.1, 0}), {world.volume("bank")->id()}));
    const Ledger count = count_of(world);
    let_rest(world);
    EXPECT_EQ(count_of(world), count);
    const double top = ground_height(world, 0, 0);
    // A sharp cone of that much sand would be 2.9 m high.
    EXPECT_THAT(top, testing::AllOf(testing::Gt(2.2), testing::Lt(2.9)));
    EXPECT_TRUE(is_solid(world, {1, 0.05, 1}));

    must(world.edit(Dig{{Box{{0, -1.5, 0}, {3, 3.2, 3}}}}, {world.volumes()[0].id()}));
    const std::int64_t sand = sand_in(world);
    let_rest(world);
    EXPECT_EQ(sand_in(world), sand);
    EXPECT_LT(ground_height(world, 0, 0), top - 1);
}

TEST(Heap, FallsFromAVolumeThatIsMovedAwayOrRemoved) {
    for (const bool moves : {false, true}) {
        World world = make_beach(beach());
        const VolumeId table = must(world.add_volume({.name = "table",
                                                      .base = Block{},
                                                      .position = {0, 3, 0},
                                                      .size = {4, 6, 4},
                                                      .fill = "stone"}));
        must(world.edit(Build{{Sphere{{0, 7.5, 0}, 1}}, "sand"}, {world.volumes()[0].id()}));
        let_rest(world);
        const std::int64_t sand = sand_in(world);
        must(moves ? world.move_volume(table, {{9, 3, 0}}) : world.remove_volume(table));
        let_rest(world);
        EXPECT_EQ(sand_in(world), sand);
        EXPECT_THAT(must(world.count(Bounds{{-3, 3, -3}, {3, 12, 3}})), testing::IsEmpty());
    }
}

TEST(Heap, NoneIsLostWhereTwoTerrainsMeet) {
    for (const TwoTerrains& seam : all_seams) {
        Layout layout = seam.layout();
        layout.materials = beach_materials();
        World world = make_beach(layout);
        must(world.edit(sand_column(seam.at(0.7, 0, 0))));
        const Ledger count = count_of(world);
        let_rest(world);
        EXPECT_EQ(count_of(world), count) << seam;
        const WorldPos middle = seam.at(0.7, 0, 0);
        EXPECT_LT(ground_height(world, middle.x, middle.z), 5) << seam;
    }
}

TEST(Heap, AColumnThatIsCutPoursAndItsStoneCapFalls) {
    World world = make_beach();
    must(world.edit(sand_column()));
    const std::int64_t cap = total_voxels(build(world, {0, 8.5, 0}, 1.2).built);
    EXPECT_EQ(total_voxels(must(world.edit(Dig{{Box{{0, 2, 0}, {5, 1, 5}}}})).fell), cap);
    const std::int64_t sand = sand_in(world);
    let_rest(world);
    EXPECT_EQ(sand_in(world), sand);
    EXPECT_LT(ground_height(world, 0, 0), 3.5);
}

TEST(Heap, RockFallsWhenTheSandUnderItHasGone) {
    World world = make_beach();
    must(world.edit(sand_column()));
    const std::int64_t cap = total_voxels(build(world, {0, 8.5, 0}, 1.2).built);
    const std::int64_t sand = sand_in(world);
    Ledger fell;
    for (const Edited& edited : let_rest(world)) add_to(fell, edited.fell);
    EXPECT_EQ(fell, (Ledger{{{world.volumes()[0].id().value, "stone"}, cap}}));
    EXPECT_EQ(sand_in(world), sand);
}

TEST(Heap, AnyEditsOfAnyGroundEndAtRestWithTheLooseMaterialsKept) {
    for_all_seeds(12, [](Random& random) {
        Layout layout = random_layout(random);
        layout.materials = hard_materials();
        layout.materials[1].repose = random.between(10, 80);
        layout.materials[3].repose = random.between(10, 80);
        layout.volumes.resize(1);
        World world = make_beach(layout);
        const std::uint64_t start = world.hash();
        for (int i = 0; i < 4; ++i) {
            if (!world.edit(random_edit(random))) continue;
            const Amounts before = must(world.count());
            let_rest(world);
            for (const char* loose : {"dirt", "gold"})
                EXPECT_EQ(total_voxels(must(world.count()), loose), total_voxels(before, loose));
        }
        while (world.undo()) EXPECT_TRUE(let_rest(world).empty());
        EXPECT_EQ(world.hash(), start);
    });
}

}  // namespace
}  // namespace karst::test
