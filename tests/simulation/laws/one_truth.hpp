#pragma once

#include <functional>

#include "simulation/game.hpp"

namespace karst::simulation {

/// A client that has caught up draws what a local world would, from anywhere. Its queries give the
/// server's answer or say that they cannot, and give it once they have fetched. `catch_up` lets
/// time pass until it has all that it has asked for.
void check_one_truth(Game& game, RemotePlayer& player, const std::function<void()>& catch_up);

}  // namespace karst::simulation
