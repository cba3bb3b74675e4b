#include <set>

#include "support/meshes.hpp"
#include "support/property.hpp"

namespace karst::test {
namespace {

constexpr double rim_voxel = 0.05;

/// In voxels, and negative inside.
using TrueDistance = std::function<double(WorldPos)>;

TrueDistance to_ball(const Sphere& ball) {
    return [=](WorldPos at) { return (length(at - ball.centre) - ball.radius) / rim_voxel; };
}
double to_column(WorldPos at) { return (std::hypot(at.x, at.z) - 0.5) / rim_voxel; }
double to_top(WorldPos at) { return (at.y - 0.6) / rim_voxel; }

Vec3 true_normal(const TrueDistance& distance, WorldPos at) {
    const auto rise = [&](Vec3 way) { return distance(at + way) - distance(at - way); };
    return {rise({1e-4, 0, 0}), rise({0, 1e-4, 0}), rise({0, 0, 1e-4})};
}

VolumeDef small_object(BlockShape shape, Vec3 size) {
    return {.name = "object",
            .base = Block{shape},
            .size = size,
            .voxel_size = rim_voxel,
            .object = Object{}};
}

struct DrawnCorner {
    WorldPos place;
    Vec3 normal;
    bool is_cut;
};

/// Three for each triangle.
std::vector<DrawnCorner> corners_on(const Screen& screen) {
    std::vector<DrawnCorner> corners;
    for (const auto& [id, piece] : screen.pieces()) {
        const Mesh& mesh = piece.mesh;
        for (const Section& section : mesh.sections) {
            for (const auto i : mesh.indices.subspan(section.first_index, section.index_count)) {
                corners.push_back({piece.transform.to_world(widened(mesh.positions[i])),
                                   widened(mesh.normals[i]), section.finish == 1});
            }
        }
    }
    return corners;
}

/// The places that both the outside and the cut have.
std::vector<WorldPos> outline_of(const std::vector<DrawnCorner>& corners) {
    const auto key = [](WorldPos at) {
        const Vec3 steps = (at - WorldPos{}) / rim_voxel * 256;
        return std::array{std::lround(steps.x), std::lround(steps.y), std::lround(steps.z)};
    };
    std::set<std::array<long, 3>> outside;
    for (const DrawnCorner& corner : corners) {
        if (!corner.is_cut) outside.insert(key(corner.place));
    }
    std::vector<WorldPos> outline;
    for (const DrawnCorner& corner : corners) {
        if (corner.is_cut && outside.erase(key(corner.place)) > 0) outline.push_back(corner.place);
    }
    return outline;
}

/// In voxels: how far the worst of the places is from either surface.
double worst_miss(std::span<const WorldPos> places, const TrueDistance& a, const TrueDistance& b) {
    double worst = 0;
    for (const WorldPos at : places) worst = std::max({worst, std::abs(a(at)), std::abs(b(at))});
    return worst;
}

/// The pieces are made before the dig, so those that it fails to make again would show.
Screen carved(const VolumeDef& def, const Sphere& ball) {
    World world = make_world(def);
    Screen screen;
    screen.finish(world);
    dig(world, ball.centre, ball.radius);
    screen.finish(world);
    return screen;
}

void expect_clean_rim(const Screen& screen, const TrueDistance& outside, const Sphere& ball) {
    EXPECT_EQ(open_edges(screen.joined()), 0U);
    const std::vector<DrawnCorner> corners = corners_on(screen);
    const std::vector<WorldPos> outline = outline_of(corners);
    EXPECT_GT(outline.size(), 24U);
    EXPECT_LT(worst_miss(outline, outside, to_ball(ball)), 0.35);
    double misses = 0;
    for (const WorldPos& at : outline) misses += worst_miss({&at, 1}, outside, to_ball(ball));
    EXPECT_LT(misses / static_cast<double>(outline.size()), 0.06);
    // A sliver along the rim has no area to show its normals on.
    double area = 0, speckled = 0;
    for (std::size_t i = 0; i < corners.size(); ++i) {
        const auto& [place, normal, is_cut] = corners[i];
        if (std::abs(to_ball(ball)(place)) > 1 || std::abs(outside(place)) > 1) continue;
        const DrawnCorner* const first = &corners[i - i % 3];
        const double own =
            length(cross(first[1].place - first->place, first[2].place - first->place));
        const Vec3 right = is_cut ? ball.centre - place : true_normal(outside, place);
        area += own;
        speckled += degrees_between(normal, right) > 15 ? own : 0;
    }
    EXPECT_LT(speckled, 0.02 * area);
}

TEST(Rims, OfACutInAWallLieOnTheTrueCircle) {
    for_all_seeds(12, [](Random& random) {
        // From a dish to a hole whose rim overhangs.
        const Sphere ball{WorldPos{0, 0.6 + random.between(-0.15, 0.2), 0} + random.offset(0.03),
                          random.between(0.33, 0.45)};
        expect_clean_rim(carved(small_object(BlockShape::box, {1.4, 1.2, 1.4}), ball), to_top,
                         ball);
    });
}

TEST(Rims, OfACutInAColumnLieOnTheTrueCurve) {
    for_all_seeds(12, [](Random& random) {
        const Vec3 out = Rotation::about({0, 1, 0}, random.between(0, 360)) * Vec3{.x = 0.55};
        const Sphere ball{WorldPos{} + out + random.offset(0.05), random.between(0.3, 0.4)};
        expect_clean_rim(carved(small_object(BlockShape::cylinder, {1, 1.2, 1}), ball), to_column,
                         ball);
    });
}

TEST(Rims, OfAShallowCutWithNoEdgeAreStillRound) {
    for (const MeshStyle& style : {MeshStyle{}, {.sharpness = 0}, {Style::smooth}}) {
        VolumeDef def = small_object(BlockShape::box, {1.4, 1.2, 1.4});
        def.style = style;
        const Sphere ball{{0.01, 2.55, 0.02}, 2};
        const Screen screen = carved(def, ball);
        EXPECT_EQ(open_edges(screen.joined()), 0U);
        std::vector<double> radii;
        for (const WorldPos at : outline_of(corners_on(screen)))
            radii.push_back(std::hypot(at.x - ball.centre.x, at.z - ball.centre.z) / rim_voxel);
        ASSERT_GT(radii.size(), 40U);
        EXPECT_LT(std::ranges::max(radii) - std::ranges::min(radii), 0.3);
    }
}

TEST(Rims, OfAnUncutCylinderAreACircleBetweenAFlatTopAndARoundSide) {
    World world = make_world(small_object(BlockShape::cylinder, {1, 1.2, 1}));
    Screen screen;
    screen.finish(world);
    EXPECT_EQ(open_edges(screen.joined()), 0U);
    std::vector<WorldPos> rim;
    for (const auto& [place, normal, is_cut] : corners_on(screen)) {
        ASSERT_FALSE(is_cut);
        if (place.y < 0) continue;
        const TrueDistance own = normal.y > 0.5 ? to_top : to_column;
        ASSERT_LT(std::abs(own(place)), 0.1);
        ASSERT_LT(degrees_between(normal, true_normal(own, place)), 8);
        if (to_top(place) > -0.2 && to_column(place) > -0.2) rim.push_back(place);
    }
    EXPECT_GT(rim.size(), 200U);
}

TEST(Rims, ATurnedBoxFromAModelHasFlatFaces) {
    const Rotation turn = Rotation::from_degrees({20, 35, 10});
    auto mesh = std::make_shared<TriangleMesh>(*TriangleMesh::box());
    for (Vec3& corner : mesh->positions) corner = turn * corner;
    VolumeDef def = small_object(BlockShape::box, {1, 1, 1});
    def.base = MeshSolid{.mesh = mesh};
    World world = make_world(def);
    Screen screen;
    screen.finish(world);
    EXPECT_EQ(open_edges(screen.joined()), 0U);
    const std::vector<DrawnCorner> corners = corners_on(screen);
    const auto is_off = [&](const DrawnCorner& corner) {
        const Vec3 own = turn.inverse() * corner.normal;
        return std::max({std::abs(own.x), std::abs(own.y), std::abs(own.z)}) < 0.98;
    };
    EXPECT_LT(std::ranges::count_if(corners, is_off), std::ssize(corners) / 100);
}

TEST(Rims, ABallOfFewVoxelsGainsNoEdges) {
    for (const double voxels : {7, 10, 16}) {
        World world = make_world(
            small_object(BlockShape::ellipsoid, Vec3{1, 1.3, 0.9} * (voxels * rim_voxel)));
        Screen screen;
        screen.finish(world);
        EXPECT_LT(screen.worst_normal_gap(), 1e-3) << voxels;
    }
}

TEST(Rims, TheRoundedEdgeOfAThinEllipsoidStaysRound) {
    World world = make_world(small_object(BlockShape::ellipsoid, Vec3{6.3, 24, 14} * rim_voxel));
    Screen screen;
    screen.finish(world);
    EXPECT_LT(screen.worst_normal_gap(), 1e-3);
}

TEST(Rims, AnObjectAndItsFragmentsStayClosedWhateverCarvesThem) {
    for_all_seeds(4, [](Random& random) {
        VolumeDef def = small_object(static_cast<BlockShape>(random.below(3)), {1.6, 1.6, 1});
        def.rotation = Rotation::from_degrees(random.offset(90));
        World world = make_world(def);
        Screen screen;
        for (int i = 0; i < 10; ++i) {
            const WorldPos at = WorldPos{} + random.offset(0.7);
            const Box blade{at, {2, 0.2, 1}, Rotation::from_degrees(random.offset(90))};
            const Sphere ball{at, random.between(0.05, 0.4)};
            must(world.edit(Dig{{i % 3 == 0 ? Shape{blade} : Shape{ball}}}));
            screen.finish(world);
        }
        EXPECT_EQ(open_edges(screen.joined()), 0U);
    });
}

}  // namespace
}  // namespace karst::test
