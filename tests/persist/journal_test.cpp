#include "support/foliage.hpp"
#include "support/held_jobs.hpp"
#include "support/saved_world.hpp"

namespace karst::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class Journals : public testing::Test {
protected:
    World open(const std::string& shard = "west", JobSystem* jobs = nullptr) {
        return must(World::create(
            layout,
            {.jobs = jobs, .storage = &storage, .saves = {.shard = shard, .journal = &journal}}));
    }

    /// What the next start would find if the program were killed now.
    WorldSummary after_crash() const {
        TestStorage save(storage.blobs);
        TestStorage own(journal.blobs);
        World world = must(
            World::create(layout, {.storage = &save, .saves = {.shard = "west", .journal = &own}}));
        EXPECT_THAT(must(verify_save(save)), IsEmpty());
        EXPECT_THAT(own.blobs, IsEmpty());
        return WorldSummary(world);
    }

    static void change_all_kinds(World& world) {
        dig(world, {8, 0, 8}, 2);
        cut_pillar(world);
        must(world.add_plant({"bush", {6, 0, -6}}));
        must(world.move_volume(world.volume("rock")->id(), {{-8, 9, 0}}));
        must(world.set_data("bag", bytes_from("gold")));
    }

    Layout layout{
        .volumes = {with_foliage(flat_ground({32, 16, 32}), {{.name = "bush", .density = 0}}),
                    breakable_pillar(), small_block("rock", {8, 9, 0})}};
    TestStorage storage, journal;
};

TEST_F(Journals, TakeNothingWhileTheStorageWorks) {
    World world = open();
    journal.gate = [](TestStorage::Step, std::string_view) -> bool {
        throw std::logic_error("a call of the journal");
    };
    change_all_kinds(world);
    pass(world, 4);
    EXPECT_FALSE(world.stats().unsaved);
}

TEST_F(Journals, HoldEveryKindOfChangeThroughAnOutageAndACrash) {
    HeldJobs jobs;
    World world = open("west", &jobs);
    must(world.save());
    storage.gate = nothing_passes;
    change_all_kinds(world);
    VolumeDef hill = small_block("hill", {0, 40, 0});
    hill.base = Terrain{.heightmap = std::make_shared<Heightmap>(Heightmap{2, 2, {0, 1, 2, 3}})};
    must(world.add_volume(hill));
    pass(world, 4, &jobs);
    EXPECT_EQ(after_crash(), WorldSummary(world));

    dig(world, {0, 39, 0}, 1);
    must(world.remove_volume(world.volume("rock")->id()));
    must(world.add_volume(small_block("rock", {0, 20, 9})));
    pass(world, 4, &jobs);
    EXPECT_EQ(after_crash(), WorldSummary(world));

    storage.gate = {};
    pass(world, 4, &jobs);
    EXPECT_THAT(journal.blobs, IsEmpty());
    EXPECT_EQ(after_crash(), WorldSummary(world));
}

TEST_F(Journals, NeedNoChunkThatWasNeverRead) {
    {
        World first = open();
        dig(first, {-12, -2, -12}, 2);
    }
    World world = open();
    must(world.sample({8, 0, 8}));
    must(world.preview(Dig{{Sphere{{8, 0, 8}, 2}}}));
    storage.gate = nothing_passes;
    dig(world, {8, 0, 8}, 2);
    EXPECT_TRUE(fails(world.save(), ErrorCode::io, "in the journal"));
    EXPECT_EQ(after_crash().hash, world.hash());
}

TEST_F(Journals, GetEachIntervalsChangesWhileASaveHangs) {
    /// It never begins its first job, which is the save.
    struct StuckJobs final : JobSystem {
        int worker_count() const override { return 2; }
        void submit(std::function<void()> job) override {
            if (!std::exchange(is_next_stuck, false)) job();
        }
        bool is_next_stuck = false;
    } jobs;
    World world = open("west", &jobs);
    must(world.save());
    jobs.is_next_stuck = true;
    must(world.set_data("bag", bytes_from("dirt")));
    must(world.save_in_background());
    for (int round = 0; round < 3; ++round) {
        dig(world, {4.0 * round, 0, 8}, 2);
        pass(world, 3.5);
        EXPECT_EQ(after_crash(), WorldSummary(world)) << round;
    }
}

TEST_F(Journals, WriteOnlyWhatDiffersFromTheirLastBatch) {
    World world = open();
    storage.gate = nothing_passes;
    dig(world, {0, -4, 0}, 7);
    pass(world, 4);
    must(world.set_data("bag", bytes_from("gold")));
    EXPECT_FALSE(world.save());
    EXPECT_THAT(journal.last_writes, SizeIs(testing::Le(2)));
    EXPECT_GT(journal.blobs.size(), 8U);
}

