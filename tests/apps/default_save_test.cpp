#include <gmock/gmock.h>

#include "apps/hosting_fixture.hpp"

namespace karst::test {
namespace {

using testing::HasSubstr;

class DefaultSave : public HostingFixture {
protected:
    void write_scene(const std::string& place, const std::string& more = "") const {
        create_directory(folder.path() / place);
        write_file(folder, (place + "/level.toml").c_str(), std::string(flat_scene) + more);
    }

    /// Serves the scene there, and digs. Gives whether the hole was there before.
    bool digs_again(const std::string& place, const Words& options = {}) {
        server = serve(place + "/level.toml", options);
        const bool was_open = server->order("solid 0 -1 0").at("solid") == false;
        server->order("dig 0 0 0 3");
        stop();
        return was_open;
    }

    std::string logged_save() const {
        const std::string log = server->errors();
        const std::size_t start = log.find("is saved in ") + 12;
        return log.substr(start, log.find('\n', start) - start);
    }
};

TEST_F(DefaultSave, AServerSavesUnaskedAndSaysWhere) {
    write_scene("a");
    EXPECT_FALSE(digs_again("a", {"--no-save"}));
    EXPECT_FALSE(exists(folder.path() / "karst/saves"));
    EXPECT_FALSE(digs_again("a", {"--save-interval", "1"}));
    EXPECT_TRUE(digs_again("a"));
    EXPECT_EQ(karst({"save", "verify", logged_save()}).status, 0);
    EXPECT_FALSE(digs_again("a", {"--no-save"}));
}

TEST_F(DefaultSave, ItIsFoundAfterTheScenesFolderHasMoved) {
    write_scene("a");
    digs_again("a");
    rename(folder.path() / "a", folder.path() / "b");
    write_scene("b", "# Edited on the way.");
    EXPECT_TRUE(digs_again("b"));
    write_scene("a");
    EXPECT_FALSE(digs_again("a"));
    EXPECT_TRUE(digs_again("b"));
}

TEST_F(DefaultSave, TwoScenesOfOneNameShareNone) {
    write_scene("a");
    write_scene("copy");
    write_scene("other", "voxel_size = 0.25");
    digs_again("a");
    const std::string first = logged_save();
    EXPECT_FALSE(digs_again("copy"));
    remove_all(folder.path() / "a");
    EXPECT_FALSE(digs_again("other"));
    EXPECT_NE(logged_save(), first);
}

TEST_F(DefaultSave, OneThatIsNamedOnlyByItsScenesPathIsFound) {
    write_scene("a");
    std::uint32_t hash = 0;
    for (const char8_t letter : canonical(folder.path() / "a/level.toml").u8string())
        hash = hash * 65599 + letter;
    std::ostringstream name;
    name << "karst/saves/level-" << std::hex << std::setw(8) << std::setfill('0') << hash;
    create_directories(folder.path() / "karst/saves");
    play(name.str() + ".save", "dig 0 0 0 3", "a/level.toml");
    EXPECT_TRUE(digs_again("a"));
}

TEST_F(DefaultSave, OneOfOtherGroundIsSetAside) {
    write_scene("a");
    digs_again("a");
    write_scene("a", "voxel_size = 0.25");
    EXPECT_FALSE(digs_again("a"));
    EXPECT_EQ(karst({"save", "list", logged_save()}).last().at("set_aside").size(), 1U);
}

TEST_F(DefaultSave, ASecondServerOfASceneIsToldItsChoices) {
    start();
    const Transcript second = karst({"serve", "flat.toml", "--listen", "127.0.0.1:0"});
    EXPECT_EQ(second.status, 2);
    EXPECT_THAT(second.errors, HasSubstr("--no-save"));
}

TEST_F(DefaultSave, AStateFolderThatCannotBeWrittenStopsWhatNeedsIt) {
    start({"--no-save"});
    const std::string setup = "export XDG_STATE_HOME=flat.toml";
    const Words serving = {"serve", "flat.toml", "--listen", "127.0.0.1:0"};
    for (const Words& arguments : {serving, serving + Words{"--no-save"}, Words{"join", address}}) {
        Program program(folder, arguments, setup);
        EXPECT_EQ(program.finish(), 2);
        EXPECT_THAT(program.errors(), HasSubstr("state folder flat.toml/karst"));
        EXPECT_THAT(program.errors(), HasSubstr("Not a directory"));
    }
    Program apart(folder, serving + Words{"--save", "a.db", "--identity", "a.key"}, setup);
    EXPECT_TRUE(apart.read_json().contains("listening"));
}

}  // namespace
}  // namespace karst::test
