#include "sandbox/debug/debug_views.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "sandbox/debug/ground_views.hpp"
#include "sandbox/debug/smoke_views.hpp"
#include "sandbox/debug/stress_view.hpp"
#include "scene/user_text.hpp"

namespace karst::sandbox {
namespace {

struct DebugView {
    std::string_view name;
    void (*draw)(const DebugSubject&, DebugDraw&);
};

constexpr std::array debug_views = {
    DebugView{"bounds", sketch_bounds},
    DebugView{"collision", sketch_collision},
    DebugView{"dig_shape", sketch_dig_shape},
    DebugView{"levels", sketch_levels},
    DebugView{"navigation", sketch_navigation},
    DebugView{"smoke_cubes", sketch_smoke_cubes},
    DebugView{"smoke_heat", sketch_smoke_heat},
    DebugView{"smoke_label", sketch_smoke_labels},
    DebugView{"smoke_wireframe", sketch_smoke_wireframe},
    DebugView{"stress", sketch_stress},
};

}  // namespace

std::vector<std::string_view> DebugViews::names() {
    std::vector<std::string_view> all = {master};
    std::ranges::transform(debug_views, std::back_inserter(all), &DebugView::name);
    return all;
}

Result<> DebugViews::set(std::string_view name, bool on) {
    const std::vector<std::string_view> all = names();
    const auto known = std::ranges::find(all, name);
    if (known == all.end()) {
        return Error{ErrorCode::not_found,
                     fmt::format("unknown view {}; {}", in_quotes(name), suggest(name, all))};
    }
    on_.erase(*known);
    if (on) on_.insert(*known);
    return {};
}

DebugViews DebugViews::seen_from(DebugCamera vantage) const {
    DebugViews views = *this;
    views.vantage_ = std::move(vantage);
    return views;
}

DebugDraw DebugViews::sketch(const DebugSubject& subject) const {
    DebugDraw drawn;
    for (const DebugView& view : debug_views) {
        if (is_on(master) && is_on(view.name))
            view.draw({subject.session, subject.smoke, vantage_}, drawn);
    }
    return drawn;
}

}  // namespace karst::sandbox
