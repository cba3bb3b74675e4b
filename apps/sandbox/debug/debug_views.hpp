#pragma once

#include <set>
#include <string_view>

#include "game/session.hpp"
#include "sandbox/render/sketch.hpp"
#include "sandbox/render/smoke_atlas.hpp"

namespace karst::sandbox {

/// What a debug view may look at.
struct DebugSubject {
    game::Session& session;
    const SmokeFrame& smoke;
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
    Sketch sketch(const DebugSubject& subject) const;

private:
    std::set<std::string_view> on_;
};

}  // namespace karst::sandbox
