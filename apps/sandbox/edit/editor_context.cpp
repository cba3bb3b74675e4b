#include "sandbox/edit/editor_context.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

#include "scene/user_text.hpp"

namespace karst::sandbox::edit {

EditorContext::EditorContext(Level level)
    : level_(std::move(level)), things_(list_things(level_)) {}

Level& EditorContext::level() {
    collect_work();
    return level_;
}

const SceneItem* EditorContext::find(const Place& place) const {
    const auto found = std::ranges::find(things_, place, &SceneItem::place);
    return found == things_.end() ? nullptr : &*found;
}

const SceneItem* EditorContext::find(VolumeId volume) const {
    const auto found = std::ranges::find(things_, volume, &SceneItem::volume);
    return found == things_.end() ? nullptr : &*found;
}

bool EditorContext::change(const std::string& label, const Level::Patch& patch,
                           std::string_view reread) {
    finish_work();
    return conclude(level().change(label, patch, reread), label);
}

bool EditorContext::add(const std::string& label, std::string_view list, const Keys& keys,
                        const Place& table) {
    Place added;
    const bool worked = change(label, [&](Document& document) -> Result<> {
        auto place = document.append(table, list, keys);
        if (!place) return place.error();
        added = *place;
        return {};
    });
    if (worked) selection_ = added;
    return worked;
}

void EditorContext::end_stroke() {
    is_ending_ = true;
    if (posted_.empty()) collect_work();
}

bool EditorContext::conclude(const Result<>& result, std::string success) {
    if (!result) {
        complain(result.error());
    } else if (!success.empty()) {
        say(std::move(success));
    }
    things_ = list_things(level());
    ++revision_;
    return static_cast<bool>(result);
}

void EditorContext::undo() {
    finish_work();
    const std::string label = level().undo_label();
    conclude(level_.undo(), "Undid: " + label);
}

void EditorContext::redo() {
    finish_work();
    const std::string label = level().redo_label();
    conclude(level_.redo(), "Redid: " + label);
}

bool EditorContext::save_as(const std::filesystem::path& file) {
    finish_work();
    const Result<> saved = level().save_as(file);
    return conclude(saved, fmt::format("Saved {}, hash {:016x}", printable_path(file.filename()),
                                       world().hash()));
}

void EditorContext::start_work() {
    if (posted_.empty() || work_.valid()) return;
    work_ =
        std::async(std::launch::async, [this, edits = std::exchange(posted_, {})]() -> Result<> {
            for (const auto& [edit, volume] : edits) {
                if (auto made = level_.world().edit(edit, {.volume = volume}); !made)
                    return made.error();
            }
            return {};
        });
}

void EditorContext::finish_work() {
    collect_work();
    start_work();
    collect_work();
}

bool EditorContext::is_free(std::chrono::milliseconds patience) {
    if (work_.valid() && work_.wait_for(patience) != std::future_status::ready) return false;
    collect_work();
    return true;
}

void EditorContext::collect_work() {
    if (work_.valid()) {
        if (const Result<> done = work_.get(); !done) complain(done.error());
    }
    if (!posted_.empty() || !std::exchange(is_ending_, false)) return;
    if (!is_complaint_) message_ += ": done";
    if (const Result<> ended = level_.end_stroke(); !ended) complain(ended.error());
}

void EditorContext::say(std::string text) {
    message_ = std::move(text);
    is_complaint_ = false;
}

void EditorContext::complain(const Error& error) {
    message_ = error.message;
    is_complaint_ = true;
}

}  // namespace karst::sandbox::edit
