#pragma once

#include <karst/websocket.hpp>

#include "cli/options.hpp"

namespace karst::cli {

/// Serves the page and its WebSocket at --web. Fails where that would be open to the network
/// although nobody has said so.
Result<std::unique_ptr<WebSocketTransport>> listen_for_browsers(const Options& options,
                                                                int max_peers);

}  // namespace karst::cli
