#include <map>
#include <numbers>

#include "core/hash.hpp"
#include "ground/voxelize.hpp"
#include "ground/winding.hpp"
#include "rules/stamps.hpp"
#include "support/property.hpp"
#include "support/vector_targets.hpp"

namespace karst::test {
namespace {

using namespace detail;
using std::numbers::pi;

/// Its voxel space is the world's.
const Frame metre_voxels({}, {512, 512, 512}, 1);

std::shared_ptr<const TriangleMesh> shared(TriangleMesh mesh) {
    return std::make_shared<const TriangleMesh>(std::move(mesh));
}

void append(TriangleMesh& mesh, const TriangleMesh& part, Vec3 centre, Vec3 size,
            bool flipped = false) {
    const auto first = static_cast<std::uint32_t>(mesh.positions.size());
    for (const Vec3 p : part.positions) {
        mesh.positions.push_back(centre + Vec3{p.x * size.x, p.y * size.y, p.z * size.z});
    }
    for (std::size_t i = 0; i < part.indices.size(); ++i) {
        mesh.indices.push_back(first + part.indices[flipped ? i + 2 - i % 3 * 2 : i]);
    }
}

std::array<Vec3, 3> corners_at(const TriangleMesh& mesh, std::size_t i) {
    return {mesh.positions[mesh.indices[i]], mesh.positions[mesh.indices[i + 1]],
            mesh.positions[mesh.indices[i + 2]]};
}

/// Without the triangles for whose centres `cut` says so.
TriangleMesh without(const TriangleMesh& mesh, const std::function<bool(Vec3)>& cut) {
    TriangleMesh rest{mesh.positions, {}};
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto [a, b, c] = corners_at(mesh, i);
        if (cut((a + b + c) / 3)) continue;
        for (std::size_t k = i; k < i + 3; ++k) rest.indices.push_back(mesh.indices[k]);
    }
    return rest;
}

double plain_winding(const TriangleMesh& mesh, Vec3 point) {
    double sum = 0;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        auto corners = corners_at(mesh, i);
        for (Vec3& corner : corners) corner = normalized(corner - point);
        const auto [a, b, c] = corners;
        sum += std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    }
    return sum / (2 * pi);
}

Stamp stamp_of(std::shared_ptr<const TriangleMesh> mesh, Vec3 size, Rotation turn = {},
               WorldPos position = {}) {
    return {std::move(mesh), position, turn * Vec3{.x = size.x}, turn * Vec3{.y = size.y},
            turn * Vec3{.z = size.z}};
}

/// Turned, moved, unevenly scaled, sheared and perhaps mirrored.
Stamp random_stamp(std::shared_ptr<const TriangleMesh> mesh, Random& random) {
    Stamp stamp =
        stamp_of(std::move(mesh), Vec3{30, 30, 30} + random.offset(12),
                 Rotation::from_degrees(random.offset(180)), WorldPos{} + random.offset(9));
    stamp.z = stamp.z + stamp.y * random.between(-1, 1) + stamp.x * random.between(-0.5, 0.5);
    stamp.y = (stamp.y + stamp.x * random.between(-1, 1)) * (random.below(2) == 0 ? 1 : -1);
    return stamp;
}

double scale_of(const Stamp& stamp) { return std::abs(dot(cross(stamp.x, stamp.y), stamp.z)); }

/// What a stamp gives an edit.
struct Imprint {
    explicit Imprint(const PlacedModel& placed)
        : box(placed.box().grown(1)), steps(static_cast<std::size_t>(box.count()), deep_air) {
        add_model(placed, box, steps.data());
    }
    explicit Imprint(const Stamp& stamp) : Imprint(must(Stamps().place(stamp, metre_voxels))) {}

    double volume() const {
        return static_cast<double>(std::ranges::count_if(steps, [](Steps s) { return s < 0; }));
    }

