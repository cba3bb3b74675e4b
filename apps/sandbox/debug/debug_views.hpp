#pragma once

#include <set>
#include <string_view>

#include "game/session.hpp"
#include "sandbox/render/debug_draw.hpp"
#include "sandbox/render/smoke_atlas.hpp"

namespace karst::sandbox {

class WorldPresenter;

/// What only the one who draws can tell a view.
struct DebugCamera {
    ToolRequest request = {};  ///< That the player would make now.
    const WorldPresenter* stage = nullptr;
};

/// What a debug view may look at.
struct DebugSubject {
    game::Session& session;
    const SmokeFrame& smoke;
    DebugCamera vantage = {};
};

/// The switches of the debug views. A new view is a function and a row in debug_views.cpp.
class DebugViews {
public:
    /// A view shows only while this switch is on too.
    static constexpr std::string_view master = "debug";

    /// The master comes first.
    static std::vector<std::string_view> names();

    Result<> set(std::string_view name, bool on);
    bool is_on(std::string_view name) const { return on_.contains(name); }
    /// The same switches, for a stage to draw with.
    DebugViews seen_from(DebugCamera vantage) const;
    DebugDraw sketch(const DebugSubject& subject) const;

private:
    std::set<std::string_view> on_;
    DebugCamera vantage_;
};

}  // namespace karst::sandbox
