#include <karst/scene.hpp>

#include <fstream>

#include <gmock/gmock.h>

#include "support/png_writer.hpp"
#include "support/scratch_folder.hpp"

namespace karst {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

constexpr std::string_view full_scene = R"([player]
spawn = [1, 2.5, -3]
reach = 9
[[material]]
name = "grass"
hardness = 1.0
[[material]]
name = "clay"
colour = [1, 0.5, 0]
texture = "dirt"
[[volume]]
name = "valley"
kind = "terrain"
position = [4, 5, 6]
size = [256, 64, 128]
voxel_size = 2
fill = "clay"
style = "contoured"
preset = "Hills"
seed = 9007199254740993
layers = [{material = "grass", thickness = 0.5}]
[[volume]]
name = "tower"
kind = "block"
shape = "cylinder"
rotation = [0, 90, 0]
)";

std::string fault_in(std::string_view text) {
    const Result<Scene> scene = parse_scene(text, "level.toml");
    return scene ? "no fault" : scene.error().message;
}

/// `keys` begin on line 3.
std::string volume_with(const std::string& keys) { return "[[volume]]\nname = 'v'\n" + keys; }

void expect_full_scene(const Result<Scene>& scene) {
    ASSERT_TRUE(scene) << scene.error().message;
    EXPECT_EQ(scene->spawn, (WorldPos{1, 2.5, -3}));
    EXPECT_EQ(scene->digger.reach, 9);
    ASSERT_EQ(scene->layout.materials.size(), 2U);
    EXPECT_THAT(scene->layout.materials[1].look.colour, ElementsAre(1, 0.5, 0));
    EXPECT_EQ(scene->layout.materials[1].look.texture, "dirt");
    ASSERT_EQ(scene->layout.volumes.size(), 2U);

    const VolumeDef& valley = scene->layout.volumes[0];
    EXPECT_EQ(valley.name, "valley");
    EXPECT_EQ(valley.position, (WorldPos{4, 5, 6}));
    EXPECT_EQ(valley.size, (Vec3{256, 64, 128}));
    EXPECT_EQ(valley.voxel_size, 2);
    EXPECT_EQ(valley.fill, "clay");
    const auto& terrain = std::get<Terrain>(valley.base);
    EXPECT_EQ(terrain.preset, Preset::hills);
    EXPECT_EQ(terrain.seed, 9007199254740993U);
    ASSERT_EQ(terrain.layers.size(), 1U);
    EXPECT_EQ(terrain.layers[0].material, "grass");
    EXPECT_EQ(terrain.layers[0].thickness, 0.5);

    const VolumeDef& tower = scene->layout.volumes[1];
    EXPECT_EQ(std::get<Block>(tower.base).shape, BlockShape::cylinder);
    EXPECT_NEAR((tower.rotation * Vec3{1, 0, 0}).z, -1, 1e-9);
}

TEST(Scene, EveryKeyReachesItsField) { expect_full_scene(parse_scene(full_scene, "level.toml")); }

TEST(Scene, ReadsTheSameAsWindowsSavesIt) {
    std::string text = "\xef\xbb\xbf";
    for (const char letter : full_scene) {
        text += letter == '\n' ? "\r\n" : std::string(1, letter == ' ' ? '\t' : letter);
    }
    expect_full_scene(parse_scene(text, "level.toml"));
}

TEST(Scene, WhatIsLeftOutKeepsItsDefault) {
    const Result<Scene> scene = parse_scene(volume_with("[[material]]\nname = 'gold'"), "a.toml");
    ASSERT_TRUE(scene) << scene.error().message;
    EXPECT_FALSE(scene->spawn);
    EXPECT_TRUE(scene->digger.may_build && scene->digger.may_paint && scene->digger.may_sculpt);
    EXPECT_FALSE(scene->digger.may_undo || scene->digger.supply || scene->digger.tool);
    EXPECT_EQ(scene->layout.volumes[0].size, VolumeDef{}.size);
    EXPECT_EQ(scene->layout.volumes[0].voxel_size, VolumeDef{}.voxel_size);
    EXPECT_EQ(scene->layout.materials[0].look.colour, default_materials().back().look.colour);
}

