#include "save/catalogue.hpp"
#include "save/released_imports.hpp"
#include "support/foliage.hpp"
#include "support/meshes.hpp"
#include "support/property.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class LayoutChanges : public testing::Test {
protected:
    Result<World> open(LayoutChange change = LayoutChange::refuse) {
        return World::create(layout, {.storage = &storage, .saves = {.on_layout_change = change}});
    }

    /// With gold in its floor, and a tunnel well under it.
    std::uint64_t save_a_crater() {
        World world = must(open());
        dig(world, {10, 0, 10}, 4);
        build(world, {10, -5, 10}, 2, "gold");
        must(world.edit(Dig{{Capsule{{-10, -12, 0}, {10, -12, 0}, 2}}}));
        must(world.set_data("bag", bytes_from("gold")));
        return world.hash();
    }

    VolumeDef& ground() { return layout.volumes[0]; }

    Layout layout{.volumes = {{.name = "it's / é", .size = {48, 48, 48}}}};
    TestStorage storage;
};

TEST_F(LayoutChanges, AreRefusedByNameAndNothingIsOverwritten) {
    ground().base = Terrain{Preset::hills, 1};
    save_a_crater();
    const Blobs blobs = storage.blobs;
    const Layout saved = layout;
    ground().voxel_size = 0.25;
    EXPECT_TRUE(fails(open(), ErrorCode::incompatible, "voxel_size"));
    layout = saved;
    ground().base = Terrain{Preset::hills, 2};
    EXPECT_TRUE(fails(open(), ErrorCode::incompatible, "seed"));
    layout = saved;
    ground().name = "other";
    EXPECT_TRUE(fails(open(), ErrorCode::incompatible, "it's / é"));
    layout = saved;
    layout.materials = {{"grass"}, {"dirt"}, {"stone"}};
    EXPECT_TRUE(fails(open(), ErrorCode::incompatible, "gold"));
    EXPECT_EQ(storage.blobs, blobs);
}

TEST_F(LayoutChanges, C13AReorderedOrLongerPaletteIsHarmless) {
    const std::uint64_t hash = save_a_crater();
    const Ledger count = count_of(must(open()));
    layout.materials = default_materials();
    std::ranges::reverse(layout.materials);
    layout.materials.push_back({"amber"});
    World world = must(open());
    EXPECT_EQ(world.hash(), hash);
    EXPECT_EQ(count_of(world), count);
    EXPECT_EQ(must(world.hash({{}, 100})), hash);
}

TEST_F(LayoutChanges, ANewVolumeIsHarmless) {
    save_a_crater();
    layout.volumes.insert(layout.volumes.begin(),
                          {.name = "moon", .base = Block{}, .position = {0, 500, 0}});
    EXPECT_FALSE(is_solid(must(open()), {0, -12, 0}));
}

TEST_F(LayoutChanges, SettingAsideStartsAfreshAndCanBeTakenBack) {
    const std::uint64_t hash = save_a_crater();
    const Layout saved = layout;
    ground().voxel_size = 1;
    std::uint64_t second = 0;
    {
        World world = must(open(LayoutChange::set_aside));
        EXPECT_THAT(next_events(world, SaveEvent::Kind::layout_changed),
                    ElementsAre(HasSubstr("number 1")));
        EXPECT_EQ(world.hash(), must(World::create(layout)).hash());
        EXPECT_EQ(must(world.data("bag")), std::nullopt);
        dig(world, {}, 3);
        second = world.hash();
        must(world.save());
        EXPECT_TRUE(fails(restore_save(storage, 1), ErrorCode::in_use));
    }
    const SaveContents contents = must(list_save(storage));
    EXPECT_THAT(contents.set_aside.at(0).reason, HasSubstr("voxel_size"));
    EXPECT_GT(contents.set_aside.at(0).volumes.at(0).chunks, 0);

    must(restore_save(storage, 1));
    EXPECT_EQ(hash_after_restart(saved, storage), hash);
    EXPECT_THAT(must(list_save(storage)).data_keys, ElementsAre("bag"));
    EXPECT_TRUE(fails(restore_save(storage, 1), ErrorCode::not_found, "number 1"));
    must(restore_save(storage, 2));
    EXPECT_EQ(must(open()).hash(), second);
    EXPECT_THAT(must(verify_save(storage)), IsEmpty());
}

TEST_F(LayoutChanges, MigratingToOtherVoxelsKeepsTheShapesAndTheMaterials) {
    const Layout saved = layout;
    for (const double voxel_size : {0.25, 0.4, 1.0}) {
        layout = saved;
        storage.blobs.clear();
        const std::uint64_t old = save_a_crater();
        ground().voxel_size = voxel_size;
        {
            const World world = must(open(LayoutChange::migrate));
            EXPECT_NEAR(must(world.ray({{0, -12, 0}, {0, 0, 1}})).value().distance, 2, 0.15);
            EXPECT_NEAR(ground_height(world, 13, 10), -std::sqrt(7.0), 0.25);
            EXPECT_NEAR(ground_height(world, -10, 10), 0, 0.01);
            const double gold = static_cast<double>(total_voxels(must(world.count()), "gold"));
            EXPECT_GT(gold * voxel_size * voxel_size * voxel_size, 2);
            EXPECT_EQ(open_edges(must(world.volumes()[0].surface())), 0U);
            EXPECT_EQ(must(world.data("bag")), bytes_from("gold"));
        }
        EXPECT_TRUE(open());
        EXPECT_THAT(must(verify_save(storage)), IsEmpty());
        must(restore_save(storage, 1));
        EXPECT_EQ(hash_after_restart(saved, storage), old);
    }
}

