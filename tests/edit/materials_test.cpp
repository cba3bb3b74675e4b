#include "support/meshes.hpp"
#include "support/property.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

World hard_world(std::vector<Layer> layers, const std::string& fill,
                 const WorldOptions& options = {}) {
    VolumeDef def = flat_ground();
    def.base = Terrain{.layers = std::move(layers)};
    def.fill = fill;
    return must(World::create({hard_materials(), {def}}, options));
}

std::string material_at(const World& world, WorldPos point) {
    const Sample sample = must(world.sample(point));
    return sample.material ? world.volume(sample.volume)->material(sample.material).name : "air";
}

TEST(Hardness, RockOpensOnExactlyTheNthHitAndDoesNotMoveBefore) {
    World world = hard_world({}, "gold");
    for (int hit = 1; hit < 3; ++hit) {
        const EditResult result = dig(world, {}, 2);
        EXPECT_TRUE(result.changed);
        EXPECT_TRUE(result.dug.empty());
        for (const double x : {0.0, 1.9, 2.3}) EXPECT_NEAR(ground_height(world, x, 0), 0, 1e-4);
        world.update(0);
        EXPECT_EQ(world.events().cues.size(), 1U);
    }
    World soft = make_world(flat_ground());
    EXPECT_EQ(total_voxels(dig(world, {}, 2).dug), total_voxels(dig(soft, {}, 2).dug));
    for (const double x : {0.0, 1.0, 1.9}) {
        EXPECT_NEAR(ground_height(world, x, 0), ground_height(soft, x, 0), 1e-4);
    }
}

TEST(Hardness, PowerCountsAsHitsAndOverlappingShapesAsOne) {
    World world = hard_world({}, "gold");
    EXPECT_TRUE(must(world.edit(Dig{{Sphere{}, Sphere{}, Sphere{}}})).dug.empty());
    EXPECT_FALSE(must(world.edit(Dig{{Sphere{}}, 2})).dug.empty());
    EXPECT_FALSE(must(world.edit(Explosion{.centre = {9, 0, 0}, .power = 3})).dug.empty());
}

TEST(Hardness, ADigTakesTheSoftRockAndLeavesTheHard) {
    World world = hard_world({{"dirt", 1}}, "stone");
    const EditResult first = dig(world, {}, 3);
    EXPECT_GT(total_voxels(first.dug, "dirt"), 0);
    EXPECT_EQ(total_voxels(first.dug, "stone"), 0);
    EXPECT_NEAR(ground_height(world, 0, 0), -1, 0.25);
    EXPECT_GT(total_voxels(dig(world, {}, 3).dug, "stone"), 0);
    EXPECT_NEAR(ground_height(world, 0, 0), -3, 0.05);
}

TEST(Hardness, WearIsSavedAndUndone) {
    TestStorage storage;
    {
        World world = hard_world({}, "stone", {.storage = &storage});
        dig(world, {}, 2);
        must(world.undo());
        EXPECT_TRUE(dig(world, {}, 2).dug.empty());
        must(world.save());
    }
    World world = hard_world({}, "stone", {.storage = &storage});
    EXPECT_FALSE(dig(world, {}, 2).dug.empty());
}

TEST(Bedrock, NoEditRemovesRepaintsOrPlacesIt) {
    for_all_seeds(10, [](Random& random) {
        World world = hard_world({{"dirt", 1}}, "bedrock");
        const std::int64_t bedrock = total_voxels(must(world.count()), "bedrock");
        for (int i = 0; i < 20; ++i) must(world.edit(random_edit(random)));
        must(world.edit(Explosion{.radius = 9, .power = 255}));
        EXPECT_EQ(total_voxels(must(world.count()), "bedrock"), bedrock);
    });
    World world = hard_world({}, "bedrock");
    EXPECT_FALSE(dig(world, {}, 3).changed);
    EXPECT_TRUE(fails(world.edit(Build{{Sphere{}}, "bedrock"}), ErrorCode::not_allowed, "bedrock"));
    EXPECT_TRUE(fails(world.edit(Paint{{Sphere{}}, "bedrock"}), ErrorCode::not_allowed, "bedrock"));
}

TEST(Paint, ChangesTheMaterialAndNotTheShapeAndCanBeTakenOff) {
    World world = hard_world({{"dirt", 1}}, "stone");
    const std::uint64_t hash = world.hash();
    const EditResult result = must(world.edit(Paint{{Sphere{{}, 3}}, "gold"}));
    EXPECT_EQ(total_voxels(result.built, "gold"), total_voxels(result.dug));
    EXPECT_EQ(material_at(world, {0, -2, 0}), "gold");
    EXPECT_NEAR(ground_height(world, 0, 0), 0, 1e-4);
    must(world.edit(Paint{{Sphere{{}, 4}}}));
    EXPECT_EQ(world.hash(), hash);
}

TEST(Paint, SoftPaintShowsInTheWeightsAndWinsWhenItIsHeaviest) {
    World world = make_world(flat_ground(), {.mesh_output = {MeshMaterials::weights}});
    const auto soft = [&](const std::string& material, int weight) {
        return must(world.edit(Paint{{Box{{}, {64, 4, 64}}}, material, weight}));
    };
    EXPECT_TRUE(soft("gold", 100).built.empty());
    must(world.add_viewer({}));
    Screen screen;
    screen.finish(world);
    const Mesh& mesh = screen.pieces().at({{1}, 0, 0, -1, 0}).mesh;
    EXPECT_EQ(mesh.layers[1], world.volumes()[0].find_material("gold"));
    EXPECT_THAT(mesh.weights[0], testing::ElementsAre(155, 100, 0, 0));

    soft("dirt", 51);
    EXPECT_EQ(material_at(world, {0, -1, 0}), "stone");
    EXPECT_FALSE(soft("gold", 40).built.empty());
    EXPECT_EQ(material_at(world, {0, -1, 0}), "gold");
    soft("stone", 255);
    EXPECT_EQ(world.volumes()[0].stats().chunks, 0);
}

TEST(Palettes, AVolumeMayHaveItsOwn) {
    VolumeDef ice{.name = "ice", .base = Block{}, .position = {0, 2, 0}, .size = {4, 4, 4}};
    ice.materials = {
        {.name = "ice", .density = 917, .friction = 0.05, .sounds = {{"crack"}}, .tag = "cold"}};
    World world = must(World::create({.volumes = {flat_ground(), ice}}));
    EXPECT_EQ(world.volume("ice")->material({1}).tag, "cold");
    EXPECT_EQ(material_at(world, {0, 2, 0}), "ice");
    const EditResult result = must(world.edit(Build{{Sphere{{2, 1, 0}, 2}}, "gold"}));
    ASSERT_EQ(result.built.size(), 1U);
    EXPECT_EQ(result.built[0].volume, world.volume("ground")->id());
    EXPECT_TRUE(
        fails(world.edit(Build{{Sphere{{20, 0, 0}}}, "ice"}), ErrorCode::not_found, "\"ice\""));

    ice.materials[0].hardness = 256;
    EXPECT_TRUE(
        fails(World::create({.volumes = {ice}}), ErrorCode::invalid_argument, "hardness is 256"));
}

}  // namespace
}  // namespace karst::test