    /// Over the voxels for which `truth` gives a distance.
    double worst_error(const std::function<std::optional<double>(Vec3)>& truth) const {
        double worst = -1;
        box.for_each([&](VoxelPos v) {
            const std::optional<double> distance = truth(centre_of(v));
            if (!distance) return;
            const double wanted = std::clamp<double>(*distance, -band, band);
            worst = std::max(worst, std::abs(to_voxels(steps[box.index(v)]) - wanted));
        });
        EXPECT_GE(worst, 0);
        return worst;
    }

    VoxelBox box;
    std::vector<Steps> steps;
};

double box_distance(Vec3 p, Vec3 half) {
    const Vec3 d = Vec3{std::abs(p.x), std::abs(p.y), std::abs(p.z)} - half;
    return length({std::max(d.x, 0.0), std::max(d.y, 0.0), std::max(d.z, 0.0)}) +
           std::min(std::max({d.x, d.y, d.z}), 0.0);
}

TEST(Stamp, ClosedMeshesKeepTheirVolumeUnderAnyTransform) {
    for_all_seeds(8, [](Random& random) {
        const Stamp box = random_stamp(TriangleMesh::box(), random);
        EXPECT_NEAR(Imprint(box).volume() / scale_of(box), 1, 0.02);
        const Stamp ball = random_stamp(TriangleMesh::ellipsoid(), random);
        EXPECT_NEAR(Imprint(ball).volume() / scale_of(ball) / (pi / 6), 1, 0.02);
    });
}

TEST(Stamp, FacesOfASkewedBoxHaveTheDistancesOfPlanes) {
    for_all_seeds(8, [](Random& random) {
        const Stamp stamp = random_stamp(TriangleMesh::box(), random);
        const auto clear_of_edges = [&](Vec3 p) -> std::optional<double> {
            const std::array axes = {stamp.x, stamp.y, stamp.z};
            std::array<double, 3> heights{};
            for (int i = 0; i < 3; ++i) {
                const Vec3 normal = normalized(cross(axes[(i + 1) % 3], axes[(i + 2) % 3]));
                heights[i] = std::abs(dot(WorldPos{} + p - stamp.position, normal)) -
                             std::abs(dot(axes[i], normal)) / 2;
            }
            std::ranges::sort(heights);
            return heights[1] < -5 ? std::optional(heights[2]) : std::nullopt;
        };
        EXPECT_LT(Imprint(stamp).worst_error(clear_of_edges), 0.07);
    });
}

TEST(Stamp, BallIsRoundAtEverySize) {
    for (const double radius : {3.0, 11.0, 50.0}) {
        const Imprint ball(stamp_of(TriangleMesh::ellipsoid(), Vec3{2, 2, 2} * radius,
                                    Rotation::from_degrees({10, 20, 30})));
        EXPECT_LT(ball.worst_error([&](Vec3 p) { return length(p) - radius; }),
                  0.04 + 0.7 / radius);
    }
}

TEST(Stamp, BoxOnTheGridFillsExactlyItsVoxels) {
    for (const Vec3 size : {Vec3{2, 2, 2}, Vec3{10, 6, 4}, Vec3{70, 2, 54}}) {
        EXPECT_EQ(Imprint(stamp_of(TriangleMesh::box(), size)).volume(), size.x * size.y * size.z);
    }
}

TEST(Stamp, NothingButDeepAirLiesOutsideItsBox) {
    for_all_seeds(6, [](Random& random) {
        const auto mesh = random.below(2) == 0 ? TriangleMesh::box() : TriangleMesh::ellipsoid();
        PlacedModel placed = must(Stamps().place(random_stamp(mesh, random), metre_voxels));
        const VoxelBox box = placed.box();
        placed.bounds = box.grown(2);
        const Imprint wider(placed);
        const auto outside = [&](Vec3 p) {
            return box.contains(voxel_at(p)) ? std::nullopt : std::optional(2.0);
        };
        EXPECT_LT(wider.worst_error(outside), 0.15);
    });
}

