#include "support/meshes.hpp"
#include "support/property.hpp"

namespace karst::test {
namespace {

World canvas() {
    return make_world(flat_ground({16, 8, 16}), {.mesh_output = {MeshMaterials::weights}});
}

/// Where on the edges of the triangles gold has half of the weight, as a shader would find.
std::vector<WorldPos> outline_of_gold(World& world) {
    must(world.add_viewer({}));
    Screen screen;
    screen.finish(world);
    std::vector<WorldPos> outline;
    for (const auto& [id, piece] : screen.pieces()) {
        const Mesh& mesh = piece.mesh;
        const auto layer = std::ranges::find(mesh.layers, world.volumes()[0].find_material("gold"));
        for (std::size_t i = 0; layer != mesh.layers.end() && i < mesh.indices.size(); ++i) {
            const std::uint32_t from = mesh.indices[i], to = mesh.indices[i - i % 3 + (i + 1) % 3];
            const double first = mesh.weights[from][layer - mesh.layers.begin()] - 127.5;
            const double second = mesh.weights[to][layer - mesh.layers.begin()] - 127.5;
            if (first * second > 0) continue;
            const Vec3 start = widened(mesh.positions[from]);
            outline.push_back(piece.transform.to_world(
                start + (widened(mesh.positions[to]) - start) * (first / (first - second))));
        }
    }
    return outline;
}

TEST(PaintOutline, OfABrushOfFewVoxelsIsACircleWhereverItLies) {
    for_all_seeds(20, [](Random& random) {
        World world = canvas();
        const Sphere brush{{random.between(-1, 1), 0, random.between(-1, 1)}, 1.2};
        const bool restores = random.below(2) == 0;
        if (restores) must(world.edit(Paint{{Box{{}, {20, 20, 20}}}, "gold"}));
        // A button that is held paints again and again.
        for (int coat = random.below(3); coat >= 0; --coat)
            must(world.edit(Paint{{brush}, restores ? "" : "gold"}));
        std::vector<double> radii;
        for (const WorldPos at : outline_of_gold(world)) radii.push_back(length(at - brush.centre));
        ASSERT_GT(radii.size(), 30U);
        const auto [least, most] = std::ranges::minmax(radii);
        EXPECT_LT(most - least, 0.125);
        EXPECT_NEAR((least + most) / 2, 1.2, 0.1);
    });
}

TEST(PaintOutline, OfADraggedBrushIsStraight) {
    World world = canvas();
    const Vec3 along = normalized({3, 0, 1});
    for (int i = -20; i <= 20; ++i)
        must(world.edit(Paint{{Sphere{WorldPos{} + along * (0.25 * i), 1.2}}, "gold"}));
    int count = 0;
    for (const WorldPos at : outline_of_gold(world)) {
        if (std::abs(dot(at - WorldPos{}, along)) > 4) continue;
        EXPECT_NEAR(length(cross(at - WorldPos{}, along)), 1.17, 0.1);
        ++count;
    }
    EXPECT_GT(count, 50);
}

TEST(PaintOutline, OnlyVoxelsWithTheirCentreInsideChangeTheirMaterial) {
    for_all_seeds(10, [](Random& random) {
        World world = canvas();
        for (int i = 0; i < 30; ++i) {
            const Sphere brush{WorldPos{} + random.offset(0.4), random.between(1, 1.4)};
            const std::string material = std::array{"gold", "dirt", "grass", ""}[random.below(4)];
            const std::string named = material.empty() ? "stone" : material;
            const Amounts inside = must(world.preview(Dig{{brush}})).dug;
            const EditResult painted = must(world.edit(Paint{{brush}, material}));
            ASSERT_EQ(total_voxels(painted.built, named), total_voxels(painted.dug));
            ASSERT_EQ(total_voxels(painted.dug),
                      total_voxels(inside) - total_voxels(inside, named));
        }
    });
}

TEST(PaintOutline, TheSameShapeLeavesNoRingOfEarlierPaint) {
    for_all_seeds(10, [](Random& random) {
        World world = canvas();
        const std::uint64_t bare = world.hash();
        const Sphere brush{WorldPos{} + random.offset(0.5), random.between(1, 3)};
        must(world.edit(Paint{{brush}, "gold"}));
        const std::uint64_t gold = world.hash();
        EXPECT_FALSE(must(world.edit(Paint{{brush}, "gold"})).changed);
        for (const char* original : {"", "stone"}) {
            must(world.edit(Paint{{brush}, "dirt"}));
            must(world.edit(Paint{{brush}, "gold"}));
            EXPECT_EQ(world.hash(), gold);
            must(world.edit(Paint{{brush}, original}));
            EXPECT_EQ(world.hash(), bare);
        }
        must(world.edit(Paint{{brush}, "gold", 200}));
        must(world.edit(Paint{{brush}}));
        EXPECT_EQ(world.hash(), bare);
    });
}

TEST(PaintOutline, BoxesThatAbutLeaveNoSeam) {
    World whole = canvas();
    must(whole.edit(Paint{{Box{{0, 0, 0}, {6, 20, 20}}}, "gold"}));
    for (const double joint : {0.1, 0.2, 0.3, 0.4}) {
        World world = canvas();
        must(world.edit(Paint{{Box{{(joint - 3) / 2, 0, 0}, {3 + joint, 20, 20}}}, "gold"}));
        must(world.edit(Paint{{Box{{(joint + 3) / 2, 0, 0}, {3 - joint, 20, 20}}}, "gold"}));
        EXPECT_EQ(world.hash(), whole.hash()) << joint;
    }
}

}  // namespace
}  // namespace karst::test
