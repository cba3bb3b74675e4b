#pragma once

#include "save/catalogue.hpp"
#include "volume/volume_state.hpp"

// One save, as a worker does it.
namespace karst::detail {

/// Snapshots of all that has changed.
struct Batch {
    struct Volume {
        /// A worker reads only what never changes: its palette, shelf and types of foliage.
        std::shared_ptr<const VolumeState> state;
        std::shared_ptr<const Base> base;
        bool is_new = false;  ///< Whether its shelf may still be empty.
        std::optional<Shelf> obsolete;
        ChunkStore::Snapshot chunks;
        std::vector<std::pair<PlantId, Listing>> plants;
        std::int64_t plant_count = 0;

        std::optional<StoredLayout> definition;
        Assets assets;
        std::optional<Standing> standing;  ///< If it says so, the volume is erased.
        bool is_last = false;              ///< Whether the lease is released afterwards.

        bool has_voxels() const { return !chunks.items.empty() || !chunks.rebased.empty(); }
        const std::string& name() const { return state->chunks().shelf().volume(); }
    };

    std::vector<Volume> volumes;
    std::map<std::string, std::shared_ptr<const Bytes>> data;  ///< Null erases the key.
    bool has_format = false;
    bool follows_failure = false;
    std::vector<Storage::Lease> leases;
};

struct Receipt {
    Result<> outcome;
    std::vector<std::vector<IndexNote>> notes;  ///< For each of the batch's volumes.
    std::vector<std::string> keys;              ///< That it wrote.
    std::vector<SaveEvent> damage;
    std::vector<std::string> released, lost;  ///< Of the leases.
};

/// Encodes the batch, brings the indexes and the coarse levels up to it, and commits it all. It
/// starts from what the storage holds, so it is safe to repeat after any failure.
Receipt write_batch(Storage& storage, const Batch& batch);

}  // namespace karst::detail
