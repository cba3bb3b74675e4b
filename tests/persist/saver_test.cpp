#include <atomic>
#include <thread>

#include "support/foliage.hpp"
#include "support/held_jobs.hpp"
#include "support/property.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

using Kind = SaveEvent::Kind;
using Step = TestStorage::Step;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class Saves : public testing::Test {
protected:
    World open(WorldOptions options = {}) {
        options.storage = &storage;
        return must(World::create(layout, options));
    }
    std::uint64_t saved_hash() const { return hash_after_restart(layout, storage); }

    Layout layout{.volumes = {{.name = "it's / é", .base = Terrain{Preset::hills, 1}}}};
    TestStorage storage;
};

TEST_F(Saves, BringBackTheLastSavedStateAfterACrashAndTheLastOfAllAfterAShutdown) {
    for_all_seeds(15, [&](Random& random) {
        layout = random_layout(random);
        storage.blobs.clear();
        std::uint64_t last = open().hash();
        for (int run = 0; run < 3; ++run) {
            World world = open();
            ASSERT_EQ(world.hash(), last);
            for (int i = 0; i < 4; ++i) must(world.edit(random_edit(random)));
            must(world.save());
            const std::uint64_t saved = world.hash();
            must(world.edit(random_edit(random)));
            ASSERT_EQ(saved_hash(), saved);
            last = world.hash();
        }
        EXPECT_THAT(must(verify_save(storage)), IsEmpty());
    });
}

TEST_F(Saves, WriteOnlyWhatChangedAndDropWhatEqualsTheBase) {
    World world = open();
    dig(world, {10, -10, 10}, 8);
    must(world.save());
    const Blobs before = storage.blobs;
    storage.gate = nothing_passes;
    must(world.save());
    storage.gate = {};

    build(world, {-44, 28, -44}, 1);
    must(world.save());
    EXPECT_LT(storage.last_writes.size(), 20U);
    dig(world, {-44, 28, -44}, 4);
    must(world.save());
    EXPECT_EQ(must(list_save(storage)).volumes.at(0).chunks, world.volumes()[0].stats().chunks);
    EXPECT_LE(storage.blobs.size(), before.size() + 4);
}

TEST_F(Saves, HappenAnIntervalAfterAChange) {
    World world = open({.saves = {.interval = 1000}});
    must(world.save());
    EXPECT_THAT(next_events(world, Kind::saved, 5000), SizeIs(1));
    dig(world, {0, -20, 0}, 3);
    EXPECT_THAT(next_events(world, Kind::saved, 600), IsEmpty());
    dig(world, {5, -20, 0}, 3);
    EXPECT_TRUE(world.stats().unsaved);
    EXPECT_THAT(next_events(world, Kind::saved, 600), IsEmpty()) << "the game has yet to pay";
    EXPECT_THAT(next_events(world, Kind::saved), SizeIs(1));
    EXPECT_FALSE(world.stats().unsaved);
    EXPECT_EQ(saved_hash(), world.hash());
}

TEST_F(Saves, AFailedWriteIsAnEventAndIsTriedAgain) {
    World world = open({.saves = {.interval = SaveOptions::never}});
    dig(world, {0, -20, 0}, 3);
    storage.gate = nothing_passes;
    EXPECT_TRUE(fails(world.save(), ErrorCode::io, "away"));
    EXPECT_THAT(next_events(world, Kind::write_failed), ElementsAre(HasSubstr("away")));
    EXPECT_TRUE(world.stats().unsaved);
    storage.gate = {};
    EXPECT_THAT(next_events(world, Kind::saved, 10), SizeIs(1));
    EXPECT_EQ(saved_hash(), world.hash());
}

