#include <gmock/gmock.h>

#include "apps/sandbox/screenshot.hpp"

namespace karst::test {
namespace {

const std::string flat_field = "[[volume]]\nname = 'field'\nsize = [48, 16, 48]\n";

class Looks : public Screenshot {
protected:
    Shot picture_of(const std::string& scene, const std::string& script,
                    const std::string& quality = "low") const {
        write("scene.toml", scene);
        return shoot({"scene.toml", "--quality", quality}, script);
    }

    static int count_pixels(const Shot& shot, bool (*fits)(Colour)) {
        int count = 0;
        for (std::size_t i = 0; i < shot.rgb.size(); i += 3)
            count += fits({shot.rgb[i], shot.rgb[i + 1], shot.rgb[i + 2]}) ? 1 : 0;
        return count;
    }
    static bool is_red(Colour it) { return it.red > 2 * it.green && it.red > 60; }
};

TEST_F(Looks, ThePlayerLooksAtWhatTheSceneSaysInItsLightAlsoOnAServer) {
    const std::string scene =
        "player = {spawn = [0, 0, 0], look_at = [6, 1, 6]}\n"
        "sky = {sun_direction = [-1, 1, -1], sun_strength = 2, fog_distance = 90}\n" +
        flat_field +
        "[[volume]]\nname = 'mark'\nkind = 'block'\nposition = [6, 1, 6]\nsize = [2, 2, 2]\n"
        "material = [{name = 'stone', colour = [0.8, 0.1, 0.1]}]\n";
    const Shot alone = picture_of(scene, "");
    EXPECT_GT(alone.middle().red, alone.middle().green + 60);

    ChildProcess server({test::program_path(), "serve", "scene.toml", "--no-save", "--listen",
                         "127.0.0.1:0", "--json"},
                        folder());
    const std::string line = server.read_line().value_or("");
    const std::size_t start = line.find("127.0.0.1:");
    ASSERT_NE(start, std::string::npos) << server.errors();
    const std::string address = line.substr(start, line.find('"', start) - start);
    EXPECT_TRUE(shoot({"--join", address, "--quality", "low"}, "").rgb == alone.rgb);
}

TEST_F(Looks, TheSunHasADirectionAColourAndAStrength) {
    const auto ground = [&](const std::string& keys) {
        return picture_of("[sky]\n" + keys + '\n' + flat_field,
                          overlook + "build 0 5 -5 2.5 stone\n")
            .middle();
    };
    const Colour day = ground("");
    EXPECT_LT(ground("sun_direction = [0, 1, -1]").green, day.green - 30);
    EXPECT_LT(ground("sun_strength = 0.2").green, day.green - 20);
    const Colour red = ground("sun_colour = [1, 0, 0]");
    EXPECT_NEAR(red.red, day.red, 3);
    EXPECT_LT(red.green, day.green - 30);
    // Along an axis, and on the horizon.
    EXPECT_TRUE(ground("sun_direction = [0, 0, 1]").is_grass());
    EXPECT_LT(
        picture_of("sky.sun_direction = [0, -1, 0]\n" + flat_field, "look 0 1 -1\n").middle().blue,
        90);
}

TEST_F(Looks, FogHidesWhatIsFarInItsColourButNotInACave) {
    const std::string scene =
        "sky = {fog_distance = 12, fog_colour = [0.8, 0.2, 0.6]}\n" + flat_field;
    for (const char* quality : {"low", "medium"}) {
        const Shot shot = picture_of(scene, "camera 0 1 0\nlook 0.72 0 -0.42\n", quality);
        const Colour far = shot.around(width / 2, height / 2 + 2);
        EXPECT_NEAR(far.red, 204, 12);
        EXPECT_NEAR(far.blue, 153, 12);
        EXPECT_LT(shot.around(width / 2, height - 5).blue, far.blue - 20);
    }
    const std::string cave = "dig 0 -5 0 2\ncamera 0 -5 0\n";
    EXPECT_NEAR(picture_of(scene, cave).middle().red, picture_of(flat_field, cave).middle().red, 3);
}

// The cloud is out of the picture, between the sun and the origin.
const std::string from_above = "camera 0 4 0.1\nlook 0 -4 -0.1\n";
const std::string cloud_in_the_sun = "smoke -10 7.2 5.8\ntick 4\n";

TEST_F(Looks, SmokeShadesGroundObjectsAndPlants) {
    const std::string crate =
        "[[volume]]\nname = 'crate'\nkind = 'object'\nsize = [2, 1, 2]\ncells = 8\n";
    const std::string bush = "foliage = [{name = 'bush', density = 0}]\n";
    struct Case {
        std::string more, script, quality;
    };
    for (const auto& [more, script, quality] :
         {Case{"", "", "low"}, Case{"", "", "high"}, Case{crate, "", "low"},
          Case{bush, "plant 0 0 0 bush\n", "low"}}) {
        const std::string view = from_above + script;
        const int clear = picture_of(flat_field + more, view, quality).middle().green;
        const int shaded =
            picture_of(flat_field + more, view + cloud_in_the_sun, quality).middle().green;
        EXPECT_LT(shaded, clear - 20) << more << quality;
    }
}

TEST_F(Looks, SmokeCastsNoShadowTowardsTheSunOrThroughItsHoles) {
    const Colour clear = picture_of(flat_field, from_above).middle();
    const std::string hole = "smoke-hole -20 14.4 11.6 3 to=0,0,0 seconds=10\ntick 1\n";
    EXPECT_NEAR(picture_of(flat_field, from_above + cloud_in_the_sun + hole).middle().green,
                clear.green, 6);
    const std::string cellar = "dig 6 -4.4 -3.5 2.5\nsmoke 6 -4.4 -3.5\ntick 4\n";
    EXPECT_NEAR(picture_of(flat_field, from_above + cellar).middle().green, clear.green, 2);
}

TEST_F(Looks, TheLowPresetDrawsAFractionOfTheTrianglesAndNearlyTheSamePicture) {
    write("scene.toml", flat_field + "preset = 'hills'\n");
    const auto draw = [&](const char* quality) {
        const Finished finished =
            run_sandbox({"scene.toml", "--quality", quality, "--view-distance", "100"},
                        "dig 0 0 0 4\ncamera 0 14 14\nlook 0 -1 -1\nframe\nrender-stats\n");
        const std::size_t drawn = finished.output.find("pieces, ", finished.output.find("drawn"));
        return std::pair(take_picture(), std::stoi(finished.output.substr(drawn + 8)));
    };
    const auto [low, few] = draw("low");
    const auto [medium, all] = draw("medium");
    EXPECT_LT(few, all / 2);
    for (int y = 4; y < height; y += 8) {
        for (int x = 4; x < width; x += 8)
            EXPECT_NEAR(low.around(x, y).green, medium.around(x, y).green, 30) << x << ' ' << y;
    }
}

TEST_F(Looks, TheLowPresetKeepsPaintOnLevelGround) {
    const std::string scene = flat_field +
                              "material = [{name = 'grass'}, {name = 'dirt'}, {name = 'stone'}, "
                              "{name = 'red', colour = [0.8, 0.1, 0.1]}]\n";
    const std::string script = overlook + "paint 2 0 2 1.2 red\n";
    const int whole = count_pixels(picture_of(scene, script, "medium"), is_red);
    EXPECT_GT(whole, 200);
    EXPECT_NEAR(count_pixels(picture_of(scene, script), is_red), whole, whole * 0.25);
}

TEST_F(Looks, HolesShowInPatchesOfAnyLengthAndNumber) {
    // Together they have more rows than any texture, and the last is past the 32 that a frame
    // takes.
    std::string scene = "ground = {size = [200, 2, 3100], position = [0, -1, 0]}\n";
    for (int i = 35; i >= 0; --i) {
        scene += "[[volume]]\nkind = 'patch'\nmargin = 0.5\nname = 'p" + std::to_string(i) +
                 "'\nsize = [4, 8, " + (i < 6 ? "3000" : "4") + "]\nposition = [" +
                 std::to_string(i % 12 * 8) + ", 0, " +
                 std::to_string(i / 12 * 1510 - (i >= 24 ? 4540 : 0)) + "]\n";
    }
    write("scene.toml", scene);
    const Shot shot = shoot({"scene.toml", "--view-distance", "30"},
                            "dig 0 0 1400 1.2\ncamera 0 4 1400.1\nlook 0 -4 -0.1\n");
    EXPECT_FALSE(shot.middle().is_grass() || shot.middle().is_sky());
    EXPECT_TRUE(shot.around(8, 8).is_grass());
}

TEST_F(Looks, NoPlantPokesThroughPaving) {
    const std::string meadow = flat_field +
                               "foliage = [{name = 'grass', density = 8, colour = [0.9, 0.05, "
                               "0.05], min_scale = 2, max_scale = 2}]\n";
    EXPECT_GT(count_pixels(picture_of(meadow, from_above), is_red), 100);
    for (const char* paving : {"[ground]\n", "[[volume]]\nname = 'b'\nkind = 'block'\n"}) {
        const std::string scene = meadow + paving + "size = [12, 1, 12]\nposition = [0, -0.2, 0]\n";
        EXPECT_EQ(count_pixels(picture_of(scene, from_above), is_red), 0) << paving;
    }
}

TEST_F(Looks, FarSlopesOfAHeightmapShowNoFill) {
    // Ridges of 55 degrees, which are green from close by.
    std::string grid = "ncols 33\nnrows 33\nxllcorner 0\nyllcorner 0\ncellsize 16\n";
    for (int i = 0; i < 33 * 33; ++i) grid += i % 33 % 2 == 0 ? "0 " : "23 ";
    write("ridges.asc", grid);
    const Shot shot = picture_of(
        "material = [{name = 'grass', colour = [0.2, 0.6, 0.2]}, {name = 'dirt', colour = [0.9, 0, "
        "0]}, {name = 'stone', colour = [0.9, 0, 0]}]\n"
        "[[volume]]\nname = 'a'\nheightmap = 'ridges.asc'\ncover = []\n",
        "camera 0 120 0.1\nlook 0 -120 -0.1\n");
    EXPECT_TRUE(shot.middle().is_grass());
    EXPECT_EQ(count_pixels(shot, [](Colour it) { return it.red > it.green; }), 0);
}

}  // namespace
}  // namespace karst::test
