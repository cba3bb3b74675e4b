#include <karst/import.hpp>
#include <karst/scene.hpp>

#include "support/paths.hpp"
#include "support/scratch_folder.hpp"
#include "support/worlds.hpp"

namespace karst::test {
namespace {

Result<Scene> object_scene(const std::string& keys) {
    return parse_scene("[[volume]]\nname = 'o'\nkind = 'object'\n" + keys,
                       test::source_path("scenes/test.toml"));
}

TEST(ObjectKeys, AnObjectIsABoxOfTwoMetresAndFortyEightCells) {
    const VolumeDef box = must(object_scene("")).layout.volumes[0];
    EXPECT_EQ(box.size, (Vec3{2, 2, 2}));
    EXPECT_EQ(box.object->cells, 48);
    EXPECT_EQ(std::get<Block>(box.base).shape, BlockShape::box);
    EXPECT_FALSE(must(object_scene("voxel_size = 0.1")).layout.volumes[0].object->cells);

    const VolumeDef model = must(object_scene("mesh = 'obelisk.obj'")).layout.volumes[0];
    EXPECT_EQ(std::get<MeshSolid>(model.base).fit, 2);
    EXPECT_FALSE(model.object->skin);
}

TEST(ObjectKeys, AMaterialsImageKeepsItsNameAndMustExist) {
    const std::string material = "casts_shadows = false\n[[material]]\nname = 'm'\nmetal = 1\n";
    const Layout layout = must(object_scene(material + "normal_texture = 'gorge.png'")).layout;
    EXPECT_EQ(layout.materials[0].look.normal_texture, "gorge.png");
    EXPECT_EQ(layout.materials[0].look.metal, 1);
    EXPECT_FALSE(layout.volumes[0].casts_shadows);
    EXPECT_TRUE(
        fails(object_scene(material + "texture = 'lost.JPG'"), ErrorCode::not_found, "lost.JPG"));
}

TEST(ObjectKeys, EachReachesItsField) {
    const Scene scene = must(object_scene(R"(shape = "cylinder"
size = [0.1, 0.2, 0.1]
cells = 20
colour = [1, 0, 0]
cut = {material = "wood", colour = [0, 1, 0], tint = [0, 0, 1], tiling = 2}
outside = "dirt"
inside = "gold"
collision_layer = 6
tag = "crate"
collapse.faces = []
collapse.fragments = {break_off = false, lifetime = 3, min_voxels = 5, max_count = 7, passable = true}
[player]
may_carve = false
[[creature]]
position = [1, 2, 3]
)"));
    const VolumeDef& volume = scene.layout.volumes[0];
    const auto& [cells, skin, colour, cut, outside, inside] = *volume.object;
    EXPECT_EQ(cells, 20);
    EXPECT_EQ((std::array{(*colour)[0], (*cut.colour)[1], cut.tint[2], cut.tiling}),
              (std::array<double, 4>{1, 1, 1, 2}));
    EXPECT_EQ(cut.material + outside + inside + volume.tag, "wooddirtgoldcrate");
    EXPECT_EQ(volume.collision_layer, 6);
    EXPECT_TRUE(volume.collapse.faces.empty());
    const auto& [break_off, lifetime, least, most, is_passable] = volume.collapse.fragments;
    EXPECT_EQ(std::tuple(break_off, lifetime, least, most, is_passable),
              std::tuple(false, 3, 5, 7, true));
    EXPECT_FALSE(scene.digger.may_carve);
    EXPECT_EQ(scene.creatures, (std::vector<WorldPos>{{1, 2, 3}}));
}

TEST(ObjectKeys, FaultsHaveTheirLine) {
    for (const auto& [keys, words] : std::map<std::string, std::string>{
             {"cells = 1", ":4: cells"},
             {"cells = 9\nvoxel_size = 1", ":4: an object has cells or a voxel_size"},
             {"inside = 'gould'", "did you mean \"gold\""},
             {"mesh = 'obelisk.obj'\nshape = 'box'", ":5: unknown key \"shape\""},
             {"mesh = 'obelisk.obj'\ntexture = 'obelisk.obj'", "neither a PNG nor a JPEG"},
             {"texture = 'gorge.png'", "an object with no mesh"},
             {"[[creature]]", "position"}}) {
        const Result<Scene> scene = object_scene(keys);
        ASSERT_FALSE(scene) << keys;
        EXPECT_TRUE(fails(scene, scene.error().code, words));
    }
}

TEST(ObjectKeys, APackKeepsObjectsAndCreatures) {
    const Scene scene = must(read_scene(test::source_path("scenes/objects.toml")));
    const ScratchFolder folder;
    const World world = must(World::create(scene.layout));
    must(export_pack(world, folder.path() / "objects.pack", {.data = pack_data(scene)}));
    const Scene packed = must(read_scene(folder.path() / "objects.pack"));
    ASSERT_FALSE(scene.creatures.empty());
    EXPECT_EQ(packed.creatures, scene.creatures);
    EXPECT_TRUE(must(World::create(packed.layout)).volume("pillar")->def().object);
}

}  // namespace
}  // namespace karst::test