TEST_F(Saves, TheHostsThreadNeverTouchesTheStorageAndNeverWaitsForIt) {
    World world = open({.threads = 1, .saves = {.interval = 0}});
    const auto host = std::this_thread::get_id();
    std::atomic<bool> is_free = false;
    storage.gate = [&](Step, std::string_view) {
        EXPECT_NE(std::this_thread::get_id(), host);
        is_free.wait(false);
        return true;
    };
    for (int i = 0; i < 10; ++i) {
        dig(world, {2.0 * i, -20, 0}, 3);
        EXPECT_THAT(next_events(world, Kind::saved), IsEmpty());
    }
    is_free = true;
    is_free.notify_all();
    while (world.stats().unsaved) world.update(0);
    storage.gate = {};
    EXPECT_EQ(saved_hash(), world.hash());
}

TEST_F(Saves, AnOlderBackgroundSaveNeverLandsOnANewerOne) {
    HeldJobs jobs;
    World world = open({.jobs = &jobs});
    dig(world, {0, -20, 0}, 3);
    const std::uint64_t older = world.hash();
    for (int i = 0; i < 2; ++i) world.update(0);
    must(world.save_in_background());
    build(world, {0, -20, 0}, 4, "gold");
    jobs.run_all();
    EXPECT_EQ(saved_hash(), older);

    for (int i = 0; i < 2; ++i) world.update(0);
    must(world.save_in_background());
    dig(world, {1, -20, 0}, 2);
    must(world.save());
    jobs.run_all();
    EXPECT_EQ(saved_hash(), world.hash());
}

TEST_F(Saves, AnEventSaysWhichRequestsItAnswers) {
    HeldJobs jobs;
    World world = open({.jobs = &jobs});
    const SaveId first = must(world.save_in_background());
    must(world.set_data("bag", bytes_from("gold")));
    const SaveId second = must(world.save_in_background());
    for (const SaveId expected : {first, second}) {
        jobs.run_all();
        ASSERT_THAT(next_events(world, Kind::saved), SizeIs(1));
        EXPECT_EQ(world.events().saves[0].save, expected);
        EXPECT_EQ(storage.blobs.contains("game/bag"), expected == second);
    }
}

TEST_F(Saves, ARetryWaitsOutACommitThatMayStillLand) {
    World world = open();
    dig(world, {0, -20, 0}, 3);
    must(world.save());
    dig(world, {40, -20, 0}, 3);
    const Blobs before = storage.blobs;
    storage.gate = [](Step step, std::string_view) { return step != Step::reply; };
    EXPECT_FALSE(world.save());
    std::optional<Blobs> late = std::exchange(storage.blobs, before);
    storage.gate = [&](Step step, std::string_view) {
        if (step == Step::commit && late) storage.blobs = *std::exchange(late, {});
        return true;
    };
    must(world.undo());
    must(world.save());
    storage.gate = {};
    EXPECT_THAT(must(verify_save(storage)), IsEmpty());
    EXPECT_EQ(saved_hash(), world.hash());
}

TEST_F(Saves, AJobThatRunsAfterItsWorldDoesNothing) {
    HeldJobs jobs;
    std::uint64_t hash = 0;
    {
        World world = open({.jobs = &jobs});
        must(world.save_in_background());
        dig(world, {0, -20, 0}, 3);
        hash = world.hash();
    }
    storage.gate = [](Step, std::string_view) -> bool { throw std::logic_error("a late job"); };
    jobs.run_all();
    EXPECT_EQ(saved_hash(), hash);
}

TEST_F(Saves, TwoWorldsCannotWriteOneSave) {
    {
        const World first = open();
        EXPECT_TRUE(fails(World::create(layout, {.storage = &storage}), ErrorCode::in_use, "it's"));
    }
    EXPECT_TRUE(World::create(layout, {.storage = &storage}));
}

TEST_F(Saves, KeepTheGamesDataUnderAnyKey) {
    const std::string key("a/'b\"\0é", 8);
    {
        World world = open();
        must(world.set_data(key, bytes_from("pickaxe")));
        must(world.set_data("gone", bytes_from("soon")));
        must(world.save());
        must(world.set_data("gone", std::nullopt));
        EXPECT_EQ(must(world.data("gone")), std::nullopt);
        EXPECT_TRUE(fails(world.set_data("", Bytes{}), ErrorCode::invalid_argument, "key"));
    }
    EXPECT_EQ(must(open().data(key)), bytes_from("pickaxe"));
    EXPECT_THAT(must(list_save(storage)).data_keys, ElementsAre(key));
}

