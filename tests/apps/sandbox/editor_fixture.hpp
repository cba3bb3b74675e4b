#pragma once

#include <algorithm>
#include <chrono>
#include <csignal>
#include <functional>
#include <sstream>
#include <thread>

#include <gmock/gmock.h>

#include "apps/sandbox/fixture.hpp"
#include "support/paths.hpp"

namespace karst::test {

/// The editor on a display of its own, in a window of 800 by 400 points. The middle between its
/// panels, where F puts the selection, is at 350, 216.
///
///     ASSERT_TRUE(click("File", "New..."));
///     ASSERT_TRUE(fill("Width (m)", "64"));
///     ASSERT_TRUE(click("Create"));
///     ASSERT_TRUE(act("key 4 mousemove 350 216 click 1", "Dig: done"));
class Editor : public SandboxFixture {
protected:
    /// A text on the screen, as --screen-text gives it.
    struct Label {
        int layer = 0, left = 0, right = 0, y = 0;
        std::string text;
        friend bool operator==(const Label&, const Label&) = default;
    };

    void SetUp() override {
        const auto number = xvfb_.read_line();
        ASSERT_TRUE(number) << "Xvfb does not start: " << xvfb_.errors();
        display_ = "DISPLAY=:" + *number;
    }

    void TearDown() override {
        sandbox.reset();
        xvfb_.send_signal(SIGTERM);  // So that it removes its socket.
        xvfb_.wait();
    }

    /// Edits level.toml, with that text.
    void open(const std::string& scene) {
        write("level.toml", scene);
        start({"level.toml", "--edit"}, "editing level.toml |");
    }

    /// Waits for a title that has `text`.
    void start(Words arguments, const std::string& text) {
        sandbox.reset();
        std::filesystem::remove(folder() / "screen.txt");
        arguments.insert(arguments.begin(), {display_, test::sandbox_path(), "--size", "800x400",
                                             "--screen-text", "screen.txt"});
        sandbox.emplace(at_home(arguments), folder());
        ASSERT_TRUE(act("", text));
        xdotool("search --name ^Karst windowmove 0 0 windowfocus --sync");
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
        if (eventually([&] {
                title = xdotool("search --name ^Karst getwindowname");
                return title.find(text) != std::string::npos;
            }))
            return testing::AssertionSuccess();
        return testing::AssertionFailure()
               << "after \"" << input << "\" the title stays " << title << sandbox->errors();
    }

    /// Waits until a text on the screen is just that. Of several, it is the last one drawn.
    testing::AssertionResult shows(const std::string& label) {
        // A dialog takes a frame or two to find its place.
        std::optional<Label> last;
        read_labels();
        for (const Label& shown : labels) last = shown.text == label ? shown : last;
        if (eventually([&] {
                pass_frames(1);
                const auto at =
                    std::ranges::find(labels.rbegin(), labels.rend(), label, &Label::text);
                if (at != labels.rend()) found = *at;
                return at != labels.rend() && std::exchange(last, *at) == *at;
            }))
            return testing::AssertionSuccess();
        testing::AssertionResult failure = testing::AssertionFailure();
        failure << "the screen has no \"" << label << "\", only";
        for (const Label& other : labels) failure << " | " << other.text;
        return failure << '\n' << sandbox->errors();
    }

    /// Whether the screen has it now, once the input so far has been taken.
    bool has_label(const std::string& label) {
        pass_frames(4);
        return std::ranges::count(labels, label, &Label::text) > 0;
    }

    /// Clicks a button, a menu's item, a row or a heading by its text, and then each of `more`.
    template <class... Labels>
    testing::AssertionResult click(const std::string& label, const Labels&... more) {
        if (auto shown = shows(label); !shown) return shown;
        click_at((found.left + found.right) / 2, found.y);
        if constexpr (sizeof...(more) > 0) return click(more...);
        return testing::AssertionSuccess();
    }

