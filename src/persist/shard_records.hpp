#pragma once

#include "persist/save_batch.hpp"

namespace karst::detail {

/// A record whose key begins with this is not read when the world opens, but by its owner.
inline const std::string paged_prefix = "paged/";

/// Small blobs of one shard, such as its players. They are read when the world opens, so that none
/// waits for the storage in play.
class ShardRecords {
public:
    /// With no durable storage they only stay in memory.
    explicit ShardRecords(bool is_durable) : is_durable_(is_durable) {}

    const std::map<std::string, Bytes, std::less<>>& all() const { return all_; }
    /// None erases the key. Gives whether that is a change.
    bool set(const std::string& key, std::optional<Bytes> value);
    /// For one that `all` need not have in this run. Null erases the key.
    void write(const std::string& key, LazyBytes value);

    /// Reads those of `shard`, and takes over those of a shard that it goes on in place of.
    Result<> open(Pager& pager, const std::string& shard,
                  const std::optional<std::string>& predecessor);
    const SaveBatch::Records& unsaved() const { return unsaved_; }
    void saved(const SaveBatch::Records& records);

private:
    Result<> read(Pager& pager, const std::string& shard, bool is_own, bool is_paged);

    bool is_durable_;
    std::map<std::string, Bytes, std::less<>> all_;
    SaveBatch::Records unsaved_;
};

/// Its key in the storage.
std::string record_key(const std::string& shard, const std::string& key);
Storage::Write record_write(const std::string& shard, const std::string& key,
                            const LazyBytes& value);

}  // namespace karst::detail
