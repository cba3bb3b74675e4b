#include "sandbox/edit/selection_commands.hpp"

#include <algorithm>
#include <cmath>

#include "editor/arranging.hpp"
#include "editor/clipboard.hpp"
#include "editor/groups.hpp"

namespace karst::sandbox::edit {
namespace {

using Step = Result<> (*)(Level&, Things);

/// It is the program's, and so outlasts each level.
std::optional<editor::Clipboard>& copied_things() {
    static std::optional<editor::Clipboard> clipboard;
    return clipboard;
}

bool change_unlocked(EditorContext& context, Step step) {
    const std::vector<SceneItem> things = context.unlocked_selection();
    if (!things.empty()) return context.step([&](Level& level) { return step(level, things); });
    context.complain({ErrorCode::not_allowed, "the selection is locked; L unlocks it"});
    return false;
}

void change_selection(EditorContext& context, Step step) {
    context.step([&](Level& level) { return step(level, context.selection()); });
}

void add_and_select(EditorContext& context,
                    const std::function<Result<std::vector<Place>>(Level&)>& add) {
    Result<std::vector<Place>> added;
    const bool worked = context.step([&](Level& level) {
        added = add(level);
        return added ? Result<>{} : added.error();
    });
    if (worked) context.select_places(*added);
}

bool copy_selection(EditorContext& context, Things things) {
    Result<editor::Clipboard> copied = editor::Clipboard::copy(context.level(), things);
    if (!copied) {
        context.complain(copied.error());
        return false;
    }
    copied_things() = *std::move(copied);
    context.say("Copied " + name_of(things));
    return true;
}

void remove_selection(EditorContext& context) {
    if (change_unlocked(context, editor::remove_things)) context.select(nullptr);
}

void cut_selection(EditorContext& context) {
    const std::vector<SceneItem> things = context.unlocked_selection();
    if (things.empty() || copy_selection(context, things)) remove_selection(context);
}

/// With no `at`, where they were. Terrains go beside the others.
void paste_things(EditorState& state, std::optional<WorldPos> at) {
    EditorContext& context = state.context;
    const editor::Clipboard& copied = *copied_things();
    Vec3 offset;
    if (at && copied.has_ground()) {
        const double width = copied.box().max.x - copied.box().min.x;
        if (width < 1e5) offset.x = std::ceil(free_land(context, width).x - copied.anchor().x);
    } else if (at) {
        offset = *at - copied.anchor();
        offset = {context.snap.length(offset.x), offset.y, context.snap.length(offset.z)};
    }
    add_and_select(context, [&](Level& level) { return copied.paste(level, offset); });
    if (copied.has_ground() && !context.is_complaint()) state.frame_selection();
}

void duplicate_selection(EditorContext& context) {
    std::vector<SceneItem> things(context.selection().begin(), context.selection().end());
    std::erase_if(things, [](const SceneItem& it) { return it.kind == SceneItem::Kind::spawn; });
    if (things.empty()) return;
    const Bounds box = box_around(things);
    const double width =
        box.max.x - box.min.x + (std::ranges::all_of(things, &SceneItem::is_volume) ? 0 : 2);
    const double step = context.snap.step;
    const Vec3 beside{.x = context.snap.is_on ? std::ceil(width / step - 1e-6) * step : width};
    add_and_select(context, [&](Level& level) -> Result<std::vector<Place>> {
        const Result<editor::Clipboard> copied = editor::Clipboard::copy(level, things);
        return copied ? copied->duplicate(level, beside) : copied.error();
    });
}

void select_everything(EditorContext& context) {
    std::vector<Place> places;
    for (const SceneItem& thing : context.things()) {
        if (!thing.is_hidden && !thing.is_locked) places.push_back(thing.place);
    }
    context.select_places(places);
    context.say_selection();
}

void clear_flag(EditorContext& context, bool SceneItem::* flag,
                Result<> (*set)(Level&, Things, bool)) {
    std::vector<SceneItem> things = context.things();
    std::erase_if(things, [&](const SceneItem& thing) { return !(thing.*flag); });
    context.step([&](Level& level) { return set(level, things, false); });
}

Result<> toggle_hidden(Level& level, Things things) {
    return editor::hide_things(level, things, !std::ranges::all_of(things, &SceneItem::is_hidden));
}

Result<> toggle_locked(Level& level, Things things) {
    return editor::lock_things(level, things, !std::ranges::all_of(things, &SceneItem::is_locked));
}

struct SelectionCommand {
    enum class Needs { nothing, selection, clipboard };

