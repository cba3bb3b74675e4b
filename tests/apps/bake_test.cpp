#include <gmock/gmock.h>

#include "apps/save_fixture.hpp"

namespace karst::test {
namespace {

using testing::HasSubstr;
using KarstBake = SaveFixture;

TEST_F(KarstBake, APackNeedsNoOtherFileAndGoesWhereverASceneDoes) {
    write_file(folder, "floor.obj", "v -40 9 -40\nv 40 9 -40\nv 40 9 40\nv -40 9 40\nf 1 4 3 2\n");
    write_file(folder, "rock.obj",
               "v 2 0 0\nv 0 3 0\nv 0 0 4\nv 0 0 0\nf 1 2 3\nf 4 2 1\nf 4 3 2\nf 4 1 3\n");
    write_file(
        folder, "level.toml",
        "[player]\nspawn = [30, 20, 0]\n[ground]\nmesh = 'floor.obj'\n"
        "[[volume]]\nname = 'patch'\nkind = 'patch'\nsize = [16, 32, 16]\n"
        "[[volume]]\nname = 'rock'\nkind = 'mesh'\nmesh = 'rock.obj'\nposition = [0, 30, 0]\n"
        "[[volume]]\nname = 'mine'\nkind = 'interior'\nsize = [16, 12, 16]\n");
    const Transcript baked = karst({"bake", "level.toml", "level.pack"}, "dig 0 9 0 3\nhash");
    ASSERT_EQ(baked.status, 0) << baked.errors;
    EXPECT_THAT(baked.errors, HasSubstr("100%"));
    for (const char* name : {"floor.obj", "rock.obj", "level.toml"}) remove(folder.path() / name);

    EXPECT_EQ(play("a.db", "", "level.pack"), baked.answers.at(1).value("hash", ""));
    EXPECT_EQ(karst({"inspect", "level.pack"}).last().at("volumes").size(), 3U);
    const auto server = start_serving("level.pack", {});
    const std::string address = server->read_json().at("listening");
    const Transcript joined =
        karst({"join", address}, "walk -2 0\nuse enter\nuse dig 1 0 0\nwhere\nuse leave\nwhere");
    ASSERT_EQ(joined.status, 0) << joined.errors << Json(joined.answers);
    EXPECT_NEAR(joined.answers.at(0).at("position").at(1), 9, 0.01);
    EXPECT_LT(joined.answers.at(3).at("position").at(1), -1000);
    EXPECT_NEAR(joined.last().at("position").at(0), 28, 0.1);
}

TEST_F(KarstBake, TakesSculptingFromAFileOrASave) {
    const std::string hash = play("a.db", "dig 0 0 0 3\nexport-edits ground dug.edits");
    write_file(folder, "dug.toml", std::string(flat_scene) + "sculpting = 'dug.edits'");
    EXPECT_EQ(karst({"bake", "dug.toml", "a.pack"}).status, 0);
    EXPECT_EQ(play("b.db", "", "a.pack"), hash);
    EXPECT_EQ(karst({"bake", "flat.toml", "a.pack", "--save", "a.db"}).status, 0);
    EXPECT_EQ(play("c.db", "", "a.pack"), hash);
}

TEST_F(KarstBake, WritesNothingAfterAMistake) {
    EXPECT_THAT(karst({"bake", "flat.toml", "flat.toml"}).errors, HasSubstr("not a pack"));
    EXPECT_EQ(content("flat.toml"), flat_scene);
    EXPECT_EQ(karst({"bake", "flat.toml", "a.pack", "--save", "absent.db"}).status, 2);
    EXPECT_EQ(karst({"bake", "flat.toml", "a.pack"}, "dig 0 0").status, 1);
    EXPECT_FALSE(exists(folder.path() / "a.pack"));
}

}  // namespace
}  // namespace karst::test