TEST(Stamp, InsideOutMeshGivesTheSameSolid) {
    TriangleMesh flipped;
    append(flipped, *TriangleMesh::box(), {}, {1, 1, 1}, true);
    const Rotation turn = Rotation::from_degrees({15, 50, 5});
    EXPECT_EQ(Imprint(stamp_of(shared(flipped), {9, 14, 20}, turn)).volume(),
              Imprint(stamp_of(TriangleMesh::box(), {9, 14, 20}, turn)).volume());
}

TEST(Stamp, ShellThatFacesInwardIsACavity) {
    TriangleMesh hollow;
    append(hollow, *TriangleMesh::box(), {}, {20, 20, 20});
    append(hollow, *TriangleMesh::box(), {}, {10, 10, 10}, true);
    EXPECT_EQ(Imprint(Stamp{shared(hollow)}).volume(), 8000 - 1000);
}

TEST(Stamp, FacesInsideTheSolidLeaveNoTrace) {
    const Rotation turn = Rotation::from_degrees({25, 10, 70});
    const Vec3 half{30, 26, 26};
    // They touch, overlap or coincide, across each axis in turn, and hold a ball besides.
    for (const Vec3 shift : {Vec3{.x = 15}, Vec3{.y = 13}, Vec3{.z = 9.3}, Vec3{}}) {
        TriangleMesh mesh;
        append(mesh, *TriangleMesh::box(), shift, (half - shift) * 2);
        append(mesh, *TriangleMesh::box(), -shift, (half - shift) * 2);
        append(mesh, *TriangleMesh::ellipsoid(), {}, {30, 30, 49});
        const Imprint imprint(stamp_of(shared(mesh), {1, 1, 1}, turn));
        const auto depth = [&](Vec3 p) { return box_distance(turn.inverse() * p, half); };
        EXPECT_LT(imprint.worst_error(depth), 0.55);
        const auto deep = [&](Vec3 p) {
            return depth(p) < -2.6 ? std::optional(-2.0) : std::nullopt;
        };
        EXPECT_LT(imprint.worst_error(deep), 0.01);
    }
}

TEST(Stamp, HoleGetsAFlatLid) {
    for (const Vec3 up : {Vec3{.x = 1}, Vec3{.x = -1}, Vec3{.y = 1}, Vec3{.z = -1}}) {
        const auto bowl =
            without(*TriangleMesh::ellipsoid(), [&](Vec3 p) { return dot(p, up) > 0; });
        const Imprint imprint(stamp_of(shared(bowl), {50, 50, 50}, {}, {0.3, 0.2, 0.1}));
        EXPECT_NEAR(imprint.volume() / (pi / 12 * 50 * 50 * 50), 1, 0.025);
        const auto over_the_middle = [&](Vec3 p) {
            const double height = dot(p - Vec3{0.3, 0.2, 0.1}, up);
            return length(p) < 18 ? std::optional(height) : std::nullopt;
        };
        EXPECT_LT(imprint.worst_error(over_the_middle), 0.2);
    }
}

TEST(Stamp, SheetEnclosesNothing) {
    const auto sheet = without(*TriangleMesh::box(), [](Vec3 p) { return p.y < 0.4; });
    EXPECT_EQ(
        Imprint(stamp_of(shared(sheet), {30, 30, 30}, Rotation::from_degrees({5, 6, 7}))).volume(),
        0);
}

TEST(Stamp, LooseTrianglesWithCracksBetweenThemStillEnclose) {
    Random random(5);
    TriangleMesh soup;
    for (const std::uint32_t index : TriangleMesh::box()->indices) {
        soup.indices.push_back(static_cast<std::uint32_t>(soup.positions.size()));
        soup.positions.push_back(TriangleMesh::box()->positions[index] + random.offset(0.004));
    }
    const Stamp stamp = random_stamp(shared(soup), random);
    EXPECT_NEAR(Imprint(stamp).volume() / scale_of(stamp), 1, 0.02);
}

