#pragma once

#include <map>

#include <karst/ids.hpp>
#include <karst/result.hpp>
#include <karst/viewer.hpp>
#include <optional>

namespace karst::detail {

class Viewers {
public:
    Result<ViewerId> add(const ViewerDef& def);
    Result<> set(ViewerId id, const ViewerDef& def);
    /// Those that keep ground under bodies are Karst's own, and the game never hears of them.
    void keep_for(VolumeId body, const std::optional<ViewerDef>& def);
    static bool is_of_body(ViewerId id) { return id.value >= of_bodies; }
    Result<> move(ViewerId id, WorldPos position);
    Result<> remove(ViewerId id);

    Result<ViewerDef> find(ViewerId id) const;
    const std::map<ViewerId, ViewerDef>& all() const { return viewers_; }
    /// Grows with each change of those.
    std::uint64_t revision() const { return revision_; }

private:
    static constexpr std::uint32_t of_bodies = 1U << 31;

    std::map<ViewerId, ViewerDef> viewers_;
    std::uint64_t revision_ = 0;
    ViewerId last_;
    std::map<VolumeId, ViewerId> bodies_;
    ViewerId last_of_body_{of_bodies};
};

}  // namespace karst::detail