TEST_F(LayoutChanges, MigratingLaysOnlyThePlayersChangesOverNewGround) {
    save_a_crater();
    const auto level = std::make_shared<Heightmap>(Heightmap{2, 2, {6, 6, 6, 6}});
    ground().base = Terrain{.heightmap = level, .height_scale = 1};
    layout.materials = {{"grass"}, {"dirt"}, {"stone"}};
    const World world = must(open(LayoutChange::migrate));
    EXPECT_FALSE(is_solid(world, {0, -12, 0}));
    EXPECT_FALSE(is_solid(world, {10, -1, 10}));
    EXPECT_TRUE(is_solid(world, {10, -3.6, 10}));
    // The chunks of the crater held air here, which no player had made.
    EXPECT_TRUE(is_solid(world, {10, 3, 10}));
    EXPECT_TRUE(is_solid(world, {15.5, 1, 10}));
    EXPECT_NEAR(ground_height(world, 10, 10), 6, 0.01);
}

TEST_F(LayoutChanges, MigratingAVolumeThatOnlyMovedChangesNoVoxelAndNoPlant) {
    const auto check = [&](Random& random) {
        layout = random_garden(random);
        layout.volumes.resize(1);
        storage.blobs.clear();
        const WorldPos home = ground().position;
        World world = must(open());
        for (int i = 0; i < 12; ++i) tend_at_random(world, random);
        const std::uint64_t hash = world.hash();
        const Plants plants = plants_of(world);
        world = must(World::create({}));

        ground().position.x += 100;
        world = must(open(LayoutChange::migrate));
        must(world.move_volume({1}, {home, ground().rotation}));
        EXPECT_EQ(world.hash(), hash);
        EXPECT_EQ(plants_of(world).size(), plants.size());
    };
    for_all_seeds(8, check);
    Random bares_bedrock(480247295725609028);
    check(bares_bedrock);
}

TEST_F(LayoutChanges, AReleasedSaveKeepsTheGroundThatItsFileGaveUntilItIsMigrated) {
    const auto from_file = [&](float height) {
        ground().base = Terrain{
            .heightmap = std::make_shared<const Heightmap>(Heightmap{2, 2, {0, 0, 0, height}}),
            .height_scale = 1};
    };
    from_file(1);
    const std::uint64_t hash = save_a_crater();
    from_file(2);
    EXPECT_TRUE(fails(open(), ErrorCode::incompatible, "heightmap"));

    detail::StoredLayout released =
        must(detail::read_head(storage, ground().name)).value().definition;
    ASSERT_EQ(released.shared.erase(detail::imports_key), 1U);
    must(storage.commit(std::array{detail::definition_write(ground().name, released)}, {}));
    for (int start = 0; start < 2; ++start) {
        World world = must(open());
        EXPECT_EQ(world.hash(), hash);
        world.update(0);
        EXPECT_THAT(world.events().saves,
                    testing::Contains(testing::Field(&SaveEvent::message, HasSubstr("migrate"))));
        must(world.set_data("bag", bytes_from(std::to_string(start))));
    }
    const std::uint64_t corrected = must(open(LayoutChange::migrate)).hash();
    EXPECT_NE(corrected, hash);
    EXPECT_EQ(must(open()).hash(), corrected);
    from_file(3);
    EXPECT_TRUE(fails(open(), ErrorCode::incompatible, "heightmap"));
}

TEST_F(LayoutChanges, MigratingKeepsRockThatWasBuiltAgainstBedrock) {
    layout = {hard_materials(), {flat_ground({16, 8, 16})}};
    ground().fill = "bedrock";
    storage.blobs.clear();
    World world = must(open());
    build(world, {}, 2);
    const std::uint64_t hash = world.hash();
    world = must(World::create({}));

    ground().position.x += 100;
    world = must(open(LayoutChange::migrate));
    must(world.move_volume({1}, {}));
    EXPECT_EQ(world.hash(), hash);
}

TEST_F(LayoutChanges, AMigrationThatFailsAtAnyCommitLeavesTheOldSave) {
    const std::uint64_t hash = save_a_crater();
    const Layout saved = layout;
    ground().voxel_size = 1;
    int failing = 0;
    for (bool is_done = false; !is_done; ++failing) {
        EXPECT_EQ(hash_after_restart(saved, storage), hash);
        int commits = 0;
        storage.gate = [&](TestStorage::Step step, std::string_view) {
            return step != TestStorage::Step::commit || commits++ < failing;
        };
        is_done = bool{open(LayoutChange::migrate)};
        storage.gate = {};
    }
    EXPECT_GT(failing, 2);
    EXPECT_FALSE(is_solid(must(open()), {0, -12, 0}));
}

TEST_F(LayoutChanges, MigratingToASmallerVolumeSaysWhatItLeavesOut) {
    save_a_crater();
    ground().size = {4, 48, 4};
    World world = must(open(LayoutChange::migrate));
    EXPECT_THAT(next_events(world, SaveEvent::Kind::layout_changed),
                testing::Contains(HasSubstr("lie outside")));
}

TEST_F(LayoutChanges, MigratingSetsAsideAVolumeThatTheLayoutHasDropped) {
    layout.volumes.push_back({.name = "old", .base = Block{}, .position = {0, 500, 0}});
    save_a_crater();
    layout.volumes.pop_back();
    EXPECT_FALSE(is_solid(must(open(LayoutChange::migrate)), {0, -12, 0}));
    EXPECT_EQ(must(list_save(storage)).set_aside.at(0).volumes.at(0).name, "old");
}

}  // namespace
}  // namespace karst::test
