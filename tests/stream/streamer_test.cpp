#include "support/held_jobs.hpp"
#include "support/meshes.hpp"
#include "support/property.hpp"

namespace karst::test {
namespace {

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
            if (world.volumes().size() == 1) {
                ASSERT_EQ(open_edges(screen.joined()), 0U);
            } else {
                ASSERT_EQ(rays_into_rock(screen.joined(), 40), 0);
            }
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

TEST(Streamer, ASealedCaveNeverShowsAHoleWhileJobsFinishLateAndOutOfOrder) {
    HeldJobs jobs;
    Random random(2);
    World world = make_world(flat_ground({256, 96, 64}), {.jobs = &jobs});
    const WorldPos eye{0, -30, 0};
    dig(world, eye, 4);
    must(world.add_viewer({eye}));
    Screen screen;
    screen.finish(world);
    for (int i = 0; i < 100; ++i) {
        dig(world, eye + Vec3{3.0 + i, 0, 0}, 2);
        if (random.below(2) == 0) jobs.run_one(random);
        world.update(0.01);
        screen.show(world);
        // Only the cave is at this depth and away from the sides.
        Surface cave = screen.joined(Sphere{eye + Vec3{i / 2.0, 0, 0}, 6 + i / 2.0});
        std::vector<std::uint32_t> walls;
        for (std::size_t n = 0; n < cave.indices.size(); n += 3) {
            const Vec3 at = cave.positions[cave.indices[n]] - eye;
            if (length({0, at.y, at.z}) < 6 && std::abs(at.x) < 120)
                walls.insert(walls.end(), &cave.indices[n], &cave.indices[n] + 3);
        }
        cave.indices = walls;
        ASSERT_EQ(open_edges(cave), 0U) << i;
        for (int ray = 0; ray < 10; ++ray) ASSERT_TRUE(cast_at(cave, eye, random.offset(1))) << i;
    }
}

TEST(Streamer, WithNoLimitAnUpdateMeshesAllEvenIfTheWorkersDoNot) {
    HeldJobs jobs;
    constexpr double all = MeshBudget::unlimited;
    World world =
        make_world(flat_ground({400, 32, 400}), {.jobs = &jobs, .mesh_budget = {all, all, all}});
    const ViewerId viewer = must(world.add_viewer(ViewerDef::player({})));
    for (const double x : {0.0, 150.0}) {
        must(world.move_viewer(viewer, {x, 0, 0}));
        dig(world, {x, 0, 0}, 3);
        world.update(0.01);
        EXPECT_FALSE(world.stats().meshing);
    }
    EXPECT_TRUE(fails(world.set_mesh_budget({.edits = 0}), ErrorCode::invalid_argument, "edits"));
}

TEST(Streamer, TheGroundUnderACharacterComesFirstAndThenTheWholeHorizon) {
    World world = make_world(flat_ground({2000, 64, 2000}), {.mesh_budget = least_budget});
    must(world.add_viewer(ViewerDef::player({})));
    std::vector<MeshBatch> batches;
    for (; batches.empty(); batches = world.take_batches()) world.update(0.01);
    EXPECT_TRUE(must(world.is_ready({{}, 1})));
    EXPECT_FALSE(must(world.is_ready({{}, 40})));
    Screen screen;
    screen.apply(batches.front(), world);
    EXPECT_EQ(open_edges(screen.joined()), 0U);
    EXPECT_GT(screen.finest_level_at({0, -1, 0}), 5);
    EXPECT_GT(world.volumes()[0].stats().visuals.queued, 0);
}

TEST(Streamer, WorkForAViewerThatHasMovedOnIsDropped) {
    World world = make_world(flat_ground({4000, 64, 4000}), {.mesh_budget = least_budget});
    const ViewerId viewer = must(world.add_viewer(ViewerDef::player({-1500, 0, 0})));
    world.update(0.01);
    must(world.move_viewer(viewer, {1500, 0, 0}));
    world.finish_meshing();
    for (const MeshBatch& batch : world.take_batches()) {
        for (const Piece& piece : batch.pieces)
            EXPECT_TRUE(piece.id.level > 3 || piece.transform.position.x > 0);
    }
}

TEST(Streamer, AVolumeThatIsNotStreamedIsAllThereWithNoViewer) {
    VolumeDef def = flat_ground({200, 16, 64});
    def.streamed = false;
    World world = make_world(def);
    Screen visuals;
    Screen collision(Screen::Kind::collision);
    visuals.finish(world);
    dig(world, {90, 0, 0}, 3);
    visuals.finish(world);
    collision.show(world);
    const std::size_t indices = must(world.volumes()[0].surface()).indices.size();
    EXPECT_EQ(visuals.joined().indices.size(), indices);
    EXPECT_EQ(collision.joined().indices.size(), indices);

    must(world.add_viewer({{5000, 0, 0}, 10}));
    visuals.finish(world);
    EXPECT_EQ(open_edges(visuals.joined()), 0U);
    EXPECT_LT(visuals.joined().indices.size(), indices / 100);
    def.size = {4000, 64, 4000};
    EXPECT_TRUE(fails(World::create({.volumes = {def}}), ErrorCode::too_large, "not streamed"));
}

TEST(Streamer, JobsMayRunAfterTheWorldIsGone) {
    HeldJobs jobs;
    {
        World world = make_world(flat_ground(), {.jobs = &jobs});
        must(world.set_mesh_budget(least_budget));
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
