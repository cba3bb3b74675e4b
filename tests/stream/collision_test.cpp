#include "support/held_jobs.hpp"
#include "support/meshes.hpp"
#include "support/property.hpp"

namespace karst::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Collision : public testing::Test {
protected:
    double height_at(WorldPos point) {
        screen.show(world);
        return 50 - cast_at(screen.joined(Sphere{point, 4}), {point.x + 0.01, 50, point.z + 0.02},
                            {0, -1, 0})
                        .value();
    }

    World world =
        make_world(flat_ground({4000, 64, 4000}), {.mesh_budget = least_budget, .visuals = false});
    Screen screen{Screen::Kind::collision};
};

TEST_F(Collision, IsNotReadyUntilItIsThereAndThenAnEventSaysSoOnce) {
    const Sphere ball{{800, 2, 800}, 0.5};
    EXPECT_FALSE(must(world.is_ready(ball)));
    const ViewerId interest = must(world.add_viewer(ViewerDef::character(ball.centre, 3)));
    for (int i = 0; i < 1000 && world.events().ready.empty(); ++i) world.update(0.01);
    EXPECT_THAT(world.events().ready, ElementsAre(interest));
    EXPECT_TRUE(must(world.is_ready({ball.centre, 3})));
    EXPECT_NEAR(height_at(ball.centre), 0, 0.01);
    world.finish_meshing();
    world.update(0.01);
    EXPECT_THAT(world.events().ready, IsEmpty());

    must(world.remove_viewer(interest));
    screen.finish(world);
    EXPECT_THAT(screen.pieces(), IsEmpty());
    EXPECT_FALSE(must(world.is_ready(ball)));
}

TEST_F(Collision, CanBeBuiltAtOnceForATeleport) {
    must(world.add_viewer(ViewerDef::character({-900, 0, 0}, 100)));
    const ViewerId player = must(world.add_viewer(ViewerDef::character({})));
    world.update(0.01);
    dig(world, {1500, 0, 0}, 3);
    must(world.move_viewer(player, {1500, 0, 0}));
    must(world.make_ready(player));
    EXPECT_TRUE(must(world.is_ready({{1500, 0, 0}, 10})));
    EXPECT_FALSE(must(world.is_ready({{-900, 0, 0}, 100})));
    EXPECT_NEAR(height_at({1500, 0, 0}), -3, 0.05);
    EXPECT_TRUE(fails(world.make_ready(must(world.add_viewer({}))), ErrorCode::invalid_argument,
                      "no collision"));
    EXPECT_TRUE(fails(world.is_ready({{NAN, 0, 0}, 1}), ErrorCode::invalid_argument, "centre"));
}

TEST_F(Collision, OnAServerIsOnlyAroundCharactersAtFullDetailWithAMaterialForEachTriangle) {
    must(world.edit(Paint{{Sphere{{}, 3}}, "gold"}));
    must(world.add_viewer({.detail_distance = 10, .collision = true}));
    screen.finish(world);
    EXPECT_THAT(world.take_batches(), IsEmpty());
    const MaterialId gold = world.volumes()[0].find_material("gold");
    int golden = 0;
    for (const auto& [id, piece] : screen.pieces()) {
        EXPECT_EQ(id.level, 0);
        EXPECT_LT(length(piece.transform.position - WorldPos{}), 60);
        ASSERT_EQ(piece.mesh.triangle_materials.size() * 3, piece.mesh.indices.size());
        for (std::size_t i = 0; i < piece.mesh.triangle_materials.size(); ++i) {
            if (piece.mesh.triangle_materials[i] != gold) continue;
            ++golden;
            const Float3 corner = piece.mesh.positions[piece.mesh.indices[3 * i]];
            EXPECT_LT(length(piece.transform.to_world(widened(corner)) - WorldPos{}), 3.5);
        }
    }
    EXPECT_NEAR(golden, 226, 20);
    EXPECT_EQ(world.volumes()[0].stats().collision.pieces, std::ssize(screen.pieces()));
}