TEST(Voxelize, InsideIsWhereThePlainWindingNumberIsBeyondAHalf) {
    for_all_seeds(12, [](Random& random) {
        // Whole coordinates put many edges exactly on rows.
        const bool whole = random.below(2) == 0;
        TriangleMesh mesh;
        for (int i = 0; i < 12; ++i) {
            const Vec3 p = random.offset(whole ? 3 : 14);
            mesh.positions.push_back(whole ? corner_of(voxel_at(p)) * 4 : p);
        }
        for (int i = 0; i < 3 * 20; ++i) mesh.indices.push_back(random.below(12));
        const Model model(must(voxelize(mesh, {}, 3)));
        // The voxelizer moves whole coordinates by this much, which decides samples on a face.
        const Vec3 nudge = Vec3{1, 1, 1} / 2048;
        int wrong = 0;
        VoxelBox{{-9, -9, -9}, {9, 9, 9}}.for_each([&](VoxelPos v) {
            const double distance = model.sample(corner_of(v)).distance;
            const Vec3 point = corner_of(v) - nudge;
            const double winding = plain_winding(mesh, point);
            const double excess = std::abs(winding) - 0.5;
            // On a face or an edge that lies along the nudge, the winding number has no value.
            const bool on_face = std::ranges::any_of(all_ways, [&](AxisStep way) {
                const Vec3 beside = point + corner_of(way.from(VoxelPos{})) * 1e-5;
                return std::abs(plain_winding(mesh, beside) - winding) > 0.25;
            });
            const bool clear = std::abs(distance) > 0.01 && std::abs(excess) > 0.02 && !on_face;
            wrong += clear && (distance < 0) != (excess > 0) ? 1 : 0;
        });
        EXPECT_EQ(wrong, 0);
    });
}

TEST(Voxelize, FarGroupsOfRimEdgesWindAsTheirEdgesDo) {
    const auto cap = without(*TriangleMesh::ellipsoid(), [](Vec3 p) { return p.x + p.y < 0.55; });
    const Affine to_grid{{.x = 40}, {.y = 40}, {.z = 40}};
    const RimTree rim(GridMesh(cap, to_grid));
    Random random(3);
    for (int i = 0; i < 100; ++i) {
        // No row crosses the cap before this point, so the rim's part is all of it.
        const Vec3 point = corner_of(voxel_at(Vec3{-28, 0, 0} + random.offset(28)));
        EXPECT_NEAR(rim_winding(rim, point).value, plain_winding(cap, point / 40), 5e-4);
    }
}

TEST(Voxelize, GivesTheSameBitsEverywhere) {
    TriangleMesh mesh = without(*TriangleMesh::ellipsoid(), [](Vec3 p) { return p.x + p.y > 0.4; });
    append(mesh, *TriangleMesh::box(), {0.1, -0.3, 0.2}, {0.5, 0.9, 0.4});
    const Stamp stamp = stamp_of(shared(mesh), {21, 30, 17}, Rotation::from_degrees({5, 60, 7}));
    for_each_vector_target([&] {
        std::uint64_t hash = 0;
        const Imprint imprint(stamp);
        for (const Steps steps : imprint.steps) hash = combine(hash, steps);
        EXPECT_EQ(hash, 6131944623692348290U);
    });
}

TEST(Stamps, MovingTurningOrMirroringNeedsNoNewModel) {
    Stamps stamps;
    const auto model_of = [&](const Stamp& stamp) {
        return must(stamps.place(stamp, metre_voxels)).model;
    };
    const auto mesh = TriangleMesh::box();
    const auto first = model_of(stamp_of(mesh, {8, 16, 4}));
    EXPECT_EQ(model_of(stamp_of(mesh, {8, 16, 4}, Rotation::from_degrees({9, 80, 3}), {5, 6.1, 7})),
              first);
    EXPECT_EQ(model_of(stamp_of(mesh, {-8.3, 15.5, 4})), first);
    EXPECT_NE(model_of(stamp_of(mesh, {8, 16, 5})), first);
    EXPECT_NE(model_of(stamp_of(shared(*mesh), {8, 16, 4})), first);
    EXPECT_EQ(model_of(stamp_of(mesh, {8, 16, 4})), first);
}

