#include <algorithm>
#include <cstdlib>

#include <gmock/gmock.h>

#include "adapters/await.hpp"
#include "apps/sandbox/screenshot.hpp"
#include "support/paths.hpp"

namespace karst::test {
namespace {

using testing::HasSubstr;

TEST_F(Screenshot, ShowsAnObjectItsCutFacesAndItsFall) {
    write("ball.toml",
          "[player]\nspawn = [9, 0, 0]\n[[volume]]\nname = 'lawn'\nsize = [48, 16, 48]\n"
          "[[volume]]\nname = 'ball'\nkind = 'object'\nshape = 'ellipsoid'\nposition = [0, 6, 0]\n"
          "cells = 16\ncolour = [1, 0, 0]\ncut.colour = [0, 1, 0]\ncollapse.faces = []\n");
    const std::string view = "camera 0 6 4\n";
    const Colour whole = shoot({"ball.toml"}, view).middle();
    EXPECT_GT(whole.red, whole.green + 80);
    const Colour cut = shoot({"ball.toml"}, view + "dig 0 6 1 0.5\n").middle();
    EXPECT_GT(cut.green, cut.red + 80);
    EXPECT_TRUE(shoot({"ball.toml"}, view + "dig 0 6 1 0.5\ntick 1\n").middle().is_sky());
}

TEST_F(Screenshot, ShowsAPlantUntilItsGroundIsDug) {
    write("garden.toml",
          "[[volume]]\nname = 'garden'\nsize = [48, 16, 48]\n"
          "foliage = [{name = 'bush', density = 0, colour = [0.9, 0.1, 0.1]}]\n");
    const std::string script = overlook + "plant 0 0 0 bush scale=3\n";
    const auto is_red = [](const Shot& shot) {
        const Colour over_the_middle = shot.around(width / 2, height / 2 - 15);
        return over_the_middle.red > 2 * over_the_middle.green;
    };
    EXPECT_TRUE(is_red(shoot({"garden.toml"}, script)));
    EXPECT_FALSE(is_red(shoot({"garden.toml"}, script + "dig 0 0 0 1\n")));
}

TEST_F(Screenshot, ShowsGroundUnderTheSkyFromThePlayersEye) {
    const Shot shot = shoot({"field.toml"}, "");
    for (const int x : {8, width / 2, width - 8}) {
        EXPECT_TRUE(shot.around(x, 8).is_sky()) << x;
        EXPECT_TRUE(shot.around(x, height - 8).is_grass()) << x;
    }
}

TEST_F(Screenshot, ADigChangesThePictureOnlyWhereItIs) {
    const Shot before = shoot({"field.toml"}, overlook);
    const Shot after = shoot({"field.toml"}, overlook + "dig 0 0 0 2.5\n");
    EXPECT_TRUE(before.middle().is_grass());
    EXPECT_FALSE(after.middle().is_grass());
    EXPECT_FALSE(after.middle().is_sky());
    EXPECT_EQ(after.around(8, height - 8).green, before.around(8, height - 8).green);
}

TEST_F(Screenshot, ShowsAnAddedVolumeWhereItIsNowAndAfterARestart) {
    write("ruby.toml",
          "[[material]]\nname = 'ruby'\ncolour = [0.9, 0.1, 0.1]\n"
          "[[volume]]\nname = 'gem'\nkind = 'block'\nsize = [3, 3, 3]\nposition = [0, 1, 0]\n"
          "foliage = [{name = 'grass', density = 2, colour = [0.9, 0.1, 0.1]}]\n");
    const auto is_red = [&](const std::string& script) {
        const Colour middle = shoot({"field.toml", "--save", "a.db"}, overlook + script).middle();
        return middle.red > 2 * middle.green;
    };
    // The viewer has the volume meshed before it goes.
    EXPECT_FALSE(is_red("add gem scene=ruby.toml\nviewer 0 4 9\ntick 0.1\nunload gem\n"));
    EXPECT_FALSE(is_red("load gem\nviewer 0 4 9\nmove gem 9 1 0\n"));
    EXPECT_TRUE(is_red("move gem 0 1 0 rotation=0,45,0\n"));
    EXPECT_TRUE(is_red(""));
}

TEST_F(Screenshot, MeshGroundHasAHoleWhereItsPatchIsDug) {
    write("floor.obj", "v -40 0 -40\nv 40 0 -40\nv 40 0 40\nv -40 0 40\nf 1 4 3 2\n");
    write("patch.toml",
          "[ground]\nmesh = 'floor.obj'\n[[volume]]\nname = 'a'\nkind = 'patch'\nsize = [12, 16, "
          "12]\n");
    EXPECT_TRUE(shoot({"patch.toml"}, overlook).middle().is_grass());
    const Shot dug = shoot({"patch.toml"}, overlook + "dig 0 0 0 2.5\n");
    EXPECT_FALSE(dug.middle().is_grass() || dug.middle().is_sky());
    EXPECT_TRUE(dug.around(8, height - 8).is_grass());
}

TEST_F(Screenshot, ARoofShadesTheGround) {
    const Shot open = shoot({"field.toml"}, overlook);
    const Shot shaded = shoot({"field.toml"}, overlook + "build -7 5 4 2.5 stone\n");
    EXPECT_LT(shaded.middle().green, open.middle().green * 3 / 4);
}

TEST_F(Screenshot, TheLampLightsAClosedCave) {
    const Colour wall = shoot({"field.toml"}, "dig 0 -5 0 2\ncamera 0 -5 0\n").middle();
    EXPECT_GT(wall.red, 60);
    EXPECT_GT(wall.red, wall.blue);
}

TEST_F(Screenshot, LooksTheSameFarFromTheOrigin) {
    write("far.toml",
          "[[volume]]\nname = 'field'\nkind = 'terrain'\npreset = 'flat'\n"
          "size = [48, 16, 48]\nvoxel_size = 0.5\nposition = [8388608, 0, -8388608]\n");
    const Shot here = shoot({"field.toml"}, "dig 0 0 0 2.5\ncamera 0.3 4 9\nlook 0 -4 -9\n");
    const Shot there = shoot(
        {"far.toml"}, "dig 8388608 0 -8388608 2.5\ncamera 8388608.3 4 -8388599\nlook 0 -4 -9\n");
    int unlike = 0;
    for (std::size_t i = 0; i < here.rgb.size(); ++i) {
        unlike += std::abs(here.rgb[i] - there.rgb[i]) > 12 ? 1 : 0;
    }
    EXPECT_LT(unlike, width * height * 3 / 100);  // Shadows fall on other texels.
}

TEST_F(Screenshot, APlayerWhoJoinsSeesTheServersDig) {
    ChildProcess server(
        {test::program_path(), "serve", "field.toml", "--listen", "127.0.0.1:0", "--json"},
        folder());
    const std::string first_line = server.read_line().value_or("");
    const std::size_t start = first_line.find("127.0.0.1:");
    ASSERT_NE(start, std::string::npos) << server.errors();
    const Words join = {"--join", first_line.substr(start, first_line.find('"', start) - start)};

    EXPECT_TRUE(shoot(join, overlook).middle().is_grass());
    server.write("dig 0 0 0 2.5\n");
    ASSERT_THAT(server.read_line().value_or(""), HasSubstr("dug"));
    const Shot joined = shoot(join, overlook);
    EXPECT_FALSE(joined.middle().is_grass());
    EXPECT_TRUE(joined.rgb == shoot({"field.toml"}, overlook + "dig 0 0 0 2.5\n").rgb);
}

TEST_F(Screenshot, APlayerWhoJoinsSeesAThinWallAndATunnelFarAway) {
    write("plain.toml", "[[volume]]\nname = 'plain'\nsize = [700, 64, 100]\n");
    const std::string edits =
        "build 110 10 0 1 stone shape=box scale=0.5,10,20\n"
        "dig 10 0 25 0.8 shape=capsule to=310,-1,25\n";
    const std::string view = "camera 0 12 0\nlook 1 0 0\n";
    ChildProcess server(
        {test::program_path(), "serve", "plain.toml", "--listen", "127.0.0.1:0", "--json"},
        folder());
    const std::string first_line = server.read_line().value_or("");
    const std::size_t start = first_line.find("127.0.0.1:");
    ASSERT_NE(start, std::string::npos) << server.errors();
    server.write(edits);
    for (int i = 0; i < 2; ++i) ASSERT_THAT(server.read_line().value_or(""), HasSubstr("dug"));

    const Shot joined =
        shoot({"--join", first_line.substr(start, first_line.find('"', start) - start)}, view);
    EXPECT_TRUE(joined.rgb == shoot({"plain.toml"}, edits + view).rgb);
    EXPECT_FALSE(joined.rgb == shoot({"plain.toml"}, view).rgb);
}

TEST_F(Screenshot, AGuestSeesThePlayerOfAListenServer) {
    // The host walks against a post for as long as the test takes.
    write("host.karst", "walk 1000 0\n");
    write("pen.toml",
          "[[volume]]\nname = 'field'\nsize = [48, 16, 48]\n"
          "[[volume]]\nname = 'post'\nkind = 'block'\nposition = [1, 1, 0]\nsize = [1, 3, "
          "1]\nvoxel_size = 0.25\n");
    const ChildProcess host(
        isolated({test::sandbox_path(), "pen.toml", "--listen", "127.0.0.1:0", "--script",
                  "host.karst", "--view-distance", "4", "--screenshot", "host.png"}),
        folder());
    await("the host", [&] { return host.errors().find("127.0.0.1:") != std::string::npos; });
    const std::string log = host.errors().substr(host.errors().find("127.0.0.1:"));
    const Shot shot = shoot({"--join", log.substr(0, log.find('\n'))},
                            "walk -4 0\nwalk 0 0.5\nlook 4 -0.8 -0.5\n");
    EXPECT_GT(shot.middle().red, shot.middle().blue + 30);
    EXPECT_FALSE(shot.middle().is_grass());
}

TEST_F(Screenshot, TheDemoDigsATunnelIntoTheBuiltInScene) {
    const Finished demo =
        run({test::sandbox_path(), "--script", test::source_path("scenes/demo.karst"), "--size",
             "160x120", "--view-distance", "60", "--screenshot", "shot.png"});
    EXPECT_EQ(demo.status, 0) << demo.errors;
    EXPECT_THAT(demo.output, HasSubstr("stone"));
    const Shot shot = take_picture();
    EXPECT_TRUE(shot.around(8, 8).is_sky());
    EXPECT_FALSE(shot.around(8, height - 8).is_sky());
}

TEST_F(Screenshot, AFailedCommandChangesNothingAndExitsWith1) {
    const Finished finished =
        run_sandbox({"field.toml", "--json"}, overlook + "look 0 0 0\ncamera 1e30 0 0\n");
    EXPECT_EQ(finished.status, 1);
    EXPECT_EQ(std::ranges::count(finished.output, '\n'), 4);
    EXPECT_THAT(finished.output, HasSubstr("the direction is 0 0 0"));
    EXPECT_THAT(finished.output, HasSubstr("1e+30"));
    EXPECT_TRUE(take_picture().middle().is_grass());
}

TEST_F(Screenshot, SmokeHidesTheGroundAndAHoleShowsItAgain) {
    const std::string smoke = overlook + "smoke 0 1 0 max_voxels=1000 colour=1,0,0\ntick 4\n";
    const Colour hidden = shoot({"field.toml"}, smoke).middle();
    EXPECT_GT(hidden.red, hidden.green + 60);
    const Shot pierced = shoot({"field.toml"}, smoke + "smoke-hole 0 4 9 1.2 to=0,0,0\n");
    EXPECT_TRUE(pierced.middle().is_grass());
    EXPECT_FALSE(pierced.around(width / 2 + 30, height / 2 - 10).is_grass());
}

TEST_F(Screenshot, ADebugViewShowsOnlyUnderTheMasterSwitch) {
    const std::string cubes = overlook + "smoke 0 1 0 colour=1,0,0\ntick 4\nshow smoke_cubes on\n";
    EXPECT_LT(shoot({"field.toml"}, cubes).middle().blue, 40);
    const Finished finished =
        run_sandbox({"field.toml"}, cubes + "show debug on\nshow smoke_cube on\n");
    EXPECT_THAT(finished.errors, HasSubstr("smoke_cubes"));
    EXPECT_GT(take_picture().middle().blue, 100);
    EXPECT_FALSE(exists(folder() / "imgui.ini"));
}

TEST_F(Screenshot, TheStressViewShowsAnOverloadedColumnRedAndAnIdleOneBlue) {
    const auto foot_of = [&](const std::string& strength) {
        write("column.toml",
              "[player]\nspawn = [0, 0, 9]\n[[material]]\nname = 'rock'\n[[material]]\n"
              "name = 'chalk'\nstrength.compression = " +
                  strength +
                  "\n[[volume]]\nname = 'lawn'\nsize = [48, 16, 48]\nfill = 'rock'\n"
                  "[[volume]]\nname = 'column'\nkind = 'block'\nsize = [2, 8, 2]\n"
                  "position = [0, 4, 0]\nfill = 'chalk'\n");
        return shoot({"column.toml"},
                     "camera 0 1 5\nshow debug on\nshow stress on\nframe\ntick 1\n")
            .middle();
    };
    const Colour overloaded = foot_of("0.05"), idle = foot_of("40");
    EXPECT_GT(overloaded.red, overloaded.blue + 50);
    EXPECT_GT(idle.blue, idle.red + 50);
}

TEST_F(Screenshot, BadArgumentsExitWith2AndNameTheCause) {
    write("typo.toml", "[[volume]]\nname = 'a'\nkind = 'terrain'\nvoxelsize = 1\n");
    const std::vector<std::pair<Words, std::string>> cases = {
        {{"--fly"}, "--fly"},
        {{"absent.toml", "--screenshot", "shot.png"}, "absent.toml"},
        {{"typo.toml", "--screenshot", "shot.png"}, "voxelsize"},
        {{"--script", "absent.karst"}, "absent.karst"},
        {{"--script", "."}, "cannot read the script"},
        {{"--screenshot", "field.toml"}, "must end in .png"},
        {{"--screenshot", "absent/shot.png"}, "no folder \"absent\""},
        {{"--screenshot", ""}, "--screenshot"},
        {{"--size", "100"}, "WIDTHxHEIGHT"},
        {{"--size", "99999x100"}, "99999x100"},
        {{"--view-distance", "nan"}, "--view-distance"},
        {{"field.toml", "--join", "127.0.0.1:1"}, "--join"},
        {{"--join", "127.0.0.1:port", "--screenshot", "shot.png"}, "127.0.0.1:port"},
    };
    for (auto [words, cause] : cases) {
        words.insert(words.begin(), test::sandbox_path());
        const Finished finished = run(words);
        EXPECT_EQ(finished.status, 2) << cause;
        EXPECT_THAT(finished.errors, HasSubstr(cause));
    }
    EXPECT_FALSE(exists(folder() / "shot.png"));
}

}  // namespace
}  // namespace karst::test
