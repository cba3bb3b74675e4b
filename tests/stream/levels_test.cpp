#include <set>

#include "support/held_jobs.hpp"
#include "support/meshes.hpp"
#include "support/property.hpp"

namespace karst::test {
namespace {

constexpr std::array all_styles = {Style::contoured, Style::smooth, Style::blocky};

VolumeDef hills(Vec3 size, double voxel_size = 0.5) {
    return {
        .name = "hills", .base = Terrain{Preset::hills, 3}, .size = size, .voxel_size = voxel_size};
}

Screen view_from(World& world, const ViewerDef& def) {
    const ViewerId viewer = must(world.add_viewer(def));
    Screen screen;
    screen.finish(world);
    must(world.remove_viewer(viewer));
    world.finish_meshing();
    world.take_batches();
    return screen;
}

std::set<int> levels_of(const Screen& screen) {
    std::set<int> levels;
    for (const auto& [id, piece] : screen.pieces()) levels.insert(id.level);
    return levels;
}

/// Long enough for several levels, with a kind, a turn and a thickness of any sort.
Layout long_layout(Random& random) {
    Layout layout = random_layout(random);
    layout.volumes.resize(1);
    VolumeDef& volume = layout.volumes[0];
    volume.size = Vec3{random.between(100, 260), random.between(2, 40), random.between(10, 70)} *
                  volume.voxel_size;
    return layout;
}

TEST(Levels, NoBatchHasAPiecePastTheVolumesCoarsestLevel) {
    for (const int coarsest : {0, 1, 2, 8}) {
        VolumeDef volume = hills({400, 16, 16});
        volume.coarsest_level = coarsest;
        World world = make_world(volume, {.mesh_budget = least_budget, .collision = false});
        must(world.add_viewer(
            {.position = {-190, 5, 0}, .view_distance = 600, .detail_distance = 12}));
        Screen screen;
        int most = 0;
        for (bool is_meshing = true; is_meshing; is_meshing = world.stats().meshing) {
            world.update(0.01);
            for (const MeshBatch& batch : world.take_batches()) {
                screen.apply(batch, world);
                for (const Piece& piece : batch.pieces) most = std::max(most, piece.id.level);
            }
        }
        EXPECT_EQ(std::min(most, 3), std::min(coarsest, 3));
        EXPECT_EQ(open_edges(screen.joined()), 0U);
        EXPECT_TRUE(cast_at(screen.joined(), {195, 50, 0}, {0, -1, 0}));
    }
}

TEST(Levels, NoBatchLeavesAnOpenEdgeAmidEditsStylesAndMovingViewers) {
    for_all_seeds(12, [](Random& random) {
        HeldJobs jobs;
        const bool has_workers = random.below(3) == 0;
        World world =
            must(World::create(long_layout(random), {.jobs = has_workers ? &jobs : nullptr,
                                                     .mesh_budget = least_budget}));
        const auto anywhere = [&] {
            return ViewerDef{WorldPos{} + random.offset(50), 1e4, random.between(0.5, 6)};
        };
        const std::array viewers = {must(world.add_viewer(anywhere())),
                                    must(world.add_viewer(anywhere()))};
        Screen screen;
        for (int i = 0; i < 24; ++i) {
            if (random.below(2) == 0) must(world.edit(random_edit(random)));
            if (random.below(2) == 0) must(world.set_viewer(viewers[random.below(2)], anywhere()));
            if (i % 6 == 0)
                must(world.set_style({1}, {all_styles[random.below(3)], random.between(0, 1)}));
            for (int n = random.below(has_workers ? 3 : 60); n >= 0; --n) {
                world.update(0.01);
                jobs.run_one(random);
            }
            if (i % 8 == 7) world.finish_meshing();
            for (const MeshBatch& batch : world.take_batches()) {
                screen.apply(batch, world);
                ASSERT_EQ(open_edges(screen.joined()), 0U) << i;
                ASSERT_FALSE(screen.has_overlap());
            }
        }
    });
}

TEST(Levels, CoarseGroundIsTheSameWhetherEditsCameBeforeOrWhileItWasSeen) {
    for_all_seeds(8, [](Random& random) {
        Layout layout = long_layout(random);
        layout.volumes[0].style.style = all_styles[random.below(3)];
        const ViewerDef viewer{WorldPos{} + random.offset(60), 1e4, 2};
        World watched = must(World::create(layout, {.mesh_output = {MeshMaterials::weights}}));
        World unseen = must(World::create(layout, {.mesh_output = {MeshMaterials::weights}}));
        must(watched.add_viewer(viewer));
        Screen screen;
        for (int i = 0; i < 8; ++i) {
            const Edit edit = random_edit(random);
            screen.finish(watched);
            must(watched.edit(edit));
            must(unseen.edit(edit));
        }
        screen.finish(watched);
        EXPECT_TRUE(screen.shows_the_same_as(view_from(unseen, viewer)));
    });
}

TEST(Levels, HillsWithACliffAndATunnelHaveNoCrackAsTheViewerCrossesThem) {
    World world = make_world(hills({1000, 120, 1000}));
    must(world.edit(Build{{Box{{-60, 0, 0}, {30, 90, 60}}}, "stone"}));
    must(world.edit(Dig{{Capsule{{-90, 5, 0}, {-30, 5, 10}, 3}}}));
    const ViewerId viewer = must(world.add_viewer({.detail_distance = 8}));
    Screen screen;
    for (int step = 0; step <= 30; ++step) {
        const double at = -106 + step * 10 / std::sqrt(2.0);
        must(world.move_viewer(viewer, {at, ground_height(world, at, at), at}));
        // Borders between levels lie on multiples of 32 m.
        const double border = 32 * std::round(at / 32 + 1);
        dig(world, {border, ground_height(world, border, at), at}, 6);
        screen.finish(world);
        ASSERT_GE(levels_of(screen).size(), 4U);
        ASSERT_FALSE(screen.has_overlap());
        ASSERT_EQ(open_edges(screen.joined()), 0U) << step;
    }
}

TEST(Levels, SeamsLieOnAPlaneAndTheirNormalsAgree) {
    for (const Style style : {Style::contoured, Style::smooth}) {
        const auto slope = std::make_shared<Heightmap>(Heightmap{2, 2, {-30, 10, -10, 30}});
        VolumeDef def{.name = "slope",
                      .base = Terrain{.heightmap = slope, .height_scale = 1},
                      .size = {400, 100, 400},
                      .style = {style}};
        World world = make_world(def);
        const Screen screen = view_from(world, {{3, 0, 5}, 1e4, 8});
        ASSERT_GE(levels_of(screen).size(), 3U);
        const Vec3 up = normalized({-0.1, 1, -0.05});
        const Surface surface = screen.joined();
        for (std::size_t i = 0; i < surface.positions.size(); ++i) {
            const Vec3 at = surface.positions[i] - WorldPos{};
            if (std::max(std::abs(at.x), std::abs(at.z)) > 170 || at.y < -35) continue;
            ASSERT_NEAR(dot(at, up), 0, 0.01 + length(at) / 1500);
            ASSERT_LT(degrees_between(widened(surface.normals[i]), up), 2);
        }
        EXPECT_LT(screen.worst_normal_gap(), 0.01);
    }
}

TEST(Levels, HalveAsTheDistanceDoublesAndDoNotFlickerAtABorder) {
    World world = make_world(flat_ground({40'000, 64, 16}));
    const ViewerId viewer = must(world.add_viewer({.view_distance = 1e5}));
    Screen screen;
    screen.finish(world);
    for (int level = 0; level <= 8; ++level) {
        const double reach = 40 << level;
        EXPECT_LE(screen.finest_level_at({reach * 0.99, -0.1, 0}), level);
        EXPECT_GE(screen.finest_level_at({reach * 1.9, -0.1, 0}), std::min(level + 1, 8));
    }
    for (int i = 0; i < 6; ++i) {
        must(world.move_viewer(viewer, {i % 2 == 0 ? 24.0 : 18.0, 0, 0}));
        world.finish_meshing();
        EXPECT_EQ(world.take_batches().empty(), i > 0) << i;
    }
}

TEST(Levels, AnEditThatIsUndoneLeavesThemAsTheyWere) {
    VolumeDef def = hills({200, 40, 24});
    def.position = {0, 12, 0};
    def.base = Terrain{.preset = Preset::hills, .base_level = -12, .relief = 3};
    World world = must(World::create({.volumes = {def}}));
    const Volume land = *world.volume("hills");
    const WorldPos viewer{0, 212, 0};
    must(world.edit(Dig{{Sphere{{52, 0, 0}, 2}}}));
    const Surface before = must(land.closed_surface(viewer));
    must(world.edit(Dig{{Sphere{{-52, 0, 0}, 4}}}));
    must(world.undo());
    EXPECT_TRUE(must(land.closed_surface(viewer)).positions == before.positions);
}

TEST(Levels, CanBeOff) {
    VolumeDef def = hills({300, 32, 40});
    def.levels_of_detail = false;
    World world = make_world(def, {.mesh_budget = least_budget});
    must(world.add_viewer({.detail_distance = 1}));
    Screen screen;
    do {
        world.update(0.01);
        screen.show(world);
        ASSERT_THAT(levels_of(screen), testing::Each(0));
    } while (world.stats().meshing);
    EXPECT_EQ(screen.joined().indices.size(), must(world.volumes()[0].surface()).indices.size());
}

TEST(Levels, ABatchSaysWhichPiecesReplaceWhich) {
    World world = make_world(flat_ground({500, 16, 32}));
    const ViewerId viewer = must(world.add_viewer({{-200, 0, 0}}));
    Screen screen;
    screen.finish(world);
    must(world.move_viewer(viewer, {200, 0, 0}));
    world.finish_meshing();
    int pairs = 0;
    for (const MeshBatch& batch : world.take_batches()) {
        for (const auto& [before, after] : batch.replacements) {
            const auto added = std::ranges::find(batch.pieces, after, &Piece::id);
            ASSERT_NE(added, batch.pieces.end());
            EXPECT_THAT(batch.removed, testing::Contains(before));
            const Piece& gone = screen.pieces().at(before);
            EXPECT_LT(std::abs(gone.transform.position.x - added->transform.position.x),
                      std::max(gone.size, added->size));
            ++pairs;
        }
        screen.apply(batch, world);
    }
    EXPECT_GT(pairs, 20);
}

TEST(Levels, AFarCraterIsRoundAndPaintShows) {
    World world =
        make_world(flat_ground({400, 128, 400}), {.mesh_output = {MeshMaterials::sections}});
    const WorldPos centre{3.3, 0, 1.7};
    dig(world, centre, 30);
    must(world.edit(Paint{{Sphere{{100, 0, 0}, 20}}, "gold"}));
    for (const double distance : {120.0, 300.0, 600.0}) {
        const Surface surface = must(world.volumes()[0].surface(WorldPos{0, distance, 0}));
        EXPECT_EQ(open_edges(surface), 0U);
        int inside = 0;
        for (std::size_t i = 0; i < surface.positions.size(); ++i) {
            const Vec3 at = surface.positions[i] - centre;
            if (at.y > -15 || length(at) > 40) continue;
            ++inside;
            ASSERT_NEAR(length(at), 30, distance / 400) << distance;
            ASSERT_LT(degrees_between(widened(surface.normals[i]), -at), distance / 40) << distance;
        }
        EXPECT_THAT(inside,
                    testing::AllOf(testing::Gt(20), testing::Lt(3e7 / distance / distance)));
        EXPECT_THAT(surface.sections,
                    testing::Contains(testing::Field(&Section::material,
                                                     world.volumes()[0].find_material("gold"))));
    }
}

TEST(Levels, AThinVolumeDoesNotVanish) {
    for (const VolumeDef& def :
         {hills({2000, 6, 2000}), VolumeDef{"slab", Block{}, {}, {}, {2000, 1, 2000}}}) {
        World world = make_world(def);
        const Surface surface = view_from(world, {{0, 9000, 0}}).joined();
        for (double x = -800; x <= 800; x += 100)
            EXPECT_TRUE(cast_at(surface, {x, 500, x / 3 + 1}, {0, -1, 0})) << x;
    }
}

double share_that_hits_a_wall(const Screen& screen, const Transform& wall) {
    const Surface surface = screen.joined(Sphere{wall.position, 20});
    int hits = 0;
    for (int i = 0; i < 60; ++i) {
        const int row = i / 10;
        const WorldPos origin = wall.to_world({8, -5.9 + row * 2.37, -14.9 + i % 10 * 3.31});
        hits += cast_at(surface, origin, wall.rotation * Vec3{-1, 0, 0}).value_or(99) < 9 ? 1 : 0;
    }
    return hits / 60.0;
}

TEST(Levels, AThinWallStandsAtEveryDistanceAndNeverBlinks) {
    for (const auto& [shift, degrees] :
         {std::pair{0.0, 0}, {0.5, 0}, {1.0, 0}, {1.5, 0}, {0.3, 35}}) {
        World world = make_world(flat_ground({96, 64, 96}), {.mesh_budget = least_budget});
        const Transform wall{{shift, 10, 0}, Rotation::about({0, 1, 0}, degrees)};
        must(world.edit(Build{{Box{wall.position, {1, 20, 40}, wall.rotation}}, "stone"}));
        const ViewerId viewer = must(world.add_viewer({{20, 10, 0}}));
        Screen screen;
        screen.finish(world);
        for (const double distance : {50.0, 150.0, 300.0}) {
            must(world.move_viewer(viewer, wall.to_world({distance, 0, 0})));
            do {
                world.update(0.01);
                for (const MeshBatch& batch : world.take_batches()) {
                    screen.apply(batch, world);
                    ASSERT_GE(share_that_hits_a_wall(screen, wall), 0.95)
                        << shift << " at " << distance;
                }
            } while (world.stats().meshing);
        }
        World unseen = make_world(flat_ground({96, 64, 96}));
        must(unseen.edit(Build{{Box{wall.position, {1, 20, 40}, wall.rotation}}, "stone"}));
        EXPECT_GE(share_that_hits_a_wall(view_from(unseen, {wall.to_world({300, 0, 0})}), wall),
                  0.95)
            << shift;
    }
}

TEST(Levels, ATunnelStaysOpenFromAfarButSmallDigsCostNoDetail) {
    World world = make_world({"block", Block{}, {}, {}, {32, 32, 32}});
    const ViewerDef far{{300, 0, 0}};
    Random random(4);
    for (int i = 0; i < 12; ++i)
        dig(world, {-12.0 + i % 4 * 8, 16, random.between(-1, 1) + (i % 3 - 1) * 9},
            random.between(0.6, 2));
    EXPECT_THAT(levels_of(view_from(world, far)), testing::ElementsAre(3));
    must(world.edit(Dig{{Cylinder{{-20, 0.2, 0.1}, {20, 0.2, 0.1}, 0.9}}}));
    EXPECT_FALSE(cast_at(view_from(world, far).joined(), {40, 0.2, 0.1}, {-1, 0, 0}));
}

}  // namespace
}  // namespace karst::test
