#include "support/meshes.hpp"
#include "support/property.hpp"
#include "support/vector_targets.hpp"

namespace karst::test {
namespace {

Screen view_of(World& world) {
    must(world.add_viewer({}));
    Screen screen;
    screen.finish(world);
    return screen;
}

double gap_to(const Surface& surface, WorldPos point) {
    double gap = HUGE_VAL;
    for (const WorldPos vertex : surface.positions) gap = std::min(gap, length(vertex - point));
    return gap;
}

Surface surface_in(World& world, const MeshStyle& style) {
    must(world.set_style({1}, style));
    return must(world.volumes()[0].surface());
}

TEST(Styles, AllAreClosedAndCubesHoldExactlyTheRock) {
    for_all_seeds(12, [](Random& random) {
        Layout layout = random_layout(random);
        layout.volumes.resize(1);
        World world = must(World::create(layout));
        for (int i = 0; i < 6; ++i) must(world.edit(random_edit(random)));
        const std::uint64_t hash = world.hash();
        double counted = 0;
        for (const Amount& amount : must(world.count())) counted += amount.cubic_metres;
        for (const Style style : {Style::contoured, Style::smooth, Style::blocky}) {
            const Surface surface = surface_in(world, {style, 1});
            EXPECT_EQ(open_edges(surface), 0U);
            EXPECT_NEAR(enclosed_volume(surface), counted,
                        style == Style::blocky ? 1e-6 : 0.2 * counted + 5);
        }
        EXPECT_EQ(world.hash(), hash);
    });
}

TEST(Styles, EveryVectorTargetGivesTheSameBitsAtEveryLevel) {
    for_all_seeds(6, [](Random& random) {
        World world = must(World::create(random_layout(random)));
        for (int i = 0; i < 4; ++i) must(world.edit(random_edit(random)));
        must(world.set_style({1}, {static_cast<Style>(random.below(3)), 0.8}));
        const WorldPos viewer{random.between(30, 60), 0, 0};
        const Surface best = must(world.volumes()[0].surface(viewer));
        for_each_vector_target([&] {
            const Surface surface = must(world.volumes()[0].surface(viewer));
            EXPECT_TRUE(surface.positions == best.positions && surface.normals == best.normals &&
                        surface.indices == best.indices);
        });
    });
}

TEST(Styles, AtFullSharpnessABoxKeepsItsCornersWhereverItLies) {
    for_all_seeds(30, [](Random& random) {
        const bool is_dug = random.below(2) == 0;
        const Box box{WorldPos{0, is_dug ? -6.0 : 6.0, 0} + random.offset(1),
                      Vec3{4, 4, 4} + random.offset(1)};
        World world = make_world(flat_ground({16, 24, 16}));
        must(world.edit(is_dug ? Edit{Dig{{box}}} : Edit{Build{{box}, "stone"}}));
        const Surface sharp = surface_in(world, {.sharpness = 1});
        const Surface usual = surface_in(world, {});
        const Surface round = surface_in(world, {.sharpness = 0});
        for (int i = 0; i < 8; ++i) {
            const Vec3 side{(i & 1) - 0.5, (i >> 1 & 1) - 0.5, (i >> 2) - 0.5};
            const WorldPos corner =
                box.centre + Vec3{side.x * box.size.x, side.y * box.size.y, side.z * box.size.z};
            EXPECT_LT(gap_to(sharp, corner), 0.02);
            EXPECT_LT(gap_to(usual, corner), gap_to(round, corner));
        }
    });
}

TEST(Styles, SharpnessFillsOutATurnedBoxAndLeavesABallRound) {
    World world = make_world(flat_ground({32, 48, 32}));
    const Box bar{{0, 4, 0}, {3, 3, 20}, Rotation::from_degrees({4, 9, 30})};
    must(world.edit(Build{{bar, Sphere{{0, 16, 0}, 4}}, "stone"}));
    const auto error_at = [&](double sharpness) {
        double error = 0;
        for (const WorldPos vertex : surface_in(world, {.sharpness = sharpness}).positions) {
            const Vec3 at = bar.rotation.inverse() * (vertex - bar.centre);
            if (vertex.y > 11) {
                EXPECT_NEAR(length(vertex - WorldPos{0, 16, 0}), 4, 0.04);
            } else if (vertex.y > 0.5 && std::abs(at.z) < 8) {
                error += std::abs(std::max(std::abs(at.x), std::abs(at.y)) - 1.5);
            }
        }
        return error;
    };
    EXPECT_LT(error_at(1), 0.9 * error_at(0));
}

TEST(Styles, NormalsAgreeAtSeamsAndFollowABall) {
    for (const Style style : {Style::contoured, Style::smooth}) {
        World world = make_world(flat_ground());
        must(world.set_style({1}, {style}));
        build(world, {}, 12);
        const Screen screen = view_of(world);
        EXPECT_LT(screen.worst_normal_gap(), 1e-4);
        const Surface surface = screen.joined();
        for (std::size_t i = 0; i < surface.positions.size(); ++i) {
            if (surface.positions[i].y <= 1) continue;
            ASSERT_LT(
                degrees_between(widened(surface.normals[i]), surface.positions[i] - WorldPos{}), 5);
        }
    }
}

TEST(Styles, FlatShadingGivesEachTriangleItsOwnNormal) {
    for (const MeshStyle& style : {MeshStyle{Style::blocky}, {Style::smooth, 0, Shading::flat}}) {
        World world =
            make_world(flat_ground({16, 16, 16}), {.mesh_output = {MeshMaterials::weights}});
        must(world.set_style({1}, style));
        build(world, {0.1, 0.2, 0.3}, 3, "gold");
        const Screen screen = view_of(world);
        EXPECT_EQ(open_edges(screen.joined()), 0U);
        for (const auto& [id, piece] : screen.pieces()) {
            const Mesh& mesh = piece.mesh;
            ASSERT_EQ(mesh.weights.size(), mesh.positions.size());
            for (std::size_t i = 0; i < mesh.indices.size(); ++i) {
                const auto corner = [&](std::size_t n) {
                    return widened(mesh.positions[mesh.indices[i - i % 3 + n]]);
                };
                const Vec3 face = cross(corner(1) - corner(0), corner(2) - corner(0));
                ASSERT_LT(degrees_between(widened(mesh.normals[mesh.indices[i]]), face), 0.01);
            }
            if (style.style != Style::blocky) continue;
            EXPECT_EQ(mesh.positions.size() * 6, mesh.indices.size() * 4);
        }
    }
}

TEST(Styles, OutputOptionsGiveTheSameGroundInTheHostsTerms) {
    VolumeDef def = flat_ground({12, 12, 12});
    def.position = {3, 4, 5};
    def.rotation = Rotation::from_degrees({10, 20, 30});
    World usual_world = make_world(def);
    const Screen usual = view_of(usual_world);
    const std::vector<std::pair<MeshOutput, Vec3 (*)(Vec3)>> hosts = {
        {{.up = UpAxis::z}, [](Vec3 v) { return Vec3{v.x, -v.z, v.y}; }},
        {{.handedness = Handedness::left, .winding = Winding::clockwise},
         [](Vec3 v) { return Vec3{v.x, v.y, -v.z}; }},
        {{.up = UpAxis::z, .handedness = Handedness::left, .units_per_metre = 100},
         [](Vec3 v) { return Vec3{v.x, v.z, v.y}; }}};
    for (const auto& [output, in_axes] : hosts) {
        World world = make_world(def, {.mesh_output = output});
        const Screen screen = view_of(world);
        for (const auto& [id, piece] : screen.pieces()) {
            const Piece& same = usual.pieces().at(id);
            const std::uint32_t vertex =
                piece.mesh.indices[output.winding == Winding::clockwise ? 2 : 1];
            ASSERT_EQ(vertex, same.mesh.indices[1]);
            const Vec3 place =
                same.transform.to_world(widened(same.mesh.positions[vertex])) - WorldPos{};
            const Vec3 normal = same.transform.rotation * widened(same.mesh.normals[vertex]);
            const Vec3 own =
                piece.transform.to_world(widened(piece.mesh.positions[vertex])) - WorldPos{};
            EXPECT_LT(length(own / output.units_per_metre - in_axes(place)), 1e-5);
            EXPECT_LT(length(piece.transform.rotation * widened(piece.mesh.normals[vertex]) -
                             in_axes(normal)),
                      1e-6);
        }
    }
}

TEST(Styles, ACraterFarFromTheOriginHasTheSameVertices) {
    World world = make_world(flat_ground({204'900, 16, 204'900}));
    const auto vertices_at = [&](double far) {
        const WorldPos centre{far + 0.3, 0, far + 0.3};
        dig(world, centre, 2);
        const ViewerId viewer = must(world.add_viewer({centre, 10}));
        Screen screen;
        screen.finish(world);
        must(world.remove_viewer(viewer));
        world.finish_meshing();
        world.take_batches();
        std::vector<Vec3> near;
        for (const WorldPos p : screen.joined().positions) {
            if (length(p - centre) < 3) near.push_back(p - centre);
        }
        return near;
    };
    const std::vector<Vec3> home = vertices_at(0);
    const std::vector<Vec3> away = vertices_at(102'400);
    ASSERT_EQ(home.size(), away.size());
    EXPECT_GT(home.size(), 100U);
    for (std::size_t i = 0; i < home.size(); ++i) EXPECT_LT(length(home[i] - away[i]), 0.001);
    EXPECT_TRUE(fails(world.add_viewer({{2e7, 0, 0}}), ErrorCode::invalid_argument, "position"));
}

TEST(Styles, BadSettingsNameTheField) {
    World world = make_world(flat_ground());
    EXPECT_TRUE(
        fails(world.set_style({1}, {.sharpness = 2}), ErrorCode::invalid_argument, "sharpness"));
    EXPECT_TRUE(fails(world.set_style({2}, {}), ErrorCode::not_found));
    EXPECT_TRUE(fails(world.add_viewer({.detail_distance = 0}), ErrorCode::invalid_argument,
                      "detail_distance"));
    EXPECT_TRUE(fails(World::create({}, {.mesh_output = {.units_per_metre = 0}}),
                      ErrorCode::invalid_argument, "units_per_metre"));
}

}  // namespace
}  // namespace karst::test
