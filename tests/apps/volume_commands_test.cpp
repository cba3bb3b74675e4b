#include "adapters/whole_file.hpp"
#include "apps/console_fixture.hpp"
#include "support/scratch_folder.hpp"

namespace karst::test {
namespace {

using testing::HasSubstr;

class VolumeCommands : public ConsoleFixture {
protected:
    std::string file(const std::string& name) const {
        return '"' + (folder.path() / name).string() + '"';
    }

    ScratchFolder folder;
};

TEST_F(VolumeCommands, AVolumeIsAddedMovedPutAwayAndRemovedWithItsEdits) {
    const std::uint64_t before = hash();
    EXPECT_EQ(order("add a=b kind=block size=8,4,4 position=0,30,0 fill='red clay'").at("max"),
              (Json{4, 32, 2}));
    order("dig 3 30 0 1");
    order("move a=b 0 40 0 rotation=0,180,0");
    order("move a=b 0 50 0");
    order("unload a=b");
    EXPECT_EQ(hash(), before);
    EXPECT_EQ(order("load a=b").at("position"), (Json{0, 50, 0}));
    EXPECT_EQ(material("-3 50 0"), "air");
    EXPECT_EQ(material("3 50 0"), "red clay");
    EXPECT_EQ(order("volumes").at("volumes").size(), 2);
    order("remove a=b");
    EXPECT_EQ(hash(), before);
    EXPECT_EQ(refusal("load a=b"), "not_found");

    std::string kinds;
    const Json events = order("events");
    for (const Json& event : events.at("volumes")) {
        EXPECT_EQ(event.at("volume"), "a=b");
        kinds += event.at("kind").get<std::string>() + " ";
    }
    EXPECT_EQ(kinds, "added moved moved removed added removed ");
}

TEST_F(VolumeCommands, AVolumeOfAnotherSceneBringsItsPalette) {
    write_whole(folder.path() / "ice.toml",
                "[[material]]\nname = 'ice'\n[[volume]]\nname = 'floe'\nsize = [8, 8, 8]\n"
                "[[volume]]\nname = 'berg'\nkind = 'block'\nsize = [4, 4, 4]\n");
    order("add first position=0,30,0 scene=" + file("ice.toml"));
    order("add second from=berg position=0,60,0 scene=" + file("ice.toml"));
    EXPECT_EQ(material("0 29 0"), "ice");
    EXPECT_EQ(material("0 31 0"), "air");
    EXPECT_EQ(material("0 61 0"), "ice");
    EXPECT_THAT(ask("add third from=burg scene=" + file("ice.toml")).value("error", ""),
                HasSubstr("did you mean \"berg\""));
    EXPECT_EQ(refusal("add third size=1,1,1 scene=" + file("ice.toml")), "invalid_argument");
}

TEST_F(VolumeCommands, AWrongOneNamesItsCauseAndChangesNothing) {
    const std::uint64_t before = hash();
    for (const auto& [line, cause] : std::vector<std::pair<std::string, std::string>>{
             {"add ground", "ground"},
             {"add ''", "name"},
             {"add a fill=golf", "did you mean \"gold\""},
             {"add a sise=1,1,1", "did you mean \"size\""},
             {"add a scene=absent.toml", "absent.toml"},
             {"move ground 1e30 0 0", "position"},
             {"move grond 0 0 0", "did you mean \"ground\""},
             {"load ground", "ground"},
             {"set '' 1", "key"},
             {"save wait=false", "--save"},
             {"import-edits ground absent.edits", "absent.edits"}}) {
        EXPECT_THAT(ask(line).value("error", ""), HasSubstr(cause)) << line;
    }
    EXPECT_EQ(hash(), before);
}

TEST_F(VolumeCommands, AWorldWithNoVolumeStillAnswers) {
    order("remove ground");
    EXPECT_EQ(order("count").at("voxels"), Json::object());
    EXPECT_EQ(order("materials").at("materials"), Json::array());
    EXPECT_EQ(refusal("use dig 0 -1 0"), "out_of_reach");
    EXPECT_THAT(ask("remove ground").value("error", ""), HasSubstr("the world has none"));
    order("tick 1");
    order("add ground");
    EXPECT_EQ(material("0 -20 0"), "stone");
}

TEST_F(VolumeCommands, DataIsKeptWithoutASave) {
    EXPECT_EQ(order("get bag").at("found"), false);
    order("set bag ''");
    EXPECT_EQ(order("get bag").at("text"), "");
    order("unset bag");
    EXPECT_EQ(order("get bag").at("found"), false);
}

TEST_F(VolumeCommands, EditsGoThroughAFileIntoAnotherVolume) {
    const std::string edits = file("it's 洞.edits");
    const Json dug = order("dig 0 0 0 3").at("dug");
    order("export-edits ground " + edits);
    order("add twin size=64,32,64 fill=stone position=100,0,0");
    EXPECT_EQ(order("import-edits twin " + edits).at("dug"), dug);
    EXPECT_FALSE(solid("100 -2 0"));
    order("undo");
    EXPECT_TRUE(solid("100 -2 0"));

    order("add small size=8,8,8 position=0,50,0");
    EXPECT_EQ(refusal("import-edits small " + edits), "incompatible");
    EXPECT_EQ(refusal("export-edits ground " + file("no/folder")), "not_found");
    std::filesystem::resize_file(folder.path() / "it's 洞.edits", 100);
    EXPECT_EQ(refusal("import-edits twin " + edits), "corrupt_data");
    EXPECT_EQ(names_in(folder.path()).size(), 1);
}

}  // namespace
}  // namespace karst::test