TEST(SaveOptions, AreChecked) {
    EXPECT_TRUE(fails(World::create({}, {.saves = {.interval = -1}}), ErrorCode::invalid_argument,
                      "interval"));
    EXPECT_TRUE(fails(World::create({}, {.chunk_budget = -1}), ErrorCode::invalid_argument,
                      "chunk_budget"));
    EXPECT_TRUE(
        fails(make_world(flat_ground()).save_in_background(), ErrorCode::not_found, "storage"));
}

/// All that a save holds, as a world shows it.
struct State {
    explicit State(const World& world)
        : hash(world.hash()),
          voxels(total_voxels(must(world.count()))),
          plants(plants_of(world).size()),
          bag(must(world.data("bag"))) {}
    friend bool operator==(const State&, const State&) = default;

    std::uint64_t hash;
    std::int64_t voxels;
    std::size_t plants;
    std::optional<Bytes> bag;
};

/// A save with one of each kind of change, on top of an earlier one.
class FailingSave : public testing::TestWithParam<bool> {
protected:
    static VolumeDef rock(std::string name, double x) {
        return {.name = std::move(name), .base = Block{}, .position = {x, 9, 0}, .size = {4, 4, 4}};
    }

    World play_up_to_the_save(TestStorage& storage) {
        World world = must(World::create(layout, {.storage = &storage}));
        dig(world, {}, 2);
        must(world.set_data("bag", bytes_from("empty")));
        must(world.save());
        before.emplace(world);
        dig(world, {1, -1, 0}, 2);
        must(world.add_plant({"bush", {6, 0, 6}}));
        must(world.add_volume(rock("new", 0)));
        dig(world, {0, 11, 0}, 1);
        must(world.move_volume({2}, {{7, 12, 0}}));
        must(world.remove_volume({3}));
        must(world.unload_volume({4}));
        must(world.set_data("bag", bytes_from("full")));
        return world;
    }

    State after_restart(const TestStorage& storage, bool with_all) const {
        TestStorage copy(storage.blobs);
        EXPECT_THAT(must(verify_save(copy)), IsEmpty());
        World world = must(World::create(layout, {.storage = &copy}));
        if (!with_all) must(world.unload_volume({4}));
        return State(world);
    }

    Layout layout{
        .volumes = {with_foliage(flat_ground({16, 8, 16}), {{.name = "bush", .density = 0}}),
                    rock("moved", 6), rock("removed", -6), rock("unloaded", 12)}};
    std::optional<State> before;
};

TEST_P(FailingSave, AtEveryStepLeavesTheOldStateOrTheNewAndLosesNothing) {
    int failing = 0;
    for (int steps = 1; failing < steps; ++failing) {
        TestStorage storage;
        World world = play_up_to_the_save(storage);
        const State after(world);
        bool has_landed = false;
        steps = 0;
        storage.gate = [&](Step step, std::string_view) {
            has_landed = has_landed || step == Step::reply;
            const int number = steps++;
            return GetParam() ? number < failing : number != failing;
        };
        const Result<> saved = world.save();
        storage.gate = {};
        steps = saved ? steps : failing + 2;
        EXPECT_TRUE(has_landed || !saved);
        EXPECT_EQ(after_restart(storage, !has_landed), has_landed ? after : before) << failing;

        must(world.save());
        EXPECT_EQ(State(world), after);
        EXPECT_EQ(after_restart(storage, false), after) << failing;
    }
    EXPECT_GT(failing, 15);
}

INSTANTIATE_TEST_SUITE_P(OnceAndForGood, FailingSave, testing::Bool());

}  // namespace
}  // namespace karst::test
