#include <chrono>
#include <csignal>
#include <thread>

#include <gmock/gmock.h>

#include "apps/sandbox/fixture.hpp"

namespace karst::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

/// A display of the test's own, and a hand on its mouse and keyboard.
class Window : public SandboxFixture {
protected:
    void SetUp() override {
        const auto number = xvfb_.read_line();
        ASSERT_TRUE(number) << "Xvfb does not start: " << xvfb_.errors();
        display = "DISPLAY=:" + *number;
    }

    void TearDown() override {
        xvfb_.send_signal(SIGTERM);  // So that it removes its socket.
        xvfb_.wait();
    }

    std::string xdotool(Words words) const {
        words.insert(words.begin(), {display, "xdotool"});
        return run(words).output;
    }

    testing::AssertionResult title_comes_to_say(const std::string& text) const {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
        std::string title;
        while (std::chrono::steady_clock::now() < deadline) {
            title = xdotool({"search", "--name", "^Karst", "getwindowname"});
            if (title.find(text) != std::string::npos) return testing::AssertionSuccess();
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
        }
        return testing::AssertionFailure() << "the title stays \"" << title << '"';
    }

    std::string display;

private:
    ChildProcess xvfb_{
        isolated({"Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "320x240x24"}), folder()};
};

TEST_F(Window, KeysChooseToolsUndoAndThrow) {
    write("down.karst", "look 0 -0.6 -1\n");
    ChildProcess sandbox(isolated({display, KARST_SANDBOX, "field.toml", "--size", "320x240",
                                   "--script", "down.karst"}),
                         folder());
    ASSERT_TRUE(title_comes_to_say("| dig |")) << sandbox.errors();
    xdotool({"search", "--name", "^Karst", "windowfocus", "--sync"});
    const std::vector<std::pair<Words, std::string>> steps = {
        {{"key", "4", "key", "c"}, "| paint | building with gold"},
        {{"click", "1"}, "m³ of gold"},
        {{"key", "u"}, "of gold; built"},
        {{"key", "r"}, "of grass; built"},
        {{"key", "v"}, "| sculpt: raise |"},
        {{"key", "b"}, "| sculpt: lower |"},
        {{"key", "x"}, "| build |"},
        {{"click", "1"}, "| built"},
        {{"key", "h"}, "| threw a smoke grenade"},
    };
    for (const auto& [input, title] : steps) {
        xdotool(input);
        ASSERT_TRUE(title_comes_to_say(title));
    }
    xdotool({"key", "Escape", "key", "Escape"});
    EXPECT_EQ(sandbox.wait(), 0);
}

TEST_F(Window, TheMouseDigsAHoleThatIsSaved) {
    ChildProcess sandbox(isolated({display, KARST_SANDBOX, "field.toml", "--size", "320x240",
                                   "--save", "field.save"}),
                         folder());
    ASSERT_TRUE(title_comes_to_say("building with grass")) << sandbox.errors();
    xdotool({"search", "--name", "^Karst", "windowfocus", "--sync"});
    xdotool({"key", "3"});
    ASSERT_TRUE(title_comes_to_say("building with stone"));
    xdotool({"click", "4"});  // The wheel.
    ASSERT_TRUE(title_comes_to_say("building with dirt"));

    // The player starts out looking at the horizon, where nothing is within reach.
    xdotool({"click", "1"});
    ASSERT_TRUE(title_comes_to_say("no rock within"));
    for (int i = 0; i < 16; ++i) xdotool({"mousemove_relative", "0", "80", "sleep", "0.05"});
    xdotool({"click", "1"});
    ASSERT_TRUE(title_comes_to_say("dug"));

    xdotool({"key", "Escape", "key", "Escape"});
    EXPECT_EQ(sandbox.wait(), 0);
    EXPECT_THAT(sandbox.errors(), HasSubstr("Left button"));

    write("probe.karst", "solid 0 -0.3 0\nsolid 5 -0.3 0\n");
    const Finished probe =
        run({KARST_PROGRAM, "run", "field.toml", "probe.karst", "--save", "field.save", "--json"});
    EXPECT_THAT(probe.output, ContainsRegex("\"solid\": ?false.*\n.*\"solid\": ?true"));
}

}  // namespace
}  // namespace karst::test
