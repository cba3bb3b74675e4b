#include <gmock/gmock.h>

#include "support/match.hpp"
#include "support/meshes.hpp"
#include "support/property.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

VolumeDef patch_of_hills() {
    return {.name = "patch",
            .base = Terrain{.preset = Preset::hills, .seed = 2, .relief = 3, .patch = Patch{}},
            .size = {21, 16, 19}};
}

/// What a host has, once it has taken the batches.
struct Host {
    explicit Host(World& of) : world(of), mask(must(of.volumes()[0].holes())) {
        std::ranges::fill(mask.texels, 0);
        must(world.add_viewer({}));
        show();
    }

    void show() {
        world.finish_meshing();
        for (const MeshBatch& batch : world.take_batches()) {
            screen.apply(batch, world);
            for (const Holes& part : batch.holes) {
                for (int i = 0; i < part.columns * part.rows; ++i) {
                    mask.texels.at((part.row + i / part.columns) * mask.columns + part.column +
                                   i % part.columns) = part.texels[i];
                }
            }
        }
    }

    bool has_hole(double x, double z) const {
        const WorldPos min = world.volumes()[0].bounds().min;
        return mask.texels.at(static_cast<int>((z - min.z) * 2) * mask.columns +
                              static_cast<int>((x - min.x) * 2)) != 0;
    }

    World& world;
    Holes mask;
    Screen screen;
};

TEST(Patches, OnlyWhatDiffersIsMeshedAndMasked) {
    World world = make_world(patch_of_hills());
    Host host(world);
    EXPECT_TRUE(host.screen.pieces().empty());
    const WorldPos top{2, ground_height(world, 2, 1), 1};
    EXPECT_FALSE(must(world.patch_at(top)));

    dig(world, top, 2);
    host.show();
    EXPECT_TRUE(host.has_hole(2, 1));
    EXPECT_FALSE(host.has_hole(-4, 1));
    EXPECT_EQ(must(world.patch_at(top)), VolumeId{1});
    EXPECT_FALSE(must(world.patch_at({-4, ground_height(world, -4, 1), 1})));
    for (const WorldPos vertex : host.screen.joined().positions)
        ASSERT_LT(length(vertex - top), 4.5);

    must(world.undo());
    host.show();
    EXPECT_TRUE(host.screen.pieces().empty());
    EXPECT_THAT(host.mask.texels, testing::Each(0));
}

TEST(Patches, ATunnelLeavesTheGroundOverItToTheHost) {
    World world = make_world(patch_of_hills());
    Host host(world);
    dig(world, {0, -5, 0}, 1);
    host.show();
    EXPECT_FALSE(host.screen.pieces().empty());
    EXPECT_THAT(host.mask.texels, testing::Each(0));
    EXPECT_TRUE(must(world.patch_at({0, -5, 0})));
}

TEST(Patches, NoEditChangesTheMargin) {
    World world = make_world(patch_of_hills());
    const double rim = ground_height(world, 10, 0);
    dig(world, {0, 0, 0}, 30);
    EXPECT_FALSE(is_solid(world, {8.5, -4, 0}));
    EXPECT_TRUE(is_solid(world, {9.3, -4, 0}));
    EXPECT_TRUE(is_solid(world, {0, -6.8, 0}));
    build(world, {10, rim, 0}, 4);
    must(world.edit(Sculpt{.centre = {10, rim, 0}, .radius = 3, .strength = 1}));
    EXPECT_EQ(ground_height(world, 10, 0), rim);
}

TEST(Patches, TheBatchesMaskIsTheWholeOneAndEveryHoleHasGroundUnderIt) {
    for_all_seeds(6, [](Random& random) {
        World world = make_world(patch_of_hills());
        Host host(world);
        for (int i = 0; i < 6; ++i) {
            must(world.edit(random_edit(random)));
            if (i % 2 == 1) host.show();
        }
        EXPECT_EQ(host.mask.texels, must(world.volumes()[0].holes()).texels);
        const Surface shown = host.screen.joined();
        for (int i = 0; i < 100; ++i) {
            const WorldPos above{random.between(-10, 10), 20, random.between(-9, 9)};
            EXPECT_TRUE(!host.has_hole(above.x, above.z) || cast_at(shown, above, {0, -1, 0}))
                << above.x << ' ' << above.z;
        }
    });
}

TEST(Patches, AClientAndARestartHaveTheSameHoles) {
    const Layout layout{.volumes = {patch_of_hills()}};
    Match match(layout);
    Player& player = match.join();
    dig(match.world, {8, 0, 0}, 4);
    EXPECT_EQ(match.hash_of(player), match.world.hash());
    const Holes holes = must(match.world.volumes()[0].holes());
    EXPECT_EQ(Host(player.world()).mask.texels, holes.texels);

    TestStorage storage;
    {
        World saved = must(World::create(layout, {.storage = &storage}));
        dig(saved, {8, 0, 0}, 4);
    }
    World again = must(World::create(layout, {.storage = &storage}));
    EXPECT_EQ(Host(again).mask.texels, holes.texels);
}

}  // namespace
}  // namespace karst::test
