#pragma once

#include <memory>

#include "sandbox/effects/effects.hpp"
#include "sandbox/frame.hpp"
#include "sandbox/play/held_tool.hpp"
#include "sandbox/script.hpp"
#include "sandbox/session_settings.hpp"

namespace karst::sandbox {

/// The player's side of the window: a session, and the picture of it.
class PlayMode {
public:
    static Result<std::unique_ptr<PlayMode>> open(const SessionSettings& launch,
                                                  const Quality& quality, DebugViews& views,
                                                  const game::Log& log);
    PlayMode(std::unique_ptr<game::Session> session, WorldPresenter stage,
             const SessionSettings& launch, DebugViews& views);

    /// Steps the session and draws it. A camera that a command has placed stays there until the
    /// player first walks or uses the tool.
    Result<> frame(const Frame& frame, const PlayerInput& intent);

    game::Session& session() { return *session_; }
    Viewpoint& viewpoint() { return viewpoint_; }
    /// None of its commands makes time pass.
    console::Console& console() { return console_; }
    const HeldTool& hand() const { return hand_; }
    /// The rock at the crosshair, however far.
    const std::optional<Hit>& aimed_at() const { return aimed_at_; }
    /// Until the ground in view has been meshed for the first time.
    bool is_loading() const { return is_loading_; }
    /// Whether the player has used their tool or thrown something.
    bool has_tried() const { return has_tried_; }

private:
    MoverInput walk_input(const PlayerInput& intent, double seconds);
    void place_camera(double seconds);

    std::unique_ptr<game::Session> session_;
    WorldPresenter stage_;
    Viewpoint viewpoint_;
    Effects effects_;
    HeldTool hand_;
    console::Console console_;
    bool is_third_person_ = false;
    bool is_loading_ = true, has_acted_ = false, has_tried_ = false;
    double age_ = 0;   ///< Seconds.
    double boom_ = 0;  ///< Metres from the eye back to the camera.
    Vec3 aim_ = {0, 0, -1};
    Vec3 errand_;  ///< What is left of a `walk`.
    std::optional<Hit> aimed_at_;
};

}  // namespace karst::sandbox
