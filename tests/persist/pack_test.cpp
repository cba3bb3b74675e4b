#include <gmock/gmock.h>

#include <karst/pack.hpp>
#include "support/foliage.hpp"
#include "support/match.hpp"
#include "support/property.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

TEST(Packs, GiveTheWorldAsItWasBakedAndAResetComesBackToIt) {
    for_all_seeds(12, [](Random& random) {
        const World source = random_world(random);
        const Pack pack =
            must(read_pack(must(source.bake({.data = {{"title", bytes_from("x")}}}))));
        EXPECT_EQ(pack.data.at("title"), bytes_from("x"));
        World world = must(World::create(pack.layout));
        EXPECT_EQ(world.hash(), source.hash());
        EXPECT_EQ(count_of(world), count_of(source));
        EXPECT_TRUE(fails(world.undo(), ErrorCode::not_found));
        must(world.edit(random_edit(random)));
        must(world.reset());
        EXPECT_EQ(world.hash(), source.hash());
    });
}

TEST(Packs, HoldPlantsTilesAndTypesOfInterior) {
    VolumeDef land = with_foliage({.name = "land", .base = Terrain{.tiling = Tiling{16, -8, 8}}},
                                  {{.name = "bush", .density = 0}});
    World source = must(
        World::create({.volumes = {land},
                       .interiors = {{.name = "mine", .base = Interior{}, .size = {12, 12, 12}}}}));
    must(source.add_tile({1}, 1, 0));
    dig(source, {14, 0, 0}, 2);
    must(source.add_plant({"bush", {2, 0, 2}}));
    Digger ann = must(source.add_digger({}, "ann"));
    must(ann.place({{0, 0.4, 0}, {0, 1.4, 0}, 0.4}, {0, 1.6, 0}));
    must(ann.use({.tool = Tool::enter}));

    const Pack pack = must(read_pack(must(source.bake())));
    const World world = must(World::create(pack.layout));
    ASSERT_EQ(world.volumes().size(), 1U);
    EXPECT_EQ(pack.layout.interiors.at(0).name, "mine");
    EXPECT_EQ(world.volumes()[0].tiles().size(), 2U);
    EXPECT_NEAR(ground_height(world, 14, 0), -2, 0.1);
    EXPECT_EQ(plants_of(world), plants_of(source));
}

TEST(Packs, ALevelIsPlayedOnSavedAndSentWithItsSculpting) {
    World source = make_world(flat_ground());
    dig(source, {8, 0, 0}, 3);
    dig(source, {-20, 0, 0}, 3);
    const Layout layout = must(read_pack(must(source.bake()))).layout;
    Match match(layout);
    EXPECT_EQ(match.hash_of(match.join()), source.hash());

    TestStorage storage;
    World world = must(World::create(layout, {.storage = &storage}));
    must(world.save());
    EXPECT_EQ(hash_after_restart(layout, storage), source.hash());
    build(world, {8, -3, 0}, 2);
    must(world.save());
    EXPECT_EQ(hash_after_restart(layout, storage), world.hash());
}

TEST(Packs, ASaveMigratesToALevelWithOtherSculpting) {
    World source = make_world(flat_ground());
    dig(source, {8, 0, 0}, 3);
    TestStorage storage;
    {
        World world =
            must(World::create(must(read_pack(must(source.bake()))).layout, {.storage = &storage}));
        dig(world, {-8, 0, 0}, 3);
    }
    must(source.undo());
    dig(source, {0, 0, 20}, 3);
    const Layout patched = must(read_pack(must(source.bake()))).layout;
    EXPECT_TRUE(
        fails(World::create(patched, {.storage = &storage}), ErrorCode::incompatible, "sculpting"));
    const World world = must(World::create(
        patched, {.storage = &storage, .saves = {.on_layout_change = LayoutChange::migrate}}));
    EXPECT_FALSE(is_solid(world, {-8, -1, 0}));
    EXPECT_FALSE(is_solid(world, {0, -1, 20}));
    EXPECT_TRUE(is_solid(world, {8, -1, 0}));
}

TEST(Packs, CookedVoxelsAreUsedOnlyForTheSameMesh) {
    const World source =
        make_world({.name = "ball", .base = MeshSolid{TriangleMesh::ellipsoid(), 8}});
    VolumeDef ball = must(read_pack(must(source.bake()))).layout.volumes[0];
    ASSERT_TRUE(std::get<MeshSolid>(ball.base).cooked);
    EXPECT_EQ(count_of(make_world(ball)), count_of(source));
    std::get<MeshSolid>(ball.base).mesh = TriangleMesh::box();
    EXPECT_EQ(total_voxels(must(make_world(ball).count())), 16 * 16 * 16);
}

TEST(Packs, ProgressRisesToOneAndCanCancel) {
    const World world =
        make_world({.name = "ball", .base = MeshSolid{TriangleMesh::ellipsoid(), 4}});
    std::vector<double> shares;
    must(world.bake({.progress = [&](double share) {
        shares.push_back(share);
        return true;
    }}));
    EXPECT_TRUE(std::ranges::is_sorted(shares) && shares.size() > 2 && shares.back() == 1);
    EXPECT_TRUE(fails(world.bake({.progress = [](double) { return false; }}),
                      ErrorCode::not_allowed, "cancelled"));
}

TEST(Packs, AnyDamageIsFound) {
    Bytes bytes = must(make_world(flat_ground()).bake());
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        EXPECT_TRUE(fails(read_pack(ByteView(bytes).first(i)), ErrorCode::corrupt_data));
        bytes[i] ^= std::byte{4};
        EXPECT_TRUE(fails(read_pack(bytes), ErrorCode::corrupt_data));
        bytes[i] ^= std::byte{4};
    }
}

}  // namespace
}  // namespace karst::test
