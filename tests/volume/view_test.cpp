#include <atomic>
#include <mutex>
#include <thread>

#include "support/held_jobs.hpp"
#include "support/property.hpp"
#include "support/test_storage.hpp"
#include "support/worlds.hpp"

namespace karst::test {
namespace {

constexpr int holes = 24;

WorldPos place_of(int hole) { return {hole * 20.0 - 240, 0, 0}; }

double depth_of(const WorldQueries& world, int hole) {
    return -must(world.ground_height(place_of(hole).x, 0)).value_or(1);
}

/// A row of holes 2 m deep, which are saved, and of which none is in memory.
class SavedHoles : public testing::Test {
protected:
    SavedHoles() {
        World world = open();
        for (int hole = 0; hole < holes; ++hole) dig(world, place_of(hole), 2);
    }
    World open(WorldOptions options = {}) {
        options.storage = &storage;
        options.chunk_budget = 0;
        return make_world(flat_ground({512, 32, 32}), options);
    }
    static void save_and_evict(World& world) {
        must(world.save());
        for (int i = 0; i < 20; ++i) world.update(0);
    }

    TestStorage storage;
};

TEST(View, AnswersAsItsWorldDidWhenItWasTaken) {
    for_all_seeds(8, [](Random& random) {
        World world = random_world(random);
        std::vector<Ray> rays(40);
        for (Ray& ray : rays)
            ray = {WorldPos{} + random.offset(12), random.offset(1) + Vec3{.y = -0.01}};
        const auto distances = [&](const WorldQueries& of) {
            std::vector<double> found;
            found.reserve(rays.size());
            for (const Ray& ray : rays) found.push_back(must(of.ray(ray)).value_or(Hit{}).distance);
            return found;
        };
        const std::vector<double> before = distances(world);
        const std::uint64_t hash = must(world.hash(Sphere{{}, 100}));
        const WorldView view = world.view();
        for (int i = 0; i < 5; ++i) static_cast<void>(world.edit(random_edit(random)));
        must(world.move_volume({1}, {{40, 0, 0}}));
        must(world.add_volume({.name = "late", .base = Block{}, .size = {30, 30, 30}}));
        EXPECT_EQ(distances(view), before);
        EXPECT_EQ(must(view.hash(Sphere{{}, 100})), hash);
        EXPECT_NE(distances(world.view()), before);
        EXPECT_EQ(distances(world.view()), distances(world));
    });
}

TEST(View, OfNoWorldMeetsNothing) {
    EXPECT_FALSE(must(WorldView().ray({})));
    EXPECT_TRUE(fails(WorldView().ray({}, {.volumes = {{1}}}), ErrorCode::not_found));
}

TEST_F(SavedHoles, AViewReadsTheStorageAndNeverSeesALaterSave) {
    World world = open();
    const WorldView view = world.view();
    for (int hole = 0; hole < holes; hole += 2) dig(world, place_of(hole), 4);
    save_and_evict(world);
    EXPECT_EQ(world.volumes()[0].stats().chunk_bytes, 0);
    for (int hole = 0; hole < holes; ++hole) {
        EXPECT_NEAR(depth_of(view, hole), 2, 0.1);
        EXPECT_NEAR(depth_of(world, hole), hole % 2 == 0 ? 4 : 2, 0.1);
    }
}

TEST_F(SavedHoles, AViewFailsWhereItsVolumeOrItsWorldHasGoneUnread) {
    std::optional<World> world = open();
    const WorldView view = world->view();
    EXPECT_NEAR(depth_of(view, 0), 2, 0.1);
    must(world->unload_volume({1}));
    EXPECT_TRUE(fails(view.ground_height(place_of(9).x, 0), ErrorCode::not_loaded, "has left"));
    world.reset();
    EXPECT_TRUE(fails(view.ground_height(place_of(9).x, 0), ErrorCode::not_loaded, "is gone"));
    EXPECT_NEAR(depth_of(view, 0), 2, 0.1);
}

TEST_F(SavedHoles, ThreadsQueryViewsDuringEditsSavesAndEviction) {
    World world = open({.threads = 1, .saves = {.interval = 0}});
    must(world.add_viewer({.view_distance = 40}));
    std::mutex mutex;
    std::pair<WorldView, int> latest{world.view(), 0};  // With the number of deeper holes.
    std::atomic<bool> is_over = false;
    std::atomic<int> rounds = 0;
    const auto read = [&] {
        for (; !is_over; ++rounds) {
            const auto [view, deeper] = [&] {
                const std::lock_guard lock(mutex);
                return latest;
            }();
            for (int hole = holes - 1; hole >= 0; --hole)
                EXPECT_NEAR(depth_of(view, hole), hole < deeper ? 3 : 2, 0.1);
            EXPECT_TRUE(must(view.overlap(Sphere{{0, -9, 0}, 1})));
        }
    };
    std::thread first(read);
    std::thread second(read);
    for (int hole = 0; hole < holes; ++hole) {
        dig(world, place_of(hole), 3);
        const WorldView view = world.view();
        {
            const std::lock_guard lock(mutex);
            latest = {view, hole + 1};
        }
        must(world.remove_volume(must(world.add_volume(
            {.name = "hut", .base = Block{}, .position = {0, 40, 9}, .size = {2, 2, 2}}))));
        if (hole % 4 == 0) must(world.save());
        for (const int until = rounds + 2; rounds < until;) world.update(0.1);
    }
    is_over = true;
    first.join();
    second.join();
}

TEST_F(SavedHoles, PrefetchLeavesTheReadToAWorker) {
    HeldJobs jobs;
    World world = open({.jobs = &jobs});
    const Bounds around{{-3, -4, -3}, {3, 4, 3}};
    const auto forbid = [](TestStorage::Step, std::string_view) { return false; };
    storage.gate = forbid;
    EXPECT_EQ(must(world.prefetch(around)), Loading::waiting);
    world.update(0);
    storage.gate = {};
    jobs.run_all();
    storage.gate = forbid;
    EXPECT_EQ(must(world.prefetch(around)), Loading::ready);
    EXPECT_NEAR(must(world.ray({{0, 3, 0}})).value().distance, 5, 0.1);
    storage.gate = {};
}

TEST(Batches, OnThreadsAnswerAsSingleQueriesDo) {
    World world = make_world(flat_ground(), {.threads = 2});
    dig(world, {}, 6);
    Random random(1);
    std::vector<Ray> rays;
    std::vector<WorldPos> points;
    for (int i = 0; i < 1500; ++i) {
        points.push_back(WorldPos{} + random.offset(20));
        rays.push_back({points.back(), random.offset(1) + Vec3{.y = -0.01}, 15});
    }
    const auto hits = must(world.rays(rays));
    const auto samples = must(world.samples(points));
    ASSERT_EQ(hits.size(), rays.size());
    for (std::size_t i = 0; i < rays.size(); ++i) {
        const std::optional<Hit> alone = must(world.ray(rays[i]));
        ASSERT_EQ(hits[i].has_value(), alone.has_value());
        EXPECT_EQ(hits[i].value_or(Hit{}).point, alone.value_or(Hit{}).point);
        EXPECT_EQ(samples[i].distance, must(world.sample(points[i])).distance);
    }
    rays[1400].direction = rays[700].direction = {};
    EXPECT_TRUE(fails(world.rays(rays), ErrorCode::invalid_argument, "ray 700"));
}

TEST(ManyVolumes, AreFoundWhereTheyAreAfterMovesAndRemovals) {
    Random random(2);
    World world = must(World::create({}));
    std::map<VolumeId, WorldPos> places;
    std::vector<WorldPos> left;
    int used = 0;
    const auto free_place = [&] {
        const int cell = used++ * 37 % 1000;
        const int row = cell / 10 % 10;
        const int layer = cell / 100;
        return WorldPos{cell % 10 * 9.0, layer * 9.0, row * 9.0};
    };
    for (int step = 0; step < 600; ++step) {
        if (places.size() < 3 || random.below(2) == 0) {
            const WorldPos place = free_place();
            places[must(world.add_volume({.name = std::to_string(step),
                                          .base = Block{},
                                          .position = place,
                                          .size = {2, 2, 2}}))] = place;
            continue;
        }
        const auto one = std::next(places.begin(), random.below(static_cast<int>(places.size())));
        left.push_back(one->second);
        if (random.below(2) == 0) {
            must(world.move_volume(one->first, {one->second = free_place()}));
        } else {
            must(world.remove_volume(places.extract(one).key()));
        }
    }
    for (const WorldPos place : left) EXPECT_FALSE(is_solid(world, place));
    for (const auto& [id, place] : places) {
        EXPECT_EQ(must(world.ray({place + Vec3{.y = 4}})).value().volume, id);
        EXPECT_EQ(dig(world, place + Vec3{.x = 1.5}, 1).dug.at(0).volume, id);
    }
}

}  // namespace
}  // namespace karst::test
