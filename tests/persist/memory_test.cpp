#include "save/format.hpp"
#include "support/match.hpp"
#include "support/saved_world.hpp"

namespace karst::test {
namespace {

using Step = TestStorage::Step;
using testing::IsEmpty;

constexpr std::int64_t small_budget = 4 << 20;
const Layout wide{.volumes = {flat_ground({4000, 80, 4000})}};

std::int64_t chunk_bytes(const World& world) { return world.volumes()[0].stats().chunk_bytes; }

/// Each has eight chunks to itself, so about 60 of them fill the budget.
Edit hole(int number) {
    const int row = number / 30;
    return Dig{{Sphere{{64.0 * (number % 30), -2, 64.0 * row}, 2.5}}};
}

std::uint64_t hash_with_holes(int count) {
    World world = must(World::create(wide));
    for (int i = 0; i < count; ++i) must(world.edit(hole(i)));
    return world.hash();
}

TEST(ChunkBudget, HoldsWhenEditsComeFasterThanSaves) {
    constexpr int holes = 400;
    const std::uint64_t expected = hash_with_holes(holes);
    for (const bool has_save : {false, true}) {
        for (const bool has_workers : {false, true}) {
            TestStorage storage;
            HeldJobs idle_workers;
            World world = must(World::create(wide, {.jobs = has_workers ? &idle_workers : nullptr,
                                                    .storage = has_save ? &storage : nullptr,
                                                    .chunk_budget = small_budget,
                                                    .mesh_budget = least_budget}));
            std::int64_t peak = 0;
            for (int i = 0; i < holes; ++i) {
                must(world.edit(hole(i)));
                peak = std::max(peak, chunk_bytes(world));
                if (i % 10 == 0) world.update(0);
            }
            EXPECT_LE(peak, small_budget * 3 / 2) << has_save << has_workers;
            EXPECT_EQ(world.hash(), expected);
            EXPECT_NEAR(ground_height(world, 0, 0), -4.5, 0.1);
        }
    }
}

TEST(ChunkBudget, HoldsWithNoUpdateIfThereIsNoSaveOrTheGameSavesItself) {
    for (const bool has_save : {false, true}) {
        TestStorage storage;
        World world = must(World::create(
            wide, {.storage = has_save ? &storage : nullptr, .chunk_budget = small_budget}));
        for (int i = 0; i < 300; ++i) {
            must(world.edit(hole(i)));
            if (has_save && i % 50 == 0) must(world.save());
            ASSERT_LE(chunk_bytes(world), small_budget * 3 / 2);
        }
    }
}

TEST(ChunkBudget, NeverMakesAnEditBeginASaveOrFailForWantOfOne) {
    TestStorage storage;
    World world = must(World::create(wide, {.storage = &storage, .chunk_budget = small_budget}));
    const Blobs before = storage.blobs;
    for (int i = 0; i < 200; ++i) must(world.edit(hole(i)));
    EXPECT_TRUE(world.stats().over_budget);
    EXPECT_TRUE(storage.blobs == before);
    must(world.save());
    EXPECT_EQ(hash_after_restart(wide, storage), world.hash());
}

TEST(ChunkBudget, RefusesEditsWhileItIsFullAndTheStorageIsAway) {
    TestStorage storage;
    World world = must(World::create(wide, {.storage = &storage, .chunk_budget = small_budget}));
    storage.gate = nothing_passes;
    int made = 0;
    while (made < 400 && world.edit(hole(made)).ok()) {
        ++made;
        world.update(0);
    }
    EXPECT_GT(chunk_bytes(world), small_budget * 3 / 4);
    EXPECT_LE(chunk_bytes(world), small_budget * 3 / 2);
    EXPECT_TRUE(fails(world.edit(hole(made)), ErrorCode::io, "budget"));
    EXPECT_EQ(world.hash(), hash_with_holes(made));

    storage.gate = {};
    must(world.save());
    EXPECT_TRUE(must(world.edit(hole(made))).changed);
}

TEST(ChunkBudget, HoldsAPlayersRequestAndNotTheServerWhileItIsFull) {
    TestStorage storage;
    HeldJobs jobs;
    Match match(wide, {}, {.jobs = &jobs, .storage = &storage, .chunk_budget = small_budget});
    Player& player = match.join();
    must(match.world.edit(Dig{{Box{{1800, -10, 1800}, {100, 30, 100}}}}));
    storage.gate = [](Step, std::string_view) {
        ADD_FAILURE() << "the server's own thread has called the storage";
        return true;
    };
    const RequestId id = must(player.client.use({.aim = {0, -1, 0}}));
    match.step(20);
    EXPECT_FALSE(player.replies.contains(id));
    storage.gate = {};
    for (int i = 0; i < 20; ++i) {
        jobs.run_all();
        match.step();
    }
    EXPECT_TRUE(must(player.replies.at(id)).changed);
}

class EvictedIndex : public testing::Test {
protected:
    EvictedIndex() { dig_and_save(0, 1); }

    void dig_and_save(int first, int end) {
        for (int i = first; i < end; ++i) {
            must(world.edit(hole(i)));
            if (i % 50 == 0) must(world.save());
        }
        must(world.save());
        pass(world, 2);
    }

    TestStorage storage;
    World world = must(World::create(wide, {.storage = &storage, .chunk_budget = 0}));
};

TEST_F(EvictedIndex, IsReadAgainWhereItIsNeeded) {
    dig_and_save(1, 400);
    const std::string nodes = detail::VolumeKeys("ground", 0).prefix() + 'i';
    int nodes_read = 0;
    storage.gate = [&](Step, std::string_view key) {
        nodes_read += key.starts_with(nodes) ? 1 : 0;
        return true;
    };
    EXPECT_NEAR(ground_height(world, 0, 0), -4.5, 0.1);
    storage.gate = {};
    EXPECT_GT(nodes_read, 0);
    EXPECT_EQ(must(world.hash({{}, 4000})), hash_with_holes(400));
}

TEST_F(EvictedIndex, StillGivesAnOldViewTheGroundAsItWas) {
    ASSERT_EQ(chunk_bytes(world), 0);
    const WorldView view = world.view();
    dig_and_save(1, 400);
    dig(world, {0, -4, 0}, 3);
    must(world.save());
    EXPECT_NEAR(ground_height(world, 0, 0), -7, 0.1);
    EXPECT_NEAR(must(view.ground_height(0, 0)).value_or(0), -4.5, 0.1);
}

TEST_F(EvictedIndex, DoesNotBringBackAChunkWhoseRemovalIsUnsaved) {
    World unedited = must(World::create(wide));
    must(world.undo());
    // With no update nothing is saved, but edits evict.
    for (int i = 1; i < 400; ++i) must(world.edit(hole(i)));
    EXPECT_NEAR(ground_height(world, 0, 0), 0, 0.1);
    EXPECT_EQ(must(world.hash({{}, 10})), must(unedited.hash({{}, 10})));
    must(world.save());
    EXPECT_THAT(must(verify_save(storage)), IsEmpty());
}

}  // namespace
}  // namespace karst::test
