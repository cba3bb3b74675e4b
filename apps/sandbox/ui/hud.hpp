#pragma once

#include <deque>
#include <string>

#include "sandbox/play/play_mode.hpp"

namespace karst::sandbox {

/// The crosshair, what it is on, the tool, the supply, the gold, and the hint or the last outcome.
/// While the world loads, a notice of that.
void draw_hud(PlayMode& play, const Controls& controls);
/// All the keys; or else a few for a new player, and later only the one that shows them.
void draw_keys(const PlayMode& play, const Controls& controls, bool shows_all);
/// The figures of the frame, the world and the connection.
void draw_overlay(PlayMode& play);

/// Lines for the player that come, stay a while, and go.
class Notices {
public:
    void add(std::string_view line);
    void draw(double seconds);

private:
    std::deque<std::pair<std::string, double>> lines_;  ///< Each with the seconds that it has left.
};

}  // namespace karst::sandbox
