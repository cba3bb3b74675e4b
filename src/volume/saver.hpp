#pragma once

#include <memory>
#include <set>

#include <karst/storage.hpp>

#include "volume/volume_set.hpp"

namespace karst::detail {

/// Keeps a storage up with a set of volumes, by writing only what changed.
class Saver final : ChangeListener {
public:
    /// Loads what the storage holds into volumes that have no edits yet. It writes nothing.
    static Result<std::unique_ptr<Saver>> open(VolumeSet& volumes, Storage& storage);

    Saver(VolumeSet& volumes, Storage& storage) : ChangeListener(volumes), storage_(storage) {}

    Result<> save();

private:
    void changed(const VolumeState& volume, const Record& record, const VoxelEdit* edit) override;
    void listed(const PlantId& id) override { unsaved_plants_.insert(id); }

    Result<> load();
    Result<> load_layout();
    Result<> load_chunks(const VolumeState& volume);
    Result<> load_plants(const VolumeState& volume);
    /// The content under a key that must be there.
    Result<Bytes> read(std::string_view key);
    /// Tells a save that has lost or gained a blob from one that never had it.
    Bytes summary() const;

    Storage& storage_;
    std::set<ChunkKey> unsaved_;
    std::set<PlantId> unsaved_plants_;
    bool assets_saved_ = false;
    bool layout_saved_ = false;
};

}  // namespace karst::detail
