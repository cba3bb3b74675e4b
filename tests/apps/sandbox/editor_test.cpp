#include <chrono>
#include <csignal>
#include <sstream>
#include <thread>

#include <gmock/gmock.h>

#include "apps/sandbox/fixture.hpp"
#include "support/paths.hpp"

namespace karst::test {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* commented_scene = R"(# My first level.

[[volume]]   # Where it all began.
name = "field"
size = [32, 16, 32]  # Small, for now.
)";

/// The editor on a display of its own. Its picture has its middle at 400, 200.
class Editor : public SandboxFixture {
protected:
    void SetUp() override {
        const auto number = xvfb_.read_line();
        ASSERT_TRUE(number) << "Xvfb does not start: " << xvfb_.errors();
        display_ = "DISPLAY=:" + *number;
    }

    void open(const std::string& scene) {
        write("level.toml", scene);
        sandbox.emplace(
            at_home({display_, test::sandbox_path(), "level.toml", "--edit", "--size", "800x400"}),
            folder());
        ASSERT_TRUE(act("", "editing level.toml |"));
        xdotool("search --name ^Karst windowmove 0 0 windowfocus --sync");
    }

    void TearDown() override {
        sandbox.reset();
        xvfb_.send_signal(SIGTERM);  // So that it removes its socket.
        xvfb_.wait();
    }

    Words at_home(Words words) const {
        for (const char* name : {"HOME=", "XDG_CONFIG_HOME=", "XDG_DATA_HOME=", "XDG_STATE_HOME="})
            words.insert(words.begin(), name + folder().string());
        return isolated(words);
    }

    std::string xdotool(const std::string& line, const Words& more = {}) const {
        Words words = {display_, "xdotool"};
        std::istringstream parts(line);
        for (std::string word; parts >> word;) words.push_back(word);
        words.insert(words.end(), more.begin(), more.end());
        return run(words).output;
    }

    /// Gives the input, and waits for the window's title to tell of it.
    testing::AssertionResult act(const std::string& input, const std::string& text) {
        if (!input.empty()) xdotool(input);
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
        while (std::chrono::steady_clock::now() < deadline) {
            title = xdotool("search --name ^Karst getwindowname");
            if (title.find(text) != std::string::npos) return testing::AssertionSuccess();
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
        return testing::AssertionFailure()
               << "after \"" << input << "\" the title stays " << title << sandbox->errors();
    }

    std::string save() {
        EXPECT_TRUE(act("key ctrl+s", "Saved level.toml, hash "));
        return title.substr(title.find("hash ") + 5, 16);
    }

    std::string text() const {
        std::ostringstream all;
        all << std::ifstream(folder() / "level.toml").rdbuf();
        return all.str();
    }

    std::optional<ChildProcess> sandbox;
    std::string title;

private:
    std::string display_;
    ChildProcess xvfb_{
        isolated({"Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "800x400x24"}), folder()};
};

TEST_F(Editor, AnImportedAndSculptedLevelIsServedAsItWasSaved) {
    std::filesystem::path map = test::source_path("../shared/corpus/heightmaps/puget_sound.png");
    if (!exists(map)) map = test::source_path("scenes/gorge.png");
    copy_file(map, folder() / "map.png");

    // The map comes east of the field, and a client gets only the edits near its player.
    ASSERT_NO_FATAL_FAILURE(
        open(std::string(commented_scene) + "\n[player]\nspawn = [208, 60, 45]\n"));
    ASSERT_TRUE(act("key ctrl+i", "Import which file?"));
    xdotool("type map.png");
    ASSERT_TRUE(act("key Return", "| Import map"));
    ASSERT_TRUE(act("key 8 mousemove 400 200 click 1", "Cut map into tiles"));
    ASSERT_TRUE(act("mousemove 400 340 click 1", "Add tile 0, 2"));
    const std::string untouched = save();

    ASSERT_TRUE(act("key 4 mousemove 400 215 click 1 click 1 click 1  key b", "Brush: Box"));
    const std::string cave = save();
    EXPECT_NE(cave, untouched);
    ASSERT_TRUE(act("key 6 m m m m", "Material: gold"));
    ASSERT_TRUE(act("mousemove 392 218 mousedown 1 mousemove 404 218 mouseup 1", "Paint: done"));
    const std::string painted = save();
    EXPECT_NE(painted, cave);
    ASSERT_TRUE(act("key 3 mousemove 430 230 click 1", "Raise: done"));
    EXPECT_NE(save(), painted);
    ASSERT_TRUE(act("key ctrl+z", "Undid: Raise"));
    EXPECT_EQ(save(), painted);
    xdotool("key ctrl+q");
    EXPECT_EQ(sandbox->wait(), 0);
    EXPECT_THAT(text(), testing::StartsWith(commented_scene));

    ChildProcess server(at_home({test::program_path(), "serve", "level.toml", "--json", "--listen",
                                 "127.0.0.1:0", "--byte-rate", "5e7"}),
                        folder());
    const std::string listening = server.read_line().value_or(server.errors());
    ASSERT_THAT(listening, HasSubstr("127.0.0.1:"));
    const std::size_t from = listening.find("127.0.0.1:");
    const ScratchFolder elsewhere;
    ChildProcess client(at_home({test::program_path(), "join",
                                 listening.substr(from, listening.rfind('"') - from), "--json"}),
                        elsewhere.path());
    client.write("wait\nhash\n");
    client.read_line();
    EXPECT_THAT(client.read_line().value_or(client.errors()), HasSubstr(painted));
    server.write("hash\n");
    EXPECT_THAT(server.read_line().value_or(server.errors()), HasSubstr(painted));
}

TEST_F(Editor, AVolumeIsDuplicatedMovedAndRemovedAndClosingAsksFirst) {
    ASSERT_NO_FATAL_FAILURE(open(commented_scene));
    ASSERT_TRUE(act("key f mousemove 400 200 click 1 key ctrl+d", "Duplicate field"));
    save();
    EXPECT_THAT(text(), HasSubstr("position = [32, 0, 0]"));
    ASSERT_TRUE(
        act("key f mousemove 400 160 mousedown 1 mousemove 400 120 mouseup 1", "Move field 2"));
    save();
    EXPECT_THAT(text(), testing::ContainsRegex("position = .32, [1-9][0-9]?(\\.5)?, 0."));
    ASSERT_TRUE(act("key Delete", "level.toml* | 1 Move | Remove field 2"));
    ASSERT_TRUE(act("key ctrl+q", "Save before closing?"));
    xdotool("key Return");
    EXPECT_EQ(sandbox->wait(), 0);
    EXPECT_THAT(text(), Not(HasSubstr("field 2")));
}

}  // namespace
}  // namespace karst::test
