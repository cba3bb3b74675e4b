#include "field/frame.hpp"

#include "field/random_voxels.hpp"
#include "field/sides.hpp"

namespace karst::test {
namespace {

using namespace detail;

Frame any_frame(Random& random) {
    const double voxel_size = random.between(0.05, 4);
    return {{WorldPos{} + random.offset(1e4), any_rotation(random)},
            (Vec3{20, 20, 20} + random.offset(19.9)) * voxel_size,
            voxel_size};
}

/// The box around what `convert` makes of the eight corners of another.
template <class Convert>
std::array<Vec3, 2> around_corners(Vec3 min, Vec3 max, Convert&& convert) {
    Vec3 low = convert(min);
    Vec3 high = low;
    VoxelBox{{}, {2, 2, 2}}.for_each([&](VoxelPos corner) {
        const Vec3 p = convert(Vec3{corner.x == 0 ? min.x : max.x, corner.y == 0 ? min.y : max.y,
                                    corner.z == 0 ? min.z : max.z});
        low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
        high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
    });
    return {low, high};
}

TEST(Frame, RoundsItsSizeToWholeVoxelsAroundItsPosition) {
    const Frame frame({{5, 6, 7}}, {2.2, 2.3, 0.01}, 0.5);
    EXPECT_TRUE((frame.bounds() == VoxelBox{{-2, -2, 0}, {2, 3, 1}}));
    const Bounds bounds = frame.to_world(frame.bounds());
    EXPECT_EQ(bounds.min, (WorldPos{4, 4.75, 6.75}));
    EXPECT_EQ(bounds.max, (WorldPos{6, 7.25, 7.25}));
}

TEST(Frame, ConvertsPointsBothWays) {
    for_all_seeds(100, [](Random& random) {
        const Frame frame = any_frame(random);
        const Vec3 offset = random.offset(100);
        const WorldPos point = frame.transform().to_world(offset * frame.voxel_size());
        EXPECT_LT(length(frame.to_world(frame.centre() + offset) - point), 1e-8);
        EXPECT_LT(length(frame.to_voxels(point) - frame.centre() - offset), 1e-8);
    });
}

TEST(Frame, ConvertsABoxToTheSmallestOneAroundItsCorners) {
    for_all_seeds(100, [](Random& random) {
        const Frame frame = any_frame(random);
        const VoxelBox box = any_box(random, {}, 40);
        const auto [low, high] =
            around_corners(corner_of(box.min), corner_of(box.max),
                           [&](Vec3 p) { return frame.to_world(p) - WorldPos{}; });
        const Bounds bounds = frame.to_world(box);
        EXPECT_LT(length(bounds.min - WorldPos{} - low), 1e-8);
        EXPECT_LT(length(bounds.max - WorldPos{} - high), 1e-8);

        const auto [first, last] =
            around_corners(low, high, [&](Vec3 p) { return frame.to_voxels(WorldPos{} + p); });
        EXPECT_TRUE((frame.to_voxels(bounds) == VoxelBox{voxel_at(first), voxel_at(last) + 1}));
    });
}

TEST(Sides, HoldTheVoxelsOfTheirBoxAndAtLeastOneAtEveryLevel) {
    for_all_seeds(100, [](Random& random) {
        const VoxelBox box = any_box(random, any_position<VoxelPos>(random, 300), 40);
        EXPECT_TRUE(Sides::of(box).voxels() == box);
        for (int level = 1; level <= 8; ++level) {
            const VoxelBox coarse = Sides::of(box).coarser(level).voxels();
            EXPECT_FALSE(coarse.empty());
            EXPECT_TRUE(coarser<VoxelSpace>(box, level).contains(coarse));
        }
    });
}

TEST(Sides, RaiseEachDistanceToThatOfTheFurthestSide) {
    for_all_seeds(60, [](Random& random) {
        const Sides sides =
            Sides::of(any_box(random, {-20, -20, -20}, 80)).coarser(random.below(3));
        const VoxelBox box = any_box(random, sides.voxels().min + random.below(8), 10);
        std::vector<Steps> distances(static_cast<std::size_t>(box.count()));
        std::ranges::generate(distances, [&] { return any_steps(random); });
        std::vector<Steps> expected = distances;
        box.for_each([&](VoxelPos voxel) {
            const Vec3 below = sides.min - centre_of(voxel);
            const Vec3 above = centre_of(voxel) - sides.max;
            const double outside = std::max({below.x, below.y, below.z, above.x, above.y, above.z});
            Steps& steps = expected[box.index(voxel)];
            steps = std::max(steps, to_steps(static_cast<float>(outside)));
        });
        clip_distances(sides, box, distances.data());
        EXPECT_TRUE(distances == expected);
    });
}

}  // namespace
}  // namespace karst::test
