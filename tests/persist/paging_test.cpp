#include <thread>

#include "save/format.hpp"
#include "support/foliage.hpp"
#include "support/held_jobs.hpp"
#include "support/meshes.hpp"
#include "support/property.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

using Step = TestStorage::Step;
using testing::IsEmpty;
using testing::SizeIs;

const Layout plain{.volumes = {flat_ground({5000, 32, 200})}};

std::int64_t memory_of(const World& world) { return world.volumes()[0].stats().chunk_bytes; }

void idle(World& world) {
    for (int i = 0; i < 40; ++i) world.update(0);
}

void dig_craters(World& world) {
    for (int i = 0; i < 12; ++i) dig(world, {40.0 * i, 0, 0}, 5);
}

Screen view_from(World& world, const ViewerDef& viewer) {
    must(world.add_viewer(viewer));
    Screen screen;
    screen.finish(world);
    return screen;
}

TEST(Paging, EditsOutliveUnloadingWithAndWithoutASave) {
    for (const int updates_away : {0, 1, 2, 3, 40}) {
        for (const bool has_save : {false, true}) {
            TestStorage storage;
            HeldJobs jobs;
            World world = must(World::create(
                plain,
                {.jobs = &jobs, .storage = has_save ? &storage : nullptr, .chunk_budget = 0}));
            const ViewerId viewer =
                must(world.add_viewer({.view_distance = 30, .detail_distance = 10}));
            dig(world, {}, 3);
            const std::uint64_t hash = world.hash();
            Screen before;
            before.finish(world);

            Screen screen = before;
            must(world.move_viewer(viewer, {2000, 0, 0}));
            if (updates_away > 3) screen.finish(world);
            for (int i = 0; i < updates_away; ++i) {
                world.update(0);
                if (i % 2 == 1) jobs.run_all();
            }
            EXPECT_TRUE(updates_away <= 3 || memory_of(world) == 0);
            must(world.move_viewer(viewer, {}));
            screen.finish(world);
            EXPECT_TRUE(screen.shows_the_same_as(before));
            EXPECT_EQ(must(world.hash({{}, 50})), hash);
            if (!has_save) continue;

            dig(world, {2, 0, 0}, 3);
            const std::uint64_t last = world.hash();
            must(world.move_viewer(viewer, {2000, 0, 0}));
            world.update(0);
            world = must(World::create({}));
            EXPECT_EQ(hash_after_restart(plain, storage), last);
        }
    }
}

TEST(Paging, KeepsToTheBudgetButForWhatIsNearAViewer) {
    constexpr std::int64_t budget = 200'000;
    World world = must(World::create(plain, {.chunk_budget = budget, .visuals = false}));
    dig_craters(world);
    const std::int64_t all = memory_of(world);
    ASSERT_GT(all, 3 * budget);
    const ViewerId viewer = must(world.add_viewer({.detail_distance = 500, .visuals = false}));
    idle(world);
    EXPECT_EQ(memory_of(world), all);
    must(world.remove_viewer(viewer));
    idle(world);
    EXPECT_LE(memory_of(world), budget);
    for (int i = 0; i < 12; ++i) EXPECT_NEAR(ground_height(world, 40.0 * i, 0), -5, 0.05);
}

TEST(Paging, ChangesNothingThatAGameCanSee) {
    for_all_seeds(10, [](Random& random) {
        const Layout layout = random_garden(random);
        TestStorage storage;
        HeldJobs jobs;
        const bool has_save = random.below(2) == 0;
        World paged = must(World::create(layout, {.jobs = random.below(3) == 0 ? nullptr : &jobs,
                                                  .storage = has_save ? &storage : nullptr,
                                                  .chunk_budget = 0}));
        World whole = must(World::create(layout));
        const ViewerDef viewer{.position = {0, 0, 30}, .detail_distance = 3};
        must(paged.add_viewer(viewer));
        Screen screen;
        ShownFoliage foliage;
        for (int i = 0; i < 25; ++i) {
            Random same = random;
            tend_at_random(whole, same);
            tend_at_random(paged, random);
            for (int update = random.below(8); update > 0; --update) {
                paged.update(0);
                screen.show(paged);
                jobs.run_one(random);
                jobs.run_one(random);
            }
            ASSERT_EQ(paged.hash(), whole.hash());
        }
        screen.finish(paged);
        foliage.settle(paged);
        Screen unpaged;
        must(whole.add_viewer(viewer));
        unpaged.finish(whole);
        EXPECT_TRUE(screen.shows_the_same_as(unpaged));
        EXPECT_TRUE(whole.volumes().size() > 1 || open_edges(screen.joined()) == 0);
        EXPECT_EQ(count_of(paged), count_of(whole));
        EXPECT_EQ(plants_of(paged), plants_of(whole));
        for (const Volume& volume : whole.volumes()) {
            EXPECT_EQ(must(paged.volume(volume.id()).value().surface(viewer.position)).positions,
                      must(volume.surface(viewer.position)).positions);
        }
        view_from(whole, viewer);
        ShownFoliage expected;
        expected.settle(whole);
        EXPECT_EQ(foliage.plants(), expected.plants());
    });
}

class SavedCraters : public testing::Test {
protected:
    SavedCraters() {
        World world = open({.visuals = false});
        dig_craters(world);
        dig_craters(whole);
    }

    World open(WorldOptions options = {}) {
        options.storage = &storage;
        return must(World::create(plain, options));
    }

