#include <chrono>
#include <csignal>
#include <functional>
#include <sstream>
#include <thread>

#include <gmock/gmock.h>

#include "apps/sandbox/screenshot.hpp"

namespace karst::test {
namespace {

/// The sandbox on a display of 800 by 450 pixels, which the test can look at.
class Screen : public SandboxFixture {
protected:
    static constexpr int columns = 800, rows = 450;
    struct Area {
        int left = 0, top = 0, right = columns, bottom = rows;
    };

    void SetUp() override {
        const auto number = xvfb_.read_line();
        ASSERT_TRUE(number) << "Xvfb does not start: " << xvfb_.errors();
        display_ = "DISPLAY=:" + *number;
    }

    /// What a window answers to `render-stats`.
    std::string stats_with(const Words& options) const {
        write("stats.karst", "frame\nrender-stats\nquit\n");
        Words words = {display_, test::sandbox_path(), "field.toml", "--no-save", "--size",
                       "80x45",  "--script",           "stats.karst"};
        words.insert(words.end(), options.begin(), options.end());
        return run(words).output;
    }

    void open(const std::string& scene, const std::string& option) {
        write("level.toml", scene);
        sandbox_.emplace(
            isolated({display_, test::sandbox_path(), "level.toml", option, "--size", "800x450"}),
            folder());
    }

    void TearDown() override {
        sandbox_.reset();
        xvfb_.send_signal(SIGTERM);  // So that it removes its socket.
        xvfb_.wait();
    }

    void act(const std::string& line) const {
        Words words = {display_, "xdotool"};
        std::istringstream parts(line);
        for (std::string word; parts >> word;) words.push_back(word);
        run(words);
    }
    void focus() const { act("search --name ^Karst windowfocus --sync"); }

    /// Looks at the display until that holds.
    bool comes_to(const std::function<bool()>& holds) {
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(60);
        for (; std::chrono::steady_clock::now() < deadline;
             std::this_thread::sleep_for(std::chrono::milliseconds(20))) {
            std::ifstream file(folder() / "Xvfb_screen0", std::ios::binary);
            file.seekg(-std::ssize(pixels_), std::ios::end);
            file.read(reinterpret_cast<char*>(pixels_.data()), std::ssize(pixels_));
            if (holds()) return true;
        }
        return false;
    }

    Colour at(int x, int y) const {
        const std::uint8_t* pixel = &pixels_[std::size_t{4} * (y * columns + x)];
        return {pixel[2], pixel[1], pixel[0]};
    }

    /// Whether it has letters in the yellow of keys and hints.
    bool has_yellow(const Area& area) const {
        for (int y = area.top; y < area.bottom; ++y) {
            for (int x = area.left; x < area.right; ++x) {
                const auto [red, green, blue] = at(x, y);
                if (red > 215 && green > 175 && red > green + 25 && blue < 110) return true;
            }
        }
        return false;
    }

    std::string text() const {
        std::ostringstream all;
        all << std::ifstream(folder() / "level.toml").rdbuf();
        return all.str();
    }

private:
    std::string display_;
    std::vector<std::uint8_t> pixels_ = std::vector<std::uint8_t>(std::size_t{4} * columns * rows);
    ChildProcess xvfb_{isolated({"Xvfb", "-displayfd", "1", "-noreset", "-nocursor", "-fbdir", ".",
                                 "-screen", "0", "800x450x24"}),
                       folder()};
    std::optional<ChildProcess> sandbox_;
};

const std::string small_field = "[[volume]]\nname = 'field'\nsize = [32, 16, 32]\n";

TEST_F(Screen, ASoftwareRendererGetsTheLowPreset) {
    const std::string stats = stats_with({});
    EXPECT_EQ(stats, stats_with({"--quality", "low"}));
    EXPECT_NE(stats, stats_with({"--quality", "medium"}));
}

TEST_F(Screen, AHintAndAFewKeysShowUntilThePlayerDigsAndAllKeysFit) {
    const Area hint{0, 365, columns, 400}, under_first_key{0, 45, 300, 110},
        middle{0, 130, columns, 360};
    ASSERT_NO_FATAL_FAILURE(open(
        "player = {hint = '%s %n ##Dig here', look_at = [0, 0, -3]}\n" + small_field, "--no-save"));
    ASSERT_TRUE(comes_to([&] { return has_yellow(hint) && has_yellow(under_first_key); }));
    EXPECT_FALSE(has_yellow(middle));

    focus();
    act("click 1");
    ASSERT_TRUE(comes_to([&] { return !has_yellow(hint) && !has_yellow(under_first_key); }));
    act("key F1");
    ASSERT_TRUE(comes_to([&] { return has_yellow({300, 130, columns, 225}); }));
    EXPECT_FALSE(has_yellow({0, 230, columns, 400}));
}

TEST_F(Screen, ANoticeShowsUntilThereIsGroundUnderWhatStandsOnIt) {
    ASSERT_NO_FATAL_FAILURE(
        open("player = {spawn = [0, 60, 0], look_at = [0, 40, -20]}\n"
             "[[volume]]\nname = 'land'\npreset = 'hills'\nsize = [1024, 100, 1024]\n"
             "caves = {}\nfoliage = [{name = 'grass', density = 20, distance = 80}]\n"
             "[[volume]]\nname = 'tower'\nkind = 'block'\nposition = [0, 0, -20]\nsize = [4, 90, "
             "4]\nvoxel_size = 1\n"
             "material = [{name = 'stone', colour = [0.9, 0.05, 0.05]}]\n",
             "--no-save"));
    // The notice is a dark plate in a picture of sky alone.
    ASSERT_TRUE(comes_to([&] { return at(400, 150).is_sky() && at(400, 212).blue < 130; }));
    EXPECT_TRUE(at(400, 300).is_sky());
    ASSERT_TRUE(comes_to([&] { return at(400, 300).red > at(400, 300).green + 30; }));
    EXPECT_TRUE(comes_to([&] { return at(400, 212).red > at(400, 212).green + 30; }));
}

TEST_F(Screen, TheEditorShowsTheSunAsItIsDraggedAndSavesAndUndoesIt) {
    ASSERT_NO_FATAL_FAILURE(open(small_field, "--edit"));
    ASSERT_TRUE(comes_to([&] { return at(350, 240).is_grass(); }));
    const int day = at(350, 240).green;
    const auto is_dim = [&] { return at(350, 240).green < day - 30; };
    focus();
    // The section is the inspector's first, under as many rows as the tools take.
    int top = 0;
    for (int x = 600; x < 790 && top < rows - 1; ++x) {
        if (at(x, top).blue > at(x, top).red + 40) continue;
        ++top;
        x = 600;
    }
    act("mousemove 600 " + std::to_string(top + 11) + " click 1 mousemove 612 " +
        std::to_string(top + 115) + " mousedown 1");
    ASSERT_TRUE(comes_to(is_dim));
    act("mouseup 1");
    ASSERT_TRUE(comes_to([&] {
        act("key ctrl+s");
        return text().find("sun_strength = 0") != std::string::npos;
    })) << text();
    EXPECT_TRUE(is_dim());
    act("key ctrl+z key ctrl+s");
    EXPECT_TRUE(comes_to([&] { return !is_dim() && text() == small_field; }));
}

}  // namespace
}  // namespace karst::test
