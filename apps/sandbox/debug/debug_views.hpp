#pragma once

#include <set>
#include <string_view>

#include "game/session.hpp"
#include "sandbox/render/sketch.hpp"
#include "sandbox/render/smoke_atlas.hpp"

namespace karst::sandbox {

class Stage;

/// What only the one who draws can tell a view.
struct Vantage {
    ToolRequest request = {};  ///< That the player would make now.
    const Stage* stage = nullptr;
};

/// What a debug view may look at.
struct DebugSubject {
    game::Session& session;
    const SmokeFrame& smoke;
    Vantage vantage = {};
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
    DebugViews seen_from(Vantage vantage) const;
    Sketch sketch(const DebugSubject& subject) const;

private:
    std::set<std::string_view> on_;
    Vantage vantage_;
};

}  // namespace karst::sandbox