TEST(CollisionPieces, FollowEditsStylesAndMovesAndEndAsAFreshMeshing) {
    for_all_seeds(8, [](Random& random) {
        HeldJobs jobs;
        World world = must(World::create(
            random_layout(random),
            {.jobs = random.below(2) == 0 ? &jobs : nullptr, .mesh_budget = least_budget}));
        const std::array viewers = {must(world.add_viewer(ViewerDef::character({}, 4))),
                                    must(world.add_viewer(ViewerDef::character({}, 4)))};
        Screen screen(Screen::Kind::collision);
        for (int i = 0; i < 40; ++i) {
            if (i % 2 == 0) must(world.edit(random_edit(random)));
            if (i % 16 == 9) must(world.set_style({1}, {static_cast<Style>(random.below(3))}));
            must(world.move_viewer(viewers[random.below(2)], WorldPos{} + random.offset(40)));
            jobs.run_one(random);
            world.update(0.01);
        }
        must(world.set_viewer(viewers[0], ViewerDef::character({}, 100)));
        screen.finish(world);
        std::size_t indices = 0;
        double enclosed = 0;
        for (const Volume& volume : world.volumes()) {
            const Surface surface = must(volume.surface());
            indices += surface.indices.size();
            enclosed += enclosed_volume(surface, WorldPos{});
        }
        EXPECT_EQ(screen.joined().indices.size(), indices);
        EXPECT_NEAR(enclosed_volume(screen.joined(), WorldPos{}), enclosed, 0.01);
    });
}

bool have_the_same_arrays(const Mesh& a, const Mesh& b) {
    const auto same = [&](auto array) {
        return std::ranges::equal(std::as_bytes(a.*array), std::as_bytes(b.*array));
    };
    return same(&Mesh::positions) && same(&Mesh::normals) && same(&Mesh::indices) &&
           same(&Mesh::weights) && same(&Mesh::triangle_materials) && a.layers == b.layers &&
           a.sections.size() == b.sections.size();
}

TEST(CollisionPieces, AndVisualsMadeTogetherAreAsEachAlone) {
    for_all_seeds(12, [](Random& random) {
        Layout layout = random_layout(random);
        for (VolumeDef& volume : layout.volumes) {
            volume.style.style = static_cast<Style>(random.below(3));
            if (random.below(3) == 0) volume.style.shading = Shading::flat;
        }
        HeldJobs jobs;
        WorldOptions options{.jobs = random.below(2) == 0 ? &jobs : nullptr};
        options.mesh_output.materials = static_cast<MeshMaterials>(random.below(2));
        options.mesh_output.up = static_cast<UpAxis>(random.below(2));
        std::vector<World> worlds;
        for (int i = 0; i < 3; ++i) {
            options.visuals = i != 2;
            options.collision = i != 1;
            must(worlds.emplace_back(must(World::create(layout, options)))
                     .add_viewer({.detail_distance = 200, .collision = true}));
            worlds.back().finish_meshing();
        }
        for (int i = 0; i < 12; ++i) {
            const Edit edit = random_edit(random);
            for (World& world : worlds) must(world.edit(edit));
            worlds[0].update(0.01);
            for (int left = random.below(8); left > 0; --left) jobs.run_one(random);
        }
        for (const Screen::Kind kind : {Screen::Kind::visuals, Screen::Kind::collision}) {
            Screen together(kind);
            Screen alone(kind);
            together.finish(worlds[0]);
            alone.finish(worlds[kind == Screen::Kind::visuals ? 1 : 2]);
            EXPECT_TRUE(std::ranges::equal(
                together.pieces(), alone.pieces(), [](const auto& a, const auto& b) {
                    return a.first == b.first && have_the_same_arrays(a.second.mesh, b.second.mesh);
                }));
        }
    });
}

TEST(CollisionPieces, OfAnEditShareTheirArraysWithItsVisuals) {
    World world = make_world(flat_ground());
    must(world.add_viewer(ViewerDef::player({})));
    Screen visuals;
    Screen collision(Screen::Kind::collision);
    visuals.finish(world);
    dig(world, {4, -4, 4}, 1);
    visuals.finish(world);
    collision.finish(world);
    const auto is_shared = [&](const auto& piece) {
        const auto found = visuals.pieces().find(piece.first);
        return found != visuals.pieces().end() &&
               found->second.mesh.memory == piece.second.mesh.memory;
    };
    EXPECT_TRUE(std::ranges::any_of(collision.pieces(), is_shared));
}

}  // namespace
}  // namespace karst::test
