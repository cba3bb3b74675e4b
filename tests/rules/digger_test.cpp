#include "support/property.hpp"

namespace karst::test {
namespace {

constexpr Capsule standing{{0, 0.4, 0}, {0, 1.4, 0}, 0.4};

class Diggers : public testing::Test {
protected:
    Diggers() { must(digger.place(standing, {0, 1.6, 0})); }

    /// A second later, at the ground there.
    Result<EditResult> use(Tool tool, double x, double z, const std::string& material = {}) {
        world.update(1);
        return digger.use({tool, {x, -1.6, z}, material});
    }
    Result<EditResult> edit(const Edit& what) {
        return world.edit(what, {.author = digger.author()});
    }

    World world = make_world(flat_ground());
    Digger digger = must(world.add_digger());
};

TEST_F(Diggers, DigWhereTheAimMeetsTheGroundWithinReach) {
    EXPECT_GT(total_voxels(must(use(Tool::dig, 2, 0)).dug), 0);
    EXPECT_FALSE(is_solid(world, {2, -0.5, 0}));
    EXPECT_TRUE(fails(use(Tool::dig, 0, 9), ErrorCode::out_of_reach, "6 m"));
    EXPECT_TRUE(fails(use(Tool::dig, NAN, 0), ErrorCode::invalid_argument));
    EXPECT_TRUE(fails(must(world.add_digger()).use({}), ErrorCode::not_allowed, "placed"));
}

TEST_F(Diggers, AimWithAPitchOffsetOrAgainstTheBody) {
    must(digger.set_def({.pitch_offset = -45}));
    EXPECT_NEAR(must(digger.target({.aim = {1, 0, 0}})).point.x, 1.6, 0.01);
    EXPECT_NEAR(must(digger.target({.aim = {1, -9, 0}})).point.x, 0, 0.01);
    must(digger.set_def({.targeting = Targeting::body}));
    EXPECT_LT(length(must(digger.target({.aim = {1, 0, 0}})).point - WorldPos{0.4, 0.9, 0}), 1e-9);
    must(digger.use({.aim = {0, -1, 0}}));
    EXPECT_NEAR(ground_height(world, 0, 0), -1, 0.1);
}

TEST_F(Diggers, TakeTheVolumesToolUnlessTheyHaveTheirOwn) {
    const auto cubic_metres = [&] {
        return must(must(digger.target({.aim = {0, -1, 0}})).outcome).dug.at(0).cubic_metres;
    };
    const VolumeId ground = world.volumes()[0].id();
    must(world.set_tool(ground, {.form = ToolForm::box, .size = Vec3{1, 2, 4}, .offset = 2}));
    EXPECT_DOUBLE_EQ(cubic_metres(), 8);
    must(digger.set_def({.tool = ToolShape{.form = ToolForm::box, .size = Vec3{2, 2, 2}}}));
    EXPECT_DOUBLE_EQ(cubic_metres(), 4);
    EXPECT_EQ(world.volumes()[0].stats().revision, 0U);
    EXPECT_DOUBLE_EQ(must(use(Tool::dig, 0, 0)).dug.at(0).cubic_metres, 4);
    EXPECT_TRUE(fails(world.set_tool(ground, {.power = 0}), ErrorCode::invalid_argument, "power"));
}

TEST_F(Diggers, OnlyDigUntilASwitchIsOn) {
    for (const Tool tool : {Tool::build, Tool::paint, Tool::sculpt, Tool::undo, Tool::redo}) {
        EXPECT_TRUE(fails(use(tool, 2, 0), ErrorCode::not_allowed, "may not"));
    }
    EXPECT_TRUE(fails(edit(Build{{Sphere{}}, "gold"}), ErrorCode::not_allowed, "may not build"));
    must(digger.set_def(
        {.may_build = true, .may_paint = true, .may_sculpt = true, .may_undo = true}));
    dig(world, {20, 0, 0}, 1);
    for (const Tool tool :
         {Tool::sculpt, Tool::paint, Tool::build, Tool::undo, Tool::undo, Tool::undo}) {
        EXPECT_TRUE(must(use(tool, 3, 0, tool == Tool::paint ? "gold" : "")).changed);
    }
    EXPECT_TRUE(fails(use(Tool::undo, 0, 0), ErrorCode::not_found));
}

TEST_F(Diggers, UseOnlyTheirListedMaterials) {
    must(digger.set_def({.may_build = true,
                         .may_paint = true,
                         .may_sculpt = true,
                         .build_materials = {"dirt"},
                         .paint_materials = {"grass"}}));
    EXPECT_TRUE(
        fails(use(Tool::build, 3, 0, "gold"), ErrorCode::not_allowed, "build with \"gold\""));
    EXPECT_TRUE(
        fails(use(Tool::paint, 3, 0, "dirt"), ErrorCode::not_allowed, "paint with \"dirt\""));
    EXPECT_TRUE(fails(edit(Sculpt{.centre = {9, 0, 0}}), ErrorCode::not_allowed, "\"stone\""));
    EXPECT_GT(total_voxels(must(use(Tool::build, 3, 0)).built, "dirt"), 0);
}

TEST_F(Diggers, AskTheGamesRules) {
    const Rule east = [](const Attempt& attempt) { return attempt.bounds.min.x > 0; };
    const Rule south = [](const Attempt& attempt) { return attempt.bounds.min.z > 0; };
    must(digger.set_def(
        {.may_build = true, .may_sculpt = true, .can_dig = east, .can_build = south}));
    EXPECT_TRUE(fails(edit(Explosion{{-9, 0, 9}}), ErrorCode::not_allowed, "digging"));
    EXPECT_TRUE(fails(use(Tool::build, 3, 0), ErrorCode::not_allowed, "building"));
    EXPECT_FALSE(edit(Sculpt{.centre = {9, 0, -9}}));
    EXPECT_FALSE(edit(Sculpt{.centre = {-9, 0, 9}}));
    EXPECT_TRUE(edit(Sculpt{.centre = {9, 0, 9}}));
    EXPECT_TRUE(use(Tool::dig, 3, 0));
    EXPECT_TRUE(world.edit(Explosion{{-9, 0, 9}}));
    EXPECT_TRUE(
        fails(world.edit(Explosion{}, {.author = {99}}), ErrorCode::not_found, "digger 99"));
}

TEST_F(Diggers, BuildOnlyOnRockAndInsideTheVolume) {
    must(digger.set_def({.may_build = true}));
    EXPECT_TRUE(
        fails(edit(Build{{Sphere{{9, 5, 0}}}, "gold"}), ErrorCode::not_allowed, "touch rock"));
    for (const double x : {32.5, 99.0}) {
        EXPECT_TRUE(
            fails(edit(Build{{Sphere{{x, 0, 0}, 2}}, "gold"}), ErrorCode::not_allowed, "inside"));
    }
    EXPECT_TRUE(edit(Build{{Box{{9, 1, 0}, {2, 2, 2}}}, "gold"}));
}

TEST(Characters, NoEditOfAPlayersPutsRockIntoOne) {
    for_all_seeds(15, [](Random& random) {
        World world = make_world(flat_ground());
        const Digger digger = must(world.add_digger({.may_build = true, .may_sculpt = true}));
        const WorldPos feet{random.between(-1, 1), 0, random.between(-1, 1)};
        must(world.set_characters({{Capsule{feet + Vec3{.y = 0.4}, feet + Vec3{.y = 1.4}, 0.4}}}));
        const WorldPos at = feet + Vec3{random.between(-1, 1), 0, random.between(-1, 1)};
        const std::array<Edit, 3> edits = {
            Build{{Sphere{at, 3}}, "gold"}, Sculpt{.centre = at, .radius = 4, .strength = 3},
            Build{{Stamp{TriangleMesh::box(), at, {5, 0, 0}, {0, 5, 0}, {0, 0, 5}}}, "gold"}};
        EXPECT_FALSE(
            must(world.edit(edits[random.below(3)], {.author = digger.author()})).built.empty());
        for (int i = 0; i < 200; ++i) {
            const WorldPos point =
                feet + Vec3{.y = random.between(0.4, 1.4)} + normalized(random.offset(1)) * 0.35;
            ASSERT_FALSE(is_solid(world, point));
        }
    });
}

TEST_F(Diggers, KeepToTheirIntervalAndToTheCap) {
    int used = 0;
    while (digger.use({.aim = {1, -1, 0}})) ++used;
    EXPECT_EQ(used, 3);
    must(digger.set_def({.reach = 99}));
    for (int frame = 0; frame < 100; ++frame) {
        world.update(0.01);
        used += digger.use({.aim = {frame - 50.0, -9, 20}}) ? 1 : 0;
    }
    EXPECT_EQ(used, 23);

    must(digger.set_def({.may_build = true, .interval = 0.5}));
    must(use(Tool::dig, -3, 0));
    world.update(0.4);
    EXPECT_TRUE(fails(digger.use({Tool::build, {-3, -1, 0}}), ErrorCode::too_soon, "0.5 s"));
    world.update(0.1);
    EXPECT_TRUE(digger.use({Tool::build, {-3, -1, 0}}));
}

TEST_F(Diggers, DigToBuild) {
    DiggerDef def{.may_build = true, .may_sculpt = true, .may_undo = true};
    must(digger.set_def(def));
    must(use(Tool::dig, 0, 4));
    def.supply = SupplyDef{.gain = 2, .cost = 3, .start = 1, .cap = 4};
    must(digger.set_def(def));
    EXPECT_TRUE(fails(world.undo(), ErrorCode::not_found));
    EXPECT_TRUE(fails(use(Tool::build, 3, 0), ErrorCode::no_supply, "costs 3"));
    EXPECT_TRUE(fails(edit(Sculpt{.centre = {9, 0, 0}}), ErrorCode::no_supply));
    must(use(Tool::dig, -3, 0));
    must(use(Tool::dig, 0, -3));
    EXPECT_EQ(digger.supply(), 4);
    must(use(Tool::build, 3, 0));
    world.update(0);
    ASSERT_EQ(world.events().supplies.size(), 1U);
    EXPECT_EQ(world.events().supplies[0].supply, 1);
    EXPECT_EQ(world.events().supplies[0].change, -3);
    EXPECT_TRUE(fails(use(Tool::undo, 0, 0), ErrorCode::not_allowed, "no undo"));
    EXPECT_TRUE(fails(world.undo(), ErrorCode::not_found));
    must(digger.set_supply(99));
    EXPECT_EQ(digger.supply(), 4);

    must(digger.set_def({}));
    EXPECT_TRUE(fails(digger.set_supply(1), ErrorCode::not_allowed));
}

TEST(Supply, AHitThatOpensNothingGivesNone) {
    World world = must(World::create({hard_materials(), {flat_ground()}}));
    const Digger digger = must(world.add_digger({.supply = SupplyDef{}}));
    for (const double supply : {0, 1, 1}) {
        must(world.edit(Dig{{Sphere{}}}, {.author = digger.author()}));
        EXPECT_EQ(digger.supply(), supply);
    }
}

}  // namespace
}  // namespace karst::test
