#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>

#include "support/worlds.hpp"

namespace karst::test {
namespace {

constexpr std::array all_brushes = {Brush::raise, Brush::lower,  Brush::smooth, Brush::flatten,
                                    Brush::noise, Brush::ramp,   Brush::amount, Brush::erode,
                                    Brush::slump, Brush::terrace};

/// Flat ground of `fill` under `layers`.
World ground_of(const std::string& fill, std::vector<Layer> layers = {}) {
    VolumeDef def = flat_ground();
    def.base = Terrain{.layers = std::move(layers)};
    def.fill = fill;
    return must(World::create({.materials = {{.name = "bedrock", .hardness = 0},
                                             {.name = "dirt"},
                                             {.name = "clay"},
                                             {.name = "granite", .hardness = 4}},
                               .volumes = {def}}));
}

void stroke(World& world, const Sculpt& sculpt, int times = 1) {
    for (int i = 0; i < times; ++i) must(world.edit(sculpt));
}

/// The heights of the ground under 33 points from `from` to `to`.
std::vector<double> profile(const World& world, WorldPos from, WorldPos to) {
    std::vector<double> heights;
    for (int i = 0; i <= 32; ++i) {
        const Ray down{.origin = from + (to - from) * (i / 32.0)};
        heights.push_back(must(world.ray(down)).value().point.y);
    }
    return heights;
}

double spread_of(const std::vector<double>& heights) {
    return std::ranges::max(heights) - std::ranges::min(heights);
}

/// The sum of the changes of slope.
double bends_of(const std::vector<double>& heights) {
    double sum = 0;
    for (std::size_t i = 2; i < heights.size(); ++i) {
        sum += std::abs(heights[i] - 2 * heights[i - 1] + heights[i - 2]);
    }
    return sum;
}

/// Whether each voxel of half a metre in a box is solid.
class Solids {
public:
    Solids(const World& world, WorldPos corner, std::array<int, 3> sides)
        : corner_(corner), sides_(sides) {
        for (int i = 0; i < sides[0] * sides[1] * sides[2]; ++i) {
            solid_.push_back(is_solid(world, centre(i)));
        }
    }

    int size() const { return static_cast<int>(solid_.size()); }
    bool operator[](int i) const { return solid_[i]; }
    WorldPos centre(int i) const {
        const int row = i / sides_[0];
        const int slab = row / sides_[1];
        return corner_ + Vec3{i % sides_[0] + 0.5, row % sides_[1] + 0.5, slab + 0.5} / 2;
    }

