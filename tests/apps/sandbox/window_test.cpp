#include <chrono>
#include <csignal>
#include <thread>

#include <gmock/gmock.h>
#include <set>
#include <sstream>

#include "apps/sandbox/fixture.hpp"
#include "support/paths.hpp"

namespace karst::test {
namespace {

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

    /// The window that the calls below mean from now on. It gets the keyboard and the mouse.
    void turn_to(const ChildProcess& sandbox) {
        std::string found;
        for (int tries = 0; tries < 1200 && found.empty(); ++tries) {
            std::istringstream ids(xdotool({"sleep", "0.05", "search", "--name", "^Karst \\|"}));
            for (std::string id; ids >> id;) found = seen_.insert(id).second ? id : found;
        }
        ASSERT_FALSE(found.empty()) << sandbox.errors();
        window = found;
        focus();
    }

    /// X gives the number of a closed window to the next.
    void forget_windows() { seen_.clear(); }
    void focus() const { xdotool({"windowraise", window, "windowfocus", "--sync", window}); }

    /// A sandbox in a small window.
    Words sandbox_with(const Words& words) const {
        Words command = {display,   test::sandbox_path(), "--size",
                         "560x240", "--view-distance",    "12"};
        command.insert(command.end(), words.begin(), words.end());
        return isolated(command);
    }

    void open_console() const {
        xdotool({"key", "grave"});
        EXPECT_TRUE(title_comes_to_say("| console |"));
    }
    void type(const std::string& text) const { xdotool({"type", "--delay", "2", text}); }

    void click(int x, int y) const {
        xdotool(
            {"mousemove", "--window", window, std::to_string(x), std::to_string(y), "click", "1"});
    }

    testing::AssertionResult title_comes_to_say(const std::string& text) const {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
        std::string title;
        while (std::chrono::steady_clock::now() < deadline) {
            title = xdotool({"getwindowname", window});
            if (title.find(text) != std::string::npos) return testing::AssertionSuccess();
            std::this_thread::sleep_for(std::chrono::milliseconds(50));
        }
        return testing::AssertionFailure() << "the title stays \"" << title << '"';
    }

