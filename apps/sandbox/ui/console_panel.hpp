#pragma once

#include <array>
#include <deque>
#include <string>
#include <vector>

#include "console/console.hpp"

struct ImGuiInputTextCallbackData;

namespace karst::sandbox {

/// The console in the window, with its history and completion.
class ConsolePanel {
public:
    /// Runs the line that the player enters, and prints its answer too.
    void draw(console::Console& console);

private:
    struct Line {
        enum class Kind { typed, answer, error };
        Kind kind;
        std::string text;
    };

    void run(console::Console& console);
    void complete(const console::Console& console, ImGuiInputTextCallbackData& field);
    void recall(ImGuiInputTextCallbackData& field);
    void print(Line::Kind kind, std::string text);

    std::deque<Line> lines_ = {
        {Line::Kind::answer,
         "help lists the commands. Tab completes a word, and Up brings back a line."}};
    std::vector<std::string> history_;
    std::size_t recalled_ = 0;
    std::array<char, 1024> input_ = {};
    bool has_news_ = false;
};

}  // namespace karst::sandbox
