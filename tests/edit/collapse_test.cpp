#include <numbers>
#include <set>

#include "edit/apply.hpp"
#include "edit/islands.hpp"
#include "support/lone_volume.hpp"
#include "support/meshes.hpp"
#include "support/property.hpp"

namespace karst::test {
namespace {

using namespace detail;

void build_boulder_on_pillar(World& world) {
    must(world.edit(Build{{Cylinder{{0, -1, 0}, {0, 8, 0}, 1}}, "stone"}));
    build(world, {0, 10, 0}, 3, "gold");
}

TEST(Collapse, ABoulderLeavesCleanly) {
    VolumeDef ground = flat_ground();
    ground.collapse.fragments.break_off = true;
    World world = make_world(ground);
    const Box wall{{4.5, 7, 0}, {1, 15, 10}};
    must(world.edit(Build{{wall}, "dirt"}));
    build_boulder_on_pillar(world);
    Ledger left = count_of(world);
    const double to_wall = must(world.ray({{3.5, 10, 0}, {1, 0, 0}})).value().distance;

    const EditResult result = dig(world, {0, 3, 0}, 2);
    world.update(0);
    ASSERT_EQ(world.events().fragments.size(), 1U);
    const Fragment& fragment = world.events().fragments[0];
    add_to(left, result.dug, -1);
    add_to(left, fragment.amounts, -1);
    EXPECT_EQ(left, count_of(world));
    EXPECT_EQ(total_voxels(must(world.count()), "gold"), 0);
    EXPECT_EQ(total_voxels(result.fell, "dirt"), 0);
    EXPECT_TRUE(result.built.empty());

    const double cubic_metres = static_cast<double>(total_voxels(result.fell)) / 8;
    EXPECT_NEAR(cubic_metres, 36 * std::numbers::pi + 7, 6);
    const Surface surface = must(world.volume(fragment.id)->surface());
    EXPECT_EQ(open_edges(surface), 0U);
    EXPECT_EQ(total_voxels(world.fragments().at(0).amounts, "gold"),
              total_voxels(result.fell, "gold"));
    EXPECT_NEAR(enclosed_volume(surface), cubic_metres, cubic_metres * 0.05);
    EXPECT_DOUBLE_EQ(fragment.mass, cubic_metres * 2000);
    EXPECT_NEAR(fragment.centre.y, 9.8, 0.2);
    must(world.remove_volume(fragment.id));
    EXPECT_EQ(must(world.sample({0, 13, 0})).normal, Vec3{});
    EXPECT_DOUBLE_EQ(must(world.ray({{3.5, 10, 0}, {1, 0, 0}})).value().distance, to_wall);
}

TEST(Collapse, AnExplosionThrowsWhatItCutsLoose) {
    World world = make_world(flat_ground());
    build_boulder_on_pillar(world);
    must(world.edit(Explosion{.centre = {0, 3, 0}, .radius = 2, .speed = 7}));
    world.update(0);
    ASSERT_EQ(world.events().fragments.size(), 1U);
    EXPECT_NEAR(world.events().fragments[0].velocity.y, 7, 1e-6);
}

TEST(Collapse, WhatIsAnchoredOrTooLargeStays) {
    const auto falls = [](const Collapse& collapse) {
        VolumeDef def = flat_ground();
        def.collapse = collapse;
        World world = make_world(def);
        build_boulder_on_pillar(world);
        return total_voxels(dig(world, {0, 3, 0}, 2).fell);
    };
    const std::int64_t boulder = falls({});
    EXPECT_GT(boulder, 0);
    EXPECT_EQ(falls({.max_voxels = boulder}), boulder);
    EXPECT_EQ(falls({.max_voxels = boulder - 1}), 0);
    EXPECT_EQ(falls({.max_voxels = 0}), 0);
    EXPECT_EQ(falls({.boxes = {{.offset = {0, 12, 0}}}}), 0);
}

TEST(Collapse, AnyFaceCanHoldAVolume) {
    for (int face = 0; face < 6; ++face) {
        World world = make_world({.name = "ball",
                                  .base = Block{BlockShape::ellipsoid},
                                  .size = {40, 3, 20},
                                  .collapse = {.faces = {static_cast<Face>(face)}}});
        const Vec3 along{face / 2 == 0 ? 1.0 : 0, face / 2 == 1 ? 1.0 : 0, face / 2 == 2 ? 1.0 : 0};
        EXPECT_FALSE(must(world.edit(Dig{{Box{{}, Vec3{50, 50, 50} - along * 49}}})).fell.empty());
        const WorldPos held = WorldPos{} + along * (face % 2 == 0 ? -1 : 1);
        EXPECT_TRUE(is_solid(world, held)) << face;
        EXPECT_FALSE(is_solid(world, WorldPos{} - (held - WorldPos{}))) << face;
    }
}

TEST(Collapse, BedrockHoldsWhatIsJoinedToIt) {
    VolumeDef def = flat_ground({8, 16, 8});
    def.base = Terrain{.layers = {{"bedrock", 1}}};
    def.fill = "dirt";
    World world = must(World::create({hard_materials(), {def}}));
    EXPECT_TRUE(must(world.edit(Dig{{Box{{0, -4, 0}, {9, 1, 9}}}})).fell.empty());
    EXPECT_TRUE(is_solid(world, {0, -2, 0}));
}

/// What a queue finds from the bottom layer, a voxel at a time.
std::set<VoxelPos> rock_without_a_way_down(const LoneVolume& volume) {
    std::set<VoxelPos> loose;
    std::vector<VoxelPos> queue;
    volume.bounds().for_each([&](VoxelPos at) {
        if (volume.chunk(chunk_of(at))->distance[index_in_chunk(at)] >= 0) return;
        if (at.y == volume.bounds().min.y) return queue.push_back(at);
        loose.insert(at);
    });
    while (!queue.empty()) {
        const VoxelPos at = queue.back();
        queue.pop_back();
        for (const AxisStep way : all_ways) {
            if (loose.erase(way.from(at)) > 0) queue.push_back(way.from(at));
        }
    }
    return loose;
}

TEST(Collapse, FindsWhatAPlainFloodFillFinds) {
    std::size_t islands = 0;
    for_all_seeds(12, [&](Random& random) {
        const LoneVolume volume(
            {.volumes = {{.name = "rock", .base = Block{}, .size = {12, 20, 12}}}});
        VoxelEdit slices{Remove{}};
        for (int i = 0; i < 9; ++i) {
            slices.solids.push_back(Solid::of(Solid::Kind::box, random.offset(14),
                                              {30, random.between(0.3, 1.2), 30},
                                              Rotation::from_degrees(random.offset(180))));
        }
        const ChunkChanges record = apply(slices, volume, volume.palette());
        volume->take(record);
        std::set<VoxelPos> found;
        SearchLimits limits;
        IslandFinder finder(volume, volume.palette(), volume->anchors(), limits);
        must(finder.search_beside(record));
        for (const VoxelSet& island : finder.islands()) {
            ++islands;
            for (const auto& chunk : island) {
                chunk.second.for_each([&](std::size_t i) {
                    found.insert(voxels_of(chunk.first).min + offset_in_chunk(i));
                });
            }
        }
        EXPECT_TRUE(found == rock_without_a_way_down(volume));
    });
    EXPECT_GT(islands, 50U);
}

}  // namespace
}  // namespace karst::test
