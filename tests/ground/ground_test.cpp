#include <numbers>

#include "field/chunk_codec.hpp"
#include "support/lone_volume.hpp"
#include "support/property.hpp"
#include "support/vector_targets.hpp"

namespace karst::test {
namespace {

using namespace detail;

std::string material_at(const World& world, WorldPos point) {
    return world.volumes()[0].material(must(world.sample(point)).material).name;
}

TEST(Base, AVoxelIsTheSameInAnyBoxAndOnTheSideThatItsBoxClaims) {
    for_all_seeds(60, [](Random& random) {
        const LoneVolume volume(random_layout(random));
        for (int i = 0; i < 20; ++i) {
            const VoxelPos first = voxel_at(random.offset(20));
            Grid grid;
            grid.reset({first, first + VoxelPos{1 + random.below(20), 1 + random.below(4),
                                                1 + random.below(9)}});
            volume.base().sample(grid.view());
            const Side side = volume.base().side(grid.box());
            grid.box().for_each([&](VoxelPos v) {
                const Steps steps = grid.distance()[grid.box().index(v)];
                const std::uint8_t material = grid.material()[grid.box().index(v)];
                const ChunkRef chunk = volume.chunk(chunk_of(v));
                ASSERT_TRUE(steps == chunk->distance[index_in_chunk(v)] &&
                            material == chunk->material[index_in_chunk(v)]);
                ASSERT_TRUE((steps < 0) == (material != 0) &&
                            side != (steps < 0 ? Side::air : Side::rock));
            });
        }
    });
}

// Saves rest on these. A change needs a new version of the preset, not a new number here.
TEST(Base, IsPinnedOnEveryVectorTarget) {
    const auto map = std::make_shared<Heightmap>(Heightmap{3, 3, {0, 9, 2, 7, 1, 8, 3, 3, 5}});
    const std::vector<std::pair<decltype(VolumeDef::base), std::uint64_t>> pins = {
        {Terrain{}, 0x908406433f12cd2eU},
        {Terrain{Preset::hills, 7}, 0x4de8221fb99f51f5U},
        {Terrain{.heightmap = map}, 0x90b2223424239189U},
        {Block{BlockShape::box}, 0xf88c40a2df344b56U},
        {Block{BlockShape::ellipsoid}, 0xed8933bf77be9905U},
        {Block{BlockShape::cylinder}, 0xac172500101be62bU}};
    for_each_vector_target([&] {
        for (const auto& [base, pin] : pins) {
            const LoneVolume volume({.volumes = {{"pinned", base, {}, {}, {30, 20.5, 25}}}});
            std::uint64_t sum = 0;
            chunks_of(volume.extent()).for_each([&](ChunkPos at) {
                sum += hash_chunk(at, *volume.chunk(at), volume.palette());
            });
            EXPECT_EQ(sum, pin);
        }
    });
}

TEST(Terrain, FlatGroundLiesAtTheCentresHeightWithGrassOverDirtOverStone) {
    const World world =
        make_world({.name = "flat", .position = {5, 3, -2}, .size = {20, 20.5, 20}});
    EXPECT_NEAR(ground_height(world, 1.3, -4.1), 3, 0.01);
    EXPECT_EQ(material_at(world, {5, 2.6, 0}), "grass");
    EXPECT_EQ(material_at(world, {5, 1, 0}), "dirt");
    EXPECT_EQ(material_at(world, {5, -4, 0}), "stone");
}

TEST(Terrain, AFillWithoutLayersIsTheOnlyMaterial) {
    EXPECT_EQ(count_of(make_world(flat_ground({8, 8, 8}))), (Ledger{{{1, "stone"}, 16 * 8 * 16}}));
}

TEST(Terrain, HillsFollowTheSeedAndNotTheVoxelSize) {
    const auto height = [](std::uint64_t seed, double voxel_size) {
        const VolumeDef def{
            .name = "hills", .base = Terrain{Preset::hills, seed}, .voxel_size = voxel_size};
        return ground_height(make_world(def), 13, -21);
    };
    EXPECT_NEAR(height(1, 0.5), height(1, 0.25), 0.05);
    EXPECT_GT(std::abs(height(1, 0.5) - height(2, 0.5)), 0.2);
}

TEST(Heightmap, CornersLieWhereTheyArePromisedAndPlateausHaveNoRim) {
    auto map = std::make_shared<Heightmap>(Heightmap{129, 65});
    for (int i = 0; i < 129 * 65; ++i) {
        map->samples.push_back(10.0F + (i % 129 > 64 ? 10.0F : 0) + (i / 129 > 32 ? 20.0F : 0));
    }
    const World world = make_world({.name = "map",
                                    .base = Terrain{.heightmap = map, .height_scale = 1},
                                    .size = {128, 100, 64}});
    EXPECT_NEAR(ground_height(world, -63, -31), 10, 0.01);
    EXPECT_NEAR(ground_height(world, 63, -31), 20, 0.01);
    EXPECT_NEAR(ground_height(world, -63, 31), 30, 0.01);
    EXPECT_NEAR(ground_height(world, 63, 31), 40, 0.01);
    for (int i = -30; i < 30; ++i) EXPECT_NEAR(ground_height(world, i * 0.1, -20), 15, 5.01);
}

TEST(Heightmap, IsSmoothBetweenSamplesAndFitsTheVolume) {
    auto map = std::make_shared<Heightmap>(Heightmap{9, 2});
    for (int i = 0; i < 18; ++i)
        map->samples.push_back(static_cast<float>((i % 9 - 4) * (i % 9 - 4)));
    const World world =
        make_world({.name = "bowl", .base = Terrain{.heightmap = map}, .size = {64, 18, 8}});
    // The range 0 to 16 becomes -8 to 8 m. Straight lines between the samples would give -1.5.
    EXPECT_NEAR(ground_height(world, 0, 0), -8, 0.02);
    EXPECT_NEAR(ground_height(world, 20, 0), -8 + 2.5 * 2.5, 0.05);
}

TEST(Block, HasTheVolumeOfItsShape) {
    const auto share = [](BlockShape shape) {
        const World world =
            make_world({.name = "block", .base = Block{shape}, .size = {10.5, 20, 30}});
        return must(world.count())[0].cubic_metres / (10.5 * 20 * 30);
    };
    EXPECT_DOUBLE_EQ(share(BlockShape::box), 1);
    EXPECT_NEAR(share(BlockShape::ellipsoid), std::numbers::pi / 6, 0.005);
    EXPECT_NEAR(share(BlockShape::cylinder), std::numbers::pi / 4, 0.005);
}

TEST(Layout, ErrorsNameTheVolumeAndTheField) {
    const auto refused = [](const VolumeDef& def, std::string_view words) {
        return fails(World::create({.volumes = {def}}), ErrorCode::invalid_argument, words);
    };
    const auto cut = std::make_shared<Heightmap>(Heightmap{2, 2, {1, 2, 3}});
    const auto not_a_number = std::make_shared<Heightmap>(Heightmap{2, 2, {1, 2, NAN, 4}});
    EXPECT_TRUE(refused({}, "name"));
    EXPECT_TRUE(refused({.name = "a", .voxel_size = NAN}, "volume \"a\": voxel_size is nan"));
    EXPECT_TRUE(refused({.name = "a", .size = {1e7, 1, 1}}, "size"));
    EXPECT_TRUE(refused({.name = "a", .size = {1, -1, 1}}, "size"));
    EXPECT_TRUE(refused({.name = "a", .position = {1e9, 0, 0}}, "position"));
    EXPECT_TRUE(refused({.name = "a", .rotation = {0, 0, 0, 0}}, "rotation"));
    EXPECT_TRUE(refused({.name = "a", .base = Terrain{.heightmap = cut}}, "3 samples"));
    EXPECT_TRUE(refused({.name = "a", .base = Terrain{.heightmap = not_a_number}}, "sample 2"));
    EXPECT_TRUE(fails(World::create({.volumes = {{.name = "a", .fill = "cheese"}}}),
                      ErrorCode::not_found, "cheese"));
    EXPECT_TRUE(fails(World::create({.volumes = {{.name = "a"}, {.name = "a"}}}),
                      ErrorCode::invalid_argument, "two volumes"));
    EXPECT_TRUE(fails(World::create({.materials = {{"m"}, {"m"}}}), ErrorCode::invalid_argument,
                      "two materials"));
}

}  // namespace
}  // namespace karst::test
