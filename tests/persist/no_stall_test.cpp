#include "support/match.hpp"
#include "support/saved_world.hpp"

// With workers, the host's thread calls no storage. Here jobs run only between the updates.
namespace karst::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::SizeIs;

class StorageWorkers : public testing::Test {
protected:
    WorldOptions options(const std::string& shard = "west") {
        return {.jobs = &jobs, .storage = &storage, .saves = {.shard = shard}};
    }
    void forbid_the_host() {
        storage.gate = [this](TestStorage::Step step, std::string_view key) {
            EXPECT_TRUE(is_in_job) << static_cast<int>(step) << " " << key;
            return true;
        };
    }
    void run_jobs() {
        is_in_job = true;
        jobs.run_all();
        is_in_job = false;
    }
    Result<EditResult> ask(Match& match, Player& player, const ToolRequest& request) {
        const RequestId id = must(player.client.use(request));
        for (int i = 0; i < 1000 && !player.replies.contains(id); ++i) {
            match.step();
            run_jobs();
        }
        return player.replies.at(id);
    }

    Layout layout{.volumes = {flat_ground({32, 16, 32})},
                  .interiors = {{.name = "mine", .base = Interior{}, .size = {16, 12, 16}}}};
    TestStorage storage;
    HeldJobs jobs;
    bool is_in_job = false;
};

TEST_F(StorageWorkers, AddRemoveUnloadAndLoadVolumes) {
    World world = must(World::create(layout, options()));
    forbid_the_host();
    must(world.remove_volume(must(world.add_volume(breakable_pillar()))));
    const VolumeId pillar = must(world.add_volume(breakable_pillar()));
    cut_pillar(world);
    must(world.unload_volume(pillar));
    for (int i = 0; i < 10; ++i) {
        world.update(0);
        run_jobs();
    }
    ASSERT_FALSE(world.stats().unsaved);
    EXPECT_EQ(must(world.prepare_volume("pillar")), Loading::waiting);
    run_jobs();
    EXPECT_EQ(must(world.prepare_volume("pillar")), Loading::ready);
    must(world.load_volume("pillar"));
    EXPECT_THAT(world.fragments(), SizeIs(1));
    storage.gate = {};
}

TEST_F(StorageWorkers, ReadAnInteriorWhileOnlyItsPlayerWaits) {
    std::uint64_t hash = 0;
    for (int run = 0; run < 2; ++run) {
        Match match(layout, {}, options());
        Player& player = match.join();
        forbid_the_host();
        must(ask(match, player, {.tool = Tool::enter}));
        if (run == 0) must(ask(match, player, {.aim = {1, 0, 0}}));
        storage.gate = {};
        if (run == 0) hash = match.world.hash();
        EXPECT_EQ(match.world.hash(), hash);
    }
}

TEST_F(StorageWorkers, ReadTheGroundThatARequestNeedsWhileOnlyItsPlayerWaits) {
    WorldOptions forgetful = options();
    forgetful.chunk_budget = 0;
    Match match(layout, {}, forgetful);
    Player& player = match.join();
    dig(match.world, {}, 1);
    must(match.world.save());
    match.step(60);
    ASSERT_EQ(match.world.volumes()[0].stats().chunk_bytes, 0);

    forbid_the_host();
    const RequestId id = must(player.client.use({.aim = {0, -1, 0}}));
    match.step(20);
    EXPECT_FALSE(player.replies.contains(id));
    for (int i = 0; i < 20; ++i) {
        run_jobs();
        match.step();
    }
    EXPECT_TRUE(must(player.replies.at(id)).changed);
    EXPECT_EQ(match.server.stats().requests, 1);
    storage.gate = {};
    EXPECT_EQ(player.world().hash(), match.world.hash());
}

TEST_F(StorageWorkers, ThatHangCostOnePlayerARefusalAndTheOthersNothing) {
    Match match(layout, {}, options());
    Player& ann = match.join({}, "ann");
    Player& bob = match.join({}, "bob");
    forbid_the_host();
    const RequestId entering = must(ann.client.use({.tool = Tool::enter}));
    EXPECT_TRUE(must(match.await(bob, bob.client.use({.aim = {1, -1, 0}}))).changed);
    EXPECT_FALSE(ann.replies.contains(entering));
    EXPECT_TRUE(fails(match.await(ann, entering), ErrorCode::io, "try again"));
    must(ask(match, ann, {.tool = Tool::enter}));
    storage.gate = {};
}

TEST_F(StorageWorkers, FindOutThatAnotherShardHasTakenANewName) {
    World west = must(World::create(layout, options()));
    World east = must(World::create({}, options("east")));
    must(east.add_volume(small_block("hut", {0, 9, 0})));
    must(east.save());
    const Blobs easts = storage.under("standing/hut");
    must(west.add_volume(small_block("hut", {0, 20, 0})));
    dig(west, {}, 2);
    EXPECT_TRUE(fails(west.save(), ErrorCode::lease_lost, "kept"));
    EXPECT_THAT(next_events(west, SaveEvent::Kind::held_elsewhere), ElementsAre(HasSubstr("hut")));
    EXPECT_FALSE(west.volume("hut") || west.stats().unsaved);
    EXPECT_EQ(storage.under("standing/hut"), easts);
    EXPECT_THAT(must(list_kept(storage)).at(0).volumes, ElementsAre("hut"));
}

TEST_F(StorageWorkers, ReleaseALeaseOnceTheStorageLetsThem) {
    World world = must(World::create(layout, options()));
    must(world.unload_volume({1}));
    storage.gate = [](TestStorage::Step step, std::string_view) {
        return step != TestStorage::Step::release;
    };
    pass(world, 1, &jobs);
    EXPECT_FALSE(storage.acquire("ground"));
    storage.gate = {};
    pass(world, 4, &jobs);
    EXPECT_TRUE(storage.acquire("ground"));
}

}  // namespace
}  // namespace karst::test
