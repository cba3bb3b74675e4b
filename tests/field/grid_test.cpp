#include "field/grid.hpp"

#include "field/random_voxels.hpp"

namespace karst::test {
namespace {

using namespace detail;

/// Counts the voxels of the grid that are not what `expected` gives: a distance and a material.
template <class Expected>
int wrong_voxels(const Grid& grid, Expected&& expected) {
    int wrong = 0;
    grid.box().for_each([&](VoxelPos voxel) {
        const std::size_t i = grid.box().index(voxel);
        wrong += std::pair(grid.distance()[i], grid.material()[i]) != expected(voxel) ? 1 : 0;
    });
    return wrong;
}

TEST(Grid, TakesJustTheVoxelsThatAChunkHasInItsBox) {
    for_all_seeds(100, [](Random& random) {
        const auto position = any_position<ChunkPos>(random, 2);
        const Chunk chunk = noisy_chunk(random);
        // Rows of 2 and of 16 voxels are copied by code of their own.
        const VoxelBox own = voxels_of(position);
        const std::array boxes = {any_box(random, own.min, 24), own.grown(2),
                                  VoxelBox{own.max - 2, own.max + 5}};
        Grid grid;
        grid.reset(boxes[random.below(3)]);
        grid.view().fill(-7, 9);
        grid.view().copy_from(position, chunk);
        const auto expected = [&](VoxelPos voxel) -> std::pair<Steps, std::uint8_t> {
            if (!own.contains(voxel)) return {-7, 9};
            return {chunk.distance[index_in_chunk(voxel)], chunk.material[index_in_chunk(voxel)]};
        };
        EXPECT_EQ(wrong_voxels(grid, expected), 0);

        Grid copy;
        copy.reset(any_box(random, {}, 24));
        copy.assign(grid);
        EXPECT_TRUE(copy.box() == grid.box());
        EXPECT_EQ(wrong_voxels(copy, expected), 0);
    });
}

TEST(Grid, GivesAMaterialToRockAndTakesItFromAir) {
    Random random(1);
    const Chunk chunk = noisy_chunk(random);
    Grid grid;
    grid.reset({{1, 2, 3}, {14, 9, 16}});
    grid.view().fill(0, 9);
    grid.view().copy_from({}, chunk);
    grid.view().fill_rock(5);
    const auto expected = [&](VoxelPos voxel) -> std::pair<Steps, std::uint8_t> {
        const Steps steps = chunk.distance[index_in_chunk(voxel)];
        return {steps, steps < 0 ? 5 : 0};
    };
    EXPECT_EQ(wrong_voxels(grid, expected), 0);
}

TEST(Grid, HasSoftPaintOnlyFromItsChunksAndUntilItIsReset) {
    for_all_seeds(20, [](Random& random) {
        const Chunk chunk = noisy_chunk(random);
        Grid grid;
        grid.reset(any_box(random, {}, 24));
        grid.copy_blend_from({}, chunk);
        ASSERT_EQ(grid.blend() == nullptr, chunk.blend.empty());
        if (chunk.blend.empty()) return;
        grid.box().for_each([&](VoxelPos voxel) {
            const Blend expected =
                chunk_of(voxel) == ChunkPos{} ? chunk.blend[index_in_chunk(voxel)] : Blend{};
            EXPECT_TRUE(grid.blend()[grid.box().index(voxel)] == expected);
        });
        grid.reset(grid.box());
        EXPECT_EQ(grid.blend(), nullptr);
    });
}

}  // namespace
}  // namespace karst::test
