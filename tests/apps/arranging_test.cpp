#include "editor/arranging.hpp"

#include "apps/level_fixture.hpp"
#include "editor/clipboard.hpp"
#include "editor/groups.hpp"

namespace karst::test {
namespace {

using editor::Clipboard;
using editor::Scaling;

constexpr std::string_view a_camp = R"(# A camp.

creature = [{ position = [-8, 0, 8] }, { position = [-4, 6, 8] }]
water.springs = [{ position = [-12, 5, 0], rate = 0 }]

[player]
spawn = [-8, 3, -8]

[[material]]
name = "stone"

[[material]]
name = "märble"
colour = [1, 1, 1]

[[volume]]
name = "land"
size = [40, 24, 40]

[[volume]]
name = "crate"  # It has the apples.
kind = "block"
size = [2, 2, 2]
voxel_size = 0.125
position = [0, 1, 0]

[[volume]]
name = "lid"
kind = "block"
size = [3, 1, 3]
position = [0, 7, 0]

[[volume]]
name = "statue"
kind = "mesh"
mesh = "obelisk.obj"
fit = 8
voxel_size = 0.25
fill = "märble"
position = [8, 4, 8]
collapse.max_voxels = 5

[[volume.foliage]]
name = "moss"
density = 0
)";

class Arranging : public LevelFixture {
protected:
    Arranging() { begin(a_camp); }
    std::string group_of(std::string_view name) { return thing(name).group; }
};

TEST_F(Arranging, SeveralThingsAreMovedAndRemovedAsOneStep) {
    const auto chosen = things({"crate", "statue", "Spawn", "Creature 1", "Spring 1"});
    std::vector<Transform> to;
    to.reserve(chosen.size());
    for (const editor::SceneItem& it : chosen)
        to.push_back({it.transform.position + Vec3{1, 2, 3}, Rotation::about({0, 1, 0}, 90)});
    expect_one_step([&] { must(place_things(*level, "Move", chosen, to)); });
    EXPECT_EQ(level->undo_label(), "Move 5 things");
    EXPECT_EQ(at("Spawn"), (WorldPos{-7, 5, -5}));
    EXPECT_EQ(at("crate"), (WorldPos{1, 3, 3}));
    EXPECT_THAT(level->document().text(), testing::HasSubstr("rotation = [0, 90, 0]"));
    expect_one_step([&] { must(remove_things(*level, chosen)); });
    EXPECT_EQ(list_things(*level).size(), 3);
    EXPECT_EQ(at("Creature 1").x, -4);
    EXPECT_FALSE(remove_things(*level, list_things(*level)));
}

TEST_F(Arranging, GroupsNestAndComeApartToTheFirstText) {
    const std::uint64_t hash = level->world().hash();
    expect_one_step([&] { must(group_things(*level, things({"crate", "lid", "Creature 1"}))); });
    must(rename_group(*level, "Group", "Störe ##1"));
    must(group_things(*level, things({"crate", "lid"})));
    EXPECT_EQ(group_of("lid"), "Störe ##1/Group");
    must(group_things(*level, things({"crate", "lid", "Creature 1", "Spawn", "Spring 1"})));
    EXPECT_EQ(group_of("lid"), "Group/Störe ##1/Group");
    EXPECT_EQ(group_of("Spawn"), "Group");
    EXPECT_FALSE(rename_group(*level, "Group", "a/b"));
    must(level->save());
    level.emplace(must(editor::Level::open(must(read_scene(level->file())), level->file(), {})));
    EXPECT_EQ(level->world().hash(), hash);
    must(ungroup_things(*level, list_things(*level)));
    EXPECT_EQ(group_of("Creature 1"), "Störe ##1");
    must(ungroup_things(*level, things({"lid"})));
    EXPECT_EQ(group_of("lid"), "Störe ##1");
    EXPECT_EQ(group_of("crate"), "Störe ##1/Group");
    must(ungroup_things(*level, list_things(*level)));
    must(ungroup_things(*level, list_things(*level)));
    EXPECT_EQ(level->document().text(), a_camp);
}

TEST_F(Arranging, HidingAndLockingAreKeptAndChangeNoGame) {
    const std::uint64_t hash = level->world().hash();
    const VolumeId id = thing("crate").volume;
    must(hide_things(*level, list_things(*level), true));
    must(lock_things(*level, things({"crate", "Spring 1"}), true));
    EXPECT_EQ(thing("crate").volume, id);
    must(level->save());
    const Scene saved = must(read_scene(level->file()));
    EXPECT_EQ(must(World::create(saved.layout)).hash(), hash);
    EXPECT_EQ(saved.creatures.size(), 2);
    level.emplace(must(editor::Level::open(saved, level->file(), {})));
    EXPECT_TRUE(thing("Spawn").is_hidden && thing("Spring 1").is_locked && !thing("lid").is_locked);
    must(hide_things(*level, list_things(*level), false));
    must(lock_things(*level, list_things(*level), false));
    EXPECT_EQ(level->document().text(), a_camp);

    const Result<Scene> misspelt = parse_scene("[[volume]]\nname = 'a'\neditor.hiden = true", "a");
    EXPECT_THAT(misspelt.error().message, testing::HasSubstr("a:3: unknown key \"hiden\""));
}

TEST_F(Arranging, ThingsDropOntoWhatIsUnderThemAndAGroupDropsAsOne) {
    set("position", Vec3{0, 4, 0}, 1);
    set("position", Vec3{8, -5, 8}, 3);
    expect_one_step([&] { must(drop_things(*level, list_things(*level))); });
    for (const auto& [name, height] : std::map<std::string, double>{{"land", 0},
                                                                    {"crate", 1},
                                                                    {"lid", 2.5},
                                                                    {"statue", 4},
                                                                    {"Spawn", 0},
                                                                    {"Spring 1", 0.2}})
        EXPECT_NEAR(at(name).y, height, 0.07) << name;
    must(level->undo());
    must(group_things(*level, things({"crate", "lid"})));
    must(drop_things(*level, things({"crate", "lid"})));
    EXPECT_NEAR(at("lid").y, 4, 0.03);
    set("position", Vec3{100, 4, 0}, 1);
    EXPECT_FALSE(drop_things(*level, things({"crate"})));
}

TEST_F(Arranging, ScalingKeepsTheBottomAndScalesTheSculpting) {
    const auto scale = [&](std::initializer_list<std::string_view> names, Vec3 factors) {
        Scaling scaling = Scaling::of(*level, things(names));
        scaling.factors = factors;
        expect_one_step([&] { must(scale_things(*level, things(names), scaling)); });
    };
    stroke(Dig{{Sphere{{1, 1, 0}, 0.5}}}, "crate");
    scale({"crate"}, {2, 2, 2});
    EXPECT_EQ(thing("crate").def.size, (Vec3{4, 4, 4}));
    EXPECT_NEAR(at("crate").y, 2, 0.02);
    EXPECT_FALSE(is_solid({1.2, 2, 0}));
    EXPECT_TRUE(is_solid({0.8, 2, 0}) && is_solid({1.8, 3.3, 0}));
    scale({"lid"}, {2, 1, 1});
    EXPECT_EQ(thing("lid").def.size, (Vec3{6, 1, 3}));
    stroke(Dig{{Sphere{{8, 4, 8}, 1}}}, "statue");
    scale({"statue", "Creature 1"}, {1.3, 1.3, 1.3});
    EXPECT_TRUE(is_solid({at("statue").x, 9, 8}) && is_solid({at("statue").x, 3.6, 8}));
    EXPECT_FALSE(is_solid({at("statue").x, 6.2, 8}));
    EXPECT_NEAR(at("statue").x - at("Creature 1").x, 16 * 1.3, 0.01);
}

TEST_F(Arranging, AScaledTerrainTakesItsHeightsItsSplinesAndItsThingsAlong) {
    begin(
        "creature = [{position = [0, 1, 8]}]\n"
        "[[volume]]\nname = 'land'\nsize = [24, 16, 24]\nbase_level = 1\n"
        "spline = [{name = 'road', width = 3, points = [{x = -8, z = -4, y = 2}, {x = 8, z = -4, y "
        "= 2}]}]\n");
    Scaling scaling = Scaling::of(*level, things({"land"}));
    scaling.factors = {2, 2, 2};
    expect_one_step([&] { must(scale_things(*level, things({"land"}), scaling)); });
    EXPECT_NEAR(ground_at(14, -8), 4, 0.05);
    EXPECT_NEAR(at("Creature 1").y, 2, 0.02);
}

TEST_F(Arranging, DuplicatesHaveTheSculptingAndTheCommentsAndAGroupOfTheirOwn) {
    stroke(Dig{{Sphere{{1, 1, 0}, 0.5}}}, "crate");
    must(group_things(*level, things({"crate", "lid", "Creature 1"})));
    stroke(Build{{Box{{12, 0, 0}, {8, 4, 8}}}, "stone"});
    const Clipboard copied =
        must(Clipboard::copy(*level, things({"crate", "lid", "Creature 1", "Creature 2"})));
    expect_one_step([&] { EXPECT_EQ(must(copied.duplicate(*level, {12, 0, 0})).size(), 4); });
    EXPECT_NEAR(at("crate 2").y, 3, 0.02);
    EXPECT_NEAR(at("lid 2").y, 9, 0.02);
    EXPECT_EQ(at("Creature 2"), (WorldPos{4, 0, 8}));
    EXPECT_EQ(at("Creature 4").x, 8);
    EXPECT_TRUE(is_solid({12, 3, 0}) && !is_solid({12.8, 3, 0}));
    EXPECT_EQ(group_of("lid 2"), "Group 2");
    EXPECT_THAT(level->document().text(), testing::HasSubstr("\"crate 2\"  # It has the apples."));
}

TEST_F(Arranging, ACutThingIsPastedIntoAnotherLevelWithItsFileItsPaletteAndItsSculpting) {
    stroke(Dig{{Sphere{{8, 4, 8}, 1}}}, "statue");
    must(level->save());
    const Clipboard copied = must(Clipboard::copy(*level, things({"statue", "Spring 1", "Spawn"})));
    must(remove_things(*level, things({"statue"})));
    level.emplace(open("volume = [{name = 'statue', size = [40, 24, 40], base_level = 2}]\r\n",
                       "other/level.toml"));
    expect_one_step([&] { must(copied.paste(*level, {1, 0, 0})); });
    EXPECT_NEAR(at("statue 2").y, 6, 0.02);
    EXPECT_FALSE(is_solid({9, 6, 8}));
    const Sample marble = must(level->world().sample({9, 4, 8}));
    EXPECT_EQ(level->world().volume(marble.volume)->material(marble.material).name, "märble");
    EXPECT_EQ(thing("statue 2").def.foliage.at(0).name, "moss");
    EXPECT_EQ(at("Spawn").x, -7);
    EXPECT_EQ(at("Spring 1").x, -11);
}

TEST_F(Arranging, ASculptedPatchIsPastedWhereItsGroundIsAnother) {
    begin(
        "ground = {size = [60, 8, 60], position = [0, -4, 0]}\n"
        "[[volume]]\nname = 'land'\nkind = 'patch'\nsize = [12, 12, 12]\n");
    stroke(Dig{{Sphere{{0, 0, 0}, 2}}});
    const Clipboard copied = must(Clipboard::copy(*level, things({"land"})));
    expect_one_step([&] { must(copied.paste(*level, {16, 1, 0})); });
    EXPECT_TRUE(!is_solid({16, -0.5, 0}) && is_solid({19, -0.5, 0}));
}

}  // namespace
}  // namespace karst::test
