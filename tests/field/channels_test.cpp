#include "field/channels.hpp"

#include "field/grid.hpp"
#include "field/material_counts.hpp"
#include "field/random_voxels.hpp"
#include "support/vector_targets.hpp"

namespace karst::test {
namespace {

using namespace detail;

/// The chunk's distances and materials, with some voxels taken from another.
Chunk partly_changed(Random& random, const Chunk& chunk) {
    const Chunk other = noisy_chunk(random);
    const int percent = std::array{0, 1, 50, 100}[random.below(4)];
    Chunk changed{chunk.distance, chunk.material};
    for (std::size_t i = 0; i < chunk_voxels; ++i) {
        if (random.below(100) >= percent) continue;
        changed.distance[i] = other.distance[i];
        changed.material[i] = other.material[i];
    }
    return changed;
}

TEST(Steps, AreWithinHalfAStepOfTheDistanceAndSymmetricAboutTheSurface) {
    Random random(1);
    for (int i = 0; i < 2000; ++i) {
        const auto voxels = static_cast<float>(random.between(0.001, band));
        EXPECT_NEAR(to_voxels(to_steps(voxels)), voxels, 0.503 / steps_per_voxel);
        EXPECT_EQ(to_voxels(to_steps(-voxels)), -to_voxels(to_steps(voxels)));
    }
    EXPECT_EQ(to_steps(0), 0);
    EXPECT_EQ(to_steps(1e9F), deep_air);
    EXPECT_EQ(to_steps(-1e9F), deep_rock);
}

TEST(Channels, SurviveAnEditOnlyInTheVoxelsThatItLeavesAlone) {
    for_all_seeds(30, [](Random& random) {
        const Chunk before = noisy_chunk(random);
        Chunk after = partly_changed(random, before);
        carry_channels(before, after);
        for (std::size_t i = 0; i < chunk_voxels; ++i) {
            const bool same_material = before.material[i] == after.material[i];
            const bool same_distance = before.distance[i] == after.distance[i];
            ASSERT_EQ(after.wear_at(i), same_material ? before.wear_at(i) : 0);
            ASSERT_TRUE(after.blend_at(i) == (same_material ? before.blend_at(i) : Blend{}));
            ASSERT_EQ(after.is_sculpted(i), same_distance && before.is_sculpted(i));
        }
    });
}

TEST(Channels, MarkWhatABrushMovedUnlessThatIsDeepOrAsInTheBase) {
    for_all_seeds(30, [](Random& random) {
        const Chunk base = noisy_chunk(random);
        const Chunk before = partly_changed(random, base);
        Chunk after = partly_changed(random, random.below(2) == 0 ? base : before);
        mark_sculpted(base, before, after);
        bool any = false;
        for (std::size_t i = 0; i < chunk_voxels; ++i) {
            const Steps steps = after.distance[i];
            ASSERT_EQ(after.is_sculpted(i),
                      steps != before.distance[i] && steps != base.distance[i] && !is_deep(steps));
            any = any || after.is_sculpted(i);
        }
        EXPECT_EQ(after.sculpted.empty(), !any);
    });
}

TEST(Channels, AreCopiedWithAVoxelAndDroppedOnceUnused) {
    for_all_seeds(30, [](Random& random) {
        const Chunk from = noisy_chunk(random);
        Chunk to = noisy_chunk(random);
        for (std::size_t i = 0; i < chunk_voxels; ++i) copy_voxel(from, i, to);
        drop_unused_channels(to);
        EXPECT_TRUE(to == from);
    });
}

TEST(MaterialCounts, EqualACountVoxelByVoxel) {
    for_all_seeds(20, [](Random& random) {
        Chunk before = noisy_chunk(random);
        if (random.below(3) == 0) view_of({}, before).fill(deep_rock, 255);
        const Chunk after = partly_changed(random, before);
        MaterialCounts all{};
        MaterialCounts lost{};
        MaterialCounts gained{};
        std::int64_t changes = 0;
        for (std::size_t i = 0; i < chunk_voxels; ++i) {
            ++all[before.material[i]];
            if (before.material[i] == after.material[i]) continue;
            ++lost[before.material[i]];
            ++gained[after.material[i]];
            ++changes;
        }
        for_each_vector_target([&] {
            std::array<MaterialCounts, 3> counted{};
            count_voxels(before, counted[0]);
            EXPECT_EQ(count_changes(before, after, counted[1], counted[2]), changes);
            for (std::size_t id = 1; id < all.size(); ++id) {
                ASSERT_EQ(std::tie(counted[0][id], counted[1][id], counted[2][id]),
                          std::tie(all[id], lost[id], gained[id]));
            }
        });
    });
}

}  // namespace
}  // namespace karst::test