    TestStorage storage;
    World whole = must(World::create(plain));
};

TEST_F(SavedCraters, OpeningReadsNoChunkAndNoIndex) {
    storage.gate = [](Step step, std::string_view key) {
        const detail::VolumeKeys volume_keys("ground", 0);
        return step != Step::get || !key.starts_with(volume_keys.prefix()) ||
               key == volume_keys.totals_key();
    };
    const World world = open();
    EXPECT_EQ(world.hash(), whole.hash());
    EXPECT_EQ(memory_of(world), 0);
}

TEST_F(SavedCraters, TheHorizonShowsOldDigsWithoutLoadingThem) {
    storage.gate = [](Step, std::string_view key) {
        return !key.starts_with(detail::VolumeKeys("ground", 0).chunk_prefix(0));
    };
    World world = open();
    const ViewerDef far{.position = {-150, 10, 0}, .view_distance = 700, .detail_distance = 20};
    const Screen screen = view_from(world, far);
    EXPECT_THAT(next_events(world, SaveEvent::Kind::read_failed), IsEmpty());
    EXPECT_TRUE(screen.shows_the_same_as(view_from(whole, far)));
    EXPECT_GT(cast_at(screen.joined(), {0.1, 10, 0.1}, {0, -1, 0}).value_or(0), 12);
}

TEST_F(SavedCraters, WithWorkersAnUpdateNeverWaitsForTheStorageAndGroundIsNotReadyUntilRead) {
    HeldJobs jobs;
    World world = open({.jobs = &jobs});
    bool is_in_job = false;
    storage.gate = [&](Step, std::string_view) {
        EXPECT_TRUE(is_in_job);
        return true;
    };
    const ViewerDef viewer{.view_distance = 200, .detail_distance = 15, .collision = true};
    must(world.add_viewer(viewer));
    idle(world);
    EXPECT_FALSE(must(world.is_ready({{}, 1})));
    Screen screen;
    Screen collision(Screen::Kind::collision);
    for (int i = 0; i < 1000 && world.stats().meshing; ++i) {
        is_in_job = true;
        jobs.run_all();
        is_in_job = false;
        world.update(0);
        screen.show(world);
        collision.show(world);
    }
    storage.gate = {};
    EXPECT_TRUE(must(world.is_ready({{}, 1})));
    EXPECT_NEAR(cast_at(collision.joined(), {0.1, 0, 0.1}, {0, -1, 0}).value_or(0), 5, 0.1);
    EXPECT_TRUE(screen.shows_the_same_as(view_from(whole, viewer)));
}

TEST_F(SavedCraters, WorkersReadAheadAroundAViewerThatWantsNoMeshes) {
    HeldJobs jobs;
    World world = open({.jobs = &jobs});
    must(world.add_viewer({.position = {80, 0, 0}, .detail_distance = 15, .visuals = false}));
    for (int i = 0; i < 20; ++i) {
        world.update(0);
        jobs.run_all();
    }
    storage.gate = nothing_passes;
    EXPECT_NEAR(ground_height(world, 80, 0), -5, 0.05);
    EXPECT_TRUE(fails(world.ground_height(400, 0), ErrorCode::io));
    storage.gate = {};
}

TEST_F(SavedCraters, WhileTheStorageIsAwayCallsThatNeedItFailAndChangeNothing) {
    World world = open();
    const ViewerId viewer = must(world.add_viewer({.view_distance = 30, .collision = true}));
    storage.gate = nothing_passes;
    EXPECT_TRUE(fails(world.sample({0, -1, 0}), ErrorCode::io, "away"));
    EXPECT_TRUE(fails(world.count(Bounds{{-9, -9, -9}, {9, 9, 9}}), ErrorCode::io));
    EXPECT_TRUE(fails(world.edit(Dig{{Sphere{{0, -5, 0}, 2}}}), ErrorCode::io));
    EXPECT_TRUE(fails(world.reset(), ErrorCode::io));
    EXPECT_TRUE(fails(world.export_edits({1}), ErrorCode::io));
    EXPECT_TRUE(fails(world.make_ready(viewer), ErrorCode::io));
    world.finish_meshing();
    EXPECT_THAT(next_events(world, SaveEvent::Kind::read_failed), SizeIs(1));
    EXPECT_THAT(world.take_batches(), IsEmpty());
    EXPECT_TRUE(world.stats().meshing);
    EXPECT_EQ(world.hash(), whole.hash());

    storage.gate = {};
    Screen screen;
    screen.finish(world);
    EXPECT_TRUE(screen.shows_the_same_as(view_from(whole, {.view_distance = 30})));
}

TEST_F(SavedCraters, RealThreadsReadAndWriteAtOnce) {
    World world = open({.threads = 2, .saves = {.interval = 0}, .chunk_budget = 0});
    const ViewerId viewer = must(world.add_viewer({.view_distance = 100, .detail_distance = 10}));
    for (int i = 0; i < 100; ++i) {
        const WorldPos at{4.0 * i, -3, 0};
        must(world.move_viewer(viewer, at));
        for (World* each : {&world, &whole}) dig(*each, {440 - at.x, -3, 2}, 2);
        world.update(0);
        std::this_thread::yield();
    }
    must(world.save());
    EXPECT_THAT(must(verify_save(storage)), IsEmpty());
    EXPECT_EQ(must(world.hash({{}, 1000})), whole.hash());
}

}  // namespace
}  // namespace karst::test
