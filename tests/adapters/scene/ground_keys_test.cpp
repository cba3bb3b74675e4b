#include <karst/scene.hpp>

#include "adapters/import/tiff_writer.hpp"

namespace karst::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;

struct GroundKeys : testing::Test {
    /// `keys` begin on line 3.
    Result<Scene> read(const std::string& keys) const {
        return parse_scene("[[volume]]\nname = 'v'\n" + keys, folder.path() / "level.toml");
    }
    VolumeDef volume(const std::string& keys) const {
        return must(read(keys)).layout.volumes.at(0);
    }
    World world(const std::string& keys) const {
        return must(World::create(must(read(keys)).layout));
    }
    void write(const char* name, const std::string& content) const {
        write_whole(folder.path() / name, content);
    }

    static double height(const World& world, double x, double z) {
        return must(world.ground_height(x, z)).value();
    }

    ScratchFolder folder;
};

TEST_F(GroundKeys, EveryKeyOfATerrainReachesItsField) {
    write("gold.r8", "\1\1\2\2\1\1\2\2");
    const VolumeDef def = volume(R"(preset = "Canyon"
base_level = -3
relief = 20
feature_size = 90
endless = true
bottom = "gold"
detail = {height = 0.5, size = 4}
caves = {scale = 40, radius = 3, min_depth = 0}
cover = [{material = "dirt", min_slope = 30, max_slope = 60, min_height = -1, max_height = 9, thickness = 2}]
weight_maps = [{material = "gold", file = "gold.r8", raw = {columns = 4, rows = 2}}]
veins = [{material = "gold", size = 3, share = 0.1, min_depth = 5, seed = 8}])");
    const auto& terrain = std::get<Terrain>(def.base);
    EXPECT_EQ(terrain.preset, Preset::canyon);
    EXPECT_EQ(terrain.base_level, -3);
    EXPECT_EQ(terrain.relief, 20);
    EXPECT_EQ(terrain.feature_size, 90);
    EXPECT_TRUE(terrain.endless);
    EXPECT_EQ(terrain.bottom, "gold");
    EXPECT_THAT(terrain.detail, testing::FieldsAre(0.5, 4));
    EXPECT_THAT(terrain.caves.value(), testing::FieldsAre(40, 3, 0));
    EXPECT_THAT(terrain.cover, ElementsAre(testing::FieldsAre("dirt", 30, 60, -1, 9, 2)));
    EXPECT_THAT(def.veins, ElementsAre(testing::FieldsAre("gold", 3, 0.1, 5, 8U)));
    EXPECT_EQ(terrain.weight_maps.at(0).material, "gold");
    EXPECT_THAT(terrain.weight_maps.at(0).weights->samples, ElementsAre(1, 1, 2, 2, 1, 1, 2, 2));

    const auto own =
        std::get<Terrain>(volume("generator = 'dunes'\ngenerator_settings = 'wind=3'").base);
    EXPECT_EQ(own.generator, "dunes");
    EXPECT_EQ(own.generator_settings, "wind=3");
}

TEST_F(GroundKeys, AMeshIsFittedOrScaledAboutItsPosition) {
    write("peg.OBJ", "v 2 0 0\nv 0 3 0\nv 0 0 4\nv 0 0 0\nf 1 2 3\nf 4 2 1\nf 4 3 2\nf 4 1 3\n");
    const std::string mesh = "kind = 'mesh'\nmesh = 'peg.OBJ'\nposition = [10, 0, 0]\n";
    for (const char* size : {"fit = 16", "scale = 4"}) {
        const World fitted = world(mesh + size);
        EXPECT_TRUE(must(fitted.sample({6.6, -5.4, -7.4})).solid());
        EXPECT_FALSE(must(fitted.sample({6.6, -5.4, -8.4})).solid());
    }
    EXPECT_EQ(std::get<MeshSolid>(volume(mesh + "min_thickness = 2").base).min_thickness, 2);
}

TEST_F(GroundKeys, AFileIsFoundWhateverTheCaseOfItsName) {
    std::filesystem::create_directory(folder.path() / "Maps");
    write("Maps/HILL.R8", "aeim");
    const auto terrain = std::get<Terrain>(volume(R"(heightmap = 'maps\hill.r8')").base);
    EXPECT_THAT(terrain.heightmap->samples, ElementsAre('a', 'e', 'i', 'm'));
}