TEST_F(Journals, NeverLandOnASaveThatIsNewer) {
    World world = open();
    storage.gate = nothing_passes;
    change_all_kinds(world);
    pass(world, 4);
    storage.gate = {};
    journal.gate = nothing_passes;
    must(world.reset());
    must(world.set_data("bag", bytes_from("nothing")));
    must(world.save());
    ASSERT_FALSE(journal.blobs.empty());
    EXPECT_EQ(after_crash(), WorldSummary(world));
}

TEST_F(Journals, SurviveAFailureAtEachStepOfTheirReplay) {
    World world = open();
    must(world.save());
    storage.gate = nothing_passes;
    change_all_kinds(world);
    pass(world, 4);
    const WorldSummary expected(world);
    int failing = 0;
    for (bool has_opened = false; !has_opened; ++failing) {
        TestStorage save(storage.blobs);
        TestStorage own(journal.blobs);
        const WorldOptions options{.storage = &save, .saves = {.shard = "west", .journal = &own}};
        int steps = 0;
        save.gate = own.gate = [&](TestStorage::Step step, std::string_view) {
            return step == TestStorage::Step::release || steps++ < failing;
        };
        has_opened = bool{World::create(layout, options)};
        save.gate = own.gate = {};
        World again = must(World::create(layout, options));
        ASSERT_EQ(WorldSummary(again), expected) << failing;
        ASSERT_THAT(own.blobs, IsEmpty()) << failing;
    }
    EXPECT_GT(failing, 20);
}

TEST_F(Journals, KeepWhatAnotherWorldHasOvertakenAndReplayTheRest) {
    {
        World world = open();
        must(world.save());
        storage.gate = nothing_passes;
        dig(world, {8, 0, 8}, 2);
        dig(world, {8, 11, 0}, 1);
        must(world.set_data("bag", bytes_from("gold")));
    }
    storage.gate = {};
    storage.expire_all();
    {
        World east = must(World::create({}, {.storage = &storage, .saves = {.shard = "east"}}));
        const VolumeId ground = must(east.load_volume("ground"));
        dig(east, {5, 0, 8}, 2);
        must(east.unload_volume(ground));
    }
    {
        World world = open();
        EXPECT_THAT(next_events(world, SaveEvent::Kind::kept), ElementsAre(HasSubstr("ground")));
        EXPECT_TRUE(is_solid(world, {8.5, -1, 8}));
        EXPECT_FALSE(is_solid(world, {8, 10.5, 0}));
        EXPECT_EQ(must(world.data("bag")), bytes_from("gold"));
    }
    const std::vector<KeptChanges> kept = must(list_kept(journal));
    ASSERT_THAT(kept, SizeIs(1));
    EXPECT_THAT(kept[0].volumes, ElementsAre("ground"));
    TestStorage not_erased(journal.blobs);
    must(import_kept(storage, journal, kept[0].number));
    EXPECT_THAT(journal.blobs, IsEmpty());
    EXPECT_THAT(must(verify_save(storage)), IsEmpty());

    World both = must(World::create(layout));
    dig(both, {5, 0, 8}, 2);
    dig(both, {8, 0, 8}, 2);
    dig(both, {8, 11, 0}, 1);
    EXPECT_EQ(count_of(open()), count_of(both));

    {
        World world = open();
        build(world, {8, -1, 8}, 1, "gold");
    }
    must(import_kept(storage, not_erased, kept[0].number));
    EXPECT_THAT(not_erased.blobs, IsEmpty());
    EXPECT_TRUE(is_solid(open(), {8, -1, 8})) << "a second import must not dig again";
}

TEST_F(Journals, AreKeptAndNotReplayedOverASaveThatWasReplaced) {
    {
        World world = open();
        must(world.save());
        storage.gate = nothing_passes;
        dig(world, {8, 0, 8}, 2);
        must(world.set_data("bag", bytes_from("gold")));
    }
    TestStorage blank;
    World world = must(World::create(
        layout, {.storage = &blank, .saves = {.shard = "west", .journal = &journal}}));
    EXPECT_THAT(next_events(world, SaveEvent::Kind::kept), SizeIs(2));
    EXPECT_EQ(must(world.data("bag")), std::nullopt);
    EXPECT_TRUE(is_solid(world, {8, -1, 8}));
}

TEST_F(Journals, OfAnotherShardOrDamagedStopTheStartAndStayAsTheyAre) {
    {
        World world = open();
        storage.gate = nothing_passes;
    }
    storage.gate = {};
    storage.expire_all();
    const auto start = [&](const char* shard) {
        return World::create(layout,
                             {.storage = &storage, .saves = {.shard = shard, .journal = &journal}});
    };
    EXPECT_TRUE(fails(start("east"), ErrorCode::invalid_argument, "west"));
    journal.blobs.rbegin()->second[0] ^= std::byte{1};
    const Blobs before = journal.blobs;
    EXPECT_TRUE(fails(start("west"), ErrorCode::corrupt_data, "the journal"));
    EXPECT_EQ(journal.blobs, before);
}

}  // namespace
}  // namespace karst::test
