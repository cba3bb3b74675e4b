#pragma once

#include <memory>
#include <string>

#include "game/session.hpp"

namespace karst::cli {

/// Answers HTTP's GET /metrics, on the caller's thread.
class MetricsEndpoint {
public:
    /// Port 0 picks a free one. Unless `is_open`, only an address of loopback will do.
    static Result<std::unique_ptr<MetricsEndpoint>> open(const std::string& address, bool is_open);
    virtual ~MetricsEndpoint() = default;

    virtual const std::string& address() const = 0;
    /// Never waits.
    virtual void serve(game::Session& session) = 0;
};

}  // namespace karst::cli
