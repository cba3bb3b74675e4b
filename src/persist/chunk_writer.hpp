#pragma once

#include "persist/save_batch.hpp"

namespace karst::detail {

/// A storage as it will be once the writes that it has gathered are committed.
class StagedStorage final : public Storage {
public:
    explicit StagedStorage(Storage& storage) : storage_(storage) {}

    Result<std::optional<Bytes>> get(std::string_view key) override;
    /// It sees none of the writes.
    Result<> scan(std::string_view prefix, const Visitor& visit) override {
        return storage_.scan(prefix, visit);
    }
    /// It only gathers them.
    Result<> commit(std::span<const Write> writes, std::span<const Lease> leases) override;
    void move_writes_to(std::vector<Write>& writes);

private:
    Storage& storage_;
    std::map<std::string, std::optional<Bytes>, std::less<>> writes_;
};

/// Encodes the chunks that a save has of one volume, and brings the indexes and the coarse levels
/// up to them, in short steps. It works through the volume a region at a time, and each region
/// starts from what those before it have written. So what it holds decoded stays small.
class ChunkWriter {
public:
    /// The pager reads a StagedStorage, which gets the writes. After a save that failed, and yet
    /// may have landed, the world does not know what the storage has.
    ChunkWriter(Pager& pager, const SaveBatch::Volume& volume, EditTotals totals,
                bool follows_failure, std::vector<IndexNote>& notes);

    bool is_done() const { return is_done_; }
    Result<> step();
    const EditTotals& totals() const { return totals_; }

private:
    using Item = ChunkStore::Snapshot::Item;

    struct Region {
        Region(Pager& pager, const SaveBatch::Volume& volume, const EditTotals& totals);

        ChunkIndex index;
        ChunkStore chunks;
        CoarseLevels levels;
        std::vector<Storage::Write> writes;
        int items = 0;
        std::int64_t item_bytes = 0;  ///< Of its chunks, which the batch holds in any case.
        int items_in_group = 0;       ///< Whose coarse levels are made together.
        bool is_complete = false;
    };

    Region& begin_region();
    /// Null unless it is in memory.
    const Blob* known(LevelPos at);
    Result<> add_coarse_write(Region& region);
    Result<> add_item(Region& region);
    Result<> end_group(Region& region);
    Result<> end_region(Region& region);

    Pager& pager_;
    const SaveBatch::Volume& volume_;
    EditTotals totals_;
    bool follows_failure_;
    std::vector<IndexNote>& notes_;
    std::unordered_map<LevelPos, std::size_t, LevelHash> rewritten_;  ///< With its latest note.
    std::size_t blobs_noted_ = 0;
    std::vector<const Item*> left_;  ///< Neighbours are near each other, and the next is last.
    std::optional<Region> region_;
    bool is_done_;
};

}  // namespace karst::detail
