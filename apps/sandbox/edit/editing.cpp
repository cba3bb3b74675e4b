#include "sandbox/edit/editing.hpp"

#include <fmt/format.h>
#include <algorithm>
#include <chrono>
#include <thread>
#include <utility>

#include "sandbox/edit/dialogs.hpp"
#include "sandbox/edit/gizmo.hpp"
#include "sandbox/edit/input.hpp"
#include "sandbox/edit/panels.hpp"
#include "sandbox/stage.hpp"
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

struct Editing::Parts {
    Parts(editor::Level level, const Camera& camera) : studio(std::move(level), camera) {}

    Result<> draw_world(const Frame& frame, Sketch sketch);
    std::string title() const;

    edit::Studio studio;
    edit::Input input{studio};
    edit::Panels panels{studio};
    edit::Dialogs dialogs{studio};
    std::optional<game::MeshGround> ground;
    std::optional<Stage> stage;
    int revision = 0;              ///< Of the desk, as it was last drawn.
    bool is_saved = true;          ///< As of the last time that the world was free.
    std::filesystem::path folder;  ///< That the stage reads from.
};

Editing::Editing(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Editing::~Editing() = default;

Result<std::unique_ptr<Editing>> Editing::open(Scene scene, std::filesystem::path file,
                                               const WorldOptions& options, const Quality& quality,
                                               const Camera& camera) {
    const auto ground = scene.ground;

    auto level = editor::Level::open(std::move(scene), std::move(file), options);
    if (!level) return level.error();
    auto parts = std::make_unique<Parts>(std::move(*level), camera);
    if (ground) parts->ground.emplace(ground);

    // Far enough to see the widest volume whole, or one that is imported later.
    double view_distance = 2000;
    for (const edit::Thing& thing : parts->studio.desk.things())
        view_distance = std::clamp(2 * length(thing.def.size), view_distance, 8000.0);
    Quality shown = quality;
    shown.foliage_reach = 1;  // A designer looks from farther off than a player.
    auto stage = Stage::create(parts->studio.desk.world(),
                               parts->ground ? &*parts->ground : nullptr, shown, view_distance);
    if (!stage) return stage.error();
    parts->stage.emplace(std::move(*stage));
    return std::unique_ptr<Editing>(new Editing(std::move(parts)));
}

Result<Editing::Wish> Editing::frame(const Frame& frame) {
    edit::Studio& studio = parts_->studio;
    edit::Desk& desk = studio.desk;

    parts_->input.take(frame.events, frame.window.handle(), frame.seconds);
    const bool is_free = desk.is_free(std::chrono::milliseconds(4));
    if (is_free) parts_->input.work();
    parts_->panels.show();
    parts_->dialogs.show();

    const edit::Lens lens(camera());
    Sketch sketch;
    edit::show_things(desk, lens, studio.toolbox.chosen <= edit::Toolbox::rotate);
    studio.toolbox.tool().show(lens, sketch);
    if (is_free) {
        if (auto drawn = parts_->draw_world(frame, std::move(sketch)); !drawn) return drawn.error();
    } else {
        parts_->stage->redraw(camera(), frame.canvas(parts_->stage->quality()), std::move(sketch));
    }
    frame.show();
    frame.window.set_title(parts_->title());

    if (studio.wishes_to_quit) return Wish::quit;
    if (std::exchange(studio.wishes_to_play, false)) return Wish::play;
    desk.start_work();
    return Wish::stay;
}

Result<> Editing::Parts::draw_world(const Frame& frame, Sketch sketch) {
    edit::Desk& desk = studio.desk;
    const Camera& camera = studio.navigator.camera();
    if (folder != desk.text().file().parent_path()) {
        folder = desk.text().file().parent_path();
        stage->set_folder(folder);
    }
    if (auto moved = stage->follow(camera.eye); !moved) return moved;
    if (auto paced = stage->pace(frame.seconds); !paced) return paced;
    desk.world().update(frame.seconds);
    if (std::exchange(revision, desk.revision()) != desk.revision()) await_ground(desk.world());
    studio.clouds.follow(desk, frame.seconds);
    stage->draw(camera, frame.canvas(stage->quality()), std::move(sketch));
    for (std::string& warning : stage->take_warnings())
        desk.complain({ErrorCode::not_found, std::move(warning)});
    is_saved = desk.level().is_saved();
    return {};
}

std::string Editing::Parts::title() const {
    constexpr std::array questions = {"", "Import which file?", "Save as which file?",
                                      "Save before closing?"};
    const bool asks = dialogs.takes_text() || studio.dialog == edit::Studio::Dialog::quit;
    return fmt::format("Karst | editing {}{} | {} | {}",
                       printable_path(studio.desk.text().file().filename()), is_saved ? "" : "*",
                       edit::Toolbox::names[studio.toolbox.chosen],
                       asks ? questions[static_cast<int>(studio.dialog)] : studio.desk.message());
}

Result<Scene> Editing::playable() {
    edit::Desk& desk = parts_->studio.desk;
    parts_->input.end_drag();
    desk.finish_work();
    Result<Scene> scene = desk.level().playable();
    if (!scene) desk.complain(scene.error());
    return scene;
}

const Camera& Editing::camera() const { return parts_->studio.navigator.camera(); }

bool Editing::is_saved() const { return parts_->studio.desk.level().is_saved(); }

bool Editing::is_asking() const { return parts_->studio.dialog == edit::Studio::Dialog::quit; }

void Editing::ask_to_quit() { parts_->studio.ask_to_quit(); }

}  // namespace karst::sandbox
