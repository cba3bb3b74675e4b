#pragma once

#include <string>

#include "game/session.hpp"

namespace karst::console {

/// Of a session that has a Hosting, in Prometheus's text format.
std::string metrics_of(game::Session& session);

}  // namespace karst::console
