#include <numbers>

#include "core/bytes.hpp"
#include "core/hash.hpp"
#include "support/foliage.hpp"
#include "support/property.hpp"

namespace karst::test {
namespace {

World meadow(const FoliageDef& type = {.name = "tuft", .materials = {"grass"}, .density = 2}) {
    return make_world({.name = "meadow", .size = {40, 64, 40}, .foliage = {type}});
}

VolumeDef ball() {
    return {.name = "ball",
            .base = Block{BlockShape::ellipsoid},
            .rotation = Rotation::from_degrees({30, 50, 70}),
            .size = {20, 20, 20}};
}

double from_axis(const Plant& plant) { return std::hypot(plant.position.x, plant.position.z); }

Plants between(Plants plants, double near, double far) {
    std::erase_if(plants,
                  [&](const Plant& p) { return from_axis(p) < near || from_axis(p) >= far; });
    return plants;
}

void stroke(World& world, Brush brush, double metres) {
    const WorldPos centre{0, ground_height(world, 0, 0), 0};
    must(world.edit(Sculpt{.brush = brush, .centre = centre, .radius = 12, .strength = metres}));
}

TEST(Foliage, CoversEachSquareMetreAlikeWhicheverWayItFaces) {
    const FoliageDef moss{
        .name = "moss", .max_slope = 180, .density = 8, .stance = Stance::along_normal};
    const Plants plants = plants_of(make_world(with_foliage(ball(), {moss})));
    const double expected = 8 * 4 * std::numbers::pi * 100;
    EXPECT_NEAR(static_cast<double>(plants.size()), expected, 0.04 * expected);
    double underneath = 0;
    for (const Plant& plant : plants) {
        const Vec3 out = plant.position - WorldPos{};
        ASSERT_NEAR(length(out), 10, 0.03);
        ASSERT_GT(dot(plant.rotation * Vec3{0, 1, 0}, normalized(out)), 0.995);
        underneath += out.y < -5 ? 1 : 0;
    }
    EXPECT_NEAR(underneath, expected / 4, 0.02 * expected);
}

TEST(Foliage, KeepsToItsSlopeAndStandsAsItsTypeSays) {
    const FoliageDef tree{.name = "tree",
                          .max_slope = 60,
                          .density = 1,
                          .depth = 0.5,
                          .min_scale = 2,
                          .max_scale = 3};
    const Plants plants = plants_of(make_world(with_foliage(ball(), {tree})));
    EXPECT_NEAR(static_cast<double>(plants.size()), 100 * std::numbers::pi, 50);
    for (const Plant& plant : plants) {
        const Vec3 foot = plant.position - WorldPos{0, -0.5 * plant.scale, 0};
        ASSERT_NEAR(length(foot), 10, 0.03);
        ASSERT_GT(foot.y, 4.5);
        ASSERT_NEAR((plant.rotation * Vec3{0, 1, 0}).y, 1, 1e-12);
        ASSERT_TRUE(plant.scale >= 2 && plant.scale <= 3);
    }
}

TEST(Foliage, IsTheSameBitsOnEveryMachine) {
    const FoliageDef fern{
        .name = "fern", .seed = 5, .stance = Stance::along_normal, .max_scale = 2};
    const World world = make_world({.name = "hills",
                                    .base = Terrain{Preset::hills, 7},
                                    .rotation = Rotation::from_degrees({5, 20, 0}),
                                    .size = {64, 32, 64},
                                    .foliage = {fern}});
    detail::ByteWriter out;
    for (const auto& [id, at, turn, scale] : plants_of(world)) {
        out.integer(id.x).integer(id.y).integer(id.z).natural(id.number);
        for (const double part : {at.x, at.y, at.z, turn.x, turn.y, turn.z, turn.w, scale})
            out.real(part);
    }
    EXPECT_EQ(detail::hash_text(detail::hash_bytes(out.bytes())), "ead2cf900aac07e7");
}

TEST(Foliage, ADenserTypeKeepsThePlantsOfASparserOneAndAnotherSeedDoesNot) {
    const Plants sparse = plants_of(meadow({.name = "tuft", .density = 0.01}));
    ASSERT_FALSE(sparse.empty());
    EXPECT_THAT(plants_of(meadow({.name = "tuft", .density = 0.5})), testing::IsSupersetOf(sparse));
    EXPECT_NE(plants_of(meadow({.name = "tuft", .density = 0.01, .seed = 1})), sparse);
}

TEST(Foliage, GrowsWherePaintPutsItsMaterial) {
    World world = meadow({.name = "crystal", .materials = {"gold"}, .density = 2});
    EXPECT_TRUE(plants_of(world).empty());
    must(world.edit(Paint{{Sphere{{}, 5}}, "gold"}));
    EXPECT_GT(plants_of(world).size(), 100U);
    EXPECT_TRUE(between(plants_of(world), 5.5, 99).empty());
}

TEST(Foliage, NoneSproutsInAShallowCraterOfItsOwnMaterialOrOnWhatIsBuilt) {
    World world = make_world(with_foliage(flat_ground(), {{.name = "pebble", .density = 2}}));
    const Plants outside = between(plants_of(world), 6, 99);
    dig(world, {0, 12, 0}, 13);
    EXPECT_TRUE(between(plants_of(world), 0, 4.8).empty());
    EXPECT_EQ(between(plants_of(world), 6, 99), outside);
    must(world.undo());
    build(world, {0, -12, 0}, 13);
    EXPECT_TRUE(between(plants_of(world), 0, 4.8).empty());
}

TEST(Foliage, FollowsGroundThatIsRaisedOrLowered) {
    for (const Brush brush : {Brush::raise, Brush::lower}) {
        World world =
            meadow({.name = "tuft", .materials = {"grass"}, .max_slope = 60, .density = 1});
        const Plants before = plants_of(world);
        for (int i = 0; i < 4; ++i) stroke(world, brush, 1);
        ASSERT_GT(std::abs(ground_height(world, 0, 0)), 3);
        const Plants after = plants_of(world);
        ASSERT_EQ(after.size(), before.size());
        for (std::size_t i = 0; i < after.size(); ++i) {
            const auto [x, y, z] = after[i].position;
            ASSERT_EQ(after[i].id, before[i].id);
            ASSERT_EQ((WorldPos{x, before[i].position.y, z}), before[i].position);
            ASSERT_NEAR(y, ground_height(world, x, z), 0.07);
        }
    }
}

TEST(Foliage, OnSculptedGroundItStillVanishesOnlyWhereThatIsDug) {
    World world = make_world(
        with_foliage(flat_ground(), {{.name = "pebble", .max_slope = 90, .density = 2}}));
    for (int i = 0; i < 3; ++i) stroke(world, Brush::raise, 1);
    const Plants raised = plants_of(world);
    dig(world, {0, 0, 0}, 1.5);
    EXPECT_EQ(plants_of(world), raised);
    dig(world, {0, 3, 0}, 4);
    EXPECT_TRUE(between(plants_of(world), 0, 3.7).empty());
    EXPECT_EQ(between(plants_of(world), 5, 99), between(raised, 5, 99));
}

TEST(Foliage, StandsOnItsCubeInTheBlockyStyleAndOtherwiseIgnoresTheStyle) {
    World world = make_world({.name = "hills",
                              .base = Terrain{Preset::hills, 3},
                              .size = {40, 32, 40},
                              .foliage = {{.name = "tuft", .density = 1}}});
    const Plants contoured = plants_of(world);
    must(world.set_style({1}, {Style::smooth}));
    EXPECT_EQ(plants_of(world), contoured);
    must(world.set_style({1}, {Style::blocky}));
    const Plants blocky = plants_of(world);
    ASSERT_EQ(blocky.size(), contoured.size());
    for (std::size_t i = 0; i < blocky.size(); ++i) {
        const auto [x, y, z] = blocky[i].position;
        ASSERT_EQ((WorldPos{x, contoured[i].position.y, z}), contoured[i].position);
        const WorldPos top{std::floor(x * 2) / 2 + 0.25, y, std::floor(z * 2) / 2 + 0.25};
        ASSERT_EQ(y * 2, std::round(y * 2));
        ASSERT_TRUE(is_solid(world, top - Vec3{0, 0.25, 0}));
        ASSERT_FALSE(is_solid(world, top + Vec3{0, 0.25, 0}));
    }
}

TEST(Foliage, NoneFloatsAfterAnyEditsAndUndoBringsAllBack) {
    for_all_seeds(15, [](Random& random) {
        Layout layout = random_garden(random);
        layout.volumes.resize(1);
        World world = must(World::create(layout));
        const Plants start = plants_of(world);
        for (int i = 0; i < 12; ++i) must(world.edit(random_edit(random)));
        for (const Plant& plant : plants_of(world)) {
            ASSERT_LT(std::abs(must(world.sample(plant.position)).distance),
                      0.13 * layout.volumes[0].voxel_size);
        }
        while (world.undo()) {
        }
        EXPECT_EQ(plants_of(world), start);
    });
}

TEST(Foliage, ADigMovesNoPlantAddsNoneAndSparesThoseClearOfIt) {
    for_all_seeds(15, [](Random& random) {
        Layout layout = random_garden(random);
        for (VolumeDef& volume : layout.volumes) volume.foliage.resize(1);
        World world = must(World::create(layout));
        for (int i = 0; i < 5; ++i) {
            const Plants before = plants_of(world);
            const Sphere hole{WorldPos{} + random.offset(4), random.between(1, 4)};
            const bool fell = !must(world.edit(Dig{{hole}})).fell.empty();
            const Plants after = plants_of(world);
            const auto is_in = [](const Plants& plants, const Plant& plant) {
                const auto found = std::ranges::lower_bound(plants, plant.id, {}, &Plant::id);
                return found != plants.end() && *found == plant;
            };
            for (const Plant& plant : after) ASSERT_TRUE(is_in(before, plant));
            for (const Plant& plant : fell ? Plants{} : before) {
                const double clear =
                    hole.radius + 2.5 * layout.volumes[plant.id.volume.value - 1].voxel_size;
                ASSERT_TRUE(length(plant.position - hole.centre) < clear || is_in(after, plant));
            }
        }
    });
}

TEST(Foliage, RefusesABadTypeByName) {
    const auto create = [](std::vector<FoliageDef> types) {
        return World::create(
            {.volumes = {with_foliage(flat_ground({4096, 32, 4096}), std::move(types))}});
    };
    constexpr ErrorCode invalid = ErrorCode::invalid_argument;
    EXPECT_TRUE(fails(create({{}}), invalid, "name is"));
    EXPECT_TRUE(fails(create({{.name = "a"}, {.name = "a"}}), invalid, "two types"));
    EXPECT_TRUE(fails(create({{.name = "a", .density = 65}}), invalid, "foliage \"a\": density"));
    EXPECT_TRUE(fails(create({{.name = "a", .max_slope = NAN}}), invalid, "max_slope"));
    EXPECT_TRUE(fails(create({{.name = "a", .min_scale = 2}}), invalid, "max_scale"));
    EXPECT_TRUE(fails(create({{.name = "a", .coarsest_level = 9}}), invalid, "coarsest_level"));
    EXPECT_TRUE(
        fails(create({{.name = "a", .materials = {"moss"}}}), ErrorCode::not_found, "moss"));
    EXPECT_TRUE(
        fails(create({{.name = "a", .density = 9, .distance = 900}}), ErrorCode::too_large));

    const World world = must(create({{.name = "a"}}));
    EXPECT_TRUE(fails(world.plants({{-1e6, -9, -1e6}, {1e6, 9, 1e6}}), ErrorCode::too_large));
    EXPECT_TRUE(fails(world.plants({{1, 0, 0}, {}}), invalid, "past its max"));
    EXPECT_TRUE(fails(world.plants(near_origin, "b"), ErrorCode::not_found, "there is \"a\""));
}

}  // namespace
}  // namespace karst::test
