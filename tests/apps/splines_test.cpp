#include <fstream>

#include "apps/console_fixture.hpp"
#include "editor/splines.hpp"
#include "support/must.hpp"
#include "support/scratch_folder.hpp"

namespace karst::test {
namespace {

using SplineCommands = ConsoleFixture;

TEST_F(SplineCommands, AddChangeListAndRemove) {
    const std::uint64_t first = hash();
    const Json added = order("add-spline ground main material=gold and -20 0 and 20 0 y=4");
    EXPECT_NEAR(added.at("length"), 40.2, 0.01);
    EXPECT_NEAR(height("0", "2"), 2, 0.02);
    EXPECT_EQ(material("0 1.8 0"), "gold");

    order("set-spline-point ground main 2 y=none offset=2");
    EXPECT_NEAR(height("0", "2"), 1, 0.02);
    const Json points = order("spline-points ground main").at("points");
    EXPECT_NEAR(points.at(1).at("position").at(1), 2, 0.01);
    EXPECT_EQ(points.at(1).at("follows_ground"), true);

    order("set-spline ground main kind=river flow=0 and -20 0 and 0 0 width=9 and 20 0");
    EXPECT_NEAR(height("0", "0"), -2, 0.02);
    const Json listed = order("splines ground").at("splines").at(0);
    EXPECT_EQ(listed.at("kind"), "river");
    EXPECT_EQ(listed.at("material"), "gold");
    EXPECT_EQ(listed.at("points"), 3);

    const std::uint64_t river = hash();
    for (const char* line :
         {"add-spline ground main and 0 0 and 9 9", "add-spline ground other and 0 0",
          "set-spline ground main width=0", "set-spline ground main material=tar",
          "set-spline ground main and 0 0 hight=2", "set-spline-point ground main 4 x=0"})
        EXPECT_NE(refusal(line), "none") << line;
    EXPECT_EQ(refusal("remove-spline ground mian"), "not_found");
    EXPECT_EQ(hash(), river);
    order("remove-spline ground main");
    EXPECT_EQ(hash(), first);
}

class LevelSplines : public testing::Test {
protected:
    editor::Level open(const std::string& text) const {
        std::ofstream(file) << text;
        return must(editor::Level::open(must(read_scene(file)), file, {}));
    }
    static double height(editor::Level& level, double x, double z) {
        return must(level.world().ground_height(x, z)).value();
    }
    static void raise(editor::Level& level, WorldPos at) {
        level.begin_stroke("Raise");
        must(level.world().edit(Sculpt{.centre = at, .radius = 8, .strength = 4}));
        must(level.end_stroke());
    }

