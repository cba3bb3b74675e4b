#pragma once

#include <map>

#include <karst/ids.hpp>
#include <karst/result.hpp>
#include <karst/viewer.hpp>

namespace karst::detail {

class Viewers {
public:
    Result<ViewerId> add(const ViewerDef& def);
    Result<> set(ViewerId id, const ViewerDef& def);
    Result<> move(ViewerId id, WorldPos position);
    Result<> remove(ViewerId id);

    Result<ViewerDef> find(ViewerId id) const;
    const std::map<ViewerId, ViewerDef>& all() const { return viewers_; }

private:
    std::map<ViewerId, ViewerDef> viewers_;
    ViewerId last_;
};

}  // namespace karst::detail
