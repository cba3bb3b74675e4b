#pragma once

#include <map>
#include <vector>

#include <karst/shapes.hpp>

#include "stream/mesh_queue.hpp"

namespace karst::detail {

/// Whether the host has the collision of a place.
class Readiness {
public:
    /// The lane's selections are all of CollisionSelection.
    explicit Readiness(const MeshQueue& collision) : collision_(collision) {}

    Result<bool> is_ready(const Sphere& region) const;
    /// Within its detail distance. The queue has followed that viewer.
    bool is_ready(const ViewerDef& viewer) const;
    void hurry(const ViewerDef& viewer);

    /// The viewers whose collision has come since they were added or last found themselves without.
    std::vector<ViewerId> take_news(const Viewers& viewers);

private:
    const MeshQueue& collision_;
    std::map<ViewerId, double> told_;  ///< With the distance that was ready.
};

}  // namespace karst::detail
