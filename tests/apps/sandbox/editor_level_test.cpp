#include <map>

#include "apps/sandbox/editor_fixture.hpp"

namespace karst::test {
namespace {

using testing::HasSubstr;

/// The bytes of a level's text, and of every file of its sculpting.
std::map<std::filesystem::path, std::string> files_of(const std::filesystem::path& folder,
                                                      const std::string& level) {
    std::map<std::filesystem::path, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
        const std::filesystem::path name = entry.path().lexically_relative(folder);
        if (!entry.is_regular_file() || name.begin()->stem() != level) continue;
        std::ostringstream bytes;
        bytes << std::ifstream(entry.path(), std::ios::binary).rdbuf();
        files[name] = bytes.str();
    }
    return files;
}

TEST_F(Editor, ANewLevelGetsARoadErosionAndAPastedCaveIsServedAndUndoesToItsFirstBytes) {
    ASSERT_NO_FATAL_FAILURE(start({"field.toml", "--edit"}, "editing field.toml |"));
    ASSERT_TRUE(click("File", "New...", "Hills"));
    ASSERT_TRUE(enter("Width (m)", "64"));
    ASSERT_TRUE(act("", "editing untitled.toml |"));
    ASSERT_TRUE(act("key ctrl+s", "Save as which file?"));
    ASSERT_TRUE(enter("Name", "level"));
    ASSERT_TRUE(act("", "Saved level.toml"));
    std::vector<std::string> hashes{save()};
    const auto first_files = files_of(folder(), "level");
    const auto expect_new_ground = [&] {
        const std::string hash = save();
        EXPECT_THAT(hashes, testing::Not(testing::Contains(hash)));
        hashes.push_back(hash);
    };

    ASSERT_TRUE(act("key f 0 mousemove 320 236 click 1", "Begin road"));
    ASSERT_TRUE(act("mousemove 380 236 click 1", "Add point 2 to road"));
    expect_new_ground();

    ASSERT_TRUE(click("Edit", "Erode terrain...", "Erode"));
    ASSERT_TRUE(act("", ": done"));
    expect_new_ground();

    ASSERT_TRUE(act("key 4 mousemove 325 208 click 1 click 1 click 1", "Dig: done"));
    expect_new_ground();
    ASSERT_TRUE(act("key r mousemove 340 222 mousedown 1 mousemove 308 196 mouseup 1", "Selected"));
    ASSERT_TRUE(act("key ctrl+c", "Copied"));
    ASSERT_TRUE(act("mousemove 378 208 click 1", "Paste: done"));
    expect_new_ground();
    const auto last_files = files_of(folder(), "level");
    EXPECT_GT(last_files.size(), first_files.size());

    ChildProcess server(
        at_home({program_path(), "serve", "level.toml", "--no-save", "--listen", "127.0.0.1:0"}),
        folder());
    const std::string listening = server.read_line().value_or(server.errors());
    const std::size_t at = listening.find("127.0.0.1:");
    ASSERT_NE(at, std::string::npos) << listening;
    ChildProcess player(
        at_home({program_path(), "join", listening.substr(at, listening.find('"', at) - at)}),
        folder());
    player.write("wait\nhash\n");
    player.read_line();
    EXPECT_THAT(player.read_line().value_or(player.errors()), HasSubstr(hashes.back()));

    ASSERT_TRUE(act("key --repeat 10 ctrl+z", "nothing to undo"));
    EXPECT_EQ(save(), hashes.front());
    EXPECT_EQ(files_of(folder(), "level"), first_files);
    ASSERT_TRUE(act("key --repeat 10 ctrl+y", "nothing to redo"));
    EXPECT_EQ(save(), hashes.back());
    EXPECT_EQ(files_of(folder(), "level"), last_files);
}

}  // namespace
}  // namespace karst::test
