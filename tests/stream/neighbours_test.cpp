// Volumes that touch or overlap show one surface.

#include <ranges>

#include <karst/snapshot.hpp>

#include "support/match.hpp"
#include "support/meshes.hpp"
#include "support/worlds.hpp"

namespace karst::test {
namespace {

constexpr Vec3 down{0, -1, 0};
constexpr double floor_height = 0.3;

/// The triangles of each volume that reach into a sphere.
class Surfaces {
public:
    struct Hit {
        double distance;
        VolumeId volume;
        friend auto operator<=>(const Hit&, const Hit&) = default;
    };

    template <class Pieces>
    Surfaces(const Pieces& pieces, const Sphere& region) {
        for (const Piece& piece : pieces) {
            for (std::size_t i = 0; i < piece.mesh.indices.size(); i += 3) {
                const auto corner = [&](std::size_t n) {
                    return piece.transform.to_world(
                        widened(piece.mesh.positions[piece.mesh.indices[i + n]]));
                };
                const double size = length(corner(1) - corner(0)) + length(corner(2) - corner(0));
                if (length(corner(0) - region.centre) > region.radius + size) continue;
                Surface& surface = surfaces_[piece.id.volume];
                for (std::size_t n = 0; n < 3; ++n) {
                    surface.indices.push_back(static_cast<std::uint32_t>(surface.indices.size()));
                    surface.positions.push_back(corner(n));
                }
            }
        }
    }
    Surfaces(const Screen& screen, const Sphere& region)
        : Surfaces(std::views::values(screen.pieces()), region) {}

    /// Of each volume, the nearest first.
    std::vector<Hit> hits(WorldPos from, Vec3 direction) const {
        std::vector<Hit> hits;
        for (const auto& [volume, surface] : surfaces_) {
            if (const auto distance = cast_at(surface, from, direction))
                hits.push_back({*distance, volume});
        }
        std::ranges::sort(hits);
        return hits;
    }
    double distance(WorldPos from, Vec3 direction) const {
        const std::vector<Hit> all = hits(from, direction);
        return all.empty() ? INFINITY : all[0].distance;
    }

private:
    std::map<VolumeId, Surface> surfaces_;
};

VolumeDef terrain(std::string name, WorldPos at, Vec3 size, double voxel_size) {
    return {.name = std::move(name),
            .position = at + Vec3{0, floor_height, 0},
            .size = size,
            .voxel_size = voxel_size};
}

struct Pair {
    double west_voxel = 1, east_voxel = 1;
    double turn = 0;  ///< Of the east one about Y, in degrees.
    Style style = Style::contoured;
    double side = 32;

