#pragma once

#include <string_view>

#include <karst/server.hpp>

#include "game/hosting.hpp"

namespace karst::game {

/// Whether only this machine can reach HOST:PORT, which is in numbers.
bool is_loopback(std::string_view address);

/// Lets in those whose identity begins a line of the allow list, or all if there is none. The file
/// is read for each who asks, so a change needs no restart. Fails for a server at `address` that
/// would be open to the network although nobody has said so.
Result<Admit> make_admission(const ServeDef& def, std::string_view address);

}  // namespace karst::game
