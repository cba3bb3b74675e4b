#include "sandbox/ui/screen_text.hpp"

#include <fmt/format.h>
#include <imgui.h>
#include <cmath>
#include <fstream>
#include <map>

#include "scene/user_text.hpp"

// The texts are read back from the triangles, so no widget needs to know of this, and what is
// scrolled out of sight is not listed.
namespace karst::sandbox {
namespace {

struct Letter {
    const ImFontGlyph* glyph;
    float space;  ///< The width of a space in its font.
};
/// By their top left corners in the fonts' texture.
using Letters = std::map<std::pair<float, float>, Letter>;

Letters all_letters() {
    Letters letters;
    for (ImFont* font : ImGui::GetIO().Fonts->Fonts) {
        for (const ImFontGlyph& glyph : font->Glyphs) {
            if (glyph.Visible != 0)
                letters.insert({{glyph.U0, glyph.V0}, {&glyph, font->GetCharAdvance(' ')}});
        }
    }
    return letters;
}

std::string utf8_of(char32_t letter) {
    const std::u8string text = std::filesystem::path(std::u32string(1, letter)).u8string();
    return {text.begin(), text.end()};
}

/// Letters that follow each other on one line, with single spaces.
struct TextRun {
    float left = 0, right = 0, top = 0;
    std::string text;
};

void add_letter(std::vector<TextRun>& runs, const Letter& letter, ImVec2 corner) {
    const float left = corner.x - letter.glyph->X0;
    const float top = corner.y - letter.glyph->Y0;
    const bool is_in_line = !runs.empty() && std::abs(top - runs.back().top) < 0.25F;
    const float gap = is_in_line ? left - runs.back().right : HUGE_VALF;
    if (std::abs(gap - letter.space) < 0.05F) {
        runs.back().text += ' ';
    } else if (std::abs(gap) >= 0.05F) {
        runs.push_back({.left = left, .top = top});
    }
    runs.back().text += utf8_of(letter.glyph->Codepoint);
    runs.back().right = left + letter.glyph->AdvanceX;
}

std::vector<TextRun> runs_in(const ImDrawList& list, const Letters& letters) {
    std::vector<TextRun> runs;
    for (const ImDrawCmd& command : list.CmdBuffer) {
        const ImVec4& clip = command.ClipRect;
        unsigned last = ~0U;
        for (unsigned i = 0; i < command.ElemCount; i += 3) {
            // Both triangles of a letter begin at its top left.
            const unsigned index =
                command.VtxOffset + list.IdxBuffer[static_cast<int>(command.IdxOffset + i)];
            if (std::exchange(last, index) == index) continue;
            const ImDrawVert& corner = list.VtxBuffer[static_cast<int>(index)];
            const auto letter = letters.find({corner.uv.x, corner.uv.y});
            if (letter == letters.end()) continue;
            const float middle = corner.pos.y - letter->second.glyph->Y0 + ImGui::GetFontSize() / 2;
            if (corner.pos.x < clip.z && middle > clip.y && middle < clip.w)
                add_letter(runs, letter->second, corner.pos);
        }
    }
    return runs;
}

}  // namespace

Result<> write_screen_text(const std::filesystem::path& file, long frame) {
    const Letters letters = all_letters();
    const ImDrawData& drawn = *ImGui::GetDrawData();
    std::string lines = fmt::format("{}\n", frame);
    for (int layer = 0; layer < drawn.CmdListsCount; ++layer) {
        for (const auto& [left, right, top, text] : runs_in(*drawn.CmdLists[layer], letters))
            lines += fmt::format("{} {:.0f} {:.0f} {:.0f} {}\n", layer, left, right,
                                 top + ImGui::GetFontSize() / 2, text);
    }
    // A reader gets whole frames. None needs to outlast a power cut, so nothing is synced.
    const std::filesystem::path draft = std::filesystem::path(file) += ".karst-partial";
    std::ofstream(draft, std::ios::binary) << lines;
    std::error_code failure;
    std::filesystem::rename(draft, file, failure);
    if (!failure) return {};
    return Error{ErrorCode::io, "cannot write " + printable_path(file) + ": " + failure.message()};
}

}  // namespace karst::sandbox
