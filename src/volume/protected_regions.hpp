#pragma once

#include <set>
#include <span>

#include "core/bytes.hpp"
#include "volume/saved_state.hpp"
#include "volume/volume_state.hpp"

namespace karst::detail {

/// The boxes that no player's act changes: the layout's, and what the game has made of them since.
class ProtectedRegions {
public:
    explicit ProtectedRegions(StateWriter write) : write_(std::move(write)) {}

    Result<> define(std::span<const ProtectedRegion> layout);
    Result<> load(const SavedState& saved);
    Result<> add(const ProtectedRegion& region);
    Result<> remove(std::string_view name);

    bool empty() const { return entries_.empty(); }
    /// In order of name.
    std::vector<ProtectedRegion> all() const;

    // Each of these is not_allowed, with the region's name, if it finds one. A voxel counts up to
    // one voxel from a region, since the surface inside depends on it.
    Result<> check_changes(const VolumeState& volume, const ChunkChanges& record) const;
    Result<> check_rock(const VolumeState& volume) const;
    Result<> check_sphere(const Sphere& sphere) const;
    /// The voxels of a chunk that `check_changes` lets nobody change.
    ChunkBits voxels_in(const Frame& frame, ChunkPos position) const;

private:
    struct Entry {
        explicit Entry(const Box& of);
        bool holds(const Frame& frame, VoxelPos voxel) const;
        bool holds_any(const Frame& frame, ChunkPos position, const ChunkBits& voxels) const;

        Box box;
        Transform place;
        Bounds bounds;
        bool is_added = false;  ///< In play.
    };

    void save() const;

    StateWriter write_;
    std::map<std::string, Entry, std::less<>> entries_;
    std::set<std::string> in_layout_, removed_;  ///< The second are some of the first.
};

void write_regions(ByteWriter& out, std::span<const ProtectedRegion> regions);
/// They have yet to be checked.
std::vector<ProtectedRegion> read_regions(ByteReader& in);

}  // namespace karst::detail