    static constexpr const char* field = "[[volume]]  # mine\nname = 'land'\nsize = [64, 32, 64]\n";
    ScratchFolder folder;
    std::filesystem::path file = folder.path() / "level.toml";
};

TEST_F(LevelSplines, EachChangeIsOneStepThatGoesBackToTheSameBytes) {
    editor::Level level = open(std::string(field) + "\n[player]\n");
    raise(level, {});
    const auto state = [&] {
        return std::tuple(level.world().hash(), level.document().text(),
                          must(level.world().export_edits(level.world().volume("land")->id())));
    };
    std::vector states{state()};
    Spline road{.name = "high \"road\"", .points = {{-20, 0}, {20, 0}}};
    for (const auto& change : std::vector<std::function<void()>>{
             [] {}, [&] { road.points[1] = {20, 5, 1.5}; },
             [&] { road.points.insert(road.points.begin() + 1, {0, -3}); },
             [&] { road.material = "stone"; }, [&] { road.points.erase(road.points.begin()); }}) {
        change();
        must(put_spline(level, "Change", "land", road));
        EXPECT_EQ(*find_spline(level, "land", road.name), road);
        states.push_back(state());
    }
    EXPECT_EQ(level.document().text(), std::string(field) + R"(
[[volume.spline]]
name = "high \"road\""
kind = "road"
points = [
    { x = 0, z = -3 },
    { x = 20, z = 5, y = 1.5 },
]
material = "stone"

[player]
)");
    road.width = -1;
    EXPECT_FALSE(put_spline(level, "Change", "land", road));
    must(level.save());
    EXPECT_EQ(must(World::create(must(read_scene(file)).layout)).hash(), level.world().hash());
    std::get<std::string>(states.back()) = level.document().text();
    for (states.pop_back(); !states.empty(); states.pop_back()) {
        must(level.undo());
        EXPECT_TRUE(state() == states.back()) << states.size();
    }
}

TEST_F(LevelSplines, CommentsAmongThePointsStay) {
    for (const char* points : {"points = [\n {x = -9, z = 0},  # The gate\n {x = 9, z = 0},\n]\n",
                               "[[volume.spline.points]]\nx = -9  # The gate\n"
                               "[[volume.spline.points]]\nx = 9\n"}) {
        editor::Level level = open(std::string(field) + "[[volume.spline]]\nname = 'a'\n" + points);
        Spline road = *find_spline(level, "land", "a");
        road.points.insert(road.points.begin() + 1, {0, 4});
        road.points.push_back({20, 0});
        must(put_spline(level, "Add", "land", road));
        EXPECT_EQ(*find_spline(level, "land", "a"), road);
        road.points.erase(road.points.begin() + 2);
        must(put_spline(level, "Remove", "land", road));
        EXPECT_EQ(*find_spline(level, "land", "a"), road);
        EXPECT_THAT(level.document().text(), testing::HasSubstr("# The gate"));
    }
}

TEST_F(LevelSplines, ASculptedHillComesBackWhenTheRoadThroughItIsMovedAway) {
    editor::Level level = open(field);
    raise(level, {});
    const std::uint64_t sculpted = level.world().hash();
    const double hill = height(level, 0, 0);
    Spline road{.name = "road", .points = {{-20, 0}, {20, 0}}};
    must(put_spline(level, "Add", "land", road));
    EXPECT_NEAR(height(level, 0, 0), 0, 0.02);
    road.points = {{-20, 20}, {20, 20}};
    must(put_spline(level, "Move", "land", road));
    EXPECT_EQ(height(level, 0, 0), hill);
    must(remove_spline(level, "land", "road"));
    EXPECT_EQ(level.world().hash(), sculpted);
}

TEST_F(LevelSplines, PlantsThatWerePlantedFollowABankAndStayOffTheRoad) {
    editor::Level level = open(std::string(field) + "foliage = [{name = 'pine', density = 0}]\n");
    level.begin_stroke("Plant");
    for (const double z : {0.0, 5.0}) must(level.world().add_plant({"pine", {0, 0, z}}));
    must(level.end_stroke());
    const auto plants = [&] { return must(level.world().plants({{-9, -9, -9}, {9, 9, 9}})); };
    for (const double y : {3.0, 0.0, 4.0}) {
        must(put_spline(level, "Lay", "land", {.name = "a", .points = {{-9, 0, y}, {9, 0, y}}}));
        ASSERT_EQ(plants().size(), 1U);
        EXPECT_NEAR(plants()[0].position.y, height(level, 0, 5), 0.2);
    }
    must(remove_spline(level, "land", "a"));
    EXPECT_EQ(plants().size(), 2U);
}

TEST_F(LevelSplines, ARampBeginsOnSculptedGroundAndFollowsTheGroundUnderIt) {
    editor::Level level = open(field);
    raise(level, {16, 0, 0});
    const double top = height(level, 16, 0);
    must(add_ramp(level, "land", {-16, 0, 0}, {16, top, 0}, 4));
    for (const double x : {-12.0, 0.0, 12.0})
        EXPECT_NEAR(height(level, x, 0), top * (x + 16) / 32, 0.03);
    must(level.change("Raise all", [](editor::Document& text) {
        return text.set({{"volume", 0}}, "base_level", 6.0);
    }));
    for (const double x : {-12.0, 0.0, 12.0})
        EXPECT_NEAR(height(level, x, 0), 6 + top * (x + 16) / 32, 0.03);
}

}  // namespace
}  // namespace karst::test
