#include <gmock/gmock.h>

#include <fstream>

#include <karst/scene.hpp>

#include "support/scratch_folder.hpp"

namespace karst {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;

/// `keys` go on from a volume's name, and begin on line 3.
Result<Scene> scene_with(const std::string& keys) {
    return parse_scene("[[volume]]\nname = 'v'\n" + keys, "level.toml");
}

TEST(RuleKeys, FoliageKeysReachTheirFields) {
    const Result<Scene> scene = scene_with(R"([[volume.foliage]]
name = "oak"
model = "tree"
colour = [0, 1, 0]
materials = ["grass", "dirt"]
max_slope = 20
density = 0.5
seed = 9
stance = "along_normal"
depth = 0.25
min_scale = 2
max_scale = 3
distance = 70
coarsest_level = 4
collides = true
collider_radius = 0.5
collider_height = 6
[[volume.foliage]]
name = "fern"
max_scale = 0.5
)");
    ASSERT_TRUE(scene) << scene.error().message;
    EXPECT_THAT(
        scene->layout.volumes[0].foliage,
        ElementsAre(FieldsAre("oak", "tree", ElementsAre(0, 1, 0), ElementsAre("grass", "dirt"), 20,
                              0.5, 9U, Stance::along_normal, 0.25, 2, 3, 70, 4, true, 0.5, 6),
                    testing::AllOf(testing::Field(&FoliageDef::model, "fern"),
                                   testing::Field(&FoliageDef::min_scale, 0.5))));
    for (const std::string fault :
         {"materials = ['moss']", "density = 65", "stance = 'prone'", "colides = true"}) {
        const Result<Scene> bad = scene_with("[[volume.foliage]]\nname = 'oak'\n" + fault);
        ASSERT_FALSE(bad) << fault;
        EXPECT_THAT(bad.error().message, testing::StartsWith("level.toml:5: "));
    }
}

TEST(RuleKeys, AVolumesKeysReachTheirFields) {
    const Result<Scene> scene = scene_with(R"(
tool = {shape = "capsule", size = [1, 2, 3], offset = -0.5, power = 4, smoothing.radius = 5}
[volume.collapse]
faces = ["top", "Min_Z"]
boxes = [{offset = [1, 2, 3], size = [4, 5, 6]}]
max_voxels = 1e3
[[volume.material]]
name = "ice"
hardness = 0
density = 917
friction = 0.03
strength = {tension = 1, compression = 5}
sounds = {dig = ["crack", "snap"], build = ["thud"]}
tag = "cold"
)");
    ASSERT_TRUE(scene) << scene.error().message;
    EXPECT_TRUE(scene->layout.materials.empty());
    const VolumeDef& volume = scene->layout.volumes[0];
    EXPECT_THAT(volume.tool,
                FieldsAre(ToolForm::capsule, Vec3{1, 2, 3}, -0.5, 4, FieldsAre(5, 1, 0)));
    EXPECT_THAT(volume.collapse,
                FieldsAre(ElementsAre(Face::top, Face::min_z),
                          ElementsAre(FieldsAre(Vec3{1, 2, 3}, Vec3{4, 5, 6})), 1000, testing::_));
    const auto sounds = FieldsAre(ElementsAre("crack", "snap"), ElementsAre("thud"));
    EXPECT_THAT(volume.materials,
                ElementsAre(FieldsAre("ice", testing::_, 0, 917, 0.03, sounds, "cold",
                                      testing::Optional(FieldsAre(1, 5)), std::nullopt)));
}

TEST(RuleKeys, AStrengthThatIsZeroNegativeOrNotFiniteIsRefusedWithItsLine) {
    for (const std::string key : {"tension", "compression"}) {
        for (const char* value : {"0", "-4", "inf", "nan"}) {
            const Result<Scene> bad = scene_with("[[volume.material]]\nname = 'ice'\nstrength = {" +
                                                 key + " = " + value + "}");
            ASSERT_FALSE(bad) << key << " = " << value;
            EXPECT_THAT(bad.error().message, testing::StartsWith("level.toml:5: "));
            EXPECT_THAT(bad.error().message, testing::HasSubstr(key));
        }
    }
}

TEST(RuleKeys, ThePlayersAndTheWorldsKeysReachTheirFields) {
    const Result<Scene> scene = scene_with(R"(
[world]
history_steps = 5
max_edit_voxels = 1_000_000
[player]
targeting = "body"
pitch_offset = -15
tool = {smoothing = {floor = 0.5, walls = 0.25}}
brush = {radius = 3, strength = 0.1, falloff = 0}
may_build = false
may_paint = false
may_sculpt = false
may_undo = true
build_materials = ["dirt", "stone"]
paint_materials = ["gold"]
interval = 0.5
max_rate = 8
burst = 2
supply = {gain = 2, cost = 3, start = 4, cap = 5}
)");
    ASSERT_TRUE(scene) << scene.error().message;
    EXPECT_EQ(scene->history_steps, 5);
    EXPECT_EQ(scene->max_edit_voxels, 1'000'000);
    const DiggerDef& digger = scene->digger;
    EXPECT_EQ(digger.targeting, Targeting::body);
    EXPECT_EQ(digger.pitch_offset, -15);
    EXPECT_THAT(digger.tool.value().smoothing, FieldsAre(0, 0.5, 0.25));
    EXPECT_THAT(digger.brush, FieldsAre(3, 0.1, 0));
    EXPECT_FALSE(digger.may_build || digger.may_paint || digger.may_sculpt);
    EXPECT_TRUE(digger.may_undo);
    EXPECT_THAT(digger.build_materials, ElementsAre("dirt", "stone"));
    EXPECT_THAT(digger.paint_materials, ElementsAre("gold"));
    EXPECT_THAT(std::tuple(digger.interval, digger.max_rate, digger.burst), FieldsAre(0.5, 8, 2));
    EXPECT_THAT(digger.supply.value(), FieldsAre(2, 3, 4, 5));
}

TEST(RuleKeys, TheHintTheFirstViewAndTheSkyAreReadAndBaked) {
    const Result<Scene> scene = scene_with(R"([player]
hint = "Dig 100% of %s"
look_at = [1, 2, 3]
[sky]
sun_direction = [0, 1, 2]
sun_colour = [1, 0.5, 0]
sun_strength = 2
fog_distance = 80
fog_colour = [0, 0.25, 1])");
    ASSERT_TRUE(scene) << scene.error().message;
    const Result<Bytes> pack = World::create(scene->layout)->bake({pack_data(*scene)});
    const test::ScratchFolder folder;
    std::ofstream(folder.path() / "level.pack", std::ios::binary)
        .write(reinterpret_cast<const char*>(pack->data()), std::ssize(*pack));
    for (const Result<Scene>& read : {scene, read_scene(folder.path() / "level.pack")}) {
        ASSERT_TRUE(read) << read.error().message;
        EXPECT_EQ(read->hint, "Dig 100% of %s");
        EXPECT_EQ(read->look_at, (WorldPos{1, 2, 3}));
        EXPECT_EQ(read->sky, (SkyDef{{0, 1, 2}, {1, 0.5, 0}, 2, 80, {0, 0.25, 1}}));
    }
}

TEST(RuleKeys, AWrongSkyOrALongHintIsRefusedOnItsLine) {
    for (const std::string& keys : std::vector<std::string>{
             "[sky]\nsun_direction = [0, 0, 0]", "[sky]\nsun_colour = [255, 0, 0]",
             "[sky]\nfog_distance = 0", "[sky]\nsun = 1",
             "[player]\nhint = '" + std::string(501, 'a') + "'"}) {
        const Result<Scene> scene = scene_with(keys);
        ASSERT_FALSE(scene) << keys;
        EXPECT_THAT(scene.error().message, testing::StartsWith("level.toml:4: "));
    }
}

TEST(RuleKeys, ProtectedRegionsAreReadAndBaked) {
    const std::string gate = "[[protected]]\nname = 'gate'\nposition = [1, 2, 3]\n";
    const Result<Scene> scene = scene_with(gate + "size = [4, 5, 6]\nrotation = [0, 90, 0]");
    ASSERT_TRUE(scene) << scene.error().message;
    const Result<Bytes> pack = World::create(scene->layout)->bake({pack_data(*scene)});
    const test::ScratchFolder folder;
    std::ofstream(folder.path() / "level.pack", std::ios::binary)
        .write(reinterpret_cast<const char*>(pack->data()), std::ssize(*pack));
    for (const Result<Scene>& read : {scene, read_scene(folder.path() / "level.pack")}) {
        ASSERT_TRUE(read) << read.error().message;
        EXPECT_THAT(read->layout.protected_regions,
                    ElementsAre(FieldsAre("gate", FieldsAre(WorldPos{1, 2, 3}, Vec3{4, 5, 6},
                                                            Rotation::from_degrees({0, 90, 0})))));
    }
    EXPECT_THAT(scene_with(gate + "size = [4, 0, 6]").error().message,
                testing::StartsWith("level.toml:6: "));
    const std::string whole = gate + "size = [4, 5, 6]\n";
    EXPECT_THAT(scene_with(whole + whole).error().message,
                testing::StartsWith("level.toml:8: two protected regions"));
}

TEST(RuleKeys, ReachBindsThrowsUnlessTheyHaveTheirOwn) {
    EXPECT_EQ(scene_with("[player]\nreach = 2")->digger.throw_reach, 2);
    EXPECT_EQ(scene_with("[player]\nthrow_reach = 9\nreach = 2")->digger.throw_reach, 9);
}

Result<> start(const Scene& scene) {
    Result<World> world = World::create(scene.layout, {.max_edit_voxels = scene.max_edit_voxels,
                                                       .history_steps = scene.history_steps});
    if (!world) return world.error();
    const Result<Digger> digger = world->add_digger(scene.digger);
    return digger ? Result<>() : digger.error();
}

TEST(RuleKeys, ANumberIsRefusedWithItsLineOrElseTheWorldTakesIt) {
    const std::vector<std::pair<std::string, std::vector<std::string>>> tables = {
        {"[world]", {"history_steps", "max_edit_voxels"}},
        {"[[material]]\nname = 'a'", {"hardness", "density", "friction"}},
        {"", {"voxel_size", "collapse.max_voxels", "tool.offset", "tool.power"}},
        {"[volume.tool.smoothing]", {"radius", "floor", "walls"}},
        {"[player]", {"reach", "pitch_offset", "interval", "max_rate", "burst"}},
        {"[player.brush]", {"radius", "strength", "falloff"}},
        {"[player.supply]", {"gain", "cost", "start", "cap"}},
    };
    for (const auto& [header, keys] : tables) {
        for (const std::string& key : keys) {
            for (const char* number :
                 {"-1e7", "-91", "-1", "0", "1e-9", "0.001", "1", "2", "101", "256", "1001", "3600",
                  "10001", "1e6", "1e7", "1e8", "1e15"}) {
                std::string text = header;
                text.append("\n").append(key).append(" = ").append(number);
                if (const Result<Scene> scene = scene_with(text)) {
                    const Result<> started = start(*scene);
                    EXPECT_TRUE(started) << text << ": " << started.error().message;
                } else {
                    EXPECT_THAT(scene.error().message,
                                testing::ContainsRegex("^level.toml:[45]: "));
                }
            }
        }
    }
}

}  // namespace
}  // namespace karst
