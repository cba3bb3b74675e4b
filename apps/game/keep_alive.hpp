#pragma once

#include <karst/quic.hpp>

namespace karst::game {

/// The same transport, with a thread that serves its connections while nobody polls it, as during a
/// long command. The next poll gives the reliable messages that came meanwhile.
std::unique_ptr<QuicTransport> keep_alive(std::unique_ptr<QuicTransport> transport);

}  // namespace karst::game
