#include "support/saved_world.hpp"

namespace karst::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

class SharedData : public testing::Test {
protected:
    World open(const std::string& shard) {
        return must(World::create({.volumes = {small_block(shard, {})}},
                                  {.storage = &storage, .saves = {.shard = shard}}));
    }

    TestStorage storage;
    World west = open("west"), east = open("east");
};

TEST_F(SharedData, AValueThatAShardHasNotSeenIsNeverOverwritten) {
    must(west.set_data("score", bytes_from("older")));
    must(west.set_data("own", bytes_from("west's")));
    dig(west, {0, 2, 0}, 1);
    must(east.set_data("score", bytes_from("newer")));
    must(east.save());
    EXPECT_TRUE(fails(west.save(), ErrorCode::conflict, "score"));
    EXPECT_FALSE(west.stats().unsaved);
    EXPECT_EQ(must(east.data("score")), bytes_from("newer"));
    EXPECT_EQ(must(east.data("own")), bytes_from("west's"));

    ASSERT_THAT(next_events(west, SaveEvent::Kind::conflict), SizeIs(1));
    const auto event =
        std::ranges::find(west.events().saves, SaveEvent::Kind::conflict, &SaveEvent::kind);
    EXPECT_EQ(event->key, "score");
    EXPECT_EQ(event->value, bytes_from("older"));
    EXPECT_THAT(must(list_kept(storage)).at(0).data_keys, ElementsAre("score"));

    EXPECT_EQ(must(west.data("score")), bytes_from("newer"));
    must(west.set_data("score", bytes_from("both")));
    must(west.save());
    EXPECT_EQ(must(east.data("score")), bytes_from("both"));
}

TEST_F(SharedData, AWriteBetweenTheCheckAndTheCommitIsAConflictToo) {
    must(west.set_data("score", bytes_from("west's")));
    must(east.set_data("score", bytes_from("east's")));
    int reads = 0;
    storage.gate = [&](TestStorage::Step, std::string_view key) {
        if (key == "writer/score" && ++reads == 2) must(east.save());
        return true;
    };
    EXPECT_TRUE(fails(west.save(), ErrorCode::conflict));
    storage.gate = {};
    EXPECT_EQ(must(west.data("score")), bytes_from("east's"));
}

TEST_F(SharedData, AShardReplacesItsOwnValueUnreadAndAfterACommitThatSeemedToFail) {
    must(west.set_data("score", bytes_from("1")));
    storage.gate = [](TestStorage::Step step, std::string_view) {
        return step != TestStorage::Step::reply;
    };
    EXPECT_TRUE(fails(west.save(), ErrorCode::io));
    storage.gate = {};
    must(west.save());
    west = must(World::create({}));
    west = open("west");
    must(west.set_data("score", bytes_from("2")));
    must(west.save());
    EXPECT_THAT(must(list_kept(storage)), IsEmpty());
}

TEST_F(SharedData, TheSameConflictAgainKeepsOneValueAndAnImportKeepsWhatItReplaces) {
    must(east.set_data("score", bytes_from("east's")));
    must(east.save());
    for (const char* value : {"1", "2", "3"}) {
        must(west.set_data("score", bytes_from(value)));
        EXPECT_FALSE(west.save());
    }
    for (const char* expected : {"3", "east's"}) {
        const std::vector<KeptChanges> kept = must(list_kept(storage));
        ASSERT_THAT(kept, SizeIs(1));
        must(import_kept(storage, storage, kept[0].number));
        EXPECT_EQ(must(east.data("score")), bytes_from(expected));
    }
}

TEST(ATradeAfterAnUpdate, IsSavedWholeByTheSaveThatWaitedForTheGame) {
    const Layout layout{.volumes = {flat_ground({32, 16, 32})}};
    const DiggerDef rules{.supply = SupplyDef{}};
    for (const bool edits_afterwards : {false, true}) {
        TestStorage storage;
        World world = must(World::create(layout, {.storage = &storage}));
        Digger ann = must(world.add_digger(rules, "ann"));
        dig(world, {0, 0, 0}, 1);
        world.update(4);
        ASSERT_THAT(world.events().edited, SizeIs(1));
        must(world.add_volume(small_block("hut", {8, 2, 0})));
        must(world.set_data("coins", bytes_from("spent")));
        must(ann.set_supply(5));
        if (edits_afterwards) dig(world, {-8, 0, 0}, 1);
        world.update(0);

        TestStorage copy(storage.blobs);
        World saved = must(World::create(layout, {.storage = &copy}));
        EXPECT_EQ(must(saved.data("coins")), bytes_from("spent"));
        EXPECT_TRUE(saved.volume("hut"));
        EXPECT_EQ(must(saved.add_digger(rules, "ann")).supply(), 5);
        EXPECT_TRUE(is_solid(saved, {-8, -0.5, 0}));
    }
}

/// The orders in which a game's frame may edit, update and pay.
enum class Frame { pays_then_edits, edits_then_pays, pays_from_results, asks_for_saves };

class PayingForOre : public testing::TestWithParam<Frame> {};

TEST_P(PayingForOre, EverySaveHasBothTheHoleAndItsOreOrNeither) {
    const Layout layout{.volumes = {flat_ground({32, 16, 32})}};
    for (const bool has_workers : {false, true}) {
        TestStorage storage;
        HeldJobs jobs;
        World world = must(World::create(layout, {.jobs = has_workers ? &jobs : nullptr,
                                                  .storage = &storage,
                                                  .saves = {.interval = 0.25}}));
        const std::int64_t whole = total_voxels(must(world.count()));
        std::int64_t ore = 0;
        const auto earn = [&](const Amounts& dug) {
            ore += total_voxels(dug);
            must(world.set_data("bag", bytes_from(std::to_string(ore))));
        };
        const auto pay = [&] {
            for (const Edited& edited : world.events().edited) earn(edited.dug);
        };
        std::set<std::int64_t> saves;
        for (int frame = 0; frame < 24; ++frame) {
            world.update(0.1);
            if (GetParam() == Frame::pays_then_edits || GetParam() == Frame::asks_for_saves) pay();
            const EditResult result = dig(world, {frame - 12.0, 0, 0}, 1);
            if (GetParam() == Frame::edits_then_pays) pay();
            if (GetParam() == Frame::pays_from_results) earn(result.dug);
            if (GetParam() == Frame::asks_for_saves) must(world.save_in_background());
            jobs.run_all();

            TestStorage copy(storage.blobs);
            const World saved = must(World::create(layout, {.storage = &copy}));
            const std::int64_t hole = whole - total_voxels(must(saved.count()));
            ASSERT_EQ(must(saved.data("bag")).value_or(bytes_from("0")),
                      bytes_from(std::to_string(hole)));
            saves.insert(hole);
        }
        EXPECT_GT(saves.size(), 4U);
    }
}

INSTANTIATE_TEST_SUITE_P(InAnyOrder, PayingForOre,
                         testing::Values(Frame::pays_then_edits, Frame::edits_then_pays,
                                         Frame::pays_from_results, Frame::asks_for_saves));

}  // namespace
}  // namespace karst::test
