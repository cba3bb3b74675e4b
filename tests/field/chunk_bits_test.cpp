#include "field/chunk_bits.hpp"

#include <bitset>
#include <set>

#include "field/random_voxels.hpp"
#include "field/voxel_set.hpp"
#include "support/vector_targets.hpp"

namespace karst::test {
namespace {

using namespace detail;

/// What ChunkBits is compared with: one flag for each voxel.
using Flags = std::bitset<chunk_voxels>;

constexpr VoxelBox first_chunk = voxels_of(ChunkPos{});

/// From a few lone voxels to nearly all, in a box or in the whole chunk.
Flags any_flags(Random& random) {
    const int per_thousand = std::array{1, 30, 330, 600, 1000}[random.below(5)];
    const VoxelBox box = random.below(2) == 0 ? first_chunk : any_box(random, {4, 4, 4}, 16);
    Flags flags;
    (box & first_chunk).for_each([&](VoxelPos voxel) {
        flags[index_in_chunk(voxel)] = random.below(1000) < per_thousand;
    });
    return flags;
}

ChunkBits packed(const Flags& flags) {
    return ChunkBits::where([&](std::size_t i) { return flags[i]; });
}

Flags unpacked(const ChunkBits& bits) {
    Flags flags;
    bits.for_each([&](std::size_t i) { flags.set(i); });
    return flags;
}

/// The neighbours in one direction that lie inside the chunk, or those that lie outside it.
Flags stepped(const Flags& flags, AxisStep way, bool inside) {
    Flags result;
    first_chunk.for_each([&](VoxelPos voxel) {
        const VoxelPos next = way.from(voxel);
        if (flags[index_in_chunk(voxel)] && first_chunk.contains(next) == inside)
            result.set(index_in_chunk(next));
    });
    return result;
}

Flags flood_voxel_by_voxel(const Flags& seeds, const Flags& open) {
    std::vector<VoxelPos> waiting;
    first_chunk.for_each([&](VoxelPos voxel) {
        if (seeds[index_in_chunk(voxel)]) waiting.push_back(voxel);
    });
    Flags reached;
    while (!waiting.empty()) {
        const VoxelPos voxel = waiting.back();
        waiting.pop_back();
        const std::size_t i = index_in_chunk(voxel);
        if (!first_chunk.contains(voxel) || !open[i] || reached[i]) continue;
        reached.set(i);
        for (const AxisStep way : all_ways) waiting.push_back(way.from(voxel));
    }
    return reached;
}

std::set<VoxelPos> voxels_in(const VoxelSet& set) {
    std::set<VoxelPos> voxels;
    for (const auto& [chunk, bits] : set) {
        const VoxelPos corner = voxels_of(chunk).min;
        bits.for_each([&](std::size_t i) { voxels.insert(corner + offset_in_chunk(i)); });
    }
    return voxels;
}

TEST(ChunkBits, MarkRockAndDifferencesOnEveryVectorTarget) {
    for_all_seeds(5, [](Random& random) {
        const Chunk a = noisy_chunk(random);
        const Chunk b = noisy_chunk(random);
        Flags rock;
        Flags unequal;
        for (std::size_t i = 0; i < chunk_voxels; ++i) {
            rock[i] = a.distance[i] < 0;
            unequal[i] = a.material[i] != b.material[i];
        }
        for_each_vector_target([&] {
            EXPECT_EQ(unpacked(ChunkBits::of_signs(a.distance)), rock);
            EXPECT_EQ(ChunkBits::of_signs(a.distance).count(), rock.count());
            EXPECT_EQ(unpacked(ChunkBits::of_unequal(a.material, b.material)), unequal);
        });
    });
}

TEST(ChunkBits, CombineAsSetsDo) {
    for_all_seeds(60, [](Random& random) {
        const Flags a = any_flags(random);
        const Flags b = any_flags(random);
        EXPECT_EQ(unpacked(packed(a) | packed(b)), a | b);
        EXPECT_EQ(unpacked(packed(a) & packed(b)), a & b);
        EXPECT_EQ(unpacked(packed(a) ^ packed(b)), a ^ b);
        EXPECT_EQ(unpacked(packed(a) - packed(b)), a & ~b);
        EXPECT_EQ(packed(a).any(), a.any());
        EXPECT_EQ(packed(a).meets(packed(b)), (a & b).any());

        Flags first;
        for (std::size_t i = 0; i < chunk_voxels && first.none(); ++i) first[i] = a[i];
        EXPECT_EQ(unpacked(packed(a).first()), first);
    });
}

TEST(ChunkBits, ConvertToAndFromBoxesInAnyChunk) {
    for_all_seeds(100, [](Random& random) {
        const auto chunk = any_position<ChunkPos>(random, 3);
        const VoxelBox box = any_box(random, voxels_of(chunk).min, 30);
        const Flags flags = any_flags(random);
        Flags in_box;
        VoxelBox around_flags;
        voxels_of(chunk).for_each([&](VoxelPos voxel) {
            in_box[index_in_chunk(voxel)] = box.contains(voxel);
            if (flags[index_in_chunk(voxel)]) around_flags = around_flags | VoxelBox::of(voxel);
        });
        EXPECT_EQ(unpacked(ChunkBits::of_box(chunk, box)), in_box);
        const VoxelBox found = packed(flags).box_in(chunk);
        EXPECT_TRUE(flags.any() ? found == around_flags : found.empty());
    });
}

TEST(ChunkBits, FindNeighboursInsideTheChunkAndInTheNext) {
    for_all_seeds(40, [](Random& random) {
        const Flags flags = any_flags(random);
        const Flags before = any_flags(random);
        for (int axis = 0; axis < 3; ++axis) {
            ChunkBits bits = packed(before);
            bits.add_neighbours(packed(flags), axis);
            EXPECT_EQ(unpacked(bits),
                      before | stepped(flags, {axis, -1}, true) | stepped(flags, {axis, 1}, true));
        }
        for (const AxisStep way : all_ways) {
            EXPECT_EQ(unpacked(packed(flags).spilled(way)), stepped(flags, way, false));
            EXPECT_EQ(packed(flags).spills(way), stepped(flags, way, false).any());
        }
    });
}

TEST(ChunkBits, FloodWhatASearchThroughFacesReaches) {
    for_all_seeds(200, [](Random& random) {
        const Flags open = any_flags(random);
        Flags seeds;
        for (int i = 0; i < 8; ++i) seeds.set(random.below(chunk_voxels));
        EXPECT_EQ(unpacked(packed(seeds).flooded(packed(open))), flood_voxel_by_voxel(seeds, open));
    });
}

TEST(VoxelSet, GrowsAcrossTheBordersOfChunks) {
    for_all_seeds(30, [](Random& random) {
        const int margin = random.below(4);
        VoxelSet set;
        std::set<VoxelPos> beside;
        std::set<VoxelPos> near;
        for (int i = 0; i < 6; ++i) {
            const auto voxel = any_position<VoxelPos>(random, i < 3 ? 2 : 20);
            set.add(chunk_of(voxel), ChunkBits::of_box(chunk_of(voxel), VoxelBox::of(voxel)));
            beside.insert(voxel);
            for (const AxisStep way : all_ways) beside.insert(way.from(voxel));
            VoxelBox::of(voxel).grown(margin).for_each([&](VoxelPos at) { near.insert(at); });
        }
        EXPECT_TRUE(voxels_in(set.with_neighbours()) == beside);
        EXPECT_TRUE(voxels_in(set.grown(margin)) == near);
        EXPECT_EQ(set.grown(margin).count(), std::ssize(near));
    });
}

}  // namespace
}  // namespace karst::test