TEST_F(GroundKeys, AFaultNamesItsLineAndWhatWouldWork) {
    const std::vector<std::pair<std::string, std::string>> faults = {
        {"preset = 'mountain'", R"(did you mean "mountains"?)"},
        {"preset = 'hills'\ngenerator = 'g'", "a preset or a generator"},
        {"generator_settings = 'x'", "needs a generator"},
        {"crop = {columns = 2, rows = 2}", "crop needs a heightmap"},
        {"raw = {columns = 2}\nheightmap = 'a.raw'", R"(raw needs the key "rows")"},
        {"raw = {byte_order = 'mac'}", "little, big"},
        {"caves = {radius = 20}", "at most 15"},
        {"bottom = 'bedrock'", R"(unknown material "bedrock")"},
        {"cover = [{material = 'dirt', min_slope = 40, max_slope = 30}]", "from 40 to 180"},
        {"veins = [{material = 'gold', share = 2}]", "from 0.0001 to 1"},
        {"weight_maps = [{material = 'gold'}]", R"(needs the key "file")"},
        {"mesh = 'absent.obj'\nkind = 'mesh'", "no such file"},
        {"size = [1, 1, 1]\nkind = 'mesh'\nmesh = 'a.obj'", "a fit or a scale"},
        {"scale = 2\nfit = 3\nkind = 'mesh'\nmesh = 'a.obj'", "remove one"},
    };
    for (const auto& [keys, message] : faults) {
        const Result<Scene> scene = read(keys);
        EXPECT_THAT(scene ? keys : scene.error().message,
                    AllOf(HasSubstr("level.toml:3: "), HasSubstr(message)));
    }
    EXPECT_TRUE(
        fails(read("kind = 'mesh'"), ErrorCode::invalid_argument, R"(needs the key "mesh")"));
}

TEST_F(GroundKeys, EachPlateauOfARawFileIsAtItsCornerInBothByteOrders) {
    const auto plateaus = grid_of<std::uint16_t>(
        129, 65, [](int x, int y) { return 1000 + (x > 64 ? 1000 : 0) + (y > 32 ? 2000 : 0); });
    for (const std::string order : {"little", "big"}) {
        write("map.raw", packed(plateaus, order == "big"));
        const World ground = world(
            "size = [128, 100, 64]\nheightmap = 'map.raw'\nheight_scale = 0.01\n"
            "raw = {columns = 129, rows = 65, byte_order = '" +
            order + "'}");
        EXPECT_NEAR(height(ground, -60, -28), 10, 0.01);
        EXPECT_NEAR(height(ground, 60, -28), 20, 0.01);
        EXPECT_NEAR(height(ground, -60, 28), 30, 0.01);
        EXPECT_NEAR(height(ground, 60, 28), 40, 0.01);
    }
    EXPECT_TRUE(fails(read("heightmap = 'map.raw'\nraw = {columns = 129, rows = 64}"),
                      ErrorCode::corrupt_data,
                      "16770 bytes, but 129 by 64 samples of 16 bits make 16512"));
}

TEST_F(GroundKeys, AnElevationFileHasItsTrueScaleUnlessASizeIsGiven) {
    using Tiff = TiffWriter;
    write("dem.tif", Tiff(5, 3)
                         .add(grid_of<float>(5, 3, [](int x, int y) { return 2000 + 10 * x + y; }))
                         .set(Tiff::pixel_scale, Tiff::Doubles{30, 20, 0})
                         .set(Tiff::tie_points, Tiff::Doubles(6))
                         .bytes());
    const std::string dem = "heightmap = 'dem.tif'\n";
    EXPECT_EQ(volume(dem).size, (Vec3{120, 2 * (2042 + 64), 40}));
    EXPECT_NEAR(height(world(dem), 30, 0), 2031, 0.02);
    EXPECT_NEAR(height(world(dem + "height_scale = 2"), 30, 0), 4062, 0.02);
    EXPECT_NEAR(height(world(dem + "height_offset = -2000"), 30, 0), 31, 0.02);
    EXPECT_NEAR(height(world(dem + "crop = {column = 2, columns = 3, rows = 3}"), 0, 0), 2031,
                0.02);
    EXPECT_NEAR(height(world(dem + "size = [64, 32, 64]"), 0, 0), 0, 0.02);
}

}  // namespace
}  // namespace karst::test
