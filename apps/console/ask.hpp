#pragma once

#include <future>
#include <limits>

#include "console/serve_until.hpp"

namespace karst::console {

/// Runs a query of the world. A server does that on a view and another thread, and keeps its
/// players playing meanwhile.
template <class Query>
auto ask(game::Session& session, const Query& query) -> decltype(query(session.world())) {
    if (session.hosting() == nullptr) return query(session.world());
    auto answer = std::async(std::launch::async,
                             [&query, view = session.world().view()] { return query(view); });
    const auto is_done = [&] {
        return answer.wait_for(std::chrono::milliseconds(1)) == std::future_status::ready;
    };
    // The answer holds even if the server must stop, which its next step finds again.
    static_cast<void>(serve_until(session, is_done, std::numeric_limits<double>::infinity()));
    return answer.get();
}

}  // namespace karst::console
