#include "sandbox/ui/console_panel.hpp"

#include <imgui.h>
#include <algorithm>
#include <iostream>
#include <utility>

#include "sandbox/ui/ui.hpp"

namespace karst::sandbox {

void ConsolePanel::draw(console::Console& console) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImGui::SetNextWindowPos({0, 0});
    ImGui::SetNextWindowSize({screen.x, screen.y * 0.45F});
    ImGui::Begin("console", nullptr, ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoMove);
    ImGui::PushFont(Ui::fixed_font());
    ImGui::BeginChild("lines", {0, -ImGui::GetFrameHeightWithSpacing()});
    const std::array<ImVec4, 3> colours = {
        {{1, 0.83F, 0.35F, 1}, {0.9F, 0.9F, 0.9F, 1}, {1, 0.5F, 0.45F, 1}}};
    for (const auto& [kind, text] : lines_) {
        ImGui::PushStyleColor(ImGuiCol_Text, colours[static_cast<std::size_t>(kind)]);
        ImGui::PushTextWrapPos();
        ImGui::TextUnformatted(text.c_str());
        ImGui::PopTextWrapPos();
        ImGui::PopStyleColor();
    }
    if (std::exchange(has_news_, false)) ImGui::SetScrollHereY(1);
    ImGui::EndChild();

    auto on_key = [&](ImGuiInputTextCallbackData& field) {
        if (field.EventFlag == ImGuiInputTextFlags_CallbackCompletion) complete(console, field);
        if (field.EventFlag == ImGuiInputTextFlags_CallbackHistory) recall(field);
    };
    const auto callback = [](ImGuiInputTextCallbackData* field) {
        (*static_cast<decltype(on_key)*>(field->UserData))(*field);
        return 0;
    };
    if (!ImGui::IsAnyItemActive()) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(-1);
    if (ImGui::InputText("##line", input_.data(), input_.size(),
                         ImGuiInputTextFlags_EnterReturnsTrue |
                             ImGuiInputTextFlags_CallbackCompletion |
                             ImGuiInputTextFlags_CallbackHistory,
                         callback, &on_key))
        run(console);
    ImGui::PopFont();
    ImGui::End();
}

void ConsolePanel::run(console::Console& console) {
    const std::string line = input_.data();
    input_ = {};
    const std::optional<console::Answer> answer = console.run(line);
    if (!answer) return;
    std::erase(history_, line);
    history_.push_back(line);
    recalled_ = history_.size();
    print(Line::Kind::typed, "> " + line);
    if (answer->text.empty()) return;
    print(answer->ok ? Line::Kind::answer : Line::Kind::error, answer->text);
    (answer->ok ? std::cout : std::cerr) << answer->text << std::endl;
}

void ConsolePanel::complete(const console::Console& console, ImGuiInputTextCallbackData& field) {
    const std::string typed(field.Buf, static_cast<std::size_t>(field.CursorPos));
    const std::vector<std::string> choices = console.complete(typed);
    if (choices.empty()) return;
    std::string common(choices.front().begin(),
                       std::ranges::mismatch(choices.front(), choices.back()).in1);
    if (choices.size() > 1) {
        std::string all;
        for (const std::string& choice : choices) all.append(choice).append("  ");
        print(Line::Kind::answer, all);
    } else if (!common.ends_with('=')) {
        common += ' ';
    }
    const int start = static_cast<int>(typed.rfind(' ') + 1);
    field.DeleteChars(start, field.CursorPos - start);
    field.InsertChars(start, common.c_str());
}

void ConsolePanel::recall(ImGuiInputTextCallbackData& field) {
    if (field.EventKey == ImGuiKey_UpArrow && recalled_ > 0) --recalled_;
    if (field.EventKey == ImGuiKey_DownArrow && recalled_ < history_.size()) ++recalled_;
    field.DeleteChars(0, field.BufTextLen);
    if (recalled_ < history_.size()) field.InsertChars(0, history_[recalled_].c_str());
}

void ConsolePanel::print(Line::Kind kind, std::string text) {
    constexpr std::size_t most_lines = 200, longest = 32768;
    if (text.size() > longest) text.replace(longest, std::string::npos, "...");
    lines_.push_back({kind, std::move(text)});
    if (lines_.size() > most_lines) lines_.pop_front();
    has_news_ = true;
}

}  // namespace karst::sandbox
