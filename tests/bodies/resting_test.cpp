#include "support/match.hpp"
#include "support/saved_world.hpp"
#include "support/toy_physics.hpp"

namespace karst::test {
namespace {

VolumeDef loose_object(std::string name, WorldPos centre, Vec3 size = {1, 1, 1}) {
    return {.name = std::move(name),
            .base = Block{},
            .position = centre,
            .size = size,
            .collapse = {.faces = {}},
            .object = Object{.cells = 16}};
}

/// A crate on a slab on a pillar, a barrel on the ground, and a lamp in the air.
Layout stacked_yard() {
    VolumeDef pillar = loose_object("pillar", {0, 2, 0}, {1, 4, 1});
    pillar.collapse = {};
    return {.volumes = {flat_ground(), pillar, loose_object("slab", {0, 4.25, 0}, {4, 0.5, 4}),
                        loose_object("crate", {1, 5, 1}), loose_object("barrel", {10, 0.5, 0}),
                        loose_object("lamp", {-10, 3, 0})}};
}

VolumeId id_of(const World& world, std::string_view name) { return world.volume(name)->id(); }

/// After an update.
std::vector<std::string> bodies_of(World& world) {
    world.update(0.01);
    std::vector<std::string> names;
    for (const Volume& volume : world.volumes()) {
        if (volume.is_body()) names.push_back(volume.def().name);
    }
    return names;
}

using testing::ElementsAre;
using testing::IsEmpty;

TEST(RestingObjects, FallWhenThePillarUnderThemIsCutRemovedOrReleased) {
    const std::vector<std::function<void(World&)>> ways{
        [](World& world) { cut_pillar(world, 1); },
        [](World& world) { must(world.remove_volume(id_of(world, "pillar"))); },
        [](World& world) { must(world.release(id_of(world, "pillar"))); }};
    for (const auto& take_pillar : ways) {
        World world = must(World::create(stacked_yard()));
        EXPECT_THAT(bodies_of(world), IsEmpty());
        take_pillar(world);
        std::vector<std::string> bodies = bodies_of(world);
        std::erase(bodies, "pillar");
        EXPECT_THAT(bodies, ElementsAre("slab", "crate"));
    }
}

TEST(RestingObjects, FallWhenUnderminedAndNotForADigNearBy) {
    World world = must(World::create(stacked_yard()));
    dig(world, {13, 0, 0}, 1.5);
    dig(world, {10, -3, 0}, 1);
    dig(world, {-10, 0, 0}, 1.5);
    dig(world, {0.5, 2, 0.5}, 0.3);
    EXPECT_THAT(bodies_of(world), IsEmpty());
    must(world.edit(Dig{{Sphere{{10, 0, 0}, 1.5}, Sphere{{}, 1.5}}}, {id_of(world, "ground")}));
    EXPECT_THAT(bodies_of(world), ElementsAre("barrel"));
}

TEST(RestingObjects, FallWhenAnUndoTakesWhatTheyLieOn) {
    World world = make_world(flat_ground());
    must(world.edit(Build{{Box{{0, 1, 0}, {3, 2, 3}}}, "stone"}));
    must(world.add_volume(loose_object("crate", {0, 2.5, 0})));
    must(world.undo());
    EXPECT_THAT(bodies_of(world), ElementsAre("crate"));
}

TEST(RestingObjects, AreThrownByABlastThatCarvesNoneOfThem) {
    ToyPhysics physics;
    World world = must(World::create(stacked_yard(), {.physics = &physics}));
    EXPECT_FALSE(must(world.edit(Explosion{.centre = {-11.5, 3, 0}, .radius = 0.9})).changed);
    EXPECT_THAT(bodies_of(world), ElementsAre("lamp"));
    world.finish_meshing();
    world.update(0.01);
    EXPECT_GT(physics.states.at(id_of(world, "lamp")).velocity.x, 1);
}

TEST(RestingObjects, StayInTheAirUntilABodyTouchesThem) {
    ToyPhysics physics;
    World world = must(World::create(stacked_yard(), {.physics = &physics}));
    const VolumeId ball = must(world.add_volume(loose_object("ball", {-12, 3, 0})));
    must(world.push(ball, {2000, 0, 0}));
    world.finish_meshing();
    pass(world, 0.5);
    EXPECT_THAT(bodies_of(world), ElementsAre("ball"));
    pass(world, 1);
    EXPECT_THAT(bodies_of(world), ElementsAre("lamp", "ball"));
}

TEST(RestingObjects, FallWhenTheBodyUnderThemGoes) {
    World world = must(World::create(stacked_yard()));
    must(world.release(id_of(world, "barrel")));
    pass(world, 0.3);
    must(world.add_volume(loose_object("lid", {10, 1.5, 0})));
    EXPECT_THAT(bodies_of(world), ElementsAre("barrel"));
    must(world.remove_volume(id_of(world, "barrel")));
    EXPECT_THAT(bodies_of(world), ElementsAre("lid"));
}

TEST(RestingObjects, RideAVolumeThatTheGameMoves) {
    World world = must(World::create(stacked_yard()));
    must(world.move_volume(id_of(world, "pillar"), {{0, 2, 8}}));
    EXPECT_NEAR(length(world.volume("crate")->transform().position - WorldPos{1, 5, 9}), 0, 1e-9);
}

TEST(RestingObjects, ThatAreStuckInAStatueFallWithIt) {
    VolumeDef owl = loose_object("owl", {0, 1.2, 0}, {1.7, 2.4, 1.5});
    VolumeDef head = loose_object("head", {0, 2.45, 0.1}, {1.55, 1.2, 1.25});
    VolumeDef wing = loose_object("wing", {0.85, 1.3, 0}, {0.4, 1.4, 0.9});
    owl.collapse = {};
    owl.base = head.base = wing.base = Block{BlockShape::ellipsoid};
    World world = must(World::create({.volumes = {owl, head, wing}}));
    must(world.edit(Dig{{Sphere{{0, 1.2, 0}, 2}}}, {id_of(world, "owl")}));
    EXPECT_THAT(bodies_of(world), ElementsAre("head", "wing"));
}

TEST(RestingObjects, InAProtectedRegionAreNotDroppedByAPlayer) {
    World world = must(World::create(stacked_yard()));
    const Digger player = must(world.add_digger({}));
    const Dig cut{{Box{{0, 1, 0}, {3, 0.5, 3}}}};
    must(world.protect({"corner", {{-1.8, 4.25, -1.8}, {0.2, 0.2, 0.2}}}));
    EXPECT_TRUE(fails(world.edit(cut, {.author = player.author()}), ErrorCode::not_allowed));
    must(world.unprotect("corner"));
    must(world.protect({"crate", {{1, 5.3, 1}, {0.2, 0.2, 0.2}}}));
    must(world.edit(cut, {.author = player.author()}));
    EXPECT_THAT(bodies_of(world), ElementsAre("slab"));
}

TEST(HeldObjects, StayWhateverHappensUntilTheyAreReleased) {
    World world = must(World::create(stacked_yard()));
    const VolumeId slab = id_of(world, "slab");
    must(world.hold(slab));
    cut_pillar(world, 1);
    must(world.edit(Explosion{.centre = {-2, 4.25, -2}, .radius = 0.5}));
    EXPECT_THAT(bodies_of(world), IsEmpty());
    EXPECT_TRUE(fails(world.push(slab, {1, 0, 0}), ErrorCode::not_allowed));
    must(world.release(slab));
    EXPECT_THAT(bodies_of(world), ElementsAre("slab", "crate"));
    must(world.hold(slab));
    must(world.reset());
    EXPECT_THAT(bodies_of(world), IsEmpty());
    EXPECT_FALSE(world.volume(slab)->is_held());

    EXPECT_TRUE(fails(world.hold(id_of(world, "ground")), ErrorCode::not_allowed, "no object"));
    EXPECT_TRUE(fails(world.release(id_of(world, "ground")), ErrorCode::not_allowed));
    EXPECT_TRUE(fails(world.release({99}), ErrorCode::not_found));
}

TEST(HeldObjects, NeedNoGroundAroundThem) {
    ToyPhysics physics;
    World world = must(World::create(stacked_yard(), {.physics = &physics}));
    const auto has_ground = [&] {
        for (int i = 0; i < 3; ++i) {
            world.finish_meshing();
            world.update(0.01);
        }
        return std::ranges::count(physics.pieces, id_of(world, "ground"), &PieceId::volume) > 0;
    };
    must(world.release(id_of(world, "barrel")));
    EXPECT_TRUE(has_ground());
    must(world.hold(id_of(world, "barrel")));
    EXPECT_FALSE(has_ground());
    must(world.release(id_of(world, "barrel")));
    EXPECT_TRUE(has_ground());
}

TEST(ReleasedObjects, HaveNoAnchorsAndKeepTheirLargestPart) {
    World world = make_world(breakable_pillar());
    must(world.release(id_of(world, "pillar")));
    cut_pillar(world, 1);
    ASSERT_EQ(world.fragments().size(), 1U);
    EXPECT_LT(world.fragments()[0].centre.y, 1);
}

void release_and_hold(World& world) {
    must(world.hold(id_of(world, "slab")));
    must(world.release(id_of(world, "pillar")));
    must(world.release(id_of(world, "barrel")));
    must(world.hold(id_of(world, "barrel")));
}

void expect_released_and_held(World& world) {
    EXPECT_THAT(bodies_of(world), ElementsAre("pillar", "barrel"));
    EXPECT_TRUE(world.volume("slab")->is_held());
    EXPECT_TRUE(world.volume("barrel")->is_held());
    EXPECT_FALSE(world.volume("pillar")->is_held());
}

TEST(HeldObjects, AndReleasedOnesAreSaved) {
    const auto storage = make_memory_storage();
    {
        World world = must(World::create(stacked_yard(), {.storage = storage.get()}));
        release_and_hold(world);
    }
    World world = must(World::create(stacked_yard(), {.storage = storage.get()}));
    expect_released_and_held(world);
}

TEST(HeldObjects, AndReleasedOnesReachClients) {
    Match match(stacked_yard());
    match.join();
    release_and_hold(match.world);
    match.step(5);
    match.join();
    for (Player& player : match.players) expect_released_and_held(player.world());
    must(match.world.release(id_of(match.world, "barrel")));
    match.step(5);
    World& client = match.players.front().world();
    EXPECT_FALSE(client.volume("barrel")->is_held());
    EXPECT_TRUE(fails(client.hold(id_of(client, "barrel")), ErrorCode::not_authority));
}

}  // namespace
}  // namespace karst::test
