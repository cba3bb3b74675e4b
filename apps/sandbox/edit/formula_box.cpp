#include "sandbox/edit/formula_box.hpp"

#include <fmt/format.h>
#include <imgui.h>
#include <algorithm>
#include <karst/formula.hpp>

namespace karst::sandbox::edit {
namespace {

constexpr double typing_pause = 0.25;
constexpr std::string_view formula_key = "formula";

/// It grows with the text, and has room for any paste that a formula could take.
bool multiline_input(std::string& text) {
    const auto lines = std::clamp<std::ptrdiff_t>(std::ranges::count(text, '\n') + 2, 3, 18);
    const float height = static_cast<float>(lines) * ImGui::GetTextLineHeight() + 8;
    std::string buffer = text;
    buffer.resize(text.size() + 70'000);
    if (!ImGui::InputTextMultiline("##formula", buffer.data(), buffer.size(), {-1, height}))
        return false;
    text = buffer.substr(0, buffer.find('\0'));
    return true;
}

}  // namespace

void FormulaBox::show(const Place& place, const std::vector<std::string>& materials) {
    drop_stale_drafts();
    const std::string written = text_at(context_.document(), place, formula_key);
    auto draft = std::ranges::find(drafts_, place, &Draft::place);
    std::string text = draft != drafts_.end() ? draft->text : written;
    if (multiline_input(text)) {
        if (draft == drafts_.end()) draft = drafts_.insert(draft, {place, text, written});
        draft->text = text;
        draft->complaint = mistake_in(*draft, materials);
        draft->typed_at = draft->complaint.empty() ? std::optional(ImGui::GetTime()) : std::nullopt;
    }
    if (draft == drafts_.end()) return;
    draft->is_active = ImGui::IsItemActive();
    if (draft->complaint.empty()) return;
    ImGui::PushStyleColor(ImGuiCol_Text, ImVec4(1, 0.5F, 0.4F, 1));
    ImGui::TextWrapped("%s", draft->complaint.c_str());
    ImGui::PopStyleColor();
}

void FormulaBox::finish_frame() {
    drop_stale_drafts();
    for (Draft& draft : drafts_) {
        const bool is_active = std::exchange(draft.is_active, false);
        if (draft.typed_at && (!is_active || ImGui::GetTime() - *draft.typed_at >= typing_pause))
            write(draft);
        if (!is_active && run_ == draft.place) run_.clear();
    }
}

void FormulaBox::drop_stale_drafts() {
    std::erase_if(drafts_, [&](const Draft& draft) {
        return context_.document().find(draft.place) == nullptr ||
               text_at(context_.document(), draft.place, formula_key) != draft.written;
    });
}

std::string FormulaBox::mistake_in(const Draft& draft,
                                   const std::vector<std::string>& materials) const {
    Terrain terrain = std::get<Terrain>(context_.find(Place{draft.place[0]})->def.base);
    std::optional<std::size_t> biome;
    if (draft.place.size() > 1) biome = static_cast<std::size_t>(draft.place[1].index);
    (biome ? terrain.biomes[*biome].formula : terrain.formula) = draft.text;
    const std::vector<std::string_view> names(materials.begin(), materials.end());
    const std::optional<FormulaMistake> mistake = check_formulas(terrain, names);
    if (!mistake) return {};
    const std::string owner = mistake->biome != biome && mistake->biome
                                  ? terrain.biomes[*mistake->biome].name + ", line"
                                  : "Line";
    return fmt::format("{} {}, column {}: {}", owner, mistake->line, mistake->column,
                       mistake->error.message);
}

// The run's step is taken back and made anew. So sculpting is always carried over from the ground
// that it was made on, and loses nothing to a text that was only passed through.
void FormulaBox::write(Draft& draft) {
    draft.typed_at.reset();
    if (draft.text == draft.written) return;
    context_.finish_work();
    const bool is_taken_back =
        run_ == draft.place && run_revision_ == context_.revision() && context_.level().undo();
    const bool is_new = text_at(context_.document(), draft.place, formula_key) != draft.text;
    const bool worked = context_.change("Change the formula", [&](Document& document) -> Result<> {
        if (!is_new) return {};
        return draft.text.empty() ? document.erase(draft.place, formula_key)
                                  : document.set(draft.place, formula_key, draft.text);
    });
    if (worked) {
        draft.written = text_at(context_.document(), draft.place, formula_key);
    } else {
        draft.complaint = context_.message();
        if (is_taken_back) context_.conclude(context_.level().redo(), {});
    }
    run_ = (worked ? is_new : is_taken_back) ? draft.place : Place{};
    run_revision_ = context_.revision();
}

}  // namespace karst::sandbox::edit
