#include "support/meshes.hpp"
#include "support/test_storage.hpp"
#include "support/worlds.hpp"

namespace karst::test {
namespace {

using Shared = std::shared_ptr<const TriangleMesh>;

/// Boxes in one mesh, each a centre and a size.
TriangleMesh boxes(const std::vector<std::pair<Vec3, Vec3>>& parts) {
    TriangleMesh mesh;
    const Shared box = TriangleMesh::box();
    for (const auto& [centre, size] : parts) {
        for (const std::uint32_t index : box->indices) {
            mesh.indices.push_back(static_cast<std::uint32_t>(mesh.positions.size()) + index);
        }
        for (const Vec3 p : box->positions)
            mesh.positions.push_back(centre + Vec3{p.x * size.x, p.y * size.y, p.z * size.z});
    }
    return mesh;
}

VolumeDef statue(TriangleMesh mesh, double min_thickness = 0) {
    return {.name = "statue",
            .base = MeshSolid{.mesh = std::make_shared<const TriangleMesh>(std::move(mesh)),
                              .min_thickness = min_thickness},
            .voxel_size = 0.25};
}

double volume_of(const VolumeDef& def) {
    return enclosed_volume(must(make_world(def).volumes()[0].surface()));
}

TEST(MeshSolid, IsFittedAboutItsPositionAndKeepsItsVolumeAtEveryLevel) {
    VolumeDef def = statue(boxes({{{700, -20, 3}, {40, 10, 20}}}));
    std::get<MeshSolid>(def.base).fit = 8;
    def.position = {5, 6, 7};
    const World world = make_world(def);
    EXPECT_EQ(total_voxels(must(world.count())), 32 * 8 * 16);
    EXPECT_NEAR(must(world.ray({{20, 6, 7}, {-1, 0, 0}})).value().point.x, 9, 0.01);
    const Surface far = must(world.volumes()[0].surface(WorldPos{70, 6, 7}));
    EXPECT_EQ(open_edges(far), 0U);
    EXPECT_NEAR(enclosed_volume(far), 64, 8);
}

TEST(MeshSolid, OpenFlippedAndOverlappingMeshesGiveTheSolidThatOneExpects) {
    TriangleMesh open = boxes({{{}, {6, 6, 6}}});
    open.indices.resize(open.indices.size() - 6);
    TriangleMesh flipped = boxes({{{}, {6, 6, 6}}});
    std::ranges::reverse(flipped.indices);
    EXPECT_NEAR(volume_of(statue(open)), 216, 8);
    EXPECT_NEAR(volume_of(statue(flipped)), 216, 4);
    EXPECT_NEAR(volume_of(statue(boxes({{{}, {6, 6, 6}}, {{3, 0, 0}, {6, 6, 6}}}))), 324, 6);
}

TEST(MeshSolid, AMinimumThicknessKeepsThinPartsAndLeavesThickOnesAlone) {
    const TriangleMesh flag = boxes({{{}, {4, 4, 4}}, {{5, 0, 0}, {6, 3, 0.02}}});
    const Ray across{{6, 0, 3}, {0, 0, -1}};
    EXPECT_FALSE(must(make_world(statue(flag)).ray(across)));
    const World world = make_world(statue(flag, 0.5));
    EXPECT_NEAR(must(world.ray({{3, 0, 3}, {0, 0, -1}})).value().point.z, 0.25, 0.06);
    EXPECT_NEAR(must(world.ray({{-3, 0, 3}, {0, 0, -1}})).value().point.z, 2, 0.01);

    const TriangleMesh sheet{{{0, 0, 0}, {5, 0, 0}, {0, 0, 5}}, {0, 1, 2}};
    EXPECT_TRUE(fails(World::create({.volumes = {statue(sheet)}}), ErrorCode::invalid_argument,
                      "min_thickness"));
    EXPECT_GT(volume_of(statue(sheet, 0.5)), 12.5 * 0.5);
}

TEST(MeshSolid, ItsBottomHoldsItUp) {
    World world = make_world(statue(boxes({{{}, {2, 10, 2}}}), 0.5));
    const EditResult cut = dig(world, {}, 2);
    EXPECT_GT(total_voxels(cut.fell), 0);
    EXPECT_TRUE(is_solid(world, {0, -4, 0}));
    EXPECT_FALSE(is_solid(world, {0, 4, 0}));
}

TEST(MeshSolid, IsSavedWithItsMeshAndAnotherMeshIsAChangeOfLayout) {
    TestStorage storage;
    Layout layout{.volumes = {statue(boxes({{{}, {4, 4, 4}}}))}};
    std::uint64_t hash = 0;
    {
        World world = must(World::create(layout, {.storage = &storage}));
        must(world.add_volume({.name = "ball",
                               .base = MeshSolid{TriangleMesh::ellipsoid(), 5},
                               .position = {4, 0, 0}}));
        dig(world, {2, 1, 0}, 1);
        hash = world.hash();
    }
    EXPECT_EQ(hash_after_restart(layout, storage), hash);
    layout.volumes = {statue(boxes({{{}, {4, 4, 3.9}}}))};
    EXPECT_TRUE(fails(World::create(layout, {.storage = &storage}), ErrorCode::incompatible,
                      "mesh of volume"));
}

TEST(MeshSolid, BadOnesAreRefused) {
    const auto create = [](const MeshSolid& solid) {
        return World::create({.volumes = {{.name = "bad", .base = solid}}});
    };
    EXPECT_TRUE(fails(create({}), ErrorCode::invalid_argument, "no mesh"));
    EXPECT_TRUE(fails(create({TriangleMesh::box(), -1}), ErrorCode::invalid_argument, "scale"));
    EXPECT_TRUE(fails(create({TriangleMesh::box(), 1, 5000}), ErrorCode::too_large, "limit"));
    EXPECT_TRUE(fails(create({TriangleMesh::box(), 9, {}, 50}), ErrorCode::invalid_argument,
                      "min_thickness"));
}

}  // namespace
}  // namespace karst::test