    /// They share the face x = 0. The floor lies off the middle of the west one's voxels.
    Layout layout() const {
        const Vec3 size{side, side / 2, side};
        Layout layout{.volumes = {terrain("west", {-side / 2, 0, 0}, size, west_voxel),
                                  terrain("east", {side / 2, 0, 0}, size, east_voxel)}};
        layout.volumes[0].position.y -= 0.2;
        layout.volumes[0].base = Terrain{.heightmap = std::make_shared<Heightmap>(Heightmap{
                                             .columns = 2, .rows = 2, .samples = {0, 0, 0, 0}}),
                                         .height_offset = 0.2};
        layout.volumes[1].rotation = Rotation::from_degrees({0, turn, 0});
        // Its corner then reaches into the other.
        if (std::fmod(turn, 90) != 0) layout.volumes[1].position.x -= side / 8;
        for (VolumeDef& volume : layout.volumes) volume.style.style = style;
        return layout;
    }
    double voxel() const { return std::max(west_voxel, east_voxel); }
};

std::ostream& operator<<(std::ostream& out, const Pair& pair) {
    return out << pair.west_voxel << " m, " << pair.east_voxel << " m, " << pair.turn
               << " degrees, style " << static_cast<int>(pair.style);
}

const std::array<Pair, 8> pairs{{{1, 1},
                                 {1, 0.25},
                                 {0.4, 1},
                                 {1, 1, 90},
                                 {1, 0.5, 20},
                                 {0.5, 1, 20},
                                 {1, 1, 0, Style::smooth},
                                 {0.5, 1, 0, Style::smooth}}};

/// The most by which the floor is off its height within `reach` of the face, seen from above and
/// from each side.
double worst_dip(const Surfaces& surfaces, double reach) {
    double worst = 0;
    for (int i = -20; i <= 20; ++i) {
        const WorldPos on{reach * (i + 0.01) / 20, floor_height, 0.013 * reach * i};
        for (const Vec3 way : {down, normalized({4, -1, 0.1}), normalized({-4, -1, 0.1})})
            worst = std::max(worst, std::abs((surfaces.distance(on - way * 9, way) - 9) * way.y));
    }
    return worst;
}

/// Each ray from the middle of a hollow sphere meets its wall.
double worst_wall(const Surfaces& surfaces, const Sphere& hollow, double highest) {
    Random random(5);
    double worst = 0;
    for (int i = 0; i < 300; ++i) {
        const Vec3 way = normalized(random.offset(1));
        if (way.y > highest) continue;
        worst = std::max(worst, std::abs(surfaces.distance(hollow.centre, way) - hollow.radius));
    }
    return worst;
}

Screen shown(World& world) {
    Screen screen;
    screen.finish(world);
    return screen;
}

TEST(Neighbours, ShareAFloorInVisualsCollisionAndSnapshots) {
    for (const Pair& pair : pairs) {
        SCOPED_TRACE(testing::Message() << pair);
        World world = must(World::create(pair.layout()));
        must(world.add_viewer(ViewerDef::player({})));
        const Sphere region{{}, 6};
        EXPECT_LT(worst_dip({shown(world), region}, 5), 0.04);
        Screen collision(Screen::Kind::collision);
        collision.show(world);
        EXPECT_LT(worst_dip({collision, region}, 5), 0.04);
        const Snapshot snapshot = must(world.snapshot({{-6, -2, -6}, {6, 2, 6}}));
        EXPECT_LT(worst_dip({snapshot.mesh(), region}, 5), 0.04);
    }
}

TEST(Neighbours, ShareAFloorAtEveryLevel) {
    for (Pair pair : pairs) {
        // The face then passes through coarse voxels.
        pair.side = 172;
        World world = must(World::create(pair.layout()));
        const ViewerId viewer = must(world.add_viewer({.position = {0, 2000, 0}}));
        Screen screen;
        for (const double height : {2000, 500, 250, 120}) {
            SCOPED_TRACE(testing::Message() << pair << ", from " << height << " m");
            must(world.move_viewer(viewer, {0, height, 0}));
            screen.finish(world);
            const int level = screen.finest_level_at({-1, 0, 0});
            ASSERT_GT(level, 0);
            const double voxel = pair.voxel() * (1 << level);
            EXPECT_LT(worst_dip({screen, {{}, 4 * voxel}}, std::min(2 * voxel, 40.0)),
                      0.06 * voxel);
        }
    }
}

TEST(Neighbours, ShareTheFloorWhereFourMeet) {
    Layout layout;
    for (int i = 0; i < 4; ++i) {
        layout.volumes.push_back(
            terrain(std::to_string(i), {i % 2 * 16.0 - 8, 0, i < 2 ? -8.0 : 8}, {16, 8, 16}, 1));
    }
    World world = must(World::create(layout));
    must(world.add_viewer({}));
    EXPECT_LT(worst_dip({shown(world), {{}, 5}}, 2), 0.04);
}

TEST(Neighbours, HaveOnePitWhereItIsDugAcrossTheirFace) {
    for (const Pair& pair : pairs) {
        SCOPED_TRACE(testing::Message() << pair);
        World world = must(World::create(pair.layout()));
        must(world.add_viewer({}));
        Screen screen = shown(world);
        const Sphere pit{{0.7, 0, 0.2}, 4};
        dig(world, pit.centre, pit.radius);
        screen.finish(world);
        EXPECT_LT(worst_wall({screen, {pit.centre, 6}}, pit, -0.3), 0.2);
    }
}

TEST(Neighbours, KeepTheCliffBetweenTwoHeights) {
    Layout layout = Pair().layout();
    layout.volumes[1].position.y -= 4;
    World world = must(World::create(layout));
    must(world.add_viewer({}));
    const Surfaces surfaces(shown(world), {{}, 8});
    for (const double y : {-3.0, -2.0, -1.0})
        EXPECT_NEAR(surfaces.distance({3, y, 0.2}, {-1, 0, 0}), 3, 0.05);
    for (int i = 0; i < 20; ++i)
        EXPECT_LT(surfaces.distance({0.1 * i - 0.95, 1, 0.2}, down), 5 - floor_height + 0.05);
}

TEST(Neighbours, HaveOneWallInAHollowOfBoth) {
    for (const double voxel : {0.125, 0.4, 0.5}) {
        for (const Style style : {Style::contoured, Style::smooth}) {
            SCOPED_TRACE(voxel);
            VolumeDef block{.name = "block",
                            .base = Block{},
                            .position = {0.13, -6, 0.21},
                            .rotation = Rotation::from_degrees({10, 25, 0}),
                            .size = {9, 9, 9},
                            .voxel_size = voxel};
            Layout layout{.volumes = {flat_ground({24, 32, 24}), block}};
            layout.volumes[0].style.style = style;
            World world = must(World::create(layout));
            must(world.add_viewer({}));
            Screen screen = shown(world);
            const WorldPos first{-0.8, -6, 0};
            for (int i = 0; i < 3; ++i) dig(world, first + Vec3{0.8 * i, 0, 0}, 1.5);
            // The last leaves the block.
            const Sphere across{{0, -6, 5}, 2};
            dig(world, across.centre, across.radius);
            screen.finish(world);

            const Surfaces surfaces(screen, {first, 8});
            Random random(3);
            int twice = 0;
            for (int i = 0; i < 300; ++i) {
                const auto hits = surfaces.hits({0, -6, 0}, normalized(random.offset(1)));
                ASSERT_FALSE(hits.empty());
                EXPECT_EQ(hits[0].volume, world.volumes()[1].id());
                twice += hits.size() > 1 && hits[1].distance < 2.8 ? 1 : 0;
            }
            EXPECT_EQ(twice, 0);
            EXPECT_LT(worst_wall(surfaces, across, 1), 0.12);
        }
    }
}

TEST(Neighbours, LeaveNoDipAroundWhatStandsInTheGround) {
    const VolumeDef post{.name = "post",
                         .base = Block{},
                         .position = {0.2, 0.5, 0.1},
                         .rotation = Rotation::from_degrees({0, 25, 0}),
                         .size = {2, 2, 2},
                         .voxel_size = 0.1};
    World world = must(World::create({.volumes = {flat_ground({16, 8, 16}), post}}));
    must(world.add_viewer({}));
    const Surfaces surfaces(shown(world), {{}, 3});
    Random random(1);
    for (int i = 0; i < 400; ++i) {
        const Vec3 offset = random.offset(2);
        EXPECT_LT(surfaces.distance({offset.x, 2, offset.z}, down), 2.01);
    }
}

TEST(Neighbours, LeaveTheFootOfABlockSharpAndJoinTwoThatAreFlush) {
    const auto block = [](std::string name, WorldPos centre, Vec3 size) {
        return VolumeDef{
            .name = std::move(name), .base = Block{}, .position = centre, .size = size};
    };
    World world = must(
        World::create({.volumes = {flat_ground({24, 16, 24}), block("on", {-2, 1.5, 0}, {4, 3, 4}),
                                   block("in", {2, 1, 0}, {4, 4, 4})}}));
    must(world.add_viewer({}));
    const Surfaces surfaces(shown(world), {{}, 6});
    for (int i = -20; i <= 20; ++i) {
        EXPECT_NEAR(surfaces.distance({0.07 * i + 0.001, 4, 0.1}, down), 1, 0.02);
        if (std::abs(i) > 2) {
            EXPECT_NEAR(surfaces.distance({0.21 * i + 0.001, 4, 2.1}, down), 4, 0.01) << i;
        }
    }
}

TEST(Neighbours, ShowNoCrackHoweverTheyOverlap) {
    for (std::uint64_t seed = 0; seed < 16; ++seed) {
        Random random(seed);
        World world = random_world(random);
        if (world.volumes().size() < 2) continue;
        must(world.add_viewer(
            {.position = {0, 0, 30}, .detail_distance = seed % 2 == 0 ? 3.0 : 60}));
        EXPECT_EQ(rays_into_rock(shown(world).joined(), 500), 0) << seed;
    }
}

TEST(Neighbours, GiveEachItsShareOfTheSurfaceOrAClosedOne) {
    const VolumeDef ball{.name = "ball", .base = Block{BlockShape::ellipsoid}, .size = {8, 8, 8}};
    const World world = must(World::create({.volumes = {flat_ground({16, 16, 16}), ball}}));
    const Surface ground = must(world.volumes()[0].surface());
    EXPECT_FALSE(cast_at(ground, {0.1, 1, 0.1}, down));
    EXPECT_TRUE(cast_at(ground, {6.1, 1, 0.1}, down));
    EXPECT_GT(rays_into_rock(ground, 500), 0);
    const Surface top = must(world.volumes()[1].surface());
    for (const WorldPos& at : top.positions) EXPECT_GT(at.y, -1.3);
    for (const Volume& volume : world.volumes()) {
        const Surface closed = must(volume.closed_surface());
        EXPECT_EQ(open_edges(closed), 0U);
        EXPECT_EQ(closed.positions,
                  must(make_world(volume.def()).volumes()[0].surface()).positions);
    }
}

TEST(Neighbours, KeepCollisionThatOnlyOtherLayersBury) {
    VolumeDef ball{.name = "ball", .base = Block{BlockShape::ellipsoid}, .size = {8, 8, 8}};
    ball.collision_layer = 2;
    World world = must(World::create({.volumes = {flat_ground({16, 16, 16}), ball}}));
    must(world.add_viewer(ViewerDef::player({})));
    Screen visuals = shown(world);
    dig(world, {4, 0, 0}, 1);
    visuals.finish(world);
    Screen collision(Screen::Kind::collision);
    collision.show(world);
    EXPECT_EQ(Surfaces(visuals, {{}, 5}).hits({1.1, 5, 0.1}, down).size(), 1U);
    EXPECT_EQ(Surfaces(collision, {{}, 5}).hits({1.1, 5, 0.1}, down).size(), 2U);
}

testing::AssertionResult stale_piece(const Screen& before, const Screen& after) {
    for (const auto& [id, piece] : after.pieces()) {
        const auto old = before.pieces().find(id);
        if (old != before.pieces().end() &&
            std::ranges::equal(old->second.mesh.positions, piece.mesh.positions) &&
            std::ranges::equal(old->second.mesh.indices, piece.mesh.indices))
            continue;
        return testing::AssertionFailure() << "volume " << id.volume.value << ", level " << id.level
                                           << ", piece " << id.x << " " << id.y << " " << id.z;
    }
    return testing::AssertionFailure() << "a piece";
}

/// Whether meshing every piece again changes nothing.
testing::AssertionResult is_up_to_date(World& world, Screen& screen, Screen& collision) {
    screen.finish(world);
    collision.show(world);
    const Screen before = screen;
    const Screen collision_before = collision;
    for (const Volume& volume : world.volumes()) {
        const MeshStyle style = volume.def().style;
        must(world.set_style(volume.id(), {.sharpness = 0.123}));
        must(world.set_style(volume.id(), style));
    }
    screen.finish(world);
    collision.show(world);
    if (!screen.shows_the_same_as(before)) return stale_piece(before, screen) << " of visuals";
    if (collision.shows_the_same_as(collision_before)) return testing::AssertionSuccess();
    return stale_piece(collision_before, collision) << " of collision";
}

TEST(Neighbours, AreMeshedAgainOnAClient) {
    Match match(Pair().layout());
    Player& player = match.join();
    must(player.world().add_viewer({}));
    Screen screen = shown(player.world());
    const VolumeId east = match.world.volumes()[1].id();
    // Each leaves the other's side bare.
    must(match.world.edit(Dig{{Sphere{{0, 0, 0}, 4}}}, {.volume = east}));
    match.hash_of(player);
    screen.finish(player.world());
    EXPECT_NEAR(Surfaces(screen, {{}, 5}).distance({2, -1, 0.2}, {-1, 0, 0}), 2, 0.05);
    must(match.world.remove_volume(east));
    match.hash_of(player);
    screen.finish(player.world());
    EXPECT_EQ(open_edges(screen.joined()), 0U);
    EXPECT_NEAR(Surfaces(screen, {{0, 0, 9}, 5}).distance({2, -1, 9.2}, {-1, 0, 0}), 2, 0.05);
}

TEST(Neighbours, AreMeshedAgainWhenOneIsEditedMovedAddedOrRemoved) {
    for (const double height : {0, 120}) {
        SCOPED_TRACE(height);
        Random random(static_cast<std::uint64_t>(height));
        World world = must(World::create(Pair{1, 0.5}.layout()));
        must(world.add_viewer(
            {.position = {0, height, 0}, .detail_distance = 20, .collision = true}));
        Screen screen;
        Screen collision(Screen::Kind::collision);
        const VolumeId east = world.volumes()[1].id();
        screen.finish(world);
        const VolumeId ball = must(world.add_volume(
            {.name = "ball", .base = Block{BlockShape::ellipsoid}, .size = {12, 12, 12}}));
        ASSERT_TRUE(is_up_to_date(world, screen, collision));
        for (int i = 0; i < 3; ++i) {
            const Volume volume = world.volumes()[i];
            must(world.edit(Dig{{Sphere{WorldPos{0, -2, 0} + random.offset(6), 2.5}}},
                            {.volume = volume.id()}));
            ASSERT_TRUE(is_up_to_date(world, screen, collision)) << i;
        }
        must(world.move_volume(ball, {{-9, 1, 3}}));
        ASSERT_TRUE(is_up_to_date(world, screen, collision));
        must(world.remove_volume(east));
        ASSERT_TRUE(is_up_to_date(world, screen, collision));
        must(world.move_volume(ball, {{0, 100, 0}}));
        ASSERT_TRUE(is_up_to_date(world, screen, collision));
        EXPECT_EQ(open_edges(screen.joined()), 0U);
    }
}

}  // namespace
}  // namespace karst::test
