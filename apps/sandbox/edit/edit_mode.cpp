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
    Parts(editor::Level level, LevelToEdit::Origin origin, const Camera& camera)
        : editor_state(std::move(level), origin, camera) {}

    Result<> draw_world(const Frame& frame, DebugDraw sketch);
    std::string title() const;

    edit::EditorState editor_state;
    edit::Input input{editor_state};
    edit::Panels panels{editor_state};
    edit::Dialogs dialogs{editor_state};
    edit::Footprints footprints;
    std::optional<game::MeshGround> ground;
    std::optional<WorldPresenter> stage;
    int revision = 0;         ///< Of the context, as it was last drawn.
    bool is_saved = true;     ///< As of the last time that the world was free.
    bool frames_all = false;  ///< In the first frame, when the window's size is known.
};

EditMode::EditMode(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
EditMode::~EditMode() = default;

Result<std::unique_ptr<EditMode>> EditMode::open(LevelToEdit level, const WorldOptions& options,
                                                 const Quality& quality,
                                                 const std::optional<Camera>& camera) {
    const auto ground = level.scene.ground;
    Camera at_spawn;
    at_spawn.eye = level.scene.spawn.value_or(WorldPos{}) + Vec3{0, 16, 28};
    at_spawn.look_along({0, -16, -28});

    WorldOptions own = options;
    own.own_ground = game::height_of(ground);
    auto opened = editor::Level::open(std::move(level.scene), std::move(level.file), own);
    if (!opened) return opened.error();
    const auto seen = opened->world().ray({at_spawn.eye, at_spawn.forward(), 200});
    const bool sees_ground = ground || (seen && *seen && (*seen)->distance > 0);
    auto parts =
        std::make_unique<Parts>(std::move(*opened), level.origin, camera.value_or(at_spawn));
    parts->frames_all = !camera && (level.origin != LevelToEdit::Origin::scene || !sees_ground);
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
    const std::filesystem::path folder =
        parts->editor_state.context.text().text_file().parent_path();
    parts->stage->set_folder(folder);
    parts->editor_state.context.thumbnails.folder = folder;
    return std::unique_ptr<EditMode>(new EditMode(std::move(parts)));
}

Result<EditMode::Wish> EditMode::frame(const Frame& frame) {
    edit::EditorState& editor_state = parts_->editor_state;
    edit::EditorContext& context = editor_state.context;

    if (std::exchange(parts_->frames_all, false)) editor_state.frame_selection();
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
    // The last picture stays behind a dialog, so that typing is quick on a slow renderer too.
    const bool draws = !editor_state.is_asking() || !frame.kept_canvas;
    if (draws && is_free) {
        if (auto drawn = parts_->draw_world(frame, std::move(sketch)); !drawn) return drawn.error();
    } else if (draws) {
        parts_->stage->redraw(camera(), frame.canvas(parts_->stage->quality()), std::move(sketch));
    }
    frame.show();
    frame.window.set_title(parts_->title());

    if (editor_state.commands.wishes_to_quit) return Wish::quit;
    if (std::exchange(editor_state.wishes_to_play, false)) return Wish::play;
    context.start_work();
    return Wish::stay;
}

Result<> EditMode::Parts::draw_world(const Frame& frame, DebugDraw sketch) {
    edit::EditorContext& context = editor_state.context;
    const Camera& camera = editor_state.navigator.camera();
    if (auto moved = stage->follow(camera.eye); !moved) return moved;
    if (auto paced = stage->pace(frame.seconds); !paced) return paced;
    context.world().update(frame.seconds);
    if (std::exchange(revision, context.revision()) != context.revision())
        await_ground(context.world());
    stage->set_sky(editor_state.sky.shown(context));
    editor_state.clouds.follow(context, frame.seconds);
    stage->hide(context.hidden_volumes());
    stage->draw(camera, frame.canvas(stage->quality()), std::move(sketch));
    for (std::string& warning : stage->take_warnings())
        context.complain({ErrorCode::not_found, std::move(warning)});
    is_saved = context.level().is_saved();
    return {};
}

std::string EditMode::Parts::title() const {
    return fmt::format(
        "Karst | editing {}{} | {} | {}",
        printable_path(editor_state.context.text().file().filename()), is_saved ? "" : "*",
        edit::Toolbox::names[editor_state.toolbox.chosen],
        dialogs.question().empty() ? editor_state.context.message() : dialogs.question());
}

std::optional<LevelToEdit> EditMode::take_next_level() {
    return std::exchange(parts_->editor_state.commands.next_level, {});
}

void EditMode::play_from_camera() { parts_->editor_state.play_from_camera(); }

std::optional<WorldPos> EditMode::take_start() {
    return std::exchange(parts_->editor_state.play_from, {});
}

const std::filesystem::path& EditMode::text_file() const {
    return parts_->editor_state.context.text().text_file();
}

std::uint64_t EditMode::version() {
    parts_->input.end_drag();
    parts_->editor_state.context.finish_work();
    return parts_->editor_state.context.level().version();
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

bool EditMode::is_asking() const { return parts_->editor_state.is_asking(); }

void EditMode::ask_to_quit() { parts_->editor_state.commands.ask_to_quit(); }

}  // namespace karst::sandbox