    /// Types over what is in the field, slider or number to the right of a label. `part` counts
    /// the numbers of a vector. The field keeps the keyboard.
    testing::AssertionResult fill(const std::string& label, const std::string& text, int part = 0) {
        if (auto shown = shows(label); !shown) return shown;
        xdotool("keydown ctrl");
        click_at(field_x(part), found.y);
        xdotool("key a keyup ctrl");
        type(text);
        return testing::AssertionSuccess();
    }

    /// The same, and then Enter: that sets a key of the inspector, and confirms a dialog.
    testing::AssertionResult enter(const std::string& label, const std::string& text,
                                   int part = 0) {
        if (auto filled = fill(label, text, part); !filled) return filled;
        xdotool("key Return");
        pass_frames(3);
        return testing::AssertionSuccess();
    }

    /// Opens the combo to the right of a label, and clicks one of its rows.
    testing::AssertionResult pick(const std::string& label, const std::string& row) {
        if (auto shown = shows(label); !shown) return shown;
        click_at(field_x(0), found.y);
        return click(row);
    }

    /// Turns the wheel over a label's panel until it has `wanted`, for what is below the window.
    testing::AssertionResult scroll_to(const std::string& wanted, const std::string& over) {
        if (auto shown = shows(over); !shown) return shown;
        xdotool("mousemove " + std::to_string(found.left) + ' ' + std::to_string(found.y));
        for (int turns = 0; turns < 40 && !has_label(wanted); ++turns) xdotool("click 5 click 5");
        return shows(wanted);
    }

    /// Into the field that has the keyboard.
    void type(const std::string& text) {
        pass_frames(2);
        xdotool("type --delay 2 --", {text});
        pass_frames(2);
    }

    /// Gives the hash.
    std::string save(const std::string& name = "level.toml") {
        EXPECT_TRUE(act("key ctrl+s", "Saved " + name + ", hash "));
        return title.substr(title.find("hash ") + 5, 16);
    }

    std::string text(const std::string& name = "level.toml") const {
        std::ostringstream all;
        all << std::ifstream(folder() / name).rdbuf();
        return all.str();
    }

    std::optional<ChildProcess> sandbox;
    std::string title;
    std::vector<Label> labels;  ///< As they were last read.
    Label found;                ///< By the last `shows`.

private:
    static bool eventually(const std::function<bool()>& holds, int seconds = 60) {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(seconds);
        while (!holds()) {
            if (std::chrono::steady_clock::now() > deadline) return false;
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        return true;
    }

    /// Gives the frame's number.
    long read_labels() {
        std::ifstream screen(folder() / "screen.txt");
        long frame = 0;
        screen >> frame;
        labels.clear();
        for (Label label; screen >> label.layer >> label.left >> label.right >> label.y &&
                          std::getline(screen.ignore(), label.text);)
            labels.push_back(label);
        return frame;
    }

    /// Or until the sandbox has ended.
    void pass_frames(int count) {
        const long until = read_labels() + count;
        eventually([&] { return read_labels() >= until || sandbox->has_ended(); });
    }

    void click_at(int x, int y) {
        xdotool("mousemove " + std::to_string(x) + ' ' + std::to_string(y) + " click 1");
        pass_frames(4);  // One is under way, and the press and the release take one each.
    }

    /// On the text of the field beside `found`, or where an empty one is.
    int field_x(int part) const {
        for (const Label& value : labels) {
            if (value.layer == found.layer && value.left > found.right &&
                std::abs(value.y - found.y) < 4 && value.text != "×" && value.text != "..." &&
                part-- == 0)
                return value.left + 2;
        }
        return std::max(found.left + 135, found.right + 20);
    }

    std::string display_;
    ChildProcess xvfb_{
        isolated({"Xvfb", "-displayfd", "1", "-noreset", "-screen", "0", "800x400x24"}), folder()};
};

}  // namespace karst::test
