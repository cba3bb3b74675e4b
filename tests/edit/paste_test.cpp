#include "support/meshes.hpp"
#include "support/property.hpp"
#include "support/two_terrains.hpp"

namespace karst::test {
namespace {

constexpr Vec3 upward{0, 1, 0};

Bounds box_about(WorldPos centre, Vec3 size) { return {centre - size / 2, centre + size / 2}; }

/// Flat ground with a cave, a gold knob and soft paint around the origin, and no symmetry.
World carved_world(double voxel_size = 0.5) {
    VolumeDef ground = flat_ground({48, 16, 48});
    ground.voxel_size = voxel_size;
    World world = make_world(ground);
    dig(world, {-1.2, -2.6, 0.7}, 1.7);
    build(world, {1.4, 0, -1.1}, 1.3, "gold");
    must(world.edit(Paint{{Sphere{{-2, 0, -2}, 1.2}}, "dirt", 60}));
    return world;
}

const Bounds carved_box = box_about({0, -1.5, 0}, {10, 10, 9});

/// The voxel that holds a point, as text.
std::string voxel_at_point(const World& world, WorldPos point) {
    const VoxelData voxel =
        must(world.read_voxels({1}, {must(world.voxel_grid({1})).index_at(point), {1, 1, 1}}));
    const SoftPaint paint = voxel.paint.empty() ? SoftPaint{} : voxel.paint[0];
    return std::to_string(voxel.distances[0]) + " " + std::to_string(voxel.materials[0].value) +
           " " + std::to_string(paint.materials[0].value) + " " + std::to_string(paint.weights[0]);
}

TEST(Pastes, OnTheSameGridEveryRightTurnAndMirrorIsExactAndCanBeUndone) {
    World world = carved_world();
    const std::uint64_t before = world.hash();
    const RegionCopy copy = must(world.copy_region(carved_box));
    EXPECT_EQ(copy.size(), (Vec3{10, 10, 9}));
    EXPECT_THAT(copy.materials(), testing::ElementsAre("dirt", "gold", "stone"));
    for (int way = 0; way < 8; ++way) {
        const Paste paste{copy, {14, -1.5, 3}, Rotation::about(upward, 90 * way), way >= 4};
        Ledger ledger = count_of(world);
        add_to(ledger, must(world.edit(paste)));
        EXPECT_EQ(ledger, count_of(world));
        const VoxelRange range{{}, {10, 20, 9}};
        for (std::size_t i = 0; i < range.count(); ++i) {
            const auto [x, y, z] = range.index_at(i);
            const Vec3 from{x - 4.75, y / 2.0 - 4.75, z - 4.25};
            const Vec3 to =
                paste.rotation * Vec3{paste.mirror_x ? -from.x : from.x, from.y, from.z};
            ASSERT_EQ(voxel_at_point(world, paste.centre + to),
                      voxel_at_point(world, WorldPos{0, -1.5, 0} + from))
                << way << " " << i;
        }
        must(world.undo());
        EXPECT_EQ(world.hash(), before);
    }
}

TEST(Pastes, FourQuarterTurnsThatSnapLoseNothing) {
    World world = carved_world();
    const std::uint64_t before = world.hash();
    const Ledger counted = count_of(world);
    // Its centre is on no corner of the grid, and lands on none.
    const Bounds odd = box_about({0.1, -1.4, 0.2}, {12, 11, 12});
    World other = make_world(flat_ground({48, 16, 48}));
    must(other.edit(Paste{.copy = must(world.copy_region(odd)),
                          .centre = {7.3, -1.3, 2.9},
                          .rotation = Rotation::about(upward, 90),
                          .snaps = true}));
    EXPECT_EQ(count_of(other), counted);
    for (int turn = 0; turn < 4; ++turn) {
        const RegionCopy copy = must(world.copy_region(box_about({0, -1.5, 0}, {12, 11, 12})));
        must(world.edit(Paste{.copy = copy,
                              .centre = {0.1, -1.4, -0.2},
                              .rotation = Rotation::about(upward, 90),
                              .snaps = true}));
        EXPECT_EQ(world.hash() == before, turn == 3);
    }
}

TEST(Pastes, BackInItsPlaceItRestoresAnyVolumesAndOtherwiseChangesNothing) {
    for_all_seeds(12, [](Random& random) {
        Layout layout = random_layout(random);
        for (VolumeDef& volume : layout.volumes) volume.collapse.max_voxels = 0;
        World world = must(World::create(layout));
        const std::uint64_t before = world.hash();
        const WorldPos centre = WorldPos{} + random.offset(2);
        const Paste back{must(world.copy_region(box_about(centre, {13, 13, 13}))), centre};
        EXPECT_FALSE(must(world.edit(back)).changed);
        dig(world, centre, 2);
        must(world.edit(back));
        EXPECT_EQ(world.hash(), before);
    });
}

TEST(Pastes, AtAnyTurnAndVoxelSizeTheShapeStaysAndTheGroundHasNoSeam) {
    for (const auto& [from, to, degrees] : std::vector<std::array<double, 3>>{
             {0.5, 0.5, 37}, {0.5, 0.25, 115}, {0.125, 0.5, 20}, {0.3, 0.5, 0}}) {
        SCOPED_TRACE(testing::Message() << from << " to " << to);
        VolumeDef source = flat_ground({12, 12, 12}), target = flat_ground({24, 16, 24});
        source.voxel_size = from;
        target.voxel_size = to;
        target.position.y = 0.17;
        target.base = Terrain{.base_level = -0.17};
        target.rotation = Rotation::about(upward, 11);
        World first = make_world(source), world = make_world(target);
        dig(first, {1, 0, 0}, 2);
        const Paste paste{must(first.copy_region(box_about({}, {9, 7, 8}))),
                          {2.2, 0, 1.3},
                          Rotation::about(upward, degrees),
                          true};
        must(world.edit(paste));
        const WorldPos crater = paste.centre + paste.rotation * Vec3{-1, 0, 0};
        for (double x = -5; x < 9; x += 0.37) {
            for (double z = -5; z < 8; z += 0.41) {
                const double out = length(WorldPos{x, 0, z} - crater);
                if (out > 1.4 && out < 2.9) continue;
                ASSERT_NEAR(ground_height(world, x, z), out < 2 ? -std::sqrt(4 - out * out) : 0,
                            out < 2 ? 0.13 : 0.02)
                    << x << " " << z;
            }
        }
    }
}

TEST(Pastes, TheWallOfATurnedBoxIsFlat) {
    World world = make_world(flat_ground({32, 24, 32}));
    const Paste block{must(world.copy_region(box_about({0, -5, 0}, {8, 8, 8}))),
                      {0, 2, 0},
                      Rotation::about(upward, 25)};
    must(world.edit(block));
    for (double along = -3; along <= 3; along += 0.1) {
        const Ray ray{block.centre + block.rotation * Vec3{9, 1, along},
                      block.rotation * Vec3{-1, 0, 0}};
        ASSERT_NEAR(must(world.ray(ray)).value().distance, 5, 0.03) << along;
    }
}

TEST(Pastes, ASeamBetweenVolumesLeavesNoGrooveInTheCopyNorInThePaste) {
    for (const TwoTerrains& two : all_seams) {
        SCOPED_TRACE(two);
        World seamed = two.world(), world = make_world(flat_ground({24, 16, 24}));
        const RegionCopy across = must(seamed.copy_region(box_about(two.at(0, 0, 0), {8, 8, 8})));
        must(world.edit(Paste{across, {0.2, 1, 0.1}}));
        Ledger ledger = count_of(seamed);
        const RegionCopy plain = must(world.copy_region(box_about({8, 0, 8}, {6, 6, 6})));
        add_to(ledger, must(seamed.edit(Paste{plain, two.at(0, 1, 0), two.rotation()})));
        EXPECT_EQ(ledger, count_of(seamed));
        for (double x = -1.2; x <= 1.2; x += 0.1) {
            ASSERT_NEAR(ground_height(world, x, 0), 1, 0.06 * two.largest_voxel()) << x;
            const WorldPos at = two.at(x, 1, 0);
            ASSERT_NEAR(ground_height(seamed, at.x, at.z), at.y, 0.06 * two.largest_voxel()) << x;
        }
    }
}

TEST(Pastes, AllVolumesInTheBoxAreCopiedAndAllGiveWay) {
    const auto ore = [](const char* name, WorldPos at, const char* fill) {
        return VolumeDef{.name = name,
                         .base = Block{},
                         .position = at,
                         .rotation = Rotation::from_degrees({10, 30, 0}),
                         .size = {3, 3, 3},
                         .voxel_size = 0.25,
                         .fill = fill};
    };
    VolumeDef foreign = ore("foreign", {12, -3, 3}, "marble");
    foreign.materials = {{"marble"}};
    World world = must(World::create(
        {.volumes = {flat_ground({48, 16, 24}), ore("ore", {0, 0, 0}, "gold"), foreign}}));
    const RegionCopy copy = must(world.copy_region(box_about({}, {12, 12, 12})));
    Ledger ledger = count_of(world);
    const EditResult result = must(world.edit(Paste{copy, {12, 0, 0}}));
    add_to(ledger, result);
    EXPECT_EQ(ledger, count_of(world));
    EXPECT_NEAR(static_cast<double>(total_voxels(result.built, "gold")) / 8, 27, 2);
    EXPECT_EQ(total_voxels(must(world.count()), "marble"), 0);
    EXPECT_TRUE(is_solid(world, {12, 1, 0}));
    EXPECT_TRUE(is_solid(world, {12, -3, 3}));
    EXPECT_THAT(must(world.copy_region(box_about({}, {8, 8, 8}), {2})).materials(),
                testing::ElementsAre("gold"));
}

TEST(Pastes, RockOnlyRemovesNothingAndAirOnlyAddsNothing) {
    World world = carved_world();
    const RegionCopy copy = must(world.copy_region(carved_box));
    const EditResult rock =
        must(world.edit(Paste{.copy = copy, .centre = {12, -1.5, 0}, .part = PastePart::rock}));
    EXPECT_THAT(rock.dug, testing::IsEmpty());
    EXPECT_EQ(total_voxels(rock.built), total_voxels(rock.built, "gold"));
    EXPECT_TRUE(is_solid(world, {13.4, 0.7, -1.1}));
    EXPECT_TRUE(is_solid(world, {10.8, -2.6, 0.7}));
    const EditResult air =
        must(world.edit(Paste{.copy = copy, .centre = {-12, -1.5, 0}, .part = PastePart::air}));
    EXPECT_THAT(air.built, testing::IsEmpty());
    EXPECT_FALSE(is_solid(world, {-10.6, 0.7, -1.1}));
    EXPECT_FALSE(is_solid(world, {-13.2, -2.6, 0.7}));
}

TEST(Pastes, BedrockStaysAndIsNeverPutDownAndWearIsKept) {
    VolumeDef ground = flat_ground({32, 16, 32});
    ground.materials = hard_materials();
    ground.base = Terrain{.bottom = "bedrock"};
    World world = make_world(ground);
    const std::int64_t bedrock = total_voxels(must(world.count()), "bedrock");
    dig(world, {0, -4, 0}, 1);
    const RegionCopy deep = must(world.copy_region(box_about({0, -5, 0}, {6, 6, 6})));
    EXPECT_THAT(deep.materials(), testing::Contains("bedrock"));
    must(world.edit(Paste{deep, {8, 1, 0}}));
    EXPECT_TRUE(is_solid(world, {8, -1.8, 0}));
    EXPECT_FALSE(dig(world, {8, 2, 0}, 1).dug.empty());
    must(world.edit(Paste{must(world.copy_region(box_about({0, 30, 0}, {6, 20, 6}))), {-8, 0, 0}}));
    EXPECT_NEAR(ground_height(world, -8, 0), -7, 0.1);
    EXPECT_EQ(total_voxels(must(world.count()), "bedrock"), bedrock);

    World plain = make_world(flat_ground({16, 16, 16}));
    EXPECT_EQ(total_voxels(must(plain.edit(Paste{deep, {0, 3, 0}})).built, "stone"), 12 * 12 * 12);
}

TEST(Pastes, AMissingMaterialIsNamedAndNothingChanges) {
    const RegionCopy copy = must(carved_world().copy_region(carved_box));
    VolumeDef ground = flat_ground({24, 16, 24});
    ground.materials = {{"dirt"}, {"ice"}, {"stone"}};
    World world = make_world(ground);
    const std::uint64_t before = world.hash();
    EXPECT_TRUE(fails(world.edit(Paste{copy, {0, -1.5, 0}}), ErrorCode::not_found, "\"gold\""));
    EXPECT_EQ(world.hash(), before);
    EXPECT_TRUE(
        must(world.edit(Paste{.copy = copy, .centre = {0, -1.5, 0}, .part = PastePart::air}))
            .changed);

    ground.materials.insert(ground.materials.begin(), {"gold"});
    world = make_world(ground);
    must(world.edit(Paste{copy, {0, -1.5, 0}}));
    EXPECT_EQ(world.volumes()[0].material(must(world.sample({1.4, 0.5, -1.1})).material).name,
              "gold");
}

TEST(Pastes, WhatItLeavesLooseFalls) {
    VolumeDef ground = flat_ground({32, 32, 32});
    ground.collapse.fragments.break_off = true;
    World world = make_world(ground);
    const RegionCopy rock = must(world.copy_region(box_about({0, -4, 0}, {2, 2, 2})));
    const EditResult aloft = must(world.edit(Paste{rock, {0, 6, 0}}));
    EXPECT_EQ(total_voxels(aloft.built), 64);
    EXPECT_EQ(total_voxels(aloft.fell), 64);
    EXPECT_EQ(world.fragments().size(), 1U);
    EXPECT_TRUE(must(world.undo()).changed);
    EXPECT_THAT(world.fragments(), testing::IsEmpty());
    EXPECT_EQ(total_voxels(must(world.redo()).fell), 64);
    must(world.edit(Build{{Box{{8, 4, 0}, {1, 8, 1}}}, "stone"}));
    const RegionCopy air = must(world.copy_region(box_about({-8, 4, 0}, {4, 2, 4})));
    EXPECT_EQ(total_voxels(must(world.edit(Paste{air, {8, 3, 0}})).fell), 4 * 8);
}

TEST(Pastes, BadBoxesAndPastesAreRefused) {
    World world = make_world(flat_ground({1000, 100, 1000}), {.max_edit_voxels = 10'000});
    EXPECT_TRUE(
        fails(world.copy_region({{0, 0, 0}, {4, 0, 4}}), ErrorCode::invalid_argument, "size"));
    EXPECT_TRUE(fails(world.copy_region({{}, {NAN, 1, 1}}), ErrorCode::invalid_argument));
    EXPECT_TRUE(fails(world.copy_region(box_about({}, {900, 90, 900})), ErrorCode::too_large));
    EXPECT_TRUE(fails(world.copy_region(carved_box, {9}), ErrorCode::not_found));
    EXPECT_TRUE(fails(world.edit(Paste{}), ErrorCode::invalid_argument, "nothing to paste"));
    const RegionCopy copy = must(world.copy_region(box_about({}, {20, 20, 20})));
    EXPECT_TRUE(fails(world.edit(Paste{copy}), ErrorCode::too_large, "max_edit_voxels"));
    EXPECT_TRUE(fails(world.edit(Paste{copy, {}, {0, 0, 0, 0}}), ErrorCode::invalid_argument));
}

TEST(RegionCopies, AStampPastesAsItsCopyDoesAndAnyDamageIsRefused) {
    const TwoTerrains two{0.5, 1, 33};
    World source = two.world();
    dig(source, two.at(0, 0, 0), 2);
    must(source.edit(Paint{{Sphere{two.at(2, 0, 1), 2}}, "gold", 90}));
    const RegionCopy copy = must(source.copy_region(box_about(two.at(0, 0, 0), {9, 7, 8})));
    Bytes stamp = must(copy.to_stamp());
    const RegionCopy read = must(RegionCopy::from_stamp(stamp));
    EXPECT_EQ(must(read.to_stamp()), stamp);
    const auto hash_with = [](const RegionCopy& it) {
        World world = make_world(flat_ground({24, 16, 24}));
        EXPECT_TRUE(must(world.edit(Paste{it, {0.3, 0, 0}, Rotation::about(upward, 10)})).changed);
        return world.hash();
    };
    EXPECT_EQ(hash_with(read), hash_with(copy));
    for (std::size_t i = 0; i < stamp.size(); i += 7) {
        ASSERT_TRUE(
            fails(RegionCopy::from_stamp(ByteView(stamp).first(i)), ErrorCode::corrupt_data));
        stamp[i] ^= std::byte{4};
        ASSERT_TRUE(fails(RegionCopy::from_stamp(stamp), ErrorCode::corrupt_data)) << i;
        stamp[i] ^= std::byte{4};
    }
}

TEST(RegionCopies, ThePreviewIsClosedAndHoldsTheRock) {
    const World world = carved_world();
    const Surface surface = must(must(world.copy_region(carved_box)).surface());
    EXPECT_EQ(open_edges(surface), 0U);
    EXPECT_NEAR(enclosed_volume(surface),
                static_cast<double>(total_voxels(must(world.count(carved_box)))) / 8, 15);
    EXPECT_NEAR(cast_at(surface, {4, 10, 3}, -upward).value(), 8.5, 0.02);
    EXPECT_THAT(must(must(world.copy_region(box_about({0, 50, 0}, {4, 4, 4}))).surface()).indices,
                testing::IsEmpty());
}

}  // namespace
}  // namespace karst::test
