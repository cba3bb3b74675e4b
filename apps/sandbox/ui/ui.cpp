#include "sandbox/ui/ui.hpp"

#include <cmath>

#include <imgui.h>
#include <imgui_impl_opengl3.h>
#if __has_include(<imgui_impl_sdl2.h>)
#include <imgui_impl_sdl2.h>
#else
#include <imgui_impl_sdl.h>
#endif

namespace karst::sandbox {

Ui::Ui(const Window& window) : is_shown_(window.is_shown()) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigFlags |= ImGuiConfigFlags_NoMouseCursorChange;
    if (is_shown_) ImGui_ImplSDL2_InitForOpenGL(window.handle(), nullptr);
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Ui::~Ui() {
    ImGui_ImplOpenGL3_Shutdown();
    if (is_shown_) ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
}

void Ui::begin_frame(Extent size) {
    size_ = size;
    ImGui_ImplOpenGL3_NewFrame();
    if (is_shown_) {
        ImGui_ImplSDL2_NewFrame();
    } else {
        ImGui::GetIO().DisplaySize = {static_cast<float>(size.width),
                                      static_cast<float>(size.height)};
    }
    ImGui::NewFrame();
}

void Ui::end_frame() {
    ImGui::Render();
    glViewport(0, 0, size_.width, size_.height);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void Ui::add_labels(std::span<const Sketch::Label> labels, const View& view) {
    constexpr float margin = 5;
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    for (const auto& [place, text] : labels) {
        const glm::vec4 clip = view.to_clip * glm::vec4(to_floats(place - view.origin), 1);
        if (clip.w <= 0) continue;
        const ImVec2 size = ImGui::CalcTextSize(text.c_str());
        const float x = std::floor((screen.x * (1 + clip.x / clip.w) - size.x) / 2);
        const float y = std::floor((screen.y * (1 - clip.y / clip.w) - size.y) / 2);
        list.AddRectFilled({x - margin, y - margin}, {x + size.x + margin, y + size.y + margin},
                           IM_COL32(0, 0, 0, 190), margin);
        list.AddText({x, y}, IM_COL32_WHITE, text.c_str());
    }
}

}  // namespace karst::sandbox