    /// The bodies of rock and of air. The box has the same voxels all around its four sides.
    int count_bodies() const {
        std::vector<bool> seen(solid_.size());
        int bodies = 0;
        for (int first = 0; first < size(); ++first) {
            bodies += seen[first] ? 0 : 1;
            for (std::vector open{first}; !open.empty();) {
                const int i = open.back();
                open.pop_back();
                if (i < 0 || i >= size() || seen[i] || solid_[i] != solid_[first]) continue;
                seen[i] = true;
                for (const int step : {1, sides_[0], sides_[0] * sides_[1]}) {
                    open.insert(open.end(), {i - step, i + step});
                }
            }
        }
        return bodies;
    }

private:
    WorldPos corner_;
    std::array<int, 3> sides_;
    std::vector<bool> solid_;
};

double cosine_falloff(double part) {
    return part < 1 ? (1 + std::cos(std::numbers::pi * part)) / 2 : 0;
}

TEST(Brushes, RaiseAndLowerMoveTheGroundByTheirStrengthTimesTheFalloff) {
    for (const Brush brush : {Brush::raise, Brush::lower}) {
        const double sign = brush == Brush::raise ? 1 : -1;
        World soft = ground_of("dirt");
        World hard = ground_of("dirt");
        stroke(soft, {.brush = brush, .radius = 4, .strength = 1.5});
        stroke(hard, {.brush = brush, .radius = 4, .strength = 1.5, .falloff = 0});
        for (const double x : {0.0, 1.0, 2.0, 3.0, 5.0}) {
            EXPECT_NEAR(ground_height(soft, x, 0), sign * 1.5 * cosine_falloff(x / 4), 0.06) << x;
            EXPECT_NEAR(ground_height(hard, x, 0), x < 4 ? sign * 1.5 : 0, 0.06) << x;
        }
    }
}

TEST(Brushes, UpIsTheWorldsInATurnedVolume) {
    VolumeDef def = flat_ground({32, 32, 32});
    def.rotation = Rotation::from_degrees({25, 40, -15});
    World world = make_world(def);
    const double before = ground_height(world, 1, 1);
    stroke(world, {.radius = 4, .strength = 1, .falloff = 0.3});
    EXPECT_NEAR(ground_height(world, 1, 1) - before, 1, 0.06);
    stroke(world, {.brush = Brush::flatten, .radius = 4, .strength = 4, .falloff = 0.3});
    EXPECT_THAT(profile(world, {-2, 5, 0}, {2, 5, 0}), testing::Each(testing::DoubleNear(0, 0.02)));
}

TEST(Brushes, FlattenReachesTheAimedPlaneOrTheLockedHeight) {
    World world = ground_of("dirt");
    Sculpt flatten{.brush = Brush::flatten, .centre = {0, 0.3, 0}, .radius = 4, .falloff = 0.3};
    flatten.normal = {-1, 4, 0};
    stroke(world, flatten, 4);
    for (const double x : {-2.0, 0.0, 2.0}) {
        EXPECT_NEAR(ground_height(world, x, 1), 0.3 + x / 4, 0.02);
    }
    flatten.height = 1.1;
    stroke(world, flatten, 4);
    for (const double x : {-2.0, 0.0, 2.0}) EXPECT_NEAR(ground_height(world, x, 1), 1.1, 0.02);
}

TEST(Brushes, ARampCutsAndFillsBetweenItsEnds) {
    World world = ground_of("dirt");
    const Sculpt ramp{
        .brush = Brush::ramp, .centre = {-6, -2, -3}, .falloff = 0.3, .end = {6, 4, 3}};
    stroke(world, ramp, 12);
    for (const double x : {-5.0, -2.0, 1.0, 5.0}) {
        EXPECT_NEAR(ground_height(world, x, x / 2), 1 + x / 2, 0.03);
        EXPECT_NEAR(ground_height(world, x, x / 2 + 3.5), 0, 0.01);
    }
}

TEST(Brushes, NoiseRoughensByItsSeedAndSmoothEvensItOut) {
    Sculpt noise{.brush = Brush::noise, .radius = 8, .falloff = 0.2};
    World world = ground_of("dirt");
    stroke(world, noise);
    World other = ground_of("dirt");
    noise.seed = 1;
    stroke(other, noise);
    EXPECT_NE(world.hash(), other.hash());

    const std::vector rough = profile(world, {-4, 5, 0}, {4, 5, 0});
    EXPECT_GT(spread_of(rough), 0.3);
    EXPECT_THAT(rough, testing::Each(testing::DoubleNear(0, noise.strength + 0.02)));
    stroke(world, {.brush = Brush::smooth, .radius = 9, .strength = 1, .falloff = 0.2}, 10);
    EXPECT_LT(bends_of(profile(world, {-4, 5, 0}, {4, 5, 0})), bends_of(rough) / 4);
}

TEST(Brushes, SmoothLeavesFlatGroundAsItIs) {
    World world = ground_of("dirt");
    EXPECT_FALSE(
        must(world.edit(Sculpt{.brush = Brush::smooth, .radius = 5, .strength = 9})).changed);
}

TEST(Brushes, AnAmountWorksFarFromAnySurfaceAndEndsAsItsSphere) {
    World sculpted = ground_of("dirt");
    World dug = ground_of("dirt");
    Sculpt amount{.brush = Brush::amount, .centre = {0, -8, 0}, .strength = -4, .falloff = 0};
    EXPECT_EQ(total_voxels(must(sculpted.edit(amount)).dug),
              total_voxels(dig(dug, {0, -8, 0}, 2).dug));
    amount.centre = {0, 1, 0};
    amount.strength = 4;
    EXPECT_EQ(total_voxels(must(sculpted.edit(amount)).built, "dirt"),
              total_voxels(build(dug, {0, 1, 0}, 2, "dirt").built));
}

TEST(Brushes, NewRockIsTheBrushsOrThatBesideItButNeverBedrock) {
    const auto built_on = [](const std::string& ground, const std::string& material) {
        World world = ground_of(ground);
        const Sculpt heap{
            .brush = Brush::amount, .strength = 2, .falloff = 0, .material = material};
        const Amounts built = must(world.edit(heap)).built;
        return built.size() == 1 ? built[0].name : "";
    };
    EXPECT_EQ(built_on("clay", ""), "clay");
    EXPECT_EQ(built_on("clay", "granite"), "granite");
    EXPECT_EQ(built_on("bedrock", ""), "dirt");
}

TEST(Brushes, AHeldBrushGivesTheSameVoxelsAtAnyFrameRate) {
    for (const Brush brush : all_brushes) {
        const auto hash_at = [&](int frames) {
            World world = ground_of("granite", {{"dirt", 1}});
            dig(world, {1, 0, 0}, 1.5);
            const std::uint64_t before = world.hash();
            // At 17 m a second a step is several passes.
            for (const double strength : {0.7, 17.0}) {
                const Sculpt held{
                    .brush = brush, .strength = strength, .held = 1.0 / frames, .end = {3, 1, 0}};
                stroke(world, held, frames);
            }
            EXPECT_NE(world.hash(), before);
            return world.hash();
        };
        const std::uint64_t expected = hash_at(1);
        for (const int frames : {7, 30, 60, 144}) EXPECT_EQ(hash_at(frames), expected) << frames;
    }
}

TEST(Brushes, ASlowHeldBrushDoesNotRoundToNothing) {
    World world = ground_of("dirt");
    // A step of this is a fiftieth of what a voxel can store.
    stroke(world, {.radius = 3, .strength = 0.005, .held = 1}, 40);
    EXPECT_NEAR(ground_height(world, 0, 0), 0.2, 0.02);
    EXPECT_NEAR(ground_height(world, 1.5, 0), 0.1, 0.02);
}

TEST(Brushes, HardRockGivesWayMoreSlowly) {
    for (const Brush brush : {Brush::lower, Brush::amount}) {
        World world = ground_of("granite");
        const double strength = brush == Brush::amount ? -2 : 2;
        stroke(world, {.brush = brush, .radius = 4, .strength = strength, .falloff = 0.3});
        EXPECT_NEAR(ground_height(world, 0, 0), -0.5, 0.03);
    }
}

TEST(Brushes, BedrockStopsEveryBrush) {
    World world = ground_of("bedrock", {{"dirt", 1}});
    stroke(world, {.brush = Brush::lower, .radius = 7, .strength = 3, .falloff = 0.2});
    const std::vector bare = profile(world, {-3, 5, 0}, {3, 5, 0});
    EXPECT_THAT(bare, testing::Each(testing::DoubleNear(-1, 0.01)));
    for (const Brush brush : all_brushes) {
        const double strength = brush == Brush::amount ? -3 : 3;
        stroke(world,
               {.brush = brush, .centre = {0, -1.5, 0}, .strength = strength, .end = {1, -2, 0}});
        EXPECT_EQ(profile(world, {-3, 5, 0}, {3, 5, 0}), bare);
    }
}

TEST(Brushes, RepeatedStrokesLeaveNoTerraces) {
    World world = ground_of("dirt");
    for (int i = 0; i < 200; ++i) {
        stroke(world,
               {.centre = {0, ground_height(world, 0, 0), 0}, .radius = 8, .strength = 0.02});
    }
    for (const Vec3 way : {Vec3{8, 0, 0}, Vec3{6.4, 0, 4.8}}) {
        const std::vector heights = profile(world, {0, 9, 0}, WorldPos{0, 9, 0} + way);
        for (int i = 1; i <= 32; ++i) {
            const double drop = 4 * (cosine_falloff((i - 1) / 32.0) - cosine_falloff(i / 32.0));
            EXPECT_NEAR(heights[i - 1] - heights[i], drop, 0.04) << i;
        }
    }
}

TEST(Brushes, RepeatedStrokesLeaveNoSpeckles) {
    World world = ground_of("dirt");
    // Overlapping digs leave small distances in the middle of the air, where specks could grow.
    for (const double x : {-2.9, 0.0, 2.9}) dig(world, {x, 0, 0}, 1.5);
    Random random(3);
    for (int i = 0; i < 300; ++i) {
        WorldPos centre = WorldPos{} + random.offset(4);
        centre.y = ground_height(world, centre.x, centre.z);
        const Brush brush = all_brushes[random.below(6)];
        stroke(world, {.brush = brush,
                       .centre = centre,
                       .radius = random.between(1.5, 4),
                       .strength = 0.25,
                       .end = centre + random.offset(1),
                       .seed = static_cast<std::uint32_t>(i)});
    }
    EXPECT_EQ(Solids(world, {-10, -6, -10}, {40, 24, 40}).count_bodies(), 2);
}

TEST(Brushes, AGradualBrushCarriedIntoUntouchedGroundMakesOnlyItsTunnel) {
    World world = make_world(flat_ground({96, 64, 32}));
    const Vec3 path{30, -20, 0};
    for (int i = 0; i < 600; ++i) {
        const Sculpt scrape{.brush = Brush::amount,
                            .centre = WorldPos{} + path * (i / 599.0),
                            .radius = 3,
                            .strength = -1.5,
                            .falloff = 0.5,
                            .held = 1.0 / 30};
        ASSERT_TRUE(must(world.edit(scrape)).built.empty());
    }
    const Solids solids(world, {-6, -26, -5}, {84, 56, 20});
    for (int i = 0; i < solids.size(); ++i) {
        const Vec3 at = solids.centre(i) - WorldPos{};
        const double along = std::clamp(dot(at, path) / dot(path, path), 0.0, 1.0);
        const double off_path = length(at - path * along);
        if (off_path > 3) {
            ASSERT_EQ(solids[i], at.y < 0);
        } else if (off_path < 1.5 && along > 0.05 && along < 0.95) {
            ASSERT_FALSE(solids[i]);
        }
    }
    const WorldPos wall =
        must(world.ray({.origin = {15, -10, 0}, .direction = {0, 0, 1}})).value().point;
    dig(world, wall, 1);
    EXPECT_FALSE(is_solid(world, wall + Vec3{0, 0, 0.5}));
}

TEST(Brushes, ABadFieldIsNamed) {
    World world = ground_of("dirt");
    const auto refuses = [&](const Edit& edit, std::string_view words) {
        return fails(world.edit(edit), ErrorCode::invalid_argument, words);
    };
    EXPECT_TRUE(refuses(Sculpt{.radius = 0}, "radius"));
    EXPECT_TRUE(refuses(Sculpt{.strength = -1}, "strength"));
    EXPECT_TRUE(refuses(Sculpt{.falloff = NAN}, "falloff"));
    EXPECT_TRUE(refuses(Sculpt{.held = 9}, "held"));
    EXPECT_TRUE(refuses(Sculpt{.brush = Brush::flatten, .normal = {}}, "normal"));
    EXPECT_TRUE(refuses(Sculpt{.brush = Brush::noise, .wavelength = 0}, "wavelength"));
    EXPECT_TRUE(refuses(Dig{.shapes = {Sphere{}}, .smoothing = {.floor = 2}}, "floor"));
    EXPECT_TRUE(fails(world.edit(Sculpt{.strength = 1e6}), ErrorCode::too_large));
    EXPECT_TRUE(
        fails(world.edit(Sculpt{.brush = Brush::smooth, .strength = 1e6}), ErrorCode::too_large));
}

/// How much the floor and the roof of a tunnel of spaced digs rise and fall.
std::pair<double, double> tunnel_bumps(const Smoothing& smoothing, const std::string& rock) {
    World world = ground_of(rock);
    const Vec3 stride{1.8, 0, 0.7};
    const WorldPos start{-7, -8.1, -3};
    for (int i = 0; i < 8; ++i) {
        const Dig next{{Sphere{start + stride * i, 1.5}}, 4, smoothing};
        EXPECT_TRUE(must(world.edit(next)).built.empty());
    }
    std::vector<double> roof;
    for (int i = 0; i <= 32; ++i) {
        const Ray up{start + stride * (2 + i / 8.0), {0, 1, 0}};
        roof.push_back(must(world.ray(up)).value().point.y);
    }
    return {spread_of(profile(world, start + stride * 2, start + stride * 6)), spread_of(roof)};
}

TEST(SmoothedDig, MakesATunnelOfSpacedDigsFlatterToWalk) {
    const auto [floor, roof] = tunnel_bumps({}, "dirt");
    ASSERT_GT(floor, 0.25);
    const auto [smooth_floor, same_roof] = tunnel_bumps({.radius = 3}, "dirt");
    EXPECT_LT(smooth_floor, floor / 3);
    EXPECT_EQ(same_roof, roof);
    EXPECT_LT(tunnel_bumps({.radius = 3, .walls = 1}, "dirt").second, roof / 3);
    const double half_smooth = tunnel_bumps({.radius = 3, .floor = 0.4}, "dirt").first;
    EXPECT_THAT(half_smooth, testing::AllOf(testing::Gt(smooth_floor), testing::Lt(floor)));
}

TEST(SmoothedDig, LeavesHardRock) {
    EXPECT_NEAR(tunnel_bumps({.radius = 3}, "granite").first, tunnel_bumps({}, "granite").first,
                0.005);
}

}  // namespace
}  // namespace karst::test
