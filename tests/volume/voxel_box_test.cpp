#include <cmath>
#include <limits>

#include "support/match.hpp"
#include "support/property.hpp"
#include "support/saved_world.hpp"
#include "support/toy_physics.hpp"

namespace karst::test {
namespace {

constexpr VolumeId first_volume{1};
constexpr float air = std::numeric_limits<float>::infinity();
// Ids in the default palette, and in hard_materials().
constexpr MaterialId grass{1}, dirt{2}, stone{3}, gold{4}, bedrock{5};

VoxelData filled(const VoxelRange& range, float distance, MaterialId material = {}) {
    return {range, std::vector(range.count(), distance), std::vector(range.count(), material)};
}

VoxelRange whole_of(const World& world, VolumeId volume, int margin) {
    const auto [x, y, z] = must(world.voxel_grid(volume)).size;
    return {{-margin, -margin, -margin}, {x + 2 * margin, y + 2 * margin, z + 2 * margin}};
}

/// 32 voxels a side, of which the lower 16 layers are stone.
VolumeDef small_ground() { return flat_ground({16, 16, 16}); }

TEST(VoxelGrid, LeadsFromPositionsToTheVoxelsThatSamplesSee) {
    for_all_seeds(8, [](Random& random) {
        Layout layout = random_layout(random);
        layout.volumes.resize(1);
        World world = must(World::create(layout));
        for (int i = 0; i < 4; ++i) static_cast<void>(world.edit(random_edit(random)));
        const VoxelGrid grid = must(world.voxel_grid(first_volume));
        const WorldPos centre = grid.transform.position + random.offset(2);
        const VoxelRange range =
            grid.range_around({centre - Vec3{2, 2, 2}, centre + Vec3{2, 2, 2}});
        const VoxelData voxels = must(world.read_voxels(first_volume, range));
        for (int i = 0; i < 100; ++i) {
            const WorldPos point = centre + random.offset(2);
            const VoxelIndex index = grid.index_at(point);
            const std::size_t offset = range.offset_of(index);
            ASSERT_EQ(range.index_at(offset), index);
            EXPECT_LT(length(grid.centre_of(index) - point), grid.voxel_size * 0.87);
            const Sample sample = must(world.sample(grid.centre_of(index)));
            if (sample.volume != first_volume) continue;
            EXPECT_NEAR(voxels.distances.at(offset), sample.distance, 1e-4);
            EXPECT_EQ(voxels.materials.at(offset), sample.material);
        }
    });
}

TEST(VoxelGrid, CountsFromTheLowestCorner) {
    const VoxelGrid grid = must(make_world(flat_ground({2.5, 4, 8})).voxel_grid(first_volume));
    EXPECT_EQ(grid.size, (VoxelIndex{5, 8, 16}));
    EXPECT_EQ(grid.centre_of({}), (WorldPos{-1, -1.75, -3.75}));
    EXPECT_EQ(grid.index_at({-1.3, 1.9, 4.1}), (VoxelIndex{-1, 7, 16}));
    EXPECT_EQ(grid.index_at({1e300, 0, 0}).x, 1 << 29);
    EXPECT_EQ(grid.index_at({std::nan(""), 0, 0}).x, -(1 << 29));
}

TEST(VoxelBoxes, ChangeNothingWhenTheyAreWrittenBack) {
    for_all_seeds(12, [](Random& random) {
        World world = random_world(random);
        const std::uint64_t hash = world.hash();
        for (const Volume& volume : world.volumes()) {
            const VoxelRange all = whole_of(world, volume.id(), 3);
            const VoxelData voxels = must(world.read_voxels(volume.id(), all));
            EXPECT_FALSE(must(world.write_voxels(volume.id(), voxels)).changed);
        }
        EXPECT_EQ(world.hash(), hash);
    });
}

TEST(VoxelBoxes, CarryEditsWithTheirSoftPaintToAnotherWorld) {
    World edited = make_world(small_ground());
    dig(edited, {1, 0, 1}, 3);
    build(edited, {7, 1, 0}, 2, "gold");
    for (const char* material : {"gold", "dirt", "grass"})
        must(edited.edit(Paint{{Sphere{{-3, 0, 0}, 3}}, material, 40}));
    const VoxelData voxels =
        must(edited.read_voxels(first_volume, whole_of(edited, first_volume, 2)));
    ASSERT_FALSE(voxels.paint.empty());

    World copy = make_world(small_ground());
    const WorldView before = copy.view();
    Ledger expected = count_of(copy);
    add_to(expected, must(copy.write_voxels(first_volume, voxels)));
    EXPECT_EQ(copy.hash(), edited.hash());
    EXPECT_EQ(count_of(copy), expected);
    EXPECT_TRUE(must(copy.view().read_voxels(first_volume, voxels.range)) == voxels);
    EXPECT_TRUE(must(before.read_voxels(first_volume, voxels.range)).paint.empty());
}

TEST(VoxelBoxes, StoreSoftPaintInOneOrderAndNoneInAir) {
    World world = make_world(small_ground());
    VoxelData voxels = filled({{4, 15, 4}, {2, 1, 1}}, -0.2F, stone);
    voxels.distances[1] = 0;
    voxels.paint.assign(2, {{MaterialId{}, grass, gold}, {0, 10, 90}});
    must(world.write_voxels(first_volume, voxels));
    const VoxelData read = must(world.read_voxels(first_volume, voxels.range));
    EXPECT_EQ(read.paint, (std::vector<SoftPaint>{{{gold, grass}, {90, 10}}, {}}));
    EXPECT_EQ(read.materials, (std::vector{stone, MaterialId{}}));
    EXPECT_NEAR(read.distances[0], -0.2, 0.5 / 128);
}

TEST(VoxelBoxes, AreOneEditThatIsReplicatedSavedAndUndone) {
    TestStorage storage;
    const Layout layout{.volumes = {small_ground()}};
    Match match(layout, {}, {.storage = &storage});
    Player& player = match.join();
    const std::uint64_t untouched = match.world.hash();
    VoxelData voxels = filled({{1, 14, 10}, {12, 5, 12}}, -1, gold);
    voxels.paint.assign(voxels.range.count(), {{dirt}, {100}});
    const EditResult result = must(match.world.write_voxels(first_volume, voxels));
    EXPECT_EQ(total_voxels(result.built, "gold"), 12 * 5 * 12);
    EXPECT_EQ(total_voxels(result.dug), 12 * 2 * 12);
    match.step();
    EXPECT_EQ(match.world.events().edited.size(), 1U);

    const std::uint64_t written = match.world.hash();
    EXPECT_NE(written, untouched);
    EXPECT_EQ(match.hash_of(player), written);
    EXPECT_TRUE(must(player.world().read_voxels(first_volume, voxels.range)).paint == voxels.paint);
    EXPECT_TRUE(fails(player.world().write_voxels(first_volume, voxels), ErrorCode::not_authority));
    must(match.world.save());
    EXPECT_EQ(hash_after_restart(layout, storage), written);

    must(match.world.undo());
    EXPECT_EQ(match.hash_of(player), untouched);
    EXPECT_TRUE(fails(match.world.undo(), ErrorCode::not_found));
    must(match.world.redo());
    EXPECT_EQ(match.hash_of(player), written);
    EXPECT_EQ(player.client.stats().repairs, 0);
}

TEST(VoxelBoxes, LetFallWhatTheyCutLoose) {
    World world = make_world(breakable_pillar());
    const std::uint64_t whole = world.hash();
    const VoxelIndex size = must(world.voxel_grid(first_volume)).size;
    const VoxelData cut = filled({{0, size.y / 2, 0}, {size.x, 2, size.z}}, air);
    Ledger expected = count_of(world);
    const EditResult result = must(world.write_voxels(first_volume, cut));
    add_to(expected, result);
    EXPECT_EQ(count_of(world), expected);
    ASSERT_EQ(world.fragments().size(), 1U);
    const Fragment fragment = world.fragments()[0];
    EXPECT_EQ(total_voxels(fragment.amounts), total_voxels(result.fell));

    const VoxelData loose = must(world.read_voxels(fragment.id, whole_of(world, fragment.id, 0)));
    EXPECT_EQ(std::ranges::count_if(loose.distances, [](float it) { return it < 0; }),
              total_voxels(result.fell));
    EXPECT_TRUE(fails(world.write_voxels(fragment.id, loose), ErrorCode::not_allowed, "fragment"));
    must(world.undo());
    EXPECT_TRUE(world.fragments().empty());
    EXPECT_EQ(world.hash(), whole);
}

TEST(VoxelBoxes, MakeABodyOfAnObjectWithNoAnchor) {
    VolumeDef crate = breakable_pillar();
    crate.collapse.faces.clear();
    ToyPhysics physics;
    World world = make_world(crate, {.physics = &physics});
    const VoxelRange corner{{0, 0, 0}, {2, 4, 2}};
    must(world.write_voxels(first_volume, must(world.read_voxels(first_volume, corner))));
    pass(world, 1);
    EXPECT_FALSE(physics.bodies.contains(first_volume));
    must(world.write_voxels(first_volume, filled(corner, air)));
    pass(world, 1);
    EXPECT_TRUE(physics.bodies.contains(first_volume));
}

TEST(VoxelBoxes, PutNoRockOutsideTheVolumeOrItsTiles) {
    World world = make_world(small_ground());
    must(world.write_voxels(first_volume, filled(whole_of(world, first_volume, 20), -air, gold)));
    EXPECT_EQ(total_voxels(must(world.count()), "gold"), 32 * 32 * 32);
    EXPECT_NEAR(ground_height(world, 0, 0), 8, 0.01);

    World tiled = make_world({.name = "tiles", .base = Terrain{.tiling = Tiling{8, -4, 4}}});
    const VoxelRange around =
        must(tiled.voxel_grid(first_volume)).range_around({{-9, -9, -9}, {9, 9, 9}});
    must(tiled.write_voxels(first_volume, filled(around, -air, gold)));
    EXPECT_TRUE(is_solid(tiled, {3, 3, 3}));
    EXPECT_FALSE(is_solid(tiled, {6, -1, 0}));
}

TEST(VoxelBoxes, LeaveBedrockAndAnInteriorsWall) {
    VolumeDef hard = small_ground();
    hard.materials = hard_materials();
    hard.fill = "bedrock";
    hard.base = Block{};
    World world = make_world(hard);
    EXPECT_FALSE(must(world.write_voxels(first_volume, filled({{}, {8, 8, 8}}, air))).changed);
    EXPECT_FALSE(must(world.write_voxels(first_volume, filled({{}, {8, 8, 8}}, -1, gold))).changed);

    World room = make_world({.name = "room", .base = Interior{}, .size = {12, 10, 12}});
    must(room.write_voxels(first_volume, filled(whole_of(room, first_volume, 2), air)));
    EXPECT_FALSE(is_solid(room, {4, 0, 0}));
    EXPECT_TRUE(is_solid(room, {5.5, 0, 0}));
}

TEST(VoxelBoxes, KeepWearWhereTheMaterialStays) {
    VolumeDef hard = small_ground();
    hard.materials = hard_materials();
    World world = make_world(hard);
    ASSERT_TRUE(dig(world, {0, -4, 0}, 1).dug.empty());
    must(world.write_voxels(first_volume, filled({{12, 4, 12}, {8, 8, 8}}, -0.9F, stone)));
    EXPECT_FALSE(dig(world, {0, -4, 0}, 1).dug.empty());
}

TEST(VoxelBoxes, RefuseBadInputAndChangeNothing) {
    VolumeDef hard = small_ground();
    hard.materials = hard_materials();
    World world = make_world(hard, {.max_edit_voxels = 10'000});
    const std::uint64_t hash = world.hash();
    const auto write = [&](const auto& spoil) {
        VoxelData voxels = filled({{10, 20, 10}, {10, 2, 10}}, -1, gold);
        voxels.paint.resize(voxels.range.count());
        spoil(voxels);
        return world.write_voxels(first_volume, voxels);
    };
    const auto with_paint = [&](SoftPaint paint) {
        return write([&](VoxelData& it) { it.paint.back() = paint; });
    };
    const auto with_material = [&](MaterialId id) {
        return write([&](VoxelData& it) { it.materials.back() = id; });
    };
    using enum ErrorCode;
    EXPECT_TRUE(fails(write([](VoxelData& it) { it.distances.pop_back(); }), invalid_argument,
                      "199 distances"));
    EXPECT_TRUE(
        fails(write([](VoxelData& it) { it.materials.clear(); }), invalid_argument, "0 materials"));
    EXPECT_TRUE(
        fails(write([](VoxelData& it) { it.paint.resize(1); }), invalid_argument, "1 of paint"));
    EXPECT_TRUE(fails(write([](VoxelData& it) { it.distances.back() = std::nanf(""); }),
                      invalid_argument, "voxel 19,21,19"));
    EXPECT_TRUE(
        fails(write([](VoxelData& it) { it.range.size.y = -2; }), invalid_argument, "side"));
    EXPECT_TRUE(fails(write([](VoxelData& it) { it.range.first.x = INT32_MAX; }), invalid_argument,
                      "first"));
    EXPECT_TRUE(
        fails(write([](VoxelData& it) { it.range.size.y = 101; }), too_large, "max_edit_voxels"));
    EXPECT_TRUE(fails(with_material({}), invalid_argument, "no material"));
    EXPECT_TRUE(fails(with_material({6}), not_found, "from 1 to 5"));
    EXPECT_TRUE(fails(with_material(bedrock), not_allowed, "bedrock"));
    EXPECT_TRUE(fails(with_paint({{bedrock}, {1}}), not_allowed, "bedrock"));
    EXPECT_TRUE(fails(with_paint({{MaterialId{9}}, {1}}), not_found));
    EXPECT_TRUE(fails(with_paint({{dirt}, {128}}), invalid_argument, "less weight"));
    EXPECT_TRUE(fails(with_paint({{dirt, dirt}, {1, 1}}), invalid_argument, "repeats"));
    EXPECT_TRUE(fails(with_paint({{gold}, {1}}), invalid_argument, "own"));
    EXPECT_TRUE(fails(with_paint({{dirt}, {0, 1}}), invalid_argument, "a weight for each"));
    EXPECT_TRUE(fails(world.write_voxels({7}, {}), not_found));
    EXPECT_EQ(world.hash(), hash);
    EXPECT_TRUE(fails(world.undo(), not_found));

    EXPECT_TRUE(fails(world.voxel_grid({}), not_found));
    EXPECT_TRUE(fails(world.read_voxels(first_volume, {}), invalid_argument));
    EXPECT_TRUE(fails(world.read_voxels(first_volume, {{}, {257, 256, 256}}), too_large));
    EXPECT_TRUE(fails(world.read_voxels(first_volume, {{}, {1, 1, 1 << 20}}), too_large));
}

TEST(VoxelBoxes, FailWhileTheirChunksCannotBeRead) {
    TestStorage storage;
    {
        World first = make_world(small_ground(), {.storage = &storage});
        dig(first, {}, 2);
    }
    World world = make_world(small_ground(), {.storage = &storage});
    const std::uint64_t hash = world.hash();
    const VoxelData voxels = filled({{8, 8, 8}, {16, 16, 16}}, air);
    storage.gate = nothing_passes;
    EXPECT_TRUE(fails(world.read_voxels(first_volume, voxels.range), ErrorCode::io));
    EXPECT_TRUE(fails(world.write_voxels(first_volume, voxels), ErrorCode::io));
    storage.gate = {};
    EXPECT_EQ(world.hash(), hash);
}

}  // namespace
}  // namespace karst::test
