#pragma once

#include <future>
#include <limits>

#include "console/serve_until.hpp"

namespace karst::console {

/// A server runs the task on another thread, and keeps its players playing meanwhile.
template <class T>
Result<T> run(game::Session& session, const Task<T>& task) {
    if (session.hosting() == nullptr) return task();
    auto answer = std::async(std::launch::async, task);
    const auto is_done = [&] {
        return answer.wait_for(std::chrono::milliseconds(1)) == std::future_status::ready;
    };
    // The answer holds even if the server must stop, which its next step finds again.
    static_cast<void>(serve_until(session, is_done, std::numeric_limits<double>::infinity()));
    return answer.get();
}

/// The same for a query of the world, which a server makes on a view.
template <class Query>
auto ask(game::Session& session, const Query& query) -> decltype(query(session.world())) {
    if (session.hosting() == nullptr) return query(session.world());
    return run(session,
               std::function([&query, view = session.world().view()] { return query(view); }));
}

}  // namespace karst::console
