#include "sandbox/edit/editor_context.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <utility>

#include "scene/user_text.hpp"

namespace karst::sandbox::edit {

EditorContext::EditorContext(Level level) : level_(std::move(level)) {
    things_ = list_things(level_);
    listed_ = &level_.document();
}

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

const SceneItem* EditorContext::selected() const {
    const SceneItem* last = places_.contains(last_selected_) ? find(last_selected_) : nullptr;
    return last != nullptr || selection_.empty() ? last : find(selection_.back().place);
}

std::set<VolumeId> EditorContext::hidden_volumes() const {
    std::set<VolumeId> hidden;
    for (const SceneItem& thing : things_) {
        if (thing.is_volume() && thing.is_hidden) hidden.insert(thing.volume);
    }
    return hidden;
}

std::optional<std::vector<VolumeId>> EditorContext::shown_volumes() const {
    if (std::ranges::none_of(things_, &SceneItem::is_hidden)) return {};
    std::vector<VolumeId> shown;
    for (const SceneItem& thing : things_) {
        if (thing.is_volume() && !thing.is_hidden) shown.push_back(thing.volume);
    }
    return shown;
}

std::vector<SceneItem> EditorContext::unlocked_selection() const {
    std::vector<SceneItem> things = selection_;
    std::erase_if(things, [](const SceneItem& thing) { return thing.is_locked; });
    return things;
}

void EditorContext::select(const SceneItem* thing) {
    select_places(thing != nullptr ? std::span(&thing->place, 1) : std::span<const Place>());
}

void EditorContext::select_places(std::span<const Place> places) {
    places_ = {places.begin(), places.end()};
    last_selected_ = places.empty() ? Place{} : places.back();
    list_selection();
}

void EditorContext::set_selected(Things things, bool is_selected) {
    for (const SceneItem& thing : things) {
        if (is_selected) {
            last_selected_ = *places_.insert(thing.place).first;
        } else {
            places_.erase(thing.place);
        }
    }
    list_selection();
}

void EditorContext::say_selection() {
    say(selection_.empty() ? "" : "Selected " + name_of(selection_));
}

void EditorContext::list_selection() {
    selection_.clear();
    std::ranges::copy_if(things_, std::back_inserter(selection_),
                         [&](const SceneItem& thing) { return is_selected(thing); });
}

void EditorContext::list_anew() {
    std::vector<SceneItem> things = list_things(level_);
    // A stroke may end while a caller points at a thing, and it only moves them.
    if (things.size() == things_.size()) {
        std::ranges::move(things, things_.begin());
    } else {
        things_ = std::move(things);
    }
    listed_ = &level_.document();
    list_selection();
    ++revision_;
}

bool EditorContext::step(const std::function<Result<>(Level&)>& make) {
    finish_work();
    const Document* before = &level_.document();
    const Result<> made = make(level_);
    return conclude(made, &level_.document() != before ? level_.undo_label() : "");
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
    if (worked) select_places({&added, 1});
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
    collect_work();
    list_anew();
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
            for (const Work& edit : edits) {
                if (auto made = edit(level_.world()); !made) return made.error();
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
    if (listed_ != &level_.document()) list_anew();
    return true;
}

void EditorContext::collect_work() {
    if (work_.valid()) {
        if (const Result<> done = work_.get(); !done) complain(done.error());
    }
    if (!posted_.empty() || !std::exchange(is_ending_, false)) return;
    const std::uint64_t before = level_.version();
    if (const Result<> ended = level_.end_stroke(); !ended) complain(ended.error());
    if (listed_ != &level_.document()) list_anew();
    if (!is_complaint_) message_ += level_.version() != before ? ": done" : ": nothing changed";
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
