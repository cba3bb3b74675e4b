#include "sandbox/edit/edit_mode.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "sandbox/edit/dialogs.hpp"
#include "sandbox/edit/footprints.hpp"
#include "sandbox/edit/gizmo.hpp"
#include "sandbox/edit/input.hpp"
#include "sandbox/edit/panels.hpp"
#include "sandbox/world_presenter.hpp"
#include "scene/user_text.hpp"

namespace karst::sandbox {
namespace {

/// A changed volume is meshed anew, and would blink out meanwhile.
void await_ground(World& world) {
    using namespace std::chrono_literals;
    const auto deadline = std::chrono::steady_clock::now() + 300ms;
    while (world.stats().meshing && std::chrono::steady_clock::now() < deadline) {
        std::this_thread::sleep_for(1ms);
        world.update(0);
    }
}

}  // namespace

struct EditMode::Parts {
    Parts(editor::Level level, const Camera& camera) : editor_state(std::move(level), camera) {}

    Result<> draw_world(const Frame& frame, DebugDraw sketch);
    std::string title() const;

    edit::EditorState editor_state;
    edit::Input input{editor_state};
    edit::Panels panels{editor_state};
    edit::Dialogs dialogs{editor_state};
    edit::Footprints footprints;
    std::optional<game::MeshGround> ground;
    std::optional<WorldPresenter> stage;
    int revision = 0;              ///< Of the context, as it was last drawn.
    bool is_saved = true;          ///< As of the last time that the world was free.
    std::filesystem::path folder;  ///< That the stage reads from.
};

EditMode::EditMode(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
EditMode::~EditMode() = default;

Result<std::unique_ptr<EditMode>> EditMode::open(Scene scene, std::filesystem::path file,
                                                 const WorldOptions& options,
                                                 const Quality& quality, const Camera& camera) {
    const auto ground = scene.ground;

    auto level = editor::Level::open(std::move(scene), std::move(file), options);
    if (!level) return level.error();
    auto parts = std::make_unique<Parts>(std::move(*level), camera);
    if (ground) parts->ground.emplace(ground);

    // Far enough to see the widest volume whole, or one that is imported later.
    double view_distance = 2000;
    for (const edit::SceneItem& thing : parts->editor_state.context.things())
        view_distance = std::clamp(2 * length(thing.def.size), view_distance, 8000.0);
    Quality shown = quality;
    shown.foliage_reach = 1;  // A designer looks from farther off than a player.
    auto stage =
        WorldPresenter::create(parts->editor_state.context.world(),
                               parts->ground ? &*parts->ground : nullptr, shown, view_distance);
    if (!stage) return stage.error();
    parts->stage.emplace(std::move(*stage));
    return std::unique_ptr<EditMode>(new EditMode(std::move(parts)));
}

Result<EditMode::Wish> EditMode::frame(const Frame& frame) {
    edit::EditorState& editor_state = parts_->editor_state;
    edit::EditorContext& context = editor_state.context;

    parts_->input.take(frame.events, frame.window.handle(), frame.seconds);
    const bool is_free = context.is_free(std::chrono::milliseconds(4));
    if (is_free) parts_->input.work();
    parts_->panels.show();
    parts_->dialogs.show();

    const edit::ViewportOverlay lens(camera());
    DebugDraw sketch;
    edit::show_things(context, lens, editor_state.toolbox.has_handles());
    if (is_free) parts_->footprints.follow(context);
    parts_->footprints.show(sketch);
    editor_state.toolbox.tool().show(lens, sketch);
    if (is_free) {
        if (auto drawn = parts_->draw_world(frame, std::move(sketch)); !drawn) return drawn.error();
    } else {
        parts_->stage->redraw(camera(), frame.canvas(parts_->stage->quality()), std::move(sketch));
    }
    frame.show();
    frame.window.set_title(parts_->title());

    if (editor_state.wishes_to_quit) return Wish::quit;
    if (std::exchange(editor_state.wishes_to_play, false)) return Wish::play;
    context.start_work();
    return Wish::stay;
}

Result<> EditMode::Parts::draw_world(const Frame& frame, DebugDraw sketch) {
    edit::EditorContext& context = editor_state.context;
    const Camera& camera = editor_state.navigator.camera();
    if (folder != context.text().file().parent_path()) {
        folder = context.text().file().parent_path();
        stage->set_folder(folder);
    }
    if (auto moved = stage->follow(camera.eye); !moved) return moved;
    if (auto paced = stage->pace(frame.seconds); !paced) return paced;
    context.world().update(frame.seconds);
    if (std::exchange(revision, context.revision()) != context.revision())
        await_ground(context.world());
    editor_state.clouds.follow(context, frame.seconds);
    stage->hide(context.hidden_volumes());
    stage->draw(camera, frame.canvas(stage->quality()), std::move(sketch));
    for (std::string& warning : stage->take_warnings())
        context.complain({ErrorCode::not_found, std::move(warning)});
    is_saved = context.level().is_saved();
    return {};
}

std::string EditMode::Parts::title() const {
    constexpr std::array questions = {"", "Import which file?", "Save as which file?",
                                      "Save before closing?"};
    const bool asks =
        dialogs.takes_text() || editor_state.dialog == edit::EditorState::Dialog::quit;
    return fmt::format(
        "Karst | editing {}{} | {} | {}",
        printable_path(editor_state.context.text().file().filename()), is_saved ? "" : "*",
        edit::Toolbox::names[editor_state.toolbox.chosen],
        asks ? questions[static_cast<int>(editor_state.dialog)] : editor_state.context.message());
}

Result<Scene> EditMode::playable() {
    edit::EditorContext& context = parts_->editor_state.context;
    parts_->input.end_drag();
    context.finish_work();
    Result<Scene> scene = context.level().playable();
    if (!scene) context.complain(scene.error());
    return scene;
}

const Camera& EditMode::camera() const { return parts_->editor_state.navigator.camera(); }

bool EditMode::is_saved() const { return parts_->editor_state.context.level().is_saved(); }

bool EditMode::is_asking() const {
    return parts_->editor_state.dialog == edit::EditorState::Dialog::quit;
}

void EditMode::ask_to_quit() { parts_->editor_state.ask_to_quit(); }

}  // namespace karst::sandbox
