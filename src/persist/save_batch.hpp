#pragma once

#include <set>

#include "core/lazy.hpp"
#include "save/catalogue.hpp"
#include "save/save_stamp.hpp"
#include "volume/volume_state.hpp"

namespace karst::detail {

using SharedBytes = std::shared_ptr<const Bytes>;
/// Bytes that the worker which stores them may have to make.
using LazyBytes = std::shared_ptr<const Lazy<Bytes>>;

/// Snapshots of all that has changed since the storage last took a save. It can go to the storage
/// or to the journal, on any thread.
struct SaveBatch {
    struct Volume {
        std::uint32_t serial = 0;  ///< A name may come twice: removed, and then added.
        /// A worker reads only what never changes: its palette, keys and types of foliage.
        std::shared_ptr<const VolumeState> state;
        std::shared_ptr<const Base> base;
        std::shared_ptr<const StoredLayout> definition;
        SavedVolumeState standing;  ///< If it says so, the volume is erased.
        std::optional<SavedVolumeState>
            found;                  ///< What the storage was last known to have under the name.
        bool is_new = false;        ///< Whether its slot may still be empty.
        bool is_unchecked = false;  ///< Whether another world may have taken the name first.
        bool lacks_definition = false, lacks_standing = false;

        Assets assets;
        ChunkStore::Snapshot chunks;
        std::vector<std::pair<PlantId, Listing>> plants;
        std::int64_t plant_count = 0;
        std::uint64_t plant_revision = 0;

        bool has_voxels() const { return !chunks.items.empty() || !chunks.rebased.empty(); }
        const std::string& name() const { return state->edits().keys().volume(); }
        const std::string& lease() const { return standing.lease(name()); }
        /// Whether it holds anything that play has made.
        bool is_worth_keeping() const;
        /// Whether no other world has changed the volume since `found`.
        bool fits(const std::optional<VolumeHeader>& stored) const;
    };

    /// A value of the game's.
    struct Value {
        SharedBytes bytes;  ///< Null erases the key.
        Bytes seen;         ///< The mark of the other shard whose value this world had read.
    };
    using Data = std::map<std::string, Value, std::less<>>;
    using Records = std::map<std::string, LazyBytes>;  ///< Null erases the key.

    SaveStamp mark;
    std::uint64_t stored_run = 0;  ///< The shard's last that the storage was known to have.
    std::vector<Volume> volumes;
    Data data;
    Records records;
    std::vector<Storage::Write> writes;  ///< That go into the same commit, and into no journal.

    std::set<std::string> leases;  ///< That must be held for it to land.
    bool has_format = false;
    bool follows_failure = false;
    bool is_wanted = false;  ///< Whether someone waits for its event, even if it is empty.

    bool empty() const { return volumes.empty() && data.empty() && records.empty(); }
    /// One of the same save, with no changes.
    SaveBatch blank() const { return {mark, stored_run}; }
};

}  // namespace karst::detail
