#include <atomic>
#include <numbers>
#include <thread>

#include <karst/client.hpp>
#include <karst/server.hpp>

#include "support/match.hpp"
#include "support/meshes.hpp"
#include "support/test_storage.hpp"

namespace karst::test {
namespace {

using Made = Result<std::shared_ptr<const Generator>>;

/// A ball whose radius is in its settings, with a heart of gold. Its density is no distance.
Made ball(const VolumeDef& volume, std::span<const MaterialDef> palette) {
    const std::string& settings = std::get<Terrain>(volume.base).generator_settings;
    if (settings.empty()) return Error{ErrorCode::invalid_argument, "it needs a radius"};
    const MaterialId gold{static_cast<std::uint8_t>(palette.size())};
    return make_generator(
        [radius = std::stod(settings)](Vec3 at) { return 40 * (length(at) - radius); },
        [gold](Vec3 at) { return length(at) < 2 ? gold : MaterialId{}; }, 40);
}

VolumeDef planet(const std::string& radius) {
    return {.name = "planet",
            .base = Terrain{.generator = "ball", .generator_settings = radius},
            .size = {40, 40, 40}};
}

std::string material_met(const World& world, const Ray& ray) {
    return world.volumes()[0].material(must(world.ray(ray)).value().material).name;
}

const Generators generators = {{"ball", ball}};

TEST(Generator, GivesTheShapeAndTheMaterialsThatItSaysOrAsksFor) {
    const World world = make_world(planet("10"), {.generators = generators});
    const Surface surface = must(world.volumes()[0].surface());
    EXPECT_EQ(open_edges(surface), 0U);
    EXPECT_NEAR(enclosed_volume(surface) / (4000 * std::numbers::pi / 3), 1, 0.01);
    EXPECT_NEAR(must(world.sample({0, 10.4, 0})).distance, 0.4, 0.02);
    EXPECT_EQ(material_met(world, {{0, 19, 0}, {0, -1, 0}}), "grass");
    EXPECT_EQ(material_met(world, {{0, -19, 0}, {0, 1, 0}}), "stone");
    EXPECT_NEAR(static_cast<double>(total_voxels(must(world.count()), "gold")) / 8, 33.5, 2);
    EXPECT_EQ(open_edges(must(world.volumes()[0].surface(WorldPos{0, 49, 0}))), 0U);
}

TEST(Generator, IsSetUpOnceOnTheHostsThreadAndItsBoundsSpareWork) {
    std::array<std::int64_t, 2> calls{};
    for (const bool has_bounds : {false, true}) {
        std::atomic<std::int64_t> points = 0;
        int set_ups = 0;
        const auto set_up = [&, host = std::this_thread::get_id()](
                                const VolumeDef&, std::span<const MaterialDef>) -> Made {
            EXPECT_EQ(std::this_thread::get_id(), host);
            ++set_ups;
            return make_generator([&](Vec3 at) { return ++points, at.y; }, {}, has_bounds ? 1 : 0);
        };
        World world = make_world(
            {.name = "plain", .base = Terrain{.generator = "level"}, .size = {32, 200, 32}},
            {.threads = 2, .generators = {{"level", set_up}}});
        must(world.add_viewer({}));
        world.finish_meshing();
        EXPECT_NEAR(ground_height(world, 3, 3), 0, 0.01);
        EXPECT_EQ(set_ups, 1);
        calls[has_bounds ? 1 : 0] = points;
    }
    EXPECT_LT(calls[1], calls[0] / 2);
}

TEST(Generator, EndlessGroundShowsNearAndFar) {
    const auto level = [](const VolumeDef&, std::span<const MaterialDef>) -> Made {
        return make_generator([](Vec3 at) { return at.y; }, {}, 1);
    };
    World world = make_world({.name = "plain",
                              .base = Terrain{.generator = "level", .endless = true},
                              .size = {1, 20, 1}},
                             {.generators = {{"level", level}}});
    must(world.add_viewer({.view_distance = 1500, .detail_distance = 4}));
    Screen screen;
    screen.finish(world);
    for (const double x : {1.3, 1301.3}) {
        EXPECT_NEAR(
            cast_at(screen.joined(Sphere{{x, 0, 1}, 9}), {x, 100, 1.1}, {0, -1, 0}).value_or(0),
            100, 2);
    }
}

TEST(Generator, ThatIsMissingOrFailsIsNamedAndOneThatTalksNonsenseDoesNoHarm) {
    EXPECT_TRUE(
        fails(World::create({.volumes = {planet("10")}}), ErrorCode::not_found, "\"ball\""));
    EXPECT_TRUE(fails(World::create({.volumes = {planet("")}}, {.generators = generators}),
                      ErrorCode::invalid_argument, "needs a radius"));
    const auto nonsense = [](const VolumeDef&, std::span<const MaterialDef>) -> Made {
        return make_generator([](Vec3 at) { return at.x > 0   ? NAN
                                                   : at.y < 0 ? -INFINITY
                                                              : 0; },
                              [](Vec3) { return MaterialId{200}; });
    };
    const World world = make_world(planet("1"), {.generators = {{"ball", nonsense}}});
    EXPECT_EQ(total_voxels(must(world.count())), 40 * 40 * 80);
    EXPECT_EQ(open_edges(must(world.volumes()[0].surface())), 0U);
}

TEST(Generator, IsSwappedWithTheSculptingKeptForTheSaveAndForClients) {
    TestStorage storage;
    const Layout layout{.volumes = {planet("10")}};
    const WorldOptions options{.storage = &storage, .generators = generators};
    std::uint64_t hash = 0;
    {
        World world = must(World::create(layout, options));
        std::array<PipeEnd, 3> pipes;
        Server server = must(Server::create(world, pipes[0], unhurried()));
        Client client = must(Client::create(pipes[1], {{.generators = generators}}));
        Client stranger = must(Client::create(pipes[2]));
        pipes[1].connect(pipes[0]);
        pipes[2].connect(pipes[0]);
        const auto exchange = [&] {
            for (int i = 0; i < 10; ++i) {
                server.update(0.1);
                must(client.update(0.1));
                static_cast<void>(stranger.update(0.1));
            }
        };
        dig(world, {0, 5, 0}, 2);
        exchange();
        EXPECT_TRUE(fails(world.redefine_volume({1}, flat_ground()), ErrorCode::invalid_argument,
                          "must stay"));
        EXPECT_EQ(must(world.redefine_volume({1}, planet("14"))), VolumeId{2});
        EXPECT_FALSE(is_solid(world, {0, 5, 0}));
        EXPECT_TRUE(is_solid(world, {0, 12, 0}));
        exchange();
        EXPECT_EQ(client.world()->hash(), hash = world.hash());

        EXPECT_TRUE(fails(stranger.update(0.1), ErrorCode::not_found, "generator \"ball\""));
    }
    EXPECT_EQ(must(must(World::create(layout, options)).hash({{}, 50})), hash);
    EXPECT_THAT(must(verify_save(storage)), testing::IsEmpty());
    EXPECT_THAT(storage.under(std::string("edits/\6planet\0", 14)), testing::IsEmpty());
}

}  // namespace
}  // namespace karst::test
