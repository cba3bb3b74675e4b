#include "field/coarsen.hpp"

#include "field/random_voxels.hpp"

namespace karst::test {
namespace {

using namespace detail;

/// A signed distance, in the voxels of the finer level.
using DistanceFunction = std::function<double(Vec3)>;

constexpr VoxelBox coarse_chunk = voxels_of(ChunkPos{});
constexpr Vec3 chunk_middle{16, 16, 16};

void sample_into(Grid& grid, const VoxelBox& box, double voxel_size, const DistanceFunction& ground,
                 std::uint8_t material) {
    grid.reset(box);
    box.for_each([&](VoxelPos voxel) {
        grid.view().distance[box.index(voxel)] =
            to_steps(static_cast<float>(ground(centre_of(voxel) * voxel_size) / voxel_size));
    });
    grid.view().fill_rock(material);
}

/// A coarse chunk whose finer level has been edited from `base` to `edited`.
struct Coarsened {
    Coarsened(DistanceFunction base_ground, DistanceFunction edited_ground,
              std::uint8_t edited_material = 1)
        : base(std::move(base_ground)),
          edited(std::move(edited_ground)),
          material(edited_material) {
        remake(coarse_chunk);
    }

    void remake(const VoxelBox& part) {
        const VoxelBox read = part.grown(coarsen_margin);
        LevelPair levels;
        sample_into(levels.coarse_base, read, 2, base, 1);
        sample_into(levels.fine_base, finer<VoxelSpace>(read, 1), 1, base, 1);
        sample_into(levels.fine, finer<VoxelSpace>(read, 1), 1, edited, material);
        CoarseVoxels(levels).write(part, chunk, lost);
    }

    DistanceFunction base, edited;
    std::uint8_t material;
    Chunk chunk{};
    ChunkBits lost;
};

DistanceFunction any_slope(Random& random) {
    const Vec3 normal = any_rotation(random) * Vec3{.y = 1};
    const Vec3 on_it = chunk_middle + random.offset(2);
    return [=](Vec3 p) { return dot(p - on_it, normal); };
}

DistanceFunction any_ball(Random& random) {
    const Vec3 centre = chunk_middle + random.offset(3);
    const double radius = random.between(6, 11);
    return [=](Vec3 p) { return length(p - centre) - radius; };
}

double only_air(Vec3 /*point*/) { return 100; }
double only_rock(Vec3 /*point*/) { return -100; }

TEST(Coarsening, GivesTheCoarseBaseWhereNothingWasEdited) {
    for_all_seeds(5, [](Random& random) {
        const DistanceFunction slope = any_slope(random);
        const Coarsened level(slope, slope);
        Grid base;
        sample_into(base, coarse_chunk, 2, slope, 1);
        Chunk expected{};
        std::copy_n(base.distance(), chunk_voxels, expected.distance.begin());
        std::copy_n(base.material(), chunk_voxels, expected.material.begin());
        EXPECT_TRUE(level.chunk == expected);
        EXPECT_FALSE(level.lost.any());

        const Coarsened painted(slope, slope, 2);
        std::ranges::replace(expected.material, 1, 2);
        EXPECT_TRUE(painted.chunk == expected);
    });
}

TEST(Coarsening, ShowsALargeBallWithAFullBandOfDistances) {
    for_all_seeds(6, [](Random& random) {
        const DistanceFunction ball = any_ball(random);
        const bool is_dug = random.below(2) == 0;
        const Coarsened level(
            is_dug ? only_rock : only_air, [&](Vec3 p) { return is_dug ? -ball(p) : ball(p); }, 2);
        coarse_chunk.for_each([&](VoxelPos voxel) {
            const std::size_t i = index_in_chunk(voxel);
            const double exact = std::clamp(level.edited(centre_of(voxel) * 2) / 2, -2.0, 2.0);
            // Near the surface it is a mean of finer voxels. Beyond, it is carried outward along
            // the axes, which overestimates in proportion to the way.
            const double tolerance = std::abs(exact) < 0.5 ? 0.1 : 0.1 + std::abs(exact) / 4;
            ASSERT_NEAR(to_voxels(level.chunk.distance[i]), exact, tolerance);
            ASSERT_EQ(level.chunk.material[i], level.chunk.distance[i] < 0 ? 2 : 0);
        });
        EXPECT_FALSE(level.lost.any());
    });
}

TEST(Coarsening, GivesTheSameVoxelsPartByPartAsAllAtOnce) {
    for_all_seeds(6, [](Random& random) {
        const DistanceFunction slope = any_slope(random);
        const DistanceFunction ball = any_ball(random);
        Coarsened level(slope, [&](Vec3 p) { return std::max(slope(p), -ball(p)); });
        const Chunk whole = level.chunk;
        const ChunkBits lost = level.lost;
        for (int i = 0; i < 5; ++i) level.remake(any_box(random, {5, 5, 5}, 10) & coarse_chunk);
        EXPECT_TRUE(level.chunk == whole);
        EXPECT_EQ(level.lost.words, lost.words);
    });
}

TEST(Coarsening, ReportsAWallThatFallsBetweenItsVoxelsUntilThatIsGone) {
    for (int axis = 0; axis < 3; ++axis) {
        // The coarse voxels beside the wall have their centres at 15 and 17.
        Coarsened level(only_air, [&](Vec3 p) { return std::abs(parts(p)[axis] - 16) - 0.6; });
        ASSERT_FALSE(ChunkBits::of_signs(level.chunk.distance).any());
        VoxelBox beside = coarse_chunk;
        beside.min[axis] = 7;
        beside.max[axis] = 9;
        EXPECT_EQ(level.lost.words, ChunkBits::of_box({}, beside).words);

        level.edited = only_air;
        level.remake(beside);
        EXPECT_FALSE(level.lost.any());
    }
}

TEST(Coarsening, ReportsANarrowTunnelButNotADent) {
    const auto tunnel = [](Vec3 p) { return 0.8 - length({0, p.y - 16, p.z - 16}); };
    EXPECT_TRUE(Coarsened(only_rock, tunnel).lost.any());

    const auto level_ground = [](Vec3 p) { return p.y - 16; };
    const auto dented = [&](Vec3 p) {
        return std::max(level_ground(p), 1 - length(p - chunk_middle));
    };
    EXPECT_FALSE(Coarsened(level_ground, dented).lost.any());
}

}  // namespace
}  // namespace karst::test
