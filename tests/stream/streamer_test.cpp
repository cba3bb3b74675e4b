#include "support/meshes.hpp"
#include "support/property.hpp"

namespace karst::test {
namespace {

/// A host whose jobs run only when the test says so.
class HeldJobs final : public JobSystem {
public:
    int worker_count() const override { return 3; }
    void submit(std::function<void()> job) override { jobs_.push_back(std::move(job)); }

    void run_one(Random& random) {
        if (jobs_.empty()) return;
        const auto job = jobs_.begin() + random.below(static_cast<int>(jobs_.size()));
        (*job)();
        jobs_.erase(job);
    }

private:
    std::vector<std::function<void()>> jobs_;
};

/// What a new viewer gets of the same voxels.
Screen fresh_view(World& world, ViewerId old_viewer, const ViewerDef& def) {
    must(world.remove_viewer(old_viewer));
    world.finish_meshing();
    world.take_batches();
    must(world.add_viewer(def));
    Screen screen;
    screen.finish(world);
    return screen;
}

TEST(Streamer, NoBatchLeavesAHoleAndTheLastEqualsAFreshMeshing) {
    for_all_seeds(12, [](Random& random) {
        HeldJobs jobs;
        World world = must(World::create(random_layout(random),
                                         {.jobs = &jobs, .mesh_output = {MeshMaterials::weights}}));
        const ViewerId viewer = must(world.add_viewer({}));
        Screen screen;
        screen.finish(world);
        for (int i = 0; i < 12; ++i) {
            must(world.edit(random_edit(random)));
            if (random.below(3) != 0) jobs.run_one(random);
            world.update(0.01);
            screen.show(world);
            ASSERT_EQ(open_edges(screen.joined()), 0U);
        }
        screen.finish(world);
        EXPECT_TRUE(screen.shows_the_same_as(fresh_view(world, viewer, {})));
    });
}

TEST(Streamer, EditsAtAndJustShortOfChunkBordersLeaveNoStaleFace) {
    World world = make_world(flat_ground());
    const ViewerId viewer = must(world.add_viewer({}));
    Screen screen;
    screen.finish(world);
    for (const WorldPos centre :
         {WorldPos{}, {5.75, 0, 4}, {-5.75, 0, -4}, {4, -5.75, 4}, {4, 0, 10.25}}) {
        dig(world, centre, 2);
        world.update(0.01);
        screen.show(world);
        EXPECT_FALSE(world.stats().meshing);
    }
    EXPECT_TRUE(screen.shows_the_same_as(fresh_view(world, viewer, {})));
}

TEST(Streamer, ACaveDugWhereThereWasNoSurfaceArrivesWhole) {
    World world = make_world(flat_ground({400, 400, 400}));
    must(world.add_viewer({{0, -100, 0}, 40}));
    Screen screen;
    screen.finish(world);
    EXPECT_TRUE(screen.pieces().empty());
    for (int i = 0; i < 20; ++i) {
        dig(world, {i * 1.5, -96, 0}, 2);
        world.update(0.01);
        screen.show(world);
        ASSERT_EQ(open_edges(screen.joined()), 0U);
    }
    EXPECT_LT(enclosed_volume(screen.joined()), -300);
}

TEST(Streamer, MeshesOnlyAroundViewersAndShowsDigsMadeOutOfSight) {
    World world = make_world(flat_ground({8000, 64, 8000}), {.threads = 2});
    dig(world, {1500, 0, 1500}, 5);
    world.update(0.01);
    EXPECT_FALSE(world.stats().meshing);

    const ViewerId viewer = must(world.add_viewer({{}, 40}));
    Screen screen;
    screen.finish(world);
    must(world.move_viewer(viewer, {1500, 0, 1500}));
    screen.finish(world);
    double lowest = 0;
    for (const WorldPos p : screen.joined().positions) {
        ASSERT_LT(length(p - WorldPos{1500, 0, 1500}), 120);
        if (p.y > -20) lowest = std::min(lowest, p.y);
    }
    EXPECT_NEAR(lowest, -5, 0.1);
    EXPECT_EQ(world.stats().pieces, std::ssize(screen.pieces()));

    must(world.remove_viewer(viewer));
    screen.finish(world);
    EXPECT_TRUE(screen.pieces().empty());
    EXPECT_EQ(world.stats().triangles, 0);
    EXPECT_TRUE(fails(world.move_viewer(viewer, {}), ErrorCode::not_found));
}

TEST(Streamer, JobsMayRunAfterTheWorldIsGone) {
    HeldJobs jobs;
    {
        World world = make_world(flat_ground(), {.jobs = &jobs});
        must(world.add_viewer({}));
        world.update(0.01);
        EXPECT_TRUE(world.stats().meshing);
        EXPECT_TRUE(world.take_batches().empty());
    }
    Random random(1);
    jobs.run_one(random);
}

}  // namespace
}  // namespace karst::test
