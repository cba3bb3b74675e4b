#include "sandbox/ui/hud.hpp"

#include <fmt/core.h>
#include <imgui.h>
#include <algorithm>

#include "scene/user_text.hpp"

namespace karst::sandbox {
namespace {

/// A plate that takes no input, open for as long as this lives.
class Plate {
public:
    /// `anchor` is both the point of the window and the point of the plate that meet, from 0 to 1.
    Plate(const char* name, ImVec2 anchor, float lower = 0) {
        constexpr float margin = 10;
        const ImVec2 screen = ImGui::GetIO().DisplaySize;
        ImGui::SetNextWindowPos({margin + (screen.x - 2 * margin) * anchor.x,
                                 margin + (screen.y - 2 * margin) * anchor.y + lower},
                                ImGuiCond_Always, anchor);
        ImGui::SetNextWindowBgAlpha(0.62F);
        ImGui::Begin(name, nullptr,
                     ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoInputs |
                         ImGuiWindowFlags_AlwaysAutoResize | ImGuiWindowFlags_NoFocusOnAppearing |
                         ImGuiWindowFlags_NoBringToFrontOnFocus);
        ImGui::PushTextWrapPos(screen.x * 0.6F);
    }
    Plate(const Plate&) = delete;
    Plate& operator=(const Plate&) = delete;
    ~Plate() {
        ImGui::PopTextWrapPos();
        ImGui::End();
    }
};

const ImVec4 accent = {1, 0.83F, 0.35F, 1};

void put_row(std::string_view name, const std::string& value, float column) {
    ImGui::TextDisabled("%.*s", static_cast<int>(name.size()), name.data());
    ImGui::SameLine(column);
    ImGui::TextUnformatted(value.c_str());
}

void put_swatch(const MaterialDef& material) {
    const glm::vec3 colour(material.look.colour[0], material.look.colour[1],
                           material.look.colour[2]);
    const float side = ImGui::GetTextLineHeight();
    ImGui::ColorButton("##swatch", {colour.r, colour.g, colour.b, 1}, ImGuiColorEditFlags_NoTooltip,
                       {side, side});
    ImGui::SameLine();
    ImGui::TextUnformatted(material.name.c_str());
}

void put_aim(PlayMode& play) {
    const ImVec2 screen = ImGui::GetIO().DisplaySize;
    const ImVec2 middle = {screen.x / 2, screen.y / 2};
    const std::optional<Hit>& hit = play.aimed_at();
    const auto volume = hit ? play.session().world().volume(hit->volume) : std::nullopt;
    const double distance = hit ? length(hit->point - play.session().player().eye()) : 0;
    const bool is_in_reach = volume && distance <= play.session().rules().reach;
    ImDrawList& list = *ImGui::GetBackgroundDrawList();
    list.AddCircleFilled(middle, 3, IM_COL32(0, 0, 0, 150));
    list.AddCircleFilled(middle, 2, IM_COL32_WHITE);
    if (is_in_reach) list.AddCircle(middle, 9, IM_COL32(255, 255, 255, 220), 0, 1.5F);
    if (!volume) return;
    const std::string& name = volume->material(hit->material).name;
    const std::string text = is_in_reach ? name : fmt::format("{}, {:.0f} m", name, distance);
    const ImVec2 at = {std::floor(middle.x - ImGui::CalcTextSize(text.c_str()).x / 2),
                       middle.y + 20};
    const ImVec2 size = ImGui::CalcTextSize(text.c_str());
    list.AddRectFilled({at.x - 5, at.y - 1}, {at.x + size.x + 5, at.y + size.y + 2},
                       IM_COL32(0, 0, 0, 110), 4);
    list.AddText(at, IM_COL32(255, 255, 255, is_in_reach ? 255 : 170), text.c_str());
}

struct KeyGroup {
    std::vector<Action> actions;
    const char* what;
    bool is_basic = false;
};

const std::vector<KeyGroup> key_groups = {
    {{Action::forward, Action::left, Action::back, Action::right}, "Walk", true},
    {{Action::run, Action::jump}, "Run, jump"},
    {{Action::use}, "Use the tool", true},
    {{Action::quick_build}, "Build"},
    {{Action::dig, Action::build, Action::paint, Action::sculpt}, "Dig, build, paint, sculpt"},
    {{Action::next_brush}, "Next brush"},
    {{Action::next_material}, "Next material"},
    {{Action::undo, Action::redo}, "Undo, redo"},
    {{Action::grenade, Action::smoke, Action::shoot}, "Grenade, smoke, shot", true},
    {{Action::boulder}, "Drop a boulder"},
    {{Action::supply}, "Switch supply mode"},
    {{Action::interior}, "Your interior"},
    {{Action::view, Action::style}, "View, mesh style"},
    {{Action::overlay}, "Debug overlay"},
    {{Action::console}, "Console"},
    {{Action::edit}, "Edit the scene"},
    {{Action::menu}, "Menu"}};

std::string inputs_of(const Controls& controls, const std::vector<Action>& group) {
    std::string inputs;
    for (const Action action : group) {
        const std::string label = controls.bindings().label(action, controls.device());
        if (!label.empty())
            inputs.append(inputs.empty() ? "" : ", ")
                .append(label == "`" ? "` (under Esc)" : label);
    }
    return inputs;
}

void put_hint(std::string hint, const Controls& controls) {
    if (hint.empty())
        hint = fmt::format("Look at the ground and dig ({}).", inputs_of(controls, {Action::use}));
    std::ranges::replace_if(hint, [](char c) { return c == '\n' || c == '\r' || c == '\t'; }, ' ');
    const Plate plate("hint", {0.5F, 1}, -40);
    ImGui::PushStyleColor(ImGuiCol_Text, accent);
    ImGui::TextUnformatted(printable(hint).c_str());
    ImGui::PopStyleColor();
}

}  // namespace

void draw_hud(PlayMode& play, const Controls& controls) {
    constexpr double outcome_seconds = 4;
    if (play.is_loading()) {
        const Plate plate("loading", {0.5F, 0.5F});
        ImGui::TextUnformatted("Loading the world...");
        return;
    }
    put_aim(play);
    const HeldTool& hand = play.hand();
    game::Session& session = play.session();
    if (!hand.outcome().empty() && hand.outcome_age() < outcome_seconds) {
        const Plate plate("outcome", {0.5F, 1}, -40);
        ImGui::TextUnformatted(hand.outcome().c_str());
    } else if (!play.has_tried()) {
        put_hint(session.presentation().hint, controls);
    }
    const Plate plate("hud", {0.5F, 1});
    ImGui::PushTextWrapPos(-1);
    ImGui::TextColored(accent, "%s", hand.tool_name().c_str());
    for (const Volume& volume : session.world().volumes()) {
        const MaterialId material = volume.find_material(hand.material());
        if (!material) continue;
        ImGui::SameLine(0, 24);
        put_swatch(volume.material(material));
        break;
    }
    const auto put = [](const char* name, const std::string& value) {
        ImGui::SameLine(0, 24);
        ImGui::TextDisabled("%s", name);
        ImGui::SameLine();
        ImGui::TextUnformatted(value.c_str());
    };
    put("supply", session.rules().supply ? fmt::format("{:g}", session.supply()) : "free");
    put("gold", fmt::format("{:.1f} m³", hand.gold()));
    ImGui::PopTextWrapPos();
}

void draw_keys(const PlayMode& play, const Controls& controls, bool shows_all) {
    constexpr float height_of_rest = 130;  // The margins, the bar and a hint.
    std::vector<std::pair<std::string, const char*>> rows;
    for (const KeyGroup& group : key_groups) {
        if (!shows_all && (!group.is_basic || play.has_tried())) continue;
        if (std::string inputs = inputs_of(controls, group.actions); !inputs.empty())
            rows.emplace_back(std::move(inputs), group.what);
    }
    if (std::string input = inputs_of(controls, {Action::keys}); !input.empty())
        rows.emplace_back(std::move(input), shows_all ? "Hide these keys" : "All keys");

    const float row_height = ImGui::GetTextLineHeight() + 2 * ImGui::GetStyle().CellPadding.y;
    const bool is_tall = static_cast<float>(rows.size()) * row_height >
                         ImGui::GetIO().DisplaySize.y - height_of_rest;
    const std::size_t columns = shows_all && is_tall ? 2 : 1;
    const std::size_t lines = (rows.size() + columns - 1) / columns;
    const Plate plate("keys", {0, 0});
    ImGui::PushTextWrapPos(-1);
    // A table keeps the widths of its columns, so each form has its own.
    if (ImGui::BeginTable(std::to_string(lines).c_str(), static_cast<int>(2 * columns),
                          ImGuiTableFlags_SizingFixedFit)) {
        for (std::size_t cell = 0; cell < lines * columns; ++cell) {
            const std::size_t row = cell % columns * lines + cell / columns;
            if (row >= rows.size()) continue;
            ImGui::TableNextColumn();
            ImGui::TextColored(accent, "%s", rows[row].first.c_str());
            ImGui::TableNextColumn();
            ImGui::TextUnformatted(rows[row].second);
        }
        ImGui::EndTable();
    }
    ImGui::PopTextWrapPos();
}

void draw_overlay(PlayMode& play) {
    const Plate plate("overlay", {1, 0});
    const auto put = [](std::string_view name, const std::string& value) {
        put_row(name, value, 112);
    };
    const auto megabytes = [](std::int64_t bytes) {
        return static_cast<double>(bytes) / (1 << 20);
    };
    game::Session& session = play.session();
    VolumeStats sum;
    for (const Volume& volume : session.world().volumes()) {
        const VolumeStats own = volume.stats();
        sum.chunks += own.chunks;
        sum.chunk_bytes += own.chunk_bytes;
        sum.collision.pieces += own.collision.pieces;
        sum.visuals.bytes += own.visuals.bytes + own.collision.bytes;
        sum.visuals.queued += own.visuals.queued + own.collision.queued;
    }
    const WorldStats world = session.world().stats();
    const RenderStats& drawn = play.viewpoint().stage.stats();
    const WorldPos feet = session.player().feet();
    std::map<std::string, std::int64_t> net = session.stats();
    const double rate = ImGui::GetIO().Framerate;
    put("frame", fmt::format("{:.1f} ms, {:.0f} a second", 1000 / rate, rate));
    put("place", fmt::format("{:.1f}  {:.1f}  {:.1f}", feet.x, feet.y, feet.z));
    put("chunks", fmt::format("{} edited, {:.2f} MB", sum.chunks, megabytes(sum.chunk_bytes)));
    put("pieces", fmt::format("{}, and {} to collide; {:.1f} MB", world.pieces,
                              sum.collision.pieces, megabytes(sum.visuals.bytes)));
    put("triangles", fmt::format("{} drawn of {}", drawn.drawn.triangles, world.triangles));
    put("queued", fmt::format("{}", sum.visuals.queued));
    put("predictions",
        fmt::format("{}; round trip {} ms", net["predictions"], net["round_trip_ms"]));
    put("bytes", fmt::format("{} sent, {} received", net["sent_bytes"], net["received_bytes"]));
}

void Notices::add(std::string_view line) {
    constexpr double seconds = 7;
    constexpr std::size_t most = 4;
    log_line(line);
    lines_.emplace_back(printable(line), seconds);
    if (lines_.size() > most) lines_.pop_front();
}

void Notices::draw(double seconds) {
    std::erase_if(lines_, [](const auto& line) { return line.second <= 0; });
    // In front, since many answer what was asked for in the menu.
    ImDrawList& list = *ImGui::GetForegroundDrawList();
    const float width = ImGui::GetIO().DisplaySize.x;
    float y = 48;
    for (auto& [text, left] : lines_) {
        const ImVec2 size = ImGui::CalcTextSize(text.c_str(), nullptr, false, width * 0.6F);
        const float x = std::floor((width - size.x) / 2);
        list.AddRectFilled({x - 8, y - 5}, {x + size.x + 8, y + size.y + 5},
                           IM_COL32(72, 56, 18, 240), 6);
        list.AddText(nullptr, 0, {x, y}, IM_COL32_WHITE, text.c_str(), nullptr, width * 0.6F);
        y += size.y + 14;
        left -= seconds;
    }
}

}  // namespace karst::sandbox
