#pragma once

#include <memory>
#include <span>
#include <vector>

#include "edit/record.hpp"
#include "edit/voxel_edit.hpp"
#include "save/stored_layout.hpp"
#include "volume/volume_state.hpp"

namespace karst::detail {

class VolumeSet;

/// Follows every change to a set's voxels for as long as it lives: meshing, saving and replication.
class ChangeListener {
public:
    explicit ChangeListener(VolumeSet& volumes);
    ChangeListener(const ChangeListener&) = delete;
    ChangeListener& operator=(const ChangeListener&) = delete;
    virtual ~ChangeListener();

    /// `edit` is the one that made the record, or null if it cannot be made again from an edit.
    virtual void changed(const VolumeState& volume, const Record& record,
                         const VoxelEdit* edit) = 0;
    /// A plant has been planted or removed, or that has been taken back.
    virtual void listed(const PlantId& /*id*/) {}

protected:
    VolumeSet& volumes() const { return volumes_; }

private:
    VolumeSet& volumes_;
};

/// The volumes of a layout, and the one way in which their voxels change.
class VolumeSet {
public:
    static constexpr std::size_t max_volumes = 65535;

    static Result<std::unique_ptr<VolumeSet>> create(const Layout& layout);

    std::span<const VolumeState> all() const { return volumes_; }
    /// Null if there is none.
    const VolumeState* find(VolumeId id) const;
    Result<> require(VolumeId id) const;
    const VolumeState& operator[](VolumeId id) const { return volumes_[id.value - 1]; }

    const StoredLayout& layout() const { return layout_; }
    const Assets& assets() const { return assets_; }

    Result<> set_tool(VolumeId volume, const ToolShape& tool);
    Result<> set_style(VolumeId volume, const MeshStyle& style);

    void commit(VolumeId volume, const Record& record, const VoxelEdit* edit = nullptr);
    /// Commits a chunk that was made elsewhere: in a save, or on the server.
    void replace(VolumeId volume, ChunkPos position, ChunkRef chunk);
    void list_plant(const PlantId& id, const Listing& listing);
    void clear_plants(VolumeId volume);

private:
    friend class ChangeListener;

    std::vector<VolumeState> volumes_;
    StoredLayout layout_;
    Assets assets_;
    std::vector<ChangeListener*> listeners_;
};

/// A chunk of any volume.
struct ChunkKey {
    VolumeId volume;
    ChunkPos position;
    friend auto operator<=>(const ChunkKey&, const ChunkKey&) = default;
};

}  // namespace karst::detail
