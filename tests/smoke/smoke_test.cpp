#include <numbers>

#include "support/match.hpp"

namespace karst::test {
namespace {

const SmokeDef smooth{.max_voxels = 4000, .noise = 0};

/// Solid stone with rooms dug out of it.
Layout rooms(const std::vector<Box>& spaces, double degrees = 0) {
    VolumeDef rock{.name = "rock",
                   .base = Block{},
                   .rotation = Rotation::about({0, 1, 0}, degrees),
                   .size = {40, 10, 40},
                   .voxel_size = 0.25};
    World world = make_world(rock);
    for (const Box& box : spaces)
        must(world.edit(Dig{{Box{WorldPos{} + rock.rotation * (box.centre - WorldPos{}), box.size,
                                 rock.rotation}}}));
    rock.sculpting = std::make_shared<const Bytes>(must(world.export_edits({1})));
    return {.volumes = {rock}};
}

const std::vector<Box> two_rooms = {{{-3.5, 0, 0}, {6, 3, 6}}, {{3.5, 0, 0}, {6, 3, 6}}};

std::vector<WorldPos> smoke_in(World& world, CloudId id) {
    const SmokeGrid grid = must(world.smoke().take_grid(id));
    const double edge = must(world.smoke().cloud(id)).smoke.voxel_size;
    std::vector<WorldPos> centres;
    for (int i = 0; i < std::ssize(grid.density); ++i) {
        const std::array at = {i % grid.size[0], i / grid.size[0] % grid.size[1],
                               i / grid.size[0] / grid.size[1]};
        if (grid.density[i] > 0)
            centres.push_back(grid.bounds.min + Vec3{at[0] + 0.5, at[1] + 0.5, at[2] + 0.5} * edge);
    }
    return centres;
}

void let_pass(World& world, double seconds) {
    for (int i = 0; i < seconds * 10; ++i) world.update(0.1);
}

double thickness(World& world, WorldPos from, WorldPos to, const SightOptions& options = {}) {
    return must(world.smoke().sight(from, to, options)).thickness;
}

TEST(Smoke, InTheOpenItIsASphereOrAsItsRadiiSay) {
    World world = must(World::create({}));
    const CloudId id = must(world.smoke().add({.smoke = smooth}));
    SmokeDef oval = smooth;
    oval.radii.x = 2;
    must(world.smoke().add({{0, 100, 0}, oval}));
    world.update(5);
    const double radius = std::cbrt(4000 * 0.125 * 0.75 / std::numbers::pi);
    Random random(1);
    for (int i = 0; i < 200; ++i) {
        const Vec3 way = normalized(random.offset(1)) * 20;
        EXPECT_NEAR(thickness(world, WorldPos{} - way, WorldPos{} + way) / 2, radius,
                    radius * 0.08);
    }
    for (const WorldPos at : smoke_in(world, id)) EXPECT_LT(length(at - WorldPos{}), radius * 1.02);
    EXPECT_NEAR(thickness(world, {-20, 100, 0}, {20, 100, 0}) /
                    thickness(world, {0, 100, -20}, {0, 100, 20}),
                2, 0.15);
}

TEST(Smoke, ItsChecksumIsPinnedAndNoFrameRateChangesIt) {
    VolumeDef hills = flat_ground();
    hills.base = Terrain{.preset = Preset::hills, .seed = 3};
    for (const int frames : {1, 7, 144}) {
        World world = make_world(hills);
        const CloudId id = must(world.smoke().add({{0, ground_height(world, 0, 0), 0}}));
        for (int i = 0; i < frames; ++i) world.update(1.5 / frames);
        EXPECT_EQ(must(world.smoke().cloud(id)).checksum, 2'745'919'543U);
        must(world.smoke().start(id, 24));
        EXPECT_EQ(must(world.smoke().cloud(id)).phase, SmokePhase::dissipating);
    }
}

TEST(Smoke, ItStaysInItsRoomUntilTheWallIsDugThrough) {
    for (const double degrees : {0, 45}) {
        const Layout layout = rooms(two_rooms, degrees);
        const Transform turn{{}, layout.volumes[0].rotation};
        for (const double x : {-3.5, -0.5, -0.3}) {
            World world = must(World::create(layout));
            const CloudId id = must(world.smoke().add({turn.to_world({x, 0, 0})}));
            let_pass(world, 10);
            EXPECT_GE(smoke_in(world, id).size(), 11U * 5 * 11);
            for (const WorldPos at : smoke_in(world, id))
                ASSERT_TRUE(turn.to_local(at).x < 0 && !is_solid(world, at));

            dig(world, {}, 1);
            let_pass(world, 0.9);
            const auto far_side = [&] {
                return thickness(world, turn.to_world({6, 0, -2}), turn.to_world({6, 0, 2}));
            };
            EXPECT_EQ(far_side(), 0);
            let_pass(world, 3);
            EXPECT_NEAR(far_side(), 4, 0.01);
            must(world.edit(Build{{Sphere{{}, 1.5}}, "stone"}));
            let_pass(world, 2);
            for (const WorldPos at : smoke_in(world, id)) ASSERT_FALSE(is_solid(world, at));
            EXPECT_GT(smoke_in(world, id).size(), 500U);
        }
    }
}

TEST(Smoke, ItTurnsACornerAndGoesFurtherInACorridor) {
    World world = must(World::create(
        rooms({{{0, 0, 0}, {12, 2, 2}}, {{5, 0, 8}, {2, 2, 18}}, {{0, 0, 4}, {4, 2, 4}}})));
    must(world.smoke().add({{-5, 0, 0}, {.max_voxels = 400}}));
    world.update(5);
    EXPECT_TRUE(must(world.smoke().sight({5, 0, 6}, {5, 0, 9})).is_blocked);
    EXPECT_EQ(thickness(world, {5, 0, 15}, {5, 0, 17}) + thickness(world, {-1, 0, 3}, {1, 0, 5}),
              0);
}

TEST(Smoke, NoWallIsTooThinAndADoorCanOpen) {
    VolumeDef sheet{.name = "sheet",
                    .base = Block{},
                    .position = {1.2, 0, 0},
                    .rotation = Rotation::about({0, 1, 0}, 10),
                    .size = {0.1, 14, 14},
                    .voxel_size = 0.05};
    World world = make_world(sheet);
    bool is_shut = true;
    world.smoke().set_obstacles([&](WorldPos a, WorldPos b) {
        return is_shut && (a.x + a.z < -1.1) != (b.x + b.z < -1.1);
    });
    const CloudId id = must(world.smoke().add({.smoke = {.extent = {8, 8, 8}}}));
    world.update(5);
    for (const WorldPos at : smoke_in(world, id))
        ASSERT_TRUE(world.volumes()[0].transform().to_local(at).x < 0 && at.x + at.z > -1.1);
    is_shut = false;
    must(world.smoke().report_change({{-1, -1, -1}, {0, 1, 0}}));
    let_pass(world, 4);
    EXPECT_GT(thickness(world, {-2, 0, -1}, {-1, 0, -2}), 1);
}

TEST(Smoke, ItGoesThroughItsPhasesOnItsOwnAndOnDemand) {
    using enum SmokePhase;
    World world = must(World::create({}));
    Smoke smoke = world.smoke();
    const auto phases_in = [&](double seconds) {
        world.update(seconds);
        std::vector<SmokePhase> phases;
        for (const SmokeEvent& event : world.events().smoke) phases.push_back(event.phase);
        return phases;
    };
    must(smoke.add({}));
    EXPECT_THAT(phases_in(30), testing::ElementsAre(expanding, sustained, dissipating, finished));
    EXPECT_TRUE(smoke.clouds().empty());

    const CloudId id = must(smoke.add(
        {.smoke = {.sustain = SmokeDef::for_ever, .dissipates_by_noise = true, .is_reusable = true},
         .is_idle = true}));
    EXPECT_TRUE(phases_in(9).empty());
    must(smoke.start(id));
    EXPECT_THAT(phases_in(1e6), testing::ElementsAre(expanding, sustained));
    must(smoke.stop(id));
    EXPECT_THAT(phases_in(2.5), testing::ElementsAre(dissipating));
    EXPECT_NEAR(static_cast<double>(must(smoke.cloud(id)).voxels), 1700, 600);
    EXPECT_THAT(phases_in(2.5), testing::ElementsAre(finished));
    EXPECT_THAT(phases_in(0), testing::ElementsAre(idle));
    EXPECT_TRUE(
        fails(smoke.add({.smoke = {.voxel_size = 0.1}}), ErrorCode::invalid_argument, "extent"));
}

TEST(Smoke, HolesCloseAndLeaveTheGridAndCloudsAddUp) {
    World world = must(World::create({}));
    Smoke smoke = world.smoke();
    const CloudId id = must(smoke.add({.smoke = smooth}));
    world.update(5);
    const WorldPos from{-9, 0, 0};
    const WorldPos to{9, 0, 0};
    const double whole = thickness(world, from, to);
    must(smoke.take_grid(id));
    must(smoke.open_hole({{from, to, 0.2}}));
    world.update(1);
    EXPECT_EQ(thickness(world, from, to), 0);
    EXPECT_EQ(thickness(world, from, to, {.counts_holes = false}), whole);
    EXPECT_EQ(thickness(world, from, to, {.time = 4.5}), whole);
    const SmokeGrid grid = must(smoke.take_grid(id));
    EXPECT_EQ(grid.changed_from, grid.changed_to);
    world.update(1);
    must(world.edit(Explosion{{}, 1}));
    EXPECT_NEAR(thickness(world, from, to), whole - 4, 0.2);

    double boxed = 0;
    const std::vector<Bounds> boxes = must(smoke.boxes(id));
    for (const auto& [min, max] : boxes)
        boxed += (max.x - min.x) * (max.y - min.y) * (max.z - min.z);
    EXPECT_EQ(boxed, 500);
    EXPECT_LT(boxes.size(), 200U);
    must(smoke.add({.smoke = smooth}));
    world.update(9);
    EXPECT_EQ(thickness(world, from, to), 2 * whole);
}

TEST(Smoke, AllSeeTheSameInEveryPhaseWhileAWallIsDug) {
    Match match(rooms(two_rooms));
    const auto join = [&](std::uint64_t seed) -> Player& {
        Player& player = match.connect({}, "far", {0.2, 0.05, seed});
        player.start = {-2, -1.5, 0};
        return player;
    };
    Player& digger = join(1);
    match.hash_of(digger);
    Player& behind_a_door = join(2);
    match.hash_of(behind_a_door);
    behind_a_door.world().smoke().set_obstacles(
        [](WorldPos a, WorldPos b) { return (a.z < 1.1) != (b.z < 1.1); });
    must(digger.client.place(body_at(digger.start), eye_at(digger.start)));
    Smoke smoke = match.world.smoke();
    const CloudId id =
        must(smoke.add({{-3.5, 0, 0}, {.expansion = 5, .sustain = 4, .dissipation = 8}}));
    std::set<SmokePhase> phases;
    std::int64_t most = 0;
    for (int tick = 0; tick < 16 * 30; ++tick) {
        if (tick % 45 == 10)
            static_cast<void>(digger.client.use({.aim = {1, 0, tick / 400.0 - 0.5}}));
        if (tick == 100) must(smoke.open_hole({{{-9, 0, 0}, {9, 0, 0}, 0.3}, 0.5, 60}));
        if (tick == 120) join(3);
        match.step();
        const double then = smoke.time() - 1.9;
        const Cloud cloud = must(smoke.cloud(id, then));
        if (tick < 60) continue;
        for (Player& player : match.players) {
            if (&player == &match.players.back() && tick < 200) continue;
            ASSERT_EQ(must(player.world().smoke().cloud(id, then)).checksum, cloud.checksum)
                << tick;
            EXPECT_EQ(thickness(player.world(), {-6, 0, -1}, {6, 0, 1}, {then}),
                      thickness(match.world, {-6, 0, -1}, {6, 0, 1}, {then}));
        }
        phases.insert(cloud.phase);
        most = std::max(most, cloud.voxels);
    }
    EXPECT_EQ(phases.size(), 3U);
    EXPECT_GT(most, 2 * 11 * 5 * 11);
    EXPECT_EQ(digger.client.stats().smoke_repairs, 0);
    EXPECT_EQ(behind_a_door.client.stats().smoke_repairs, 1);
    match.step(90);
    EXPECT_TRUE(digger.world().smoke().clouds().empty());
    EXPECT_TRUE(fails(digger.world().smoke().add({}), ErrorCode::not_authority));
}

TEST(Smoke, StartingACloudTakesAtMost64Bytes) {
    Match match;
    const Player& player = match.join();
    std::size_t bytes = 0;
    match.pipe.tamper = [&](const Bytes& message, Channel channel) {
        bytes += channel != Channel::unreliable ? message.size() : 0;
    };
    must(match.world.smoke().add({{20, 1, -20},
                                  {.voxel_size = 0.4,
                                   .extent = {30, 12, 30},
                                   .max_voxels = 4000,
                                   .radii = {2, 1, 2},
                                   .noise = 0.5,
                                   .colour = {1, 0.3, 0.2},
                                   .opacity = 3,
                                   .expansion = 2,
                                   .sustain = 15,
                                   .dissipation = 4,
                                   .fade = 0.3,
                                   .expansion_curve = Curve::linear,
                                   .dissipates_by_noise = true},
                                  123'456}));
    match.step(5);
    EXPECT_GT(bytes, 0U);
    EXPECT_LE(bytes, 64U);
    EXPECT_EQ(player.client.stats().smoke_repairs, 0);
}

}  // namespace

}  // namespace karst::test
