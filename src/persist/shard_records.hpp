#pragma once

#include "persist/save_batch.hpp"

namespace karst::detail {

/// Small blobs of one shard, such as its players. All are read when the world opens, so that none
/// waits for the storage in play.
class ShardRecords {
public:
    /// With no durable storage they only stay in memory.
    explicit ShardRecords(bool is_durable) : is_durable_(is_durable) {}

    const std::map<std::string, Bytes, std::less<>>& all() const { return all_; }
    /// None erases the key. Gives whether that is a change.
    bool set(const std::string& key, std::optional<Bytes> value);

    /// Reads those of `shard`, and takes over those of a shard that it goes on in place of.
    Result<> open(Pager& pager, const std::string& shard,
                  const std::optional<std::string>& predecessor);
    const SaveBatch::Records& unsaved() const { return unsaved_; }
    void saved(const SaveBatch::Records& records);

private:
    Result<> read(Pager& pager, const std::string& shard, bool is_own);

    bool is_durable_;
    std::map<std::string, Bytes, std::less<>> all_;
    SaveBatch::Records unsaved_;
};

Storage::Write record_write(const std::string& shard, const std::string& key,
                            const SharedBytes& value);

}  // namespace karst::detail
