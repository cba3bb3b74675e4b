#include "sandbox/play/play.hpp"

#include <algorithm>
#include <chrono>
#include <iostream>
#include <thread>

#include "sandbox/play/controls.hpp"
#include "sandbox/play/hand.hpp"
#include "sandbox/render/crosshair.hpp"

namespace karst::sandbox {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double walk_speed = 4.5;  // Metres a second.
constexpr double run_speed = 8;
constexpr double longest_step = 0.25;  // Seconds. After a stall the game goes on where it was.
// A window that is hidden, or has no vertical sync, would otherwise draw as fast as it can.
constexpr std::chrono::milliseconds shortest_frame{4};

game::WalkInput walk_input(const Intent& intent, const Camera& camera) {
    const Vec3 direction =
        normalized(camera.ahead() * intent.ahead + camera.right() * intent.right);
    return {direction * (intent.run ? run_speed : walk_speed), intent.jump};
}

bool acts(const Intent& intent) {
    return intent.ahead != 0 || intent.right != 0 || intent.jump || intent.clicked ||
           intent.teleport;
}

Result<> show_next_style(World& world) {
    for (const Volume& volume : world.volumes()) {
        MeshStyle next = volume.def().style;
        next.style = next.style == Style::blocky
                         ? Style::contoured
                         : static_cast<Style>(static_cast<int>(next.style) + 1);
        if (auto set = world.set_style(volume.id(), next); !set) return set;
    }
    return {};
}

Extent canvas_size(Extent window, const Quality& quality) {
    if (window.height <= quality.max_rows) return window;
    return {std::max(1, window.width * quality.max_rows / window.height), quality.max_rows};
}

void show_frame(game::Session& session, Window& window, Stage& stage, Ui& ui, const Camera& camera,
                std::optional<Canvas>& canvas) {
    const Extent size = window.size();
    const Extent wanted = canvas_size(size, stage.quality());
    if (!canvas || canvas->size() != wanted) canvas.emplace(wanted, stage.quality().samples);
    stage.draw(camera, *canvas, session);
    canvas->show(size);
    ui.begin_frame(size);
    stage.label(camera, size);
    ui.end_frame();
    draw_crosshair(size);
    window.present();
}

}  // namespace

Result<> play(game::Session& session, Window& window, Stage& stage, Ui& ui, Camera camera) {
    std::cerr << Controls::help;
    Controls controls;
    Hand hand(session);
    std::optional<Canvas> canvas;
    bool first_person = camera.eye == session.player().eye();

    for (auto last = Clock::now();;) {
        std::this_thread::sleep_until(last + shortest_frame);
        const auto now = Clock::now();
        const double seconds =
            std::min(std::chrono::duration<double>(now - last).count(), longest_step);
        last = now;

        const Intent intent = controls.poll();
        if (intent.quit) return {};
        camera.turn(intent.turn_right, intent.turn_up);
        // The click that leaves a script's camera digs nothing: it was aimed from elsewhere.
        hand.act(first_person ? intent : Intent{}, camera.forward(), seconds);
        first_person = first_person || acts(intent);

        if (auto styled = intent.restyle ? show_next_style(session.world()) : Result<>{}; !styled)
            return styled;
        if (auto moved = stage.follow(camera.eye); !moved) return moved;
        if (auto stepped = session.step(walk_input(intent, camera), seconds); !stepped) {
            return stepped;
        }
        if (first_person) camera.eye = session.player().eye();
        show_frame(session, window, stage, ui, camera, canvas);
        window.set_title("Karst | " + hand.status());
    }
}

}  // namespace karst::sandbox
