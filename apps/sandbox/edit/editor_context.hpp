#pragma once

#include <chrono>
#include <cmath>
#include <future>
#include <set>
#include <utility>

#include "sandbox/edit/file_browser.hpp"
#include "sandbox/edit/scene_item.hpp"
#include "sandbox/edit/thumbnails.hpp"

namespace karst::sandbox::edit {

struct Snap {
    double length(double metres) const { return is_on ? std::round(metres / step) * step : metres; }
    double angle(double turn) const { return is_on ? std::round(turn / degrees) * degrees : turn; }

    bool is_on = true;
    double step = 0.5, degrees = 15;
};

/// What tools and panels share: the level, the selection and the last message. A stroke's edits run
/// on a thread of their own, and only `level` and the calls that change it wait for them.
class EditorContext {
public:
    explicit EditorContext(Level level);

    Level& level();
    World& world() { return level().world(); }
    /// Not for its world.
    const Level& text() const { return level_; }
    const Document& document() const { return level_.document(); }
    /// Grows whenever the things are listed anew.
    int revision() const { return revision_; }

    const std::vector<SceneItem>& things() const { return things_; }
    /// These are null if there is none, and valid until the level changes.
    const SceneItem* selected() const;  ///< Of several, the one that was selected last.
    const SceneItem* find(const Place& place) const;
    const SceneItem* find(VolumeId volume) const;
    std::set<VolumeId> hidden_volumes() const;
    /// None unless some are hidden.
    std::optional<std::vector<VolumeId>> shown_volumes() const;

    /// In the order of `things`, and valid until it or the level changes.
    Things selection() const { return selection_; }
    std::vector<SceneItem> unlocked_selection() const;
    bool is_selected(const SceneItem& thing) const { return places_.contains(thing.place); }
    /// These two take the place of the selection.
    void select(const SceneItem* thing);
    void select_places(std::span<const Place> places);
    /// Adds them to it, or takes them away.
    void set_selected(Things things, bool is_selected);
    void say_selection();

    /// These report how it went.
    bool change(const std::string& label, const Level::Patch& patch, std::string_view reread = {});
    /// For a call that makes a step, or none if there is nothing to do.
    bool step(const std::function<Result<>(Level&)>& make);
    /// Appends a table to a list of things, and selects it.
    bool add(const std::string& label, std::string_view list, const Keys& keys,
             const Place& table = {});
    /// Once all that is posted has been done.
    void end_stroke();
    /// For a call that may have changed the level.
    bool conclude(const Result<>& result, std::string success);
    void undo();
    void redo();
    bool save_as(const std::filesystem::path& file);

    /// They wait for `start_work`.
    using Work = std::function<Result<EditResult>(World&)>;
    void post(Work work) { posted_.push_back(std::move(work)); }
    void post(Edit edit, VolumeId volume) {
        post([edit = std::move(edit), volume](World& world) { return world.edit(edit, {volume}); });
    }
    bool has_posted() const { return !posted_.empty(); }
    void start_work();
    void finish_work();
    /// Whether the world is free, after waiting for at most `patience`.
    bool is_free(std::chrono::milliseconds patience);

    void say(std::string text);
    void complain(const Error& error);
    const std::string& message() const { return message_; }
    bool is_complaint() const { return is_complaint_; }

    Snap snap;
    /// The file browser is open while there is one.
    std::optional<FileRequest> file_request;
    bool asks_to_erode = false;  ///< The erosion dialog is open while it does.
    Thumbnails thumbnails;

private:
    void collect_work();
    void list_anew();
    void list_selection();

    Level level_;
    std::vector<SceneItem> things_;
    const Document* listed_ = nullptr;  ///< That the things are of.
    std::set<Place> places_;
    Place last_selected_;
    std::vector<SceneItem> selection_;
    int revision_ = 0;
    std::string message_;
    bool is_complaint_ = false, is_ending_ = false;
    std::vector<Work> posted_;
    std::future<Result<>> work_;  ///< After the level, so that it ends before that does.
};

}  // namespace karst::sandbox::edit
