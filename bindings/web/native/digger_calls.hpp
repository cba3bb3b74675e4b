#pragma once

#include "calls.hpp"

namespace karst::web {

/// A digger of its own, or one that a server has for a player.
struct DiggerHandle : Handled {
    explicit DiggerHandle(std::function<Digger*()> finder) : find(std::move(finder)) {}
    /// Null once the player has left.
    std::function<Digger*()> find;
};

ToolRequest read_request(const Input& in);

}  // namespace karst::web
