#include "persist/shard_records.hpp"

namespace karst::detail {
namespace {

std::string records_of(const std::string& shard) {
    return record_prefix + text_in(ByteWriter().text(shard).bytes());
}

}  // namespace

bool ShardRecords::set(const std::string& key, std::optional<Bytes> value) {
    const auto found = all_.find(key);
    if (found != all_.end() ? value == found->second : !value) return false;
    if (is_durable_) unsaved_[key] = value ? std::make_shared<const Bytes>(*value) : nullptr;
    if (value) {
        all_[key] = *std::move(value);
    } else {
        all_.erase(found);
    }
    return true;
}

Result<> ShardRecords::open(Pager& pager, const std::string& shard,
                            const std::optional<std::string>& predecessor) {
    Result<> done = read(pager, shard, true);
    if (done && predecessor) done = read(pager, *predecessor, false);
    if (!done) unsaved_.clear();
    return done;
}

Result<> ShardRecords::read(Pager& pager, const std::string& shard, bool is_own) {
    const std::string prefix = records_of(shard);
    return pager.storage().scan(prefix, [&](std::string_view key, ByteView value) -> Result<> {
        const std::string name(key.substr(prefix.size()));
        if (const std::optional<ByteView> content = unsealed(key, value); !content) {
            pager.report(
                {SaveEvent::Kind::damaged,
                 {},
                 damaged_save("the record " + in_quotes(name) + " cannot be read").message});
        } else if (is_own) {
            all_[name].assign(content->begin(), content->end());
        } else {
            set(name, Bytes(content->begin(), content->end()));
        }
        return {};
    });
}

void ShardRecords::saved(const SaveBatch::Records& records) {
    for (const auto& [key, value] : records) {
        const auto found = unsaved_.find(key);
        if (found != unsaved_.end() && found->second == value) unsaved_.erase(found);
    }
}

Storage::Write record_write(const std::string& shard, const std::string& key,
                            const SharedBytes& value) {
    std::string whole = records_of(shard) + key;
    return value ? sealed(std::move(whole), *value) : Storage::Write{std::move(whole)};
}

}  // namespace karst::detail
