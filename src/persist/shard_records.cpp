#include "persist/shard_records.hpp"

namespace karst::detail {
namespace {

// No shard has so long a name, so a scan of one shard's other records finds no paged one.
std::string records_of(const std::string& shard, bool is_paged) {
    return record_prefix +
           text_in(ByteWriter().natural(shard.size() + (is_paged ? 256 : 0)).bytes()) + shard;
}

}  // namespace

bool ShardRecords::set(const std::string& key, std::optional<Bytes> value) {
    const auto found = all_.find(key);
    if (found != all_.end() ? value == found->second : !value) return false;
    if (is_durable_) unsaved_[key] = value ? std::make_shared<const Lazy<Bytes>>(*value) : nullptr;
    if (value) {
        all_[key] = *std::move(value);
    } else {
        all_.erase(found);
    }
    return true;
}

void ShardRecords::write(const std::string& key, LazyBytes value) {
    all_.erase(key);
    if (is_durable_) unsaved_[key] = std::move(value);
}

Result<> ShardRecords::open(Pager& pager, const std::string& shard,
                            const std::optional<std::string>& predecessor) {
    Result<> done = read(pager, shard, true, false);
    for (const bool is_paged : {false, true}) {
        if (done && predecessor) done = read(pager, *predecessor, false, is_paged);
    }
    if (!done) unsaved_.clear();
    return done;
}

Result<> ShardRecords::read(Pager& pager, const std::string& shard, bool is_own, bool is_paged) {
    const std::string prefix = records_of(shard, is_paged);
    return pager.storage().scan(prefix, [&](std::string_view key, ByteView value) -> Result<> {
        const std::string name(key.substr(prefix.size()));
        if (const std::optional<ByteView> content = unsealed(key, value); !content) {
            pager.report(
                {SaveEvent::Kind::damaged,
                 {},
                 damaged_save("the record " + in_quotes(name) + " cannot be read").message});
        } else if (is_own) {
            all_[name].assign(content->begin(), content->end());
        } else if (is_paged) {
            write(name,
                  std::make_shared<const Lazy<Bytes>>(Bytes(content->begin(), content->end())));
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

std::string record_key(const std::string& shard, const std::string& key) {
    return records_of(shard, key.starts_with(paged_prefix)) + key;
}

Storage::Write record_write(const std::string& shard, const std::string& key,
                            const LazyBytes& value) {
    std::string whole = record_key(shard, key);
    return value ? sealed(std::move(whole), value->get()) : Storage::Write{std::move(whole)};
}

}  // namespace karst::detail
