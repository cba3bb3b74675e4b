#include "field/solid.hpp"

#include "field/grid.hpp"
#include "field/random_voxels.hpp"
#include "support/vector_targets.hpp"

namespace karst::test {
namespace {

using namespace detail;
using SolidKind = Solid::Kind;

Solid any_solid(Random& random, SolidKind kind) {
    const double radius = random.between(0.3, 7);
    Vec3 half{radius, random.between(0.3, 7), radius};
    if (kind == SolidKind::box || kind == SolidKind::ellipsoid) half.z = random.between(0.3, 7);
    if (kind == SolidKind::sphere) half.y = radius;
    return Solid::of(kind, random.offset(20), half,
                     random.below(3) == 0 ? Rotation{} : any_rotation(random));
}

Solid any_solid(Random& random) {
    const std::array kinds = {SolidKind::sphere, SolidKind::ellipsoid, SolidKind::box,
                              SolidKind::cylinder, SolidKind::capsule};
    return any_solid(random, kinds[random.below(5)]);
}

/// The distances of the solid alone in a box.
std::vector<Steps> drawn(const Solid& solid, const VoxelBox& box) {
    const auto count = static_cast<std::size_t>(box.count());
    std::vector<Steps> distances(count + GridView::slack, deep_air);
    add_solid(solid, box, distances.data());
    distances.resize(count);
    return distances;
}

Vec3 in_own_space(const Solid& solid, VoxelPos voxel) {
    return solid.rotation().inverse() * (centre_of(voxel) - solid.centre_in_voxels());
}

/// In voxels. Outside an edge it is the distance to the further face, which keeps the edge sharp.
double plain_distance(const Solid& solid, VoxelPos voxel) {
    const Vec3 p = in_own_space(solid, voxel);
    const Vec3 half = solid.half_size_in_voxels();
    const double past_end = std::abs(p.y) - half.y;
    if (solid.kind == SolidKind::sphere) return length(p) - half.x;
    if (solid.kind == SolidKind::capsule)
        return length({p.x, std::max(0.0, past_end), p.z}) - half.x;
    if (solid.kind == SolidKind::cylinder)
        return std::max(length({p.x, 0, p.z}) - half.x, past_end);
    return std::max({std::abs(p.x) - half.x, past_end, std::abs(p.z) - half.z});
}

TEST(Solid, HasTheDistancesOfItsFormulaAlsoOutsideItsBox) {
    for_all_seeds(15, [](Random& random) {
        for (const SolidKind kind :
             {SolidKind::sphere, SolidKind::box, SolidKind::cylinder, SolidKind::capsule}) {
            const Solid solid = any_solid(random, kind);
            const VoxelBox box = solid.box().grown(2);
            const std::vector<Steps> distances = drawn(solid, box);
            double worst = 0;
            box.for_each([&](VoxelPos voxel) {
                const double expected =
                    std::clamp<double>(plain_distance(solid, voxel), -band, band);
                worst =
                    std::max(worst, std::abs(to_voxels(distances[box.index(voxel)]) - expected));
            });
            EXPECT_LT(worst, 0.51 / steps_per_voxel) << "kind " << static_cast<int>(kind);
        }
    });
}

TEST(Solid, AnEllipsoidHoldsTheVoxelsOfItsEquation) {
    for_all_seeds(20, [](Random& random) {
        const Solid solid = any_solid(random, SolidKind::ellipsoid);
        const Vec3 half = solid.half_size_in_voxels();
        const VoxelBox box = solid.box().grown(1);
        const std::vector<Steps> distances = drawn(solid, box);
        int wrong = 0;
        box.for_each([&](VoxelPos voxel) {
            const Vec3 p = in_own_space(solid, voxel);
            const double size = length({p.x / half.x, p.y / half.y, p.z / half.z});
            const bool is_rock = distances[box.index(voxel)] < 0;
            wrong += std::abs(size - 1) > 1e-4 && is_rock != (size < 1) ? 1 : 0;
        });
        EXPECT_EQ(wrong, 0);
    });
}

TEST(Solid, LowersTheDistancesOfAnyBoxAndTouchesNothingAfterThem) {
    for_all_seeds(50, [](Random& random) {
        const Solid solid = any_solid(random);
        const VoxelBox box = any_box(random, voxel_at(solid.centre_in_voxels()) - 4, 19);
        const VoxelBox whole = box | solid.box();
        const std::vector<Steps> alone = drawn(solid, whole);
        std::vector<Steps> distances(static_cast<std::size_t>(box.count()) + GridView::slack);
        std::ranges::generate(distances, [&] { return any_steps(random); });
        std::vector<Steps> expected = distances;
        box.for_each([&](VoxelPos voxel) {
            Steps& steps = expected[box.index(voxel)];
            steps = std::min(steps, alone[whole.index(voxel)]);
        });
        add_solid(solid, box, distances.data());
        EXPECT_TRUE(distances == expected);
    });
}

TEST(Solid, HasTheSameBitsFarFromTheOriginAndOnEveryVectorTarget) {
    for_all_seeds(20, [](Random& random) {
        const Solid solid = any_solid(random);
        const auto shift = any_position<VoxelPos>(random, 1 << 24);
        Solid far = solid;
        for (int axis = 0; axis < 3; ++axis) far.centre[axis] += shift[axis] * Solid::unit;
        const VoxelBox box = solid.box();
        const std::vector<Steps> expected = drawn(solid, box);
        for_each_vector_target(
            [&] { EXPECT_TRUE(drawn(far, {box.min + shift, box.max + shift}) == expected); });
    });
}

TEST(Solid, RoundsLengthsToItsUnitAndNeverToNothing) {
    const Solid solid = Solid::of(SolidKind::box, {0.0004, -0.0006, -1e30}, {0, 1.5, 1e30});
    EXPECT_THAT(solid.centre, testing::ElementsAre(0, -1, -Solid::max_length));
    EXPECT_THAT(solid.half_size, testing::ElementsAre(1, 1536, Solid::max_length));
}

}  // namespace
}  // namespace karst::test
