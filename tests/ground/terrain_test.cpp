#include <karst/noise.hpp>

#include "field/chunk_codec.hpp"
#include "ground/heights.hpp"
#include "support/lone_volume.hpp"
#include "support/meshes.hpp"
#include "support/property.hpp"
#include "support/test_storage.hpp"
#include "support/vector_targets.hpp"

namespace karst::test {
namespace {

using namespace detail;

std::string surface_at(const World& world, double x, double z) {
    return world.volumes()[0]
        .material(must(world.ray({{x, 200, z}, {0, -1, 0}})).value().material)
        .name;
}

double cubic_metres(const World& world, std::string_view name = {},
                    std::optional<Bounds> region = {}) {
    const double size = world.volumes()[0].def().voxel_size;
    return static_cast<double>(total_voxels(must(world.count(region)), name)) * size * size * size;
}

std::shared_ptr<const Heightmap> map_of(const std::vector<float>& row) {
    const int columns = static_cast<int>(row.size());
    Heightmap map{columns, 2, row};
    map.samples.insert(map.samples.end(), row.begin(), row.end());
    return std::make_shared<const Heightmap>(std::move(map));
}

TEST(Noise, IsTheSameOnAGridAsAtItsPointsAndKeepsItsBounds) {
    for_all_seeds(10, [](Random& random) {
        std::array<std::vector<double>, 3> places;
        for (std::vector<double>& axis : places) {
            axis = {random.between(-1e9, 1e9)};
            for (int i = random.below(&axis == places.data() ? 60 : 6); i > 0; --i) {
                axis.push_back(axis.back() + random.between(0.01, random.below(4) == 0 ? 3 : 0.2));
            }
        }
        const auto& [xs, ys, zs] = places;
        std::vector<float> grid(xs.size() * ys.size() * zs.size());
        add_noise(5, xs, ys, zs, 1, grid);
        for (std::size_t i = 0; i < grid.size(); ++i) {
            const Vec3 at{xs[i % xs.size()], ys[i / xs.size() % ys.size()],
                          zs[i / xs.size() / ys.size()]};
            ASSERT_EQ(grid[i], noise(5, at.x, at.y, at.z));
            const Vec3 step = random.offset(0.01);
            EXPECT_LE(std::abs(noise(5, at.x + step.x, at.y + step.y, at.z + step.z) - grid[i]),
                      noise_steepness * length(step) + 1e-5);
            EXPECT_LE(std::abs(noise(5, at.x, at.z)), 1);
        }
    });
}

// Saves rest on these. A change needs a new version of the preset, not a new number here.
TEST(Presets, ArePinnedOnEveryVectorTarget) {
    const std::vector<std::pair<VolumeDef, std::uint64_t>> pins = {
        {{.base = Terrain{Preset::mountains, 7}}, 0x71fc077c6c604dfdU},
        {{.base = Terrain{Preset::canyon, 7}}, 0xc5a8a78154a94a73U},
        {{.base = Terrain{Preset::island, 7}}, 0x7695d7ba8154e300U},
        {{.base = Terrain{.seed = 7,
                          .base_level = 2,
                          .detail = {1, 5},
                          .caves = Caves{20, 2, 3},
                          .bottom = "dirt"}},
         0x57cbdaf4616e0918U},
        {{.base = Block{}, .veins = {{"gold", 2, 0.05, 3, 7}}}, 0xc30440f005cccc43U},
        {{.base = MeshSolid{TriangleMesh::ellipsoid(), 9, {}, 1}}, 0x134dbe62b3a642d6U}};
    for_each_vector_target([&] {
        for (auto [def, pin] : pins) {
            def.name = "pinned";
            def.size = {40, 20, 30};
            const LoneVolume volume({.volumes = {def}});
            std::uint64_t sum = 0;
            chunks_of(volume.extent()).for_each([&](ChunkPos at) {
                sum += hash_chunk(at, *volume.chunk(at), volume.palette());
            });
            EXPECT_EQ(sum, pin);
        }
    });
}

TEST(Presets, StayWithinTheRangeThatTheyClaimForAnyArea) {
    for_all_seeds(200, [](Random& random) {
        const Terrain terrain{.preset = static_cast<Preset>(random.below(5)),
                              .seed = static_cast<std::uint64_t>(random.below(999)),
                              .base_level = 5.0 * random.below(2),
                              .detail = {1.0 * random.below(2)}};
        const auto heights = make_heights(terrain, {500, 200, 500}, nullptr);
        const double side = std::array{1.0, 8.0, 60.0, 700.0}[random.below(4)];
        const Vec3 corner = random.offset(250);
        std::array<double, 23> xs{};
        std::array<double, 23> zs{};
        for (std::size_t i = 0; i < xs.size(); ++i) {
            xs[i] = corner.x + side * static_cast<double>(i) / 22;
            zs[i] = corner.z + side * static_cast<double>(i) / 22;
        }
        std::vector<float> out(xs.size() * zs.size());
        heights->sample(xs, zs, out);
        const HeightRange range = heights->range({xs.front(), zs.front(), xs.back(), zs.back()});
        EXPECT_GE(std::ranges::min(out), range.least - 1e-3);
        EXPECT_LE(std::ranges::max(out), range.most + 1e-3);
    });
}

TEST(Presets, HaveAboutTheirReliefAroundTheirBaseLevel) {
    for (const Preset preset : {Preset::hills, Preset::mountains, Preset::canyon, Preset::island}) {
        const World world = make_world({.name = "land",
                                        .base = Terrain{.preset = preset,
                                                        .seed = 3,
                                                        .base_level = 30,
                                                        .relief = 50,
                                                        .feature_size = 300},
                                        .size = {2000, 300, 2000}});
        std::vector<double> heights(1600);
        for (int i = 0; i < 1600; ++i)
            heights[i] = ground_height(world, i % 40 * 20 - 400, i / 40 % 40 * 20 - 400);
        const auto [low, high] = std::ranges::minmax(heights);
        EXPECT_NEAR(high - low, 50, 20) << static_cast<int>(preset);
        EXPECT_TRUE(low < 30 && 30 < high);
    }
}

TEST(Terrain, CoverGoesBySlopeAndHeightAndWeightMapsGoOverIt) {
    Layout layout{.materials = {{"grass"}, {"dirt"}, {"stone"}, {"snow"}, {"path"}}};
    Terrain terrain{.heightmap = map_of({0, 0, 0, 20, 20, 20}), .height_scale = 1};
    terrain.cover = {{.material = "snow", .min_height = 15},
                     {.material = "stone", .min_slope = 45}};
    terrain.weight_maps = {{"path", map_of({9, 0, 0, 0, 0, 0}), false},
                           {"dirt", map_of({1, 0, 0, 0, 0, 1}), false}};
    layout.volumes = {{.name = "step", .base = terrain, .size = {50, 60, 10}}};
    TestStorage storage;
    World world = must(World::create({layout.materials}, {.storage = &storage}));
    must(world.add_volume(layout.volumes[0]));
    world = must(World::create({}));
    world = must(World::create({layout.materials}, {.storage = &storage}));
    EXPECT_EQ(surface_at(world, -22, 0), "path");
    EXPECT_EQ(surface_at(world, -10, 0), "grass");
    EXPECT_EQ(surface_at(world, 0, 0), "stone");
    EXPECT_EQ(surface_at(world, 10, 0), "snow");
    EXPECT_EQ(surface_at(world, 22, 0), "dirt");
}

TEST(Terrain, AutomaticPaintCoversTheGroundAsItIsNow) {
    World world = make_world(
        {.name = "field", .base = Terrain{.cover = {{.material = "gold", .min_slope = 50}}}});
    dig(world, {}, 6);
    EXPECT_EQ(surface_at(world, 0.3, 0.3), "stone");
    must(world.edit(Paint{.shapes = {Sphere{{}, 9}}, .automatic = true}));
    EXPECT_EQ(surface_at(world, 0.3, 0.3), "grass");
    EXPECT_EQ(surface_at(world, 5.5, 0), "gold");
    EXPECT_EQ(surface_at(world, 8, 0), "grass");
    EXPECT_TRUE(
        fails(world.edit(Paint{{Sphere{}}, "gold", 255, true}), ErrorCode::invalid_argument));
}

TEST(Terrain, NobodyDigsThroughABottomOfBedrockAndNoCaveOpensIt) {
    World world =
        must(World::create({hard_materials(),
                            {{.name = "land",
                              .base = Terrain{.caves = Caves{20, 4, 0}, .bottom = "bedrock"},
                              .size = {40, 20, 40}}}}));
    must(world.edit(Explosion{{0, -10, 0}, 12, 255}));
    EXPECT_EQ(cubic_metres(world, "bedrock"), 40 * 40);
    EXPECT_NEAR(ground_height(world, 0, 0), -9, 0.3);
}

TEST(Veins, TakeTheirShareOfTheRockThatIsDeepEnoughInAnyKindOfVolume) {
    for (const auto& base : std::vector<decltype(VolumeDef::base)>{
             Terrain{.base_level = 30}, Block{}, MeshSolid{TriangleMesh::box(), 60}}) {
        const World world = make_world(
            {.name = "rock", .base = base, .size = {60, 60, 60}, .veins = {{"gold", 2, 0.03, 10}}});
        const Bounds deep{{-30, -30, -30}, {30, 20, 30}};
        EXPECT_NEAR(cubic_metres(world, "gold") / cubic_metres(world, {}, deep), 0.03, 0.004);
        EXPECT_EQ(cubic_metres(world, "gold"), cubic_metres(world, "gold", deep));
    }
}

TEST(Caves, StayUnderTheirLeastDepthOrOpenToTheSky) {
    for (const double depth : {0.0, 6.0}) {
        const World world = make_world({.name = "land",
                                        .base = Terrain{.seed = 2, .caves = Caves{40, 2.5, depth}},
                                        .size = {96, 48, 96}});
        const double open = 96 * 96 * 24 - cubic_metres(world);
        EXPECT_GT(open, 1000);
        EXPECT_LT(open, 96 * 96 * 24 * 0.2);
        EXPECT_EQ(cubic_metres(world, {}, Bounds{{-48, -6, -48}, {48, 0, 48}}) == 96 * 96 * 6,
                  depth > 0);
        EXPECT_EQ(open_edges(must(world.volumes()[0].surface(WorldPos{60, 0, 60}))), 0U);
    }
}

TEST(Caves, AreShownToAViewerDeepInsideThem) {
    World world = make_world(
        {.name = "land", .base = Terrain{.seed = 2, .caves = Caves{}}, .size = {4000, 4000, 4000}});
    Random random(1);
    WorldPos eye;
    while (must(world.sample(eye)).distance < 0.9 || eye.y > -1000)
        eye = WorldPos{1200, -1200, 1200} + random.offset(100);
    must(world.add_viewer({.position = eye, .view_distance = 20}));
    Screen screen;
    screen.finish(world);
    EXPECT_NEAR(cast_at(screen.joined(), eye, {0, -1, 0}).value_or(-1),
                must(world.ray({eye, {0, -1, 0}})).value().distance, 0.1);
}

TEST(Endless, GroundIsAsExactAThousandKilometresOutAsAtTheOrigin) {
    for (const Preset preset : {Preset::flat, Preset::mountains}) {
        const Layout layout{.volumes = {{.name = "far",
                                         .base = Terrain{.preset = preset, .endless = true},
                                         .voxel_size = 0.1}}};
        TestStorage storage;
        World world = must(World::create(layout, {.storage = &storage}));
        std::vector<std::int64_t> dug;
        Screen screen;
        for (const double out : {0.0, 1e6}) {
            const WorldPos centre{out, ground_height(world, out, -out), -out};
            dug.push_back(total_voxels(dig(world, centre, 1).dug));
            EXPECT_NEAR(ground_height(world, out, -out), centre.y - 1, 0.01);
            const ViewerId viewer = must(
                world.add_viewer({.position = centre, .view_distance = 30, .detail_distance = 4}));
            screen.finish(world);
            EXPECT_NEAR(
                cast_at(screen.joined(Sphere{centre, 2}), centre + Vec3{0.01, 0, 0.02}, {0, -1, 0})
                    .value_or(0),
                1, 0.01);
            must(world.remove_viewer(viewer));
        }
        EXPECT_TRUE(preset != Preset::flat || dug[0] == dug[1]);
        must(world.save());
        EXPECT_EQ(hash_after_restart(layout, storage), must(world.hash({{}, 2e6})));
    }
}

TEST(Terrain, BadSettingsAreRefusedByName) {
    const auto refusal = [](const Terrain& terrain, std::vector<Vein> veins = {}) {
        const Result<World> world = World::create(
            {.volumes = {{.name = "land", .base = terrain, .veins = std::move(veins)}}});
        return world ? "" : world.error().message;
    };
    using testing::HasSubstr;
    EXPECT_THAT(refusal({.relief = NAN}), HasSubstr("relief"));
    EXPECT_THAT(refusal({.heightmap = map_of({0, 1}), .relief = 3}), HasSubstr("need a preset"));
    EXPECT_THAT(refusal({.heightmap = map_of({0, 1}), .endless = true}), HasSubstr("endless"));
    EXPECT_THAT(refusal({.cover = {{"moss"}}}), HasSubstr("moss"));
    EXPECT_THAT(refusal({.cover = {{"dirt", 50, 40}}}), HasSubstr("max_slope"));
    EXPECT_THAT(refusal({.weight_maps = {{"dirt"}}}), HasSubstr("no weights"));
    EXPECT_THAT(refusal({.caves = Caves{10, 5}}), HasSubstr("radius"));
    EXPECT_THAT(refusal({.bottom = "bedrock"}), HasSubstr("bottom"));
    EXPECT_THAT(refusal({}, {{"gold", 2, 0}}), HasSubstr("share"));
}

}  // namespace
}  // namespace karst::test
