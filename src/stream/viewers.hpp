#pragma once

#include <map>
#include <optional>
#include <vector>

#include <karst/ids.hpp>
#include <karst/result.hpp>
#include <karst/viewer.hpp>

#include "field/frame.hpp"

namespace karst::detail {

class Viewers {
public:
    Result<ViewerId> add(const ViewerDef& def);
    Result<> move(ViewerId id, WorldPos position);
    Result<> remove(ViewerId id);

    const std::map<ViewerId, ViewerDef>& all() const { return viewers_; }

private:
    std::map<ViewerId, ViewerDef> viewers_;
    ViewerId last_;
};

/// What the viewers see of one volume, in its voxels.
class Sight {
public:
    Sight() = default;
    Sight(const Viewers& viewers, const Frame& frame);

    bool empty() const { return eyes_.empty(); }
    /// Whether the viewers are still so near to those of `earlier` that it can stand for this.
    bool is_like(const Sight& earlier) const;

    /// How far the box is from the nearest viewer that sees it, or would with `margin` more range.
    std::optional<double> distance(const VoxelBox& box, double margin = 0) const;

private:
    struct Eye {
        ViewerId viewer;
        Vec3 position;
        double range;
    };

    std::vector<Eye> eyes_;
};

}  // namespace karst::detail
