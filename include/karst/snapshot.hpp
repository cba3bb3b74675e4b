#pragma once

#include <karst/export.h>
#include <karst/mesh.hpp>
#include <memory>
#include <utility>
#include <vector>

namespace karst {

namespace detail {
class PieceSource;
class VolumeTree;
}  // namespace detail

/// The ground in a box as it was at one moment, for building a navmesh. It is cheap to copy, safe
/// on any thread, and may outlive its world.
class KARST_API Snapshot {
public:
    /// Builds full-detail collision meshes that cover the box, in metres with Y up. They include
    /// the unedited ground of patches, and nothing that another volume buries.
    std::vector<Piece> mesh() const { return mesh(0, parts()); }
    /// The same for the parts from `first` up to `end`, to spread the work over several frames.
    std::vector<Piece> mesh(std::size_t first, std::size_t end) const;
    /// The number of its parts. Each gives one piece at most.
    std::size_t parts() const;
    /// Metres of water above a point on the ground in the box; 0 where it is dry.
    double water_depth(WorldPos ground) const;

private:
    friend class WorldQueries;
    std::shared_ptr<const std::vector<std::pair<detail::PieceSource, Piece>>> sources_;
    std::shared_ptr<const detail::VolumeTree> wet_ground_;  ///< Null if the box has no water.
};

}  // namespace karst