    bool is_possible(const EditorContext& context) const {
        if (needs == Needs::clipboard) return copied_things().has_value();
        return needs == Needs::nothing || !context.selection().empty();
    }
    bool has_modifier(std::string_view modifier) const {
        return std::string_view(shortcut).find(modifier) != std::string_view::npos;
    }

    const char* name;
    const char* shortcut;
    SDL_Keycode key;
    Needs needs;
    void (*run)(EditorState& state, WorldPos at);
};

std::span<const SelectionCommand> selection_commands() {
    using enum SelectionCommand::Needs;
    using State = EditorState;
    static constexpr auto commands = std::to_array<SelectionCommand>({
        {"Cut", "Ctrl+X", SDLK_x, selection, [](State& s, WorldPos) { cut_selection(s.context); }},
        {"Copy", "Ctrl+C", SDLK_c, selection,
         [](State& s, WorldPos) { copy_selection(s.context, s.context.selection()); }},
        {"Paste", "Ctrl+V", SDLK_v, clipboard, [](State& s, WorldPos at) { paste_things(s, at); }},
        {"Paste in place", "Ctrl+Shift+V", SDLK_v, clipboard,
         [](State& s, WorldPos) { paste_things(s, {}); }},
        {"Duplicate", "Ctrl+D", SDLK_d, selection,
         [](State& s, WorldPos) { duplicate_selection(s.context); }},
        {"Remove", "Delete", SDLK_DELETE, selection,
         [](State& s, WorldPos) { remove_selection(s.context); }},
        {"Select all", "Ctrl+A", SDLK_a, nothing,
         [](State& s, WorldPos) { select_everything(s.context); }},
        {"Group", "Ctrl+G", SDLK_g, selection,
         [](State& s, WorldPos) { change_selection(s.context, editor::group_things); }},
        {"Ungroup", "Ctrl+Shift+G", SDLK_g, selection,
         [](State& s, WorldPos) { change_selection(s.context, editor::ungroup_things); }},
        {"Drop to ground", "End", SDLK_END, selection,
         [](State& s, WorldPos) { change_unlocked(s.context, editor::drop_things); }},
        {"Hide or show", "H", SDLK_h, selection,
         [](State& s, WorldPos) { change_selection(s.context, toggle_hidden); }},
        {"Show all", "Shift+H", SDLK_h, nothing,
         [](State& s, WorldPos) {
             clear_flag(s.context, &SceneItem::is_hidden, editor::hide_things);
         }},
        {"Lock or unlock", "L", SDLK_l, selection,
         [](State& s, WorldPos) { change_selection(s.context, toggle_locked); }},
        {"Unlock all", "Shift+L", SDLK_l, nothing,
         [](State& s, WorldPos) {
             clear_flag(s.context, &SceneItem::is_locked, editor::lock_things);
         }},
    });
    return commands;
}

}  // namespace

void press_selection_key(EditorState& editor_state, SDL_Keycode key, bool control, bool shift,
                         std::optional<WorldPos> at) {
    for (const SelectionCommand& command : selection_commands()) {
        if (command.key == key && command.has_modifier("Ctrl") == control &&
            command.has_modifier("Shift") == shift && command.is_possible(editor_state.context))
            command.run(editor_state, at ? *at : editor_state.ahead());
    }
}

void show_selection_menu(EditorState& editor_state) {
    for (const SelectionCommand& command : selection_commands()) {
        if (ImGui::MenuItem(command.name, command.shortcut, false,
                            command.is_possible(editor_state.context)))
            command.run(editor_state, editor_state.ahead());
    }
}

}  // namespace karst::sandbox::edit
