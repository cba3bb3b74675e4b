#include "sandbox/play/play_mode.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "console/command.hpp"
#include "game/walker.hpp"

namespace karst::sandbox {
namespace {

constexpr double walk_speed = 4.5, run_speed = 8;  // Metres a second.
constexpr double longest_boom = 4.2, boom_speed = 12;
constexpr double sight = 200;
/// Seconds. In a busy world, meshing may never come to rest.
constexpr double longest_loading = 20;
/// Seconds that a frame may take while it shows only the sky.
constexpr double loading_frame = 0.2;

bool acts(const PlayerInput& intent) {
    return intent.ahead != 0 || intent.right != 0 ||
           std::ranges::any_of(std::array{Action::jump, Action::use, Action::quick_build,
                                          Action::interior, Action::view},
                               [&](Action action) { return intent.has(action); });
}

/// Whether the player uses their tool or throws something.
bool tries_something(const PlayerInput& intent) {
    return std::ranges::any_of(
        std::array{Action::use, Action::quick_build, Action::grenade, Action::smoke, Action::shoot,
                   Action::boulder, Action::interior},
        [&](Action action) { return intent.has(action); });
}

Prop own_figure(WorldPos feet, const Camera& camera) {
    const double degrees =
        std::atan2(-camera.ahead().x, -camera.ahead().z) * 180 / std::numbers::pi;
    return {.model = "person",
            .transform = {feet, Rotation::about({0, 1, 0}, degrees)},
            .colour = {0.2, 0.45, 0.8}};
}

}  // namespace

Result<std::unique_ptr<PlayMode>> PlayMode::open(const SessionSettings& launch,
                                                 const Quality& quality, DebugViews& views,
                                                 const game::Log& log) {
    auto session = launch.open(log);
    if (!session) return session.error();
    auto stage = stage_for(**session, launch, quality);
    if (!stage) return stage.error();
    return std::make_unique<PlayMode>(*std::move(session), *std::move(stage), launch, views);
}

PlayMode::PlayMode(std::unique_ptr<game::Session> session, WorldPresenter stage,
                   const SessionSettings& launch, DebugViews& views)
    : session_(std::move(session)),
      stage_(std::move(stage)),
      viewpoint_{stage_, views, first_camera(*session_)},
      effects_(launch.scene.effects, launch.folder()),
      hand_(*session_),
      console_(*session_, console::Format::text) {
    add_view_commands(console_, viewpoint_);
    console_.add({"tick SECONDS", "Only in a script", console::Needs::own_clock,
                  [](game::Session&, const console::Arguments&) -> Result<console::Fields> {
                      return Error{ErrorCode::not_allowed,
                                   "tick is for a script; here time passes by itself"};
                  }});
    console_.add({"walk DX DZ", "Set off to walk that many metres", console::Needs::player,
                  [this](game::Session&, const console::Arguments& arguments) {
                      errand_ = {arguments.number(0), 0, arguments.number(1)};
                      return console::Fields{};
                  }});
}

Result<> PlayMode::frame(const Frame& frame, const PlayerInput& intent) {
    Camera& camera = viewpoint_.camera;
    camera.turn(intent.turn_right, intent.turn_up);
    if (intent.has(Action::view)) is_third_person_ = !is_third_person_;
    place_camera(0);
    // The click that leaves a command's camera digs nothing: it was aimed from elsewhere.
    if (hand_.act(viewpoint_.eye ? PlayerInput{} : intent, aim_, frame.seconds)) effects_.swing();
    if (acts(intent)) viewpoint_.eye.reset();
    has_tried_ = has_tried_ || tries_something(intent);
    has_acted_ = has_acted_ || has_tried_ || acts(intent);

    if (auto moved = stage_.follow(camera.eye); !moved) return moved;
    const bool awaits_world = is_loading_ && !has_acted_;
    if (auto paced = stage_.pace(awaits_world ? loading_frame : frame.seconds); !paced)
        return paced;
    if (auto stepped = session_->step(walk_input(intent, frame.seconds), frame.seconds); !stepped)
        return stepped;
    hand_.take_outcomes();
    age_ += frame.seconds;
    is_loading_ = is_loading_ && session_->world().stats().meshing && age_ < longest_loading;
    // Small volumes come first, and would hang in the sky. But nobody is made to walk blind.
    stage_.hide_world(awaits_world && is_loading_);
    place_camera(frame.seconds);

    const bool sees_self =
        length(camera.eye - session_->player().eye()) > 2 * game::player_body.radius;
    effects_.update(session_->world(), camera, frame.seconds, !sees_self, stage_.props());
    if (sees_self) stage_.props().push_back(own_figure(session_->player().feet(), camera));
    stage_.debug_views() = frame.views.seen_from({hand_.request(hand_.tool(), aim_), &stage_});
    stage_.draw(camera, frame.canvas(stage_.quality()), *session_);
    frame.show();
    stage_.label(camera, frame.window.size());
    return {};
}

MoverInput PlayMode::walk_input(const PlayerInput& intent, double seconds) {
    const Vec3 wish =
        viewpoint_.camera.ahead() * intent.ahead + viewpoint_.camera.right() * intent.right;
    if (wish != Vec3{}) errand_ = {};
    Vec3 velocity =
        wish / std::max(1.0, length(wish)) * (intent.holds(Action::run) ? run_speed : walk_speed);
    if (errand_ != Vec3{}) {
        const bool arrives = length(errand_) <= walk_speed * seconds;
        velocity = arrives ? errand_ / seconds : normalized(errand_) * walk_speed;
        errand_ = arrives ? Vec3{} : errand_ - velocity * seconds;
    }
    // A swimmer who heads steeply down dives.
    if (session_->player().is_swimming() && viewpoint_.camera.forward().y * intent.ahead < -0.4)
        velocity.y = -game::player_body.swim_speed;
    return {velocity, intent.holds(Action::jump)};
}

void PlayMode::place_camera(double seconds) {
    Camera& camera = viewpoint_.camera;
    const game::WalkableGround land = session_->land();
    const WorldPos eye = session_->player().eye();
    // Over the right shoulder, and short of any rock.
    const Vec3 back = normalized(camera.right() * 0.22 + camera.up() * 0.1 - camera.forward());
    const std::optional<Hit> wall =
        is_third_person_ ? land.cast(eye, back, longest_boom) : std::nullopt;
    const double room = is_third_person_ ? 0.85 * (wall ? wall->distance : longest_boom) : 0;
    boom_ = std::min(room, boom_ + boom_speed * seconds);
    camera.eye = viewpoint_.eye.value_or(eye + back * boom_);

    // The crosshair's ray begins beside the player, so that nothing behind them is aimed at.
    const WorldPos start = camera.eye + camera.forward() * boom_;
    aimed_at_ = land.cast(start, camera.forward(), sight);
    const WorldPos point = aimed_at_ ? aimed_at_->point : start + camera.forward() * sight;
    aim_ = boom_ > 0 && point != eye ? normalized(point - eye) : camera.forward();
}

}  // namespace karst::sandbox
