#pragma once

#include <karst/quic.hpp>
#include <karst/websocket.hpp>

namespace karst::cli {

/// A server's transport that has the peers of both, numbered in order of arrival. Its address and
/// its identity are those of `quic`.
std::unique_ptr<QuicTransport> combine(std::unique_ptr<QuicTransport> quic,
                                       std::unique_ptr<WebSocketTransport> web);

}  // namespace karst::cli
