#include <algorithm>
#include <regex>

#include <gmock/gmock.h>

#include "apps/sandbox/screenshot.hpp"

namespace karst::test {
namespace {

class Picture : public Screenshot {
protected:
    struct Drawn {
        Shot shot;
        std::string output;

        /// Of the first `render-stats`, such as the "triangles" that were "drawn".
        long count(const std::string& what, const std::string& which) const {
            std::smatch match;
            const std::regex pattern('"' + which + "\":[^}]*\"" + what + "\": ?(\\d+)");
            EXPECT_TRUE(std::regex_search(output, match, pattern)) << output;
            return match.empty() ? -1 : std::stol(match[1]);
        }
    };

    Drawn draw(const std::string& scene, const std::string& script,
               const std::string& quality = "low") const {
        write("scene.toml", scene);
        const Finished finished =
            run_sandbox({"scene.toml", "--json", "--quality", quality}, script);
        EXPECT_EQ(finished.status, 0) << finished.output << finished.errors;
        return {take_picture(), finished.output};
    }

    /// One row of texels, with red, green, blue and opacity for each.
    void write_image(const std::string& name, const std::vector<std::uint8_t>& texels) const {
        png_image image = {};
        image.version = PNG_IMAGE_VERSION;
        image.width = static_cast<png_uint_32>(texels.size() / 4);
        image.height = 1;
        image.format = PNG_FORMAT_RGBA;
        ASSERT_NE(png_image_write_to_file(&image, (folder() / name).c_str(), 0, texels.data(), 0,
                                          nullptr),
                  0);
    }