TEST(Scene, AFaultInAVolumeNamesItsLineAndWhatWouldWork) {
    const std::vector<std::pair<std::string, std::string>> faults = {
        {"voxelsize = 1", R"(unknown key "voxelsize" in a terrain; did you mean "voxel_size"?)"},
        {"Size = [1, 1, 1]", R"(did you mean "size"?)"},
        {"shape = 'box'", "the choices are: name, kind"},
        {"kind = 'blokc'", R"(unknown kind "blokc"; did you mean "block"?)"},
        {"preset = 'lunar'", "flat, hills"},
        {"style = 'cubist'", "contoured"},
        {"voxel_size = nan", "voxel_size is nan; it must be a finite number"},
        {"voxel_size = '1'", R"(voxel_size is "1")"},
        {"voxel_size = true", "voxel_size is true"},
        {"size = [1, inf, 1]", "size holds inf"},
        {"size = [1, 1]", "size is a list of 2; it must be a list of 3 numbers"},
        {"voxel_size = 0", "voxel_size is 0; it must be from 0.001 to 1000"},
        {"size = [1, -1, 1]", "size holds -1; each number must be above 0"},
        {"size = [1, 1e7, 1]", "an edge must have 1 to 4194304"},
        {"fill = 'ston'", R"(did you mean "stone"?)"},
        {"fill = 'stone'\n[[volume.material]]\nname = 'ice'", "the choices are: ice"},
        {"layers = [{material = 'moss'}]", R"(unknown material "moss")"},
        {"collapse = false", "collapse = {...}"},
        {"collapse = {faces = ['botom']}", R"(did you mean "bottom"?)"},
        {"collapse = {faces = 'top'}", "square brackets"},
        {"tool = {smoothing = {wall = 1}}", R"(unknown key "wall" in smoothing)"},
        {"seed = 1.5", "a whole number"},
        {"seed = -1", "0 or more"},
        {"fill = 3", "text in quotes"},
        {"layers = ['grass']", "a list of tables"},
        {"layers = [{thickness = 1}]", R"(a layer needs the key "material")"},
        {"height_scale = 2", "height_scale needs a heightmap"},
        {"preset = 'flat'\nheightmap = 'a.png'", "a preset or a heightmap"},
        {"heightmap = 'absent.png'", "absent.png"},
        {R"(heightmap = "maps\hill.png")", "single quotes"},
        {R"(heightmap = "C:\Users\hill.png")", "single quotes"},
        {R"(heightmap = "maps\terrain\new.png")", "single quotes"},
        {"fill = 'gr\xe8s'", "UTF-8"},
        {"size = [1, 2", "not valid TOML"},
    };
    for (const auto& [keys, message] : faults) {
        EXPECT_THAT(fault_in(volume_with(keys)),
                    AllOf(StartsWith("level.toml:3: "), HasSubstr(message)));
    }
}

TEST(Scene, AFaultElsewhereIsNamedToo) {
    EXPECT_THAT(fault_in(""), HasSubstr("no [[volume]]"));
    EXPECT_THAT(fault_in("[[volumes]]"), HasSubstr(R"(did you mean "volume"?)"));
    EXPECT_THAT(fault_in("[volume]"), HasSubstr("written [[volume]]"));
    EXPECT_THAT(fault_in("[[volume]]\nnmae = 'v'"), HasSubstr(R"(did you mean "name"?)"));
    EXPECT_THAT(fault_in(volume_with("[player]\nspawn = [0, 1e9, 0]")), HasSubstr(":4: spawn"));
    EXPECT_THAT(fault_in(volume_with("[[material]]\nname = 'a'\nhardness = 256")),
                HasSubstr(":5: hardness is 256; it must be from 0 to 255"));
    EXPECT_THAT(fault_in(volume_with("[[volume]]\nname = 'v'")), HasSubstr(":4: two volumes"));
    EXPECT_THAT(fault_in("[[material]]\nname = 'a'\n[[material]]\nname = 'a'"),
                HasSubstr(":4: two materials"));
    EXPECT_THAT(fault_in("[[volume]]\nname = ''"), HasSubstr(":2: name"));
    EXPECT_THAT(fault_in(volume_with("[player]\nmay_undo = 1")), HasSubstr(":4: may_undo is 1"));
    EXPECT_THAT(fault_in(volume_with("[player]\nbuild_materials = ['glod']")),
                AllOf(HasSubstr(":4: build_materials"), HasSubstr(R"(did you mean "gold"?)")));
    EXPECT_THAT(fault_in(std::string_view("\xff\xfe[\0[\0", 6)), HasSubstr("UTF-16"));
}

TEST(Scene, AnEndlessKeyIsRefusedBeforeItFillsTheStack) {
    std::string key;
    for (int i = 0; i < 200000; ++i) key += "a.";
    EXPECT_THAT(fault_in(key + "a = 1"), HasSubstr("dots"));
}

TEST(Scene, EveryCutOffSceneIsReadOrRefusedByName) {
    for (std::size_t size = 0; size < full_scene.size(); ++size) {
        EXPECT_THAT(fault_in(full_scene.substr(0, size)),
                    testing::AnyOf("no fault", StartsWith("level.toml:")));
    }
}

TEST(Scene, AHeightmapIsFoundFromTheScenesFolder) {
    const test::ScratchFolder folder;
    std::filesystem::create_directory(folder.path() / "my maps");
    const std::array<std::uint16_t, 6> samples = {0, 1, 2, 3, 4, 60000};
    test::write_grey_png(folder.path() / u8"my maps/h\u00f6he.png", 3, 2, 16, samples);
    std::ofstream(folder.path() / "level.toml")
        << volume_with("heightmap = 'my maps\\h\xc3\xb6he.png'\nheight_scale = 0.5");

    const Result<Scene> scene = read_scene(folder.path() / "level.toml");
    ASSERT_TRUE(scene) << scene.error().message;
    const auto& terrain = std::get<Terrain>(scene->layout.volumes[0].base);
    EXPECT_THAT(terrain.heightmap->samples, ElementsAre(0, 1, 2, 3, 4, 60000));
    EXPECT_EQ(terrain.height_scale, 0.5);
    EXPECT_FALSE(terrain.height_offset);
}

TEST(Scene, AMissingFileOrAFolderIsRefused) {
    const test::ScratchFolder folder;
    const Result<Scene> missing = read_scene(folder.path() / "absent.toml");
    ASSERT_FALSE(missing);
    EXPECT_EQ(missing.error().code, ErrorCode::not_found);
    EXPECT_THAT(missing.error().message, HasSubstr("absent.toml"));
    const Result<Scene> wrong = read_scene(folder.path());
    ASSERT_FALSE(wrong);
    EXPECT_THAT(wrong.error().message, HasSubstr("folder"));
}

}  // namespace
}  // namespace karst
