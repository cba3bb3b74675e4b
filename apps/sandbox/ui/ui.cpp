#include "sandbox/ui/ui.hpp"

#include <array>
#include <cmath>

#include <imgui.h>
#include <imgui_impl_opengl3.h>
#if __has_include(<imgui_impl_sdl2.h>)
#include <imgui_impl_sdl2.h>
#else
#include <imgui_impl_sdl.h>
#include <filesystem>
#include <set>
#endif

namespace karst::sandbox {

namespace {

/// The system's own, where it has one of these. ImGui's is the fallback, and comes last.
void load_fonts(ImFontAtlas& fonts) {
    ImFontConfig config;
    config.SizePixels = 16;
    // Latin, Greek, Cyrillic, punctuation and arrows, for what scenes say.
    static constexpr std::array<ImWchar, 7> letters = {0x20,   0x52F,  0x2010, 0x2027,
                                                       0x2190, 0x2195, 0};
    std::error_code ignored;
    for (const char* file :
         {"/usr/share/fonts/truetype/dejavu/DejaVuSans.ttf", "/usr/share/fonts/TTF/DejaVuSans.ttf",
          "/usr/share/fonts/dejavu-sans-fonts/DejaVuSans.ttf",
          "/System/Library/Fonts/Supplemental/Arial.ttf", "C:/Windows/Fonts/segoeui.ttf"}) {
        if (fonts.Fonts.empty() && std::filesystem::is_regular_file(file, ignored))
            fonts.AddFontFromFileTTF(file, config.SizePixels, nullptr, letters.data());
    }
    if (fonts.Fonts.empty()) fonts.AddFontDefault(&config);
    fonts.AddFontDefault();
}

void set_style(ImGuiStyle& style) {
    style.WindowRounding = style.PopupRounding = 6;
    style.FrameRounding = style.GrabRounding = style.ChildRounding = 4;
    style.WindowBorderSize = 0;
    style.Colors[ImGuiCol_WindowBg] = {0.08F, 0.09F, 0.11F, 0.95F};
    style.Colors[ImGuiCol_PopupBg] = {0.15F, 0.16F, 0.19F, 1};
    style.Colors[ImGuiCol_ModalWindowDimBg] = {0, 0, 0, 0.5F};
    style.Colors[ImGuiCol_TextDisabled] = {0.66F, 0.68F, 0.72F, 1};
}

}  // namespace

Ui::Ui(const Window& window) : is_shown_(window.is_shown()) {
    ImGui::CreateContext();
    ImGuiIO& io = ImGui::GetIO();
    io.IniFilename = nullptr;
    io.ConfigFlags |= ImGuiConfigFlags_NoMouseCursorChange;
    if (is_shown_) {
        load_fonts(*io.Fonts);
        set_style(ImGui::GetStyle());
        ImGui_ImplSDL2_InitForOpenGL(window.handle(), nullptr);
    }
    ImGui_ImplOpenGL3_Init("#version 330 core");
}

Ui::~Ui() {
    ImGui_ImplOpenGL3_Shutdown();
    if (is_shown_) ImGui_ImplSDL2_Shutdown();
    ImGui::DestroyContext();
}

ImFont* Ui::fixed_font() { return ImGui::GetIO().Fonts->Fonts.back(); }

std::optional<SDL_MouseButtonEvent> Ui::pass_on_events() {
    // Before 1.87 ImGui only looks at what is down in each frame, and would miss a quick tap.
    std::set<SDL_Scancode> changed;
    for (; !waiting_.empty(); waiting_.pop_front()) {
        const SDL_Event event = waiting_.front();
        const bool is_key = event.type == SDL_KEYDOWN || event.type == SDL_KEYUP;
        if (is_key && changed.contains(event.key.keysym.scancode)) break;
        const bool is_typed = event.type == SDL_KEYDOWN || event.type == SDL_TEXTINPUT;
        if (is_typed && awaits_field_ && !ImGui::IsAnyItemActive()) break;
        ImGui_ImplSDL2_ProcessEvent(&event);
        if (event.type == SDL_MOUSEBUTTONDOWN || event.type == SDL_MOUSEBUTTONUP) {
            waiting_.pop_front();
            return event.button;
        }
        if (!is_key) continue;
        const SDL_Keysym& key = event.key.keysym;
        const bool is_text =
            key.sym >= SDLK_SPACE && key.sym < SDLK_DELETE && (key.mod & KMOD_CTRL) == 0;
        if (!is_text && event.key.repeat == 0) changed.insert(key.scancode);
#if IMGUI_VERSION_NUM < 18700
        ImGui::GetIO().KeyCtrl = (key.mod & KMOD_CTRL) != 0;
        ImGui::GetIO().KeyShift = (key.mod & KMOD_SHIFT) != 0;
#endif
    }
    return {};
}

void Ui::begin_input() {
    const std::optional<SDL_MouseButtonEvent> click = pass_on_events();
    if (click && click->button <= SDL_BUTTON_RIGHT)
        buttons_[click->button - SDL_BUTTON_LEFT] = click->state == SDL_PRESSED;
    ImGui_ImplSDL2_NewFrame();
#if IMGUI_VERSION_NUM < 18700
    // The back end has the mouse as it is now, and after a slow frame that is not where it clicked.
    ImGuiIO& io = ImGui::GetIO();
    if (click) io.MousePos = {static_cast<float>(click->x), static_cast<float>(click->y)};
    io.MouseDown[ImGuiMouseButton_Left] = buttons_[0];
    io.MouseDown[ImGuiMouseButton_Middle] = buttons_[1];
    io.MouseDown[ImGuiMouseButton_Right] = buttons_[2];
#endif
}

void Ui::begin_frame(Extent size) {
    size_ = size;
    ImGui_ImplOpenGL3_NewFrame();
    if (is_shown_) {
        begin_input();
    } else {
        ImGui::GetIO().DisplaySize = {static_cast<float>(size.width),
                                      static_cast<float>(size.height)};
    }
    ImGui::NewFrame();
}

void Ui::end_frame() {
    ImGui::Render();
    if (is_shown_) glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glViewport(0, 0, size_.width, size_.height);
    ImGui_ImplOpenGL3_RenderDrawData(ImGui::GetDrawData());
}

void Ui::add_labels(std::span<const DebugDraw::Label> labels, const View& view) {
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
