#include <karst/copy_ground.hpp>

#include "support/worlds.hpp"

namespace karst::test {
namespace {

constexpr Bounds field{{1000, 0, -20}, {1016, 0, -8}};

double waves(double x, double z) { return 3000 + 2 * std::sin(x / 4) * std::cos(z / 3); }

/// A roof with a ridge across the field at an angle.
double roof(double x, double z) { return 5 - 0.1 * std::abs((x - 1000) / 4 - (z + 20) / 3) * 3; }

TriangleMesh roof_mesh() {
    TriangleMesh mesh{.indices = {0, 1, 3, 0, 2, 3}};
    for (const double z : {field.min.z, field.max.z}) {
        for (const double x : {field.min.x, field.max.x})
            mesh.positions.push_back({x, roof(x, z), z});
    }
    return mesh;
}

double worst_miss(const CopiedGround& copy, double (*height)(double, double)) {
    const World world = make_world(copy.volume);
    const double margin = 1.5 * copy.volume.voxel_size;
    Random random(1);
    double worst = 0;
    for (int i = 0; i < 3000; ++i) {
        const double x = random.between(field.min.x + margin, field.max.x - margin);
        const double z = random.between(field.min.z + margin, field.max.z - margin);
        worst = std::max(worst, std::abs(ground_height(world, x, z) - height(x, z)));
    }
    return worst;
}

TEST(CopyGround, HeightsAreCopiedWithinTwoCentimetres) {
    const CopiedGround copy = must(copy_ground(waves, {.area = field}));
    EXPECT_LE(worst_miss(copy, waves), copy.error);
    EXPECT_LE(copy.error, 0.02);
}

TEST(CopyGround, ACreaseGetsVoxelsThatAreFineEnoughAndAPlaneKeepsItsOwn) {
    const CopiedGround copy = must(copy_ground(roof_mesh()));
    EXPECT_LT(copy.volume.voxel_size, 0.5);
    EXPECT_LE(worst_miss(copy, roof), std::min(copy.error, 0.02));

    const auto plane = [](double x, double z) { return 0.3 * x - 0.2 * z; };
    const CopiedGround coarse = must(copy_ground(plane, {.area = field}));
    EXPECT_EQ(coarse.volume.voxel_size, 0.5);
    EXPECT_LE(worst_miss(coarse, plane), 0.02);
}

TEST(CopyGround, ACliffThatNoVoxelHoldsIsReported) {
    const CopiedGround copy =
        must(copy_ground([](double x, double) { return x > 1008.1 ? 4 : 0; }, {.area = field}));
    EXPECT_EQ(copy.volume.voxel_size, 0.125);
    EXPECT_GT(copy.error, 1);
}

TEST(CopyGround, ItTakesTheHighestTrianglesAndLeavesGapsEmpty) {
    TriangleMesh mesh = *TriangleMesh::box();
    for (Vec3& position : mesh.positions) position = position * 8;
    const CopiedGround copy = must(
        copy_ground(mesh, {.area = Bounds{{-8, 0, -8}, {8, 0, 8}}, .headroom = 10, .depth = 5}));
    const World world = make_world(copy.volume);
    EXPECT_NEAR(ground_height(world, 2, -3), 4, 0.02);
    EXPECT_FALSE(must(world.ground_height(6, 0)));
    EXPECT_NEAR(world.volumes()[0].bounds().max.y, 14, 0.5);
    EXPECT_NEAR(world.volumes()[0].bounds().min.y, -1, 1e-6);
}

TEST(CopyGround, ProgressRisesToOneAndCanCancel) {
    std::vector<double> shares;
    std::size_t allowed = SIZE_MAX;
    const CopyGroundDef def{.area = field, .progress = [&](double share) {
                                shares.push_back(share);
                                return shares.size() < allowed;
                            }};
    must(copy_ground(waves, def));
    EXPECT_TRUE(std::ranges::is_sorted(shares));
    EXPECT_EQ(shares.front(), 0);
    EXPECT_EQ(shares.back(), 1);
    allowed = 2;
    for (const bool of_mesh : {false, true}) {
        shares.clear();
        EXPECT_TRUE(fails(of_mesh ? copy_ground(roof_mesh(), def) : copy_ground(waves, def),
                          ErrorCode::not_allowed, "cancelled"));
        EXPECT_EQ(shares.size(), allowed);
    }
}

TEST(CopyGround, BadInputIsRefusedWithItsCause) {
    using enum ErrorCode;
    EXPECT_TRUE(fails(copy_ground(waves, {}), invalid_argument, "an area"));
    EXPECT_TRUE(fails(copy_ground(waves, {.area = Bounds{}}), invalid_argument, "along X"));
    EXPECT_TRUE(fails(copy_ground(waves, {.area = Bounds{{}, {1e5, 0, 1e5}}}), too_large, "8192"));
    EXPECT_TRUE(fails(copy_ground(waves, {.area = field, .voxel_size = 0}), invalid_argument,
                      "voxel_size"));
    EXPECT_TRUE(fails(copy_ground([](double, double) { return NAN; }, {.area = field}),
                      invalid_argument, "no ground"));
    EXPECT_TRUE(fails(copy_ground([](double, double) { return INFINITY; }, {.area = field}),
                      invalid_argument, "inf"));
    EXPECT_TRUE(fails(copy_ground(TriangleMesh{.indices = {0, 1, 2}}), invalid_argument, "index"));
}

}  // namespace
}  // namespace karst::test
