#include <numbers>

#include "support/match.hpp"
#include "support/meshes.hpp"
#include "support/test_storage.hpp"
#include "support/toy_physics.hpp"

namespace karst::test {
namespace {

VolumeDef pillar(const Collapse& collapse = {}) {
    return {.name = "pillar",
            .base = Block{},
            .position = {0, 3, 0},
            .size = {1, 6, 1},
            .collapse = collapse,
            .object = Object{.cells = 48},
            .collision_layer = 4,
            .tag = "temple"};
}

EditResult cut_at(World& world, double height) {
    return must(world.edit(Dig{{Box{{0, height, 0}, {3, 0.5, 3}}}}));
}

std::int64_t in_fragments(const World& world) {
    std::int64_t voxels = 0;
    for (const Fragment& fragment : world.fragments()) voxels += total_voxels(fragment.amounts);
    return voxels;
}

constexpr MeshBudget at_once{MeshBudget::unlimited, MeshBudget::unlimited, MeshBudget::unlimited};

TEST(Objects, CellsSetTheVoxelsAlongTheLongestSide) {
    VolumeDef plank = pillar();
    plank.size = {8, 0.01, 0.5};
    plank.object->cells = 256;
    const World world = make_world(plank);
    EXPECT_EQ(total_voxels(must(world.count())), 256 * 16);
    plank.base = Terrain{};
    EXPECT_TRUE(fails(World::create({.volumes = {plank}}), ErrorCode::invalid_argument,
                      "block or of a mesh"));
}

TEST(Objects, ACarveMeshesOnlyWhatItTouched) {
    VolumeDef cube = pillar();
    cube.size = {4, 4, 4};
    cube.object->cells = 128;
    World world = make_world(cube);
    Screen screen;
    screen.finish(world);
    dig(world, {2, 3, 0}, 0.1);
    world.finish_meshing();
    const std::vector<MeshBatch> batches = world.take_batches();
    ASSERT_EQ(batches.size(), 1U);
    EXPECT_LE(batches[0].pieces.size(), 8U);
    EXPECT_GT(screen.pieces().size(), 300U);
}

TEST(Objects, APartBecomesAnObjectInTheBatchThatTakesItAway) {
    ToyPhysics physics;
    World world = make_world(pillar(), {.mesh_budget = at_once, .physics = &physics});
    Screen screen;
    screen.finish(world);
    const std::int64_t whole = total_voxels(must(world.count()));
    const EditResult cut = cut_at(world, 3.75);
    world.update(0);
    const Fragment top = world.fragments().at(0);
    const std::vector<MeshBatch> batches = world.take_batches();
    EXPECT_FALSE(batches.at(0).removed.empty());
    EXPECT_TRUE(std::ranges::any_of(batches[0].pieces,
                                    [&](const Piece& it) { return it.id.volume == top.id; }));
    EXPECT_EQ(total_voxels(must(world.count())) + total_voxels(cut.dug) + in_fragments(world),
              whole);
    EXPECT_EQ(world.volume(top.id)->def().tag, "temple");
    EXPECT_EQ(must(world.ray({{0, 9, 0}})).value().volume, top.id);

    const Body& body = physics.bodies.at(top.id);
    EXPECT_EQ(body.collision_layer, 4U);
    EXPECT_EQ(body.hulls.size(), 1U);
    EXPECT_NEAR(body.mass, 2 * 2000, 1e-6);
    EXPECT_NEAR(top.centre.y, 5, 1e-9);
    EXPECT_NEAR(body.moments.x, body.mass * (4 + 1) / 12, 1e-6);
    EXPECT_NEAR(body.moments.y, body.mass * (1 + 1) / 12, 1e-6);
}

TEST(Objects, APartOfASpinningBodyFliesOnAsItMoved) {
    ToyPhysics physics;
    World world = make_world(pillar({.faces = {}}), {.mesh_budget = at_once, .physics = &physics});
    const std::uint64_t first = world.hash();
    world.update(0);
    EXPECT_TRUE(physics.bodies.empty());
    EXPECT_FALSE(physics.pieces.empty());
    dig(world, {0.5, 3, 0}, 0.2);
    world.update(0);
    EXPECT_TRUE(physics.pieces.empty());
    physics.states.at({1}).spin = {0, 0, 1};
    world.update(0);
    cut_at(world, 4.75);
    EXPECT_NEAR(world.fragments().at(0).velocity.x, -2.5, 0.02);

    must(world.move_volume({1}, {{9, 9, 9}}));
    must(world.reset({1}));
    EXPECT_EQ(world.hash(), first);
    EXPECT_EQ(world.volume(VolumeId{1})->transform().position, (WorldPos{0, 3, 0}));
    EXPECT_TRUE(physics.bodies.empty() && world.fragments().empty());
}

TEST(Objects, UndoRemovesFragmentsUnlessOneHasBeenCarved) {
    World world = make_world(pillar());
    const std::uint64_t first = world.hash();
    cut_at(world, 2);
    must(world.undo());
    EXPECT_TRUE(world.fragments().empty());
    EXPECT_EQ(world.hash(), first);
    must(world.redo());
    const std::int64_t before = in_fragments(world);
    const EditResult again = cut_at(world, 4);
    EXPECT_TRUE(again.dug.empty() && again.fell.empty());
    EXPECT_EQ(world.fragments().size(), 2U);
    EXPECT_EQ(in_fragments(world) + total_voxels(again.carved), before);
    EXPECT_TRUE(fails(world.undo(), ErrorCode::blocked, "carved"));
}

TEST(Objects, FragmentsKeepToTheirSizeNumberAndLifetime) {
    World world = make_world(pillar(
        {.fragments = {.lifetime = 2, .min_voxels = 200, .max_count = 2, .is_passable = true}}));
    EXPECT_EQ(total_voxels(cut_at(world, 5.5).fell), 128);
    EXPECT_TRUE(world.fragments().empty());
    for (const double height : {4.0, 2.5, 1.0}) cut_at(world, height);
    EXPECT_NEAR(must(world.ray({{0, 9, 0}})).value().point.y, 0.75, 0.01);
    world.update(1);
    ASSERT_EQ(world.fragments().size(), 2U);
    EXPECT_LT(world.fragments()[0].centre.y, 4);
    world.update(1);
    EXPECT_TRUE(world.fragments().empty());
}

TEST(Objects, OnlyFragmentsThatLastAreSaved) {
    for (const double lifetime : {0, 30}) {
        TestStorage storage;
        const VolumeDef def = pillar({.faces = {}, .fragments = {.lifetime = lifetime}});
        std::int64_t voxels = 0;
        {
            World world = make_world(def, {.storage = &storage});
            cut_at(world, 4);
            dig(world, {0, 6, 0}, 0.3);
            must(world.move_volume({1}, {{5, 0, 0}}));
            must(world.move_volume(world.fragments().at(0).id, {{-5, 1, 0}}));
            voxels = in_fragments(world);
        }
        World world = make_world(def, {.storage = &storage});
        EXPECT_EQ(world.volume("pillar")->transform().position.x, 5);
        EXPECT_EQ(in_fragments(world), lifetime == 0 ? voxels : 0);
        EXPECT_EQ(must(world.sample({-5, 1, 0})).solid(), lifetime == 0);
        EXPECT_THAT(must(verify_save(storage)), testing::IsEmpty());
        must(world.reset());
        must(world.save());
        EXPECT_EQ(must(list_save(storage)).volumes.size(), 1U);
    }
}

TEST(Objects, AMoveBringsNoNewMeshes) {
    World world = make_world(pillar());
    Screen screen;
    screen.finish(world);
    must(world.move_volume({1}, {{10, 3, 0}}));
    world.update(0);
    const std::vector<MeshBatch> batches = world.take_batches();
    ASSERT_EQ(batches.size(), 1U);
    EXPECT_TRUE(batches[0].pieces.empty());
    EXPECT_EQ(batches[0].moves.size(), screen.pieces().size());
    ASSERT_EQ(world.events().reshaped.size(), 2U);
    EXPECT_NEAR(world.events().reshaped[1].min.x, 9.5, 1e-9);
}

TEST(Objects, ClientsPredictCarvesUnlessTheSwitchIsOff) {
    Match match({.volumes = {flat_ground(), pillar()}},
                {.digger = {.tool = ToolShape{.offset = 0.5}}});
    Player& player = match.connect();
    player.start = {0, 0, 3};
    match.hash_of(player);
    must(player.client.place(body_at(player.start), eye_at(player.start)));
    const Result<RequestId> request = player.client.use({});
    EXPECT_FALSE(is_solid(player.world(), {0, 1.6, 0.3}));
    must(match.await(player, request));
    EXPECT_EQ(match.hash_of(player), match.world.hash());
    EXPECT_EQ(in_fragments(player.world()), in_fragments(match.world));
    EXPECT_EQ(player.world().fragments().at(0).id, match.world.fragments().at(0).id);

    must(match.digger(player).set_def({.may_carve = false}));
    EXPECT_TRUE(fails(match.await(player, player.client.use({.aim = {0, 1, -1}})),
                      ErrorCode::not_allowed, "carve"));
}

TEST(Objects, AClientShowsABodyMovingEvenlyAndThenExactlyAtRest) {
    ToyPhysics physics;
    Match match({.volumes = {pillar()}}, {}, {.mesh_budget = at_once, .physics = &physics});
    Player& player = match.join({}, "far", {0.1, 0.05, 1});
    cut_at(match.world, 3);
    match.step(2);
    const VolumeId id = match.world.fragments().at(0).id;
    physics.states.at(id).velocity = {3, 0, 0};
    match.step(60);
    for (int i = 0; i < 30; ++i) {
        const double before = player.world().volume(id)->transform().position.x;
        match.step();
        EXPECT_NEAR(player.world().volume(id)->transform().position.x - before, 0.1, 0.1001);
    }
    EXPECT_NEAR(player.world().fragments().at(0).centre.x, match.world.fragments()[0].centre.x,
                1.5);
    physics.is_calm = true;
    match.step(60);
    EXPECT_EQ(player.world().volume(id)->transform().position,
              match.world.volume(id)->transform().position);
}

TEST(Objects, EachClientMakesItsOwnDebris) {
    ToyPhysics physics;
    Match match;
    must(match.world.edit(Build{{Cylinder{{0, -1, 0}, {0, 8, 0}, 1}}, "stone"}));
    Player& player = match.join({.world = {.mesh_budget = at_once, .physics = &physics}});
    const EditResult blast = must(match.world.edit(Explosion{{0, 3, 0}, 2}));
    match.step(3);
    EXPECT_TRUE(match.world.fragments().empty());
    const Fragment debris = player.world().fragments().at(0);
    EXPECT_TRUE(debris.is_cosmetic);
    EXPECT_EQ(total_voxels(debris.amounts), total_voxels(blast.fell));
    EXPECT_NEAR(debris.velocity.y, 10, 0.1);
    EXPECT_FALSE(is_solid(player.world(), debris.centre));
    match.step(6 * 30);
    EXPECT_TRUE(physics.bodies.empty());
    EXPECT_EQ(match.hash_of(player), match.world.hash());
}

}  // namespace

}  // namespace karst::test
