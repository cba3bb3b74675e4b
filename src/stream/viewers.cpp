#include "stream/viewers.hpp"

#include "core/checks.hpp"

namespace karst::detail {
namespace {

Result<> check(const ViewerDef& def) {
    return Checks()
        .position("the viewer's position", def.position)
        .length("view_distance", def.view_distance)
        .length("detail_distance", def.detail_distance)
        .result();
}

}  // namespace

Result<ViewerId> Viewers::add(const ViewerDef& def) {
    if (auto checked = check(def); !checked) return checked.error();
    ++revision_;
    ++last_.value;
    viewers_[last_] = def;
    return last_;
}

Result<> Viewers::set(ViewerId id, const ViewerDef& def) {
    if (auto found = find(id); !found) return found.error();
    if (auto checked = check(def); !checked) return checked;
    ++revision_;
    viewers_[id] = def;
    return {};
}

void Viewers::keep_for(VolumeId body, const std::optional<ViewerDef>& def) {
    ViewerId& id = bodies_[body];
    if (def || id) ++revision_;
    if (!id) id = {++last_of_body_.value};
    if (def) return static_cast<void>(viewers_.insert_or_assign(id, *def));
    viewers_.erase(id);
    bodies_.erase(body);
}

Result<> Viewers::move(ViewerId id, WorldPos position) {
    auto def = find(id);
    if (!def) return def.error();
    def->position = position;
    return set(id, *def);
}

Result<> Viewers::remove(ViewerId id) {
    if (auto found = find(id); !found) return found.error();
    ++revision_;
    viewers_.erase(id);
    return {};
}

Result<ViewerDef> Viewers::find(ViewerId id) const {
    const auto found = viewers_.find(id);
    if (found != viewers_.end() && !is_of_body(id)) return found->second;
    return Error{ErrorCode::not_found, "there is no viewer " + std::to_string(id.value)};
}

}  // namespace karst::detail