TEST(Stamps, ResultDoesNotDependOnWhatIsKept) {
    Stamps stamps;
    for (double size = 10; size < 13; size += 0.4) {
        const Stamp stamp =
            stamp_of(TriangleMesh::box(), {size, 9, 8}, Rotation::about({1, 2, 3}, size));
        EXPECT_EQ(Imprint(must(stamps.place(stamp, metre_voxels))).steps, Imprint(stamp).steps);
    }
}

TEST(Stamps, KeepsWithinItsBytesAndForgetsDeadMeshes) {
    constexpr std::size_t limit = 2 << 20;
    Stamps stamps(limit);
    auto mesh = shared(*TriangleMesh::box());
    std::weak_ptr<const Model> last;
    for (double size = 10; size < 60; size *= 1.2) {
        last = must(stamps.place(stamp_of(mesh, {size, size, size}), metre_voxels)).model;
        EXPECT_LE(stamps.bytes(), limit);
    }
    EXPECT_FALSE(last.expired());
    mesh.reset();
    must(stamps.place(Stamp{TriangleMesh::box()}, metre_voxels));
    EXPECT_TRUE(last.expired());
}

TEST(Stamps, GivesTheBoxOfAHugeStampWithoutVoxelizing) {
    Stamps stamps;
    const Stamp huge =
        stamp_of(TriangleMesh::ellipsoid(), {5000, 5000, 5000}, Rotation::about({1, 1, 0}, 45));
    EXPECT_NEAR(must(stamps.box_of(huge, metre_voxels)).size().x, 5004, 1);
    EXPECT_TRUE(fails(stamps.place(huge, metre_voxels), ErrorCode::too_large, "1073741824"));
    EXPECT_EQ(stamps.bytes(), 0U);
}

TEST(Stamps, SpeckOrCollapsedMeshIsHarmless) {
    EXPECT_EQ(Imprint(stamp_of(TriangleMesh::box(), {1e-90, 1e-9, 1e-30})).volume(), 0);
    EXPECT_EQ(Imprint(Stamp{shared({{{1, 2, 3}}, {0, 0, 0}})}).volume(), 0);
}

TEST(Stamps, NamesWhatIsWrong) {
    const auto refused = [](const Stamp& stamp, std::string_view words) {
        return fails(Stamps().box_of(stamp, metre_voxels), ErrorCode::invalid_argument, words);
    };
    const auto box = TriangleMesh::box();
    const double nan = std::nan("");
    EXPECT_TRUE(refused({}, "no mesh"));
    EXPECT_TRUE(refused({shared({})}, "no triangles"));
    EXPECT_TRUE(refused({box, {nan, 0, 0}}, "position"));
    EXPECT_TRUE(refused({.mesh = box, .y = {}}, "the stamp's y is (0, 0, 0)"));
    EXPECT_TRUE(refused({.mesh = box, .z = {HUGE_VAL, 0, 0}}, "the stamp's z"));
    EXPECT_TRUE(refused({.mesh = box, .z = {1, 1, 0}}, "one plane"));
    EXPECT_TRUE(refused({shared({{{}, {}}, {0, 1}})}, "2 indices"));
    EXPECT_TRUE(refused({shared({{{}, {}}, {0, 1, 1, 0, 1, 2}})}, "triangle 1 has the index 2"));
    EXPECT_TRUE(refused({shared({{{}, {0, nan, 0}}, {0, 1, 1}})}, "position 1 has the coordinate"));
}

}  // namespace
}  // namespace karst::test