    std::string display, window;

private:
    std::set<std::string> seen_;
    ChildProcess xvfb_{
        isolated({"Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "560x240x24"}), folder()};
};

TEST_F(Window, KeysChooseToolsUndoAndThrow) {
    write("down.karst", "look 0 -0.6 -1\n");
    ChildProcess sandbox(sandbox_with({"field.toml", "--script", "down.karst", "--no-save"}),
                         folder());
    ASSERT_NO_FATAL_FAILURE(turn_to(sandbox));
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
        {{"key", "m"}, "| supply mode"},
        {{"key", "m"}, "| building is free"},
        {{"key", "Escape"}, "| menu |"},
    };
    for (const auto& [input, title] : steps) {
        xdotool(input);
        ASSERT_TRUE(title_comes_to_say(title));
    }
    sandbox.send_signal(SIGTERM);
    EXPECT_EQ(sandbox.wait(), 0);
    EXPECT_FALSE(exists(folder() / "karst/saves"));
}

TEST_F(Window, TheMouseDigsAHoleThatIsThereOnTheNextStart) {
    ChildProcess sandbox(sandbox_with({"field.toml"}), folder());
    ASSERT_NO_FATAL_FAILURE(turn_to(sandbox));
    xdotool({"key", "3"});
    ASSERT_TRUE(title_comes_to_say("building with stone"));
    xdotool({"click", "4"});  // The wheel.
    ASSERT_TRUE(title_comes_to_say("building with dirt"));

    // The player starts out looking at the horizon, where nothing is within reach.
    xdotool({"click", "1"});
    ASSERT_TRUE(title_comes_to_say("no rock within"));
    for (int i = 0; i < 12; ++i) xdotool({"mousemove_relative", "0", "80", "sleep", "0.02"});
    xdotool({"click", "1"});
    ASSERT_TRUE(title_comes_to_say("dug"));
    open_console();
    type("quit\r");
    EXPECT_EQ(sandbox.wait(), 0);

    forget_windows();
    ChildProcess again(sandbox_with({"field.toml"}), folder());
    ASSERT_NO_FATAL_FAILURE(turn_to(again));
    open_console();
    type("soli\t0 -0.3 0\rsolid 5 -0.3 0\r");
    EXPECT_THAT(again.read_line().value_or(""), HasSubstr("solid: no"));
    EXPECT_THAT(again.read_line().value_or(""), HasSubstr("solid: yes"));
    xdotool({"key", "Up", "key", "Up", "key", "Return"});
    EXPECT_THAT(again.read_line().value_or(""), HasSubstr("solid: no"));
}

TEST_F(Window, ItStopsRatherThanKeepNothingOrLetAnyoneIn) {
    write("karst", "A file where the state folder should be.");
    ChildProcess unsaved(sandbox_with({"field.toml"}), folder());
    EXPECT_EQ(unsaved.wait(), 2);
    EXPECT_THAT(unsaved.errors(), HasSubstr("cannot write the state folder"));

    ChildProcess open(
        sandbox_with({"field.toml", "--no-save", "--identity", "a.key", "--listen", "0.0.0.0:0"}),
        folder());
    EXPECT_EQ(open.wait(), 2);
    EXPECT_THAT(open.errors(), HasSubstr("--open"));
}

TEST_F(Window, AGuestsDigShowsInTheHostsWindow) {
    write("down.karst", "look 0 -0.6 -1\n");
    ChildProcess host(sandbox_with({"field.toml", "--listen", "127.0.0.1:0"}), folder());
    ASSERT_NO_FATAL_FAILURE(turn_to(host));
    const std::string host_window = window;
    const std::string log = host.errors();
    const std::size_t address = log.find("127.0.0.1:");
    ASSERT_NE(address, std::string::npos) << log;
    open_console();
    type("hash\r");
    const auto untouched = host.read_line();

    ChildProcess guest(
        sandbox_with({"--join", log.substr(address, log.find('\n', address) - address), "--lag",
                      "20", "--script", "down.karst"}),
        folder());
    ASSERT_NO_FATAL_FAILURE(turn_to(guest));
    xdotool({"key", "Tab", "click", "1"});
    ASSERT_TRUE(title_comes_to_say("dug"));
    EXPECT_THAT(guest.errors(), HasSubstr("a server's world cannot be edited"));
    open_console();
    type("hash\r");
    EXPECT_EQ(guest.read_line(), "ok");  // The script's.
    const auto dug = guest.read_line();
    EXPECT_NE(dug, untouched);

    window = host_window;
    focus();
    type("hash\r");
    EXPECT_EQ(host.read_line(), dug);
}

TEST_F(Window, AKeyThatIsReboundInTheMenuStaysSo) {
    ChildProcess sandbox(sandbox_with({"field.toml"}), folder());
    ASSERT_NO_FATAL_FAILURE(turn_to(sandbox));
    xdotool({"key", "Escape"});
    ASSERT_TRUE(title_comes_to_say("| menu |"));
    click(80, 150);   // The page of keys.
    click(420, 195);  // That of "Use the tool".
    ASSERT_TRUE(title_comes_to_say("press a key"));
    xdotool({"key", "k", "key", "Escape", "key", "k"});
    ASSERT_TRUE(title_comes_to_say("no rock within"));
    sandbox.send_signal(SIGTERM);
    EXPECT_EQ(sandbox.wait(), 0);

    forget_windows();
    ChildProcess again(sandbox_with({"field.toml"}), folder());
    ASSERT_NO_FATAL_FAILURE(turn_to(again));
    xdotool({"key", "k"});
    EXPECT_TRUE(title_comes_to_say("no rock within"));
}

}  // namespace
}  // namespace karst::test
