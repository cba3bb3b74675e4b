#pragma once

#include "persist/save_batch.hpp"

namespace karst::detail {

/// The game's own values. In a storage that shards share, each has a mark of who wrote it last, and
/// a shard replaces another's value only if it has read that one.
class GameData {
public:
    GameData(Storage& storage, std::string shard) : storage_(storage), shard_(std::move(shard)) {}

    Result<> set(std::string_view key, std::optional<Bytes> value);
    Result<std::optional<Bytes>> get(std::string_view key) const;

    const SaveBatch::Data& unsaved() const { return unsaved_; }
    void saved(const SaveBatch::Data& data);
    /// Drops an unsaved value, so that `get` gives the stored one again.
    SaveBatch::Value take(const std::string& key);

private:
    Storage& storage_;
    std::string shard_;
    SaveBatch::Data unsaved_;
    mutable std::map<std::string, Bytes, std::less<>> seen_;  ///< As in SaveBatch::Value.
};

/// The part of a commit that stores the game's values.
struct DataCommit {
    std::vector<Storage::Condition> conditions;
    std::vector<Storage::Write> writes;
    std::vector<std::string> conflicts;  ///< The keys that it leaves out.
};

Result<DataCommit> plan_data(Storage& storage, const SaveStamp& mark, const SaveBatch::Data& data);

Storage::Write data_write(const std::string& key, const SharedBytes& value);
/// Says who has written the key's value.
Storage::Write writer_write(const std::string& key, const SaveStamp& mark,
                            const SharedBytes& value);

}  // namespace karst::detail