    /// A flat field of one material, with those keys.
    static std::string field_of(const std::string& keys) {
        return "[[material]]\nname = 'floor'\n" + keys +
               "\n[[volume]]\nname = 'a'\nsize = [48, 16, 48]\n";
    }
};

const std::string rolling_land =
    "[[volume]]\nname = 'land'\npreset = 'hills'\nsize = [128, 64, 128]\n"
    "foliage = [{name = 'tree', density = 0.004}]\n";
const std::string in_a_cave = "dig 0 -20 0 4\ncamera 0 -20 0\nlook 0 1 -2\nframe 2\nrender-stats\n";

TEST_F(Picture, ACaveHidesHalfOfTheTrianglesAndLooksTheSame) {
    const Drawn culled = draw(rolling_land, in_a_cave);
    const Drawn whole = draw(rolling_land, "render occlusion=false\n" + in_a_cave);
    EXPECT_TRUE(culled.shot.rgb == whole.shot.rgb);
    EXPECT_EQ(whole.count("triangles", "drawn"), culled.count("triangles", "in_frustum"));
    EXPECT_LT(2 * culled.count("triangles", "drawn"), whole.count("triangles", "drawn"));
    EXPECT_EQ(culled.count("pieces", "uploaded"), 0);
}

TEST_F(Picture, WaterShowsItsBedWhereItIsShallowAndTintsAllFromBelow) {
    const std::string red = field_of("colour = [0.8, 0.2, 0.1]");
    const std::string pit = "dig 0 0 0 7 shape=box\n", above = "camera 0 9 1\nlook 0 -9 -1\n";
    const Colour shallow = draw(red, pit + "lake 0 -6.7 0\n" + above).shot.middle();
    const Colour deep = draw(red, pit + "lake 0 -1 0\n" + above).shot.middle();
    const Colour below = draw(red, pit + "lake 0 -1 0\ncamera 0 -4 6\nlook 0 0 -1\n").shot.middle();
    EXPECT_GT(shallow.red, shallow.blue + 20);
    EXPECT_GT(deep.blue, deep.red + 10);
    EXPECT_GT(below.blue, below.red + 10);
}

TEST_F(Picture, TheFrameAfterABlastOrAJumpLacksNothing) {
    // Each shows what the frame before had hidden. The screenshot is the very next frame.
    for (const std::string change : {"dig 0 -12 -14 15\n", "camera 0 30 20\nlook 0 -1 -2\n"}) {
        const std::string quality = change.starts_with("dig") ? "low" : "high";
        const std::string script = in_a_cave + change;
        const Drawn culled = draw(rolling_land, script, quality);
        const Drawn whole = draw(rolling_land, "render occlusion=false\n" + script, quality);
        EXPECT_TRUE(culled.shot.rgb == whole.shot.rgb) << change;
        EXPECT_LT(culled.count("pieces", "drawn"), whole.count("pieces", "drawn"));
    }
}

TEST_F(Picture, ShowsAnImageAtItsTilingAndWithItsTint) {
    write_image("bars.png",
                {255, 0, 255, 255, 255, 0, 255, 255, 0, 255, 255, 255, 0, 255, 255, 255});
    // Each bar is 8 m wide, and they meet in the middle.
    const Shot shot =
        draw(field_of("texture = 'bars.png'\ntiling = 0.0625\ncolour = [1, 1, 0]"), overlook).shot;
    const Colour right = shot.around(width / 2 + 40, height / 2);
    const Colour left = shot.around(width / 2 - 40, height / 2);
    EXPECT_GT(right.red, right.green + 100);
    EXPECT_GT(left.green, left.red + 100);
    EXPECT_LT(std::max(left.blue, right.blue), 70);
}

TEST_F(Picture, ANormalMapTurnsTheGroundToTheSunAndAway) {
    // The sun is towards -X, which is to the left.
    write_image("roof.png",
                {50, 128, 229, 255, 50, 128, 229, 255, 206, 128, 229, 255, 206, 128, 229, 255});
    const Shot shot = draw(field_of("normal_texture = 'roof.png'\ntiling = 0.0625"), overlook).shot;
    EXPECT_GT(shot.around(width / 2 + 40, height / 2).red,
              shot.around(width / 2 - 40, height / 2).red + 50);
}

TEST_F(Picture, SmoothMetalMirrorsTheSun) {
    const std::string sunwards = "camera 0 3 0\nlook -0.72 -0.52 0.42\n";
    const Colour matt = draw(field_of("colour = [0.5, 0.4, 0.1]"), sunwards).shot.middle();
    const Colour metal =
        draw(field_of("colour = [0.5, 0.4, 0.1]\nmetal = 1\nroughness = 0.4"), sunwards)
            .shot.middle();
    EXPECT_GT(metal.red, matt.red + 50);
}

TEST_F(Picture, AShadowNeedsOneVolumeThatCastsAndOneThatReceives) {
    const auto brightness = [&](const std::string& ground, const std::string& block) {
        return draw("[[volume]]\nname = 'a'\nsize = [48, 16, 48]\n" + ground +
                        "\n[[volume]]\nname = 'b'\nkind = 'block'\nsize = [4, 4, 4]\nposition = "
                        "[-7, 5, 4]\n" +
                        block,
                    overlook)
            .shot.middle()
            .green;
    };
    const int shaded = brightness("", "");
    EXPECT_GT(brightness("", "casts_shadows = false"), shaded + 30);
    EXPECT_GT(brightness("receives_shadows = false", ""), shaded + 30);
}

TEST_F(Picture, ShowsAModelAsFoliageAndCutsItWhereItsImageIsClear) {
    write_image("sign.png", {255, 0, 0, 255, 255, 0, 0, 255, 255, 0, 0, 0, 255, 0, 0, 0});
    write("sign.mtl", "newmtl paper\nKd 1 1 1\nmap_Kd sign.png\n");
    write("sign.obj",
          "mtllib sign.mtl\nusemtl paper\nv -4 -1 0\nv 4 -1 0\nv 4 3 0\nv -4 3 0\nvt 0 0\nvt 1 "
          "0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n");
    const Shot shot = draw(
                          "[[volume]]\nname = 'a'\nsize = [48, 16, 48]\nfoliage = [{name = 'sign', "
                          "model = 'sign.obj', density = 0}]\n",
                          overlook + "plant 0 0 0 sign\n")
                          .shot;
    const Colour left = shot.around(width / 2 - 20, height / 2 - 12);
    EXPECT_GT(left.red, left.green + 100);
    EXPECT_TRUE(shot.around(width / 2 + 20, height / 2 - 12).is_grass());
}

TEST_F(Picture, ASlowCrossFadeStillShowsTheLevelsOfBefore) {
    const std::string scene =
        "[[volume]]\nname = 'land'\npreset = 'hills'\nsize = [256, 64, 256]\nlevels_of_detail = "
        "true\n";
    const std::string journey =
        "camera 0 25 100\nlook 0 -1 -1\nframe\ncamera 0 25 -40\nframe\nrender-stats\n";
    const Drawn at_once = draw(scene, journey);
    const Drawn fading = draw(scene, "render cross_fade=60\n" + journey);
    EXPECT_GT(fading.count("pieces", "held"), at_once.count("pieces", "held"));
    EXPECT_FALSE(fading.shot.rgb == at_once.shot.rgb);
    for (const int x : {8, width / 2, width - 8})
        EXPECT_FALSE(fading.shot.around(x, height - 8).is_sky());
    EXPECT_TRUE(draw(scene, "render cross_fade=1e-9\n" + journey).shot.rgb == at_once.shot.rgb);
}

TEST_F(Picture, AnInteriorHasOnlyTheLampAndBlackBeyondItsWalls) {
    const std::string scene =
        "[[volume]]\nname = 'a'\nsize = [48, 16, 48]\n[[volume]]\nname = 'mine'\nkind = "
        "'interior'\nsize = [12, 8, 12]\n";
    const Drawn inside = draw(scene, "use enter\nwhere\n");
    EXPECT_GT(inside.shot.middle().red, 60);
    EXPECT_EQ(std::ranges::max(draw(scene, "use enter\nrender lamp=false\n").shot.rgb) / 64, 0);

    std::smatch at;
    ASSERT_TRUE(std::regex_search(inside.output, at,
                                  std::regex(R"re("position": ?\[([^,]+),([^,]+),([^\]]+)\])re")))
        << inside.output;
    const std::string over_the_roof =
        "camera " + at.str(1) + ' ' + std::to_string(std::stod(at[2]) + 8) + ' ' + at.str(3);
    EXPECT_EQ(
        std::ranges::max(draw(scene, "use enter\n" + over_the_roof + "\nlook 0 2 -1\n").shot.rgb),
        0);
}

}  // namespace
}  // namespace karst::test
