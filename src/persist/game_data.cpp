#include "persist/game_data.hpp"

#include "core/hash.hpp"

namespace karst::detail {
namespace {

constexpr std::size_t max_data_bytes = 256'000'000;

/// A damaged mark is nobody's.
bool is_of_another(const std::string& key, const std::optional<Bytes>& mark,
                   const std::string& shard) {
    const std::optional<ByteView> content = mark ? unsealed(key, *mark) : std::nullopt;
    return content && ByteReader(*content).text() != shard;
}

}  // namespace

Result<> GameData::set(std::string_view key, std::optional<Bytes> value) {
    if (auto checked = Checks().name("the key", key).result(); !checked) return checked;
    if (value && value->size() > max_data_bytes) {
        return Error{ErrorCode::too_large, "the value has " + std::to_string(value->size()) +
                                               " bytes; the limit is " +
                                               std::to_string(max_data_bytes)};
    }
    const auto seen = seen_.find(key);
    unsaved_[std::string(key)] = {
        value ? std::make_shared<const Bytes>(*std::move(value)) : nullptr,
        seen != seen_.end() ? seen->second : Bytes{}};
    return {};
}

Result<std::optional<Bytes>> GameData::get(std::string_view key) const {
    if (auto checked = Checks().name("the key", key).result(); !checked) return checked.error();
    if (const auto found = unsaved_.find(key); found != unsaved_.end())
        return found->second.bytes ? std::optional(*found->second.bytes) : std::nullopt;
    const std::string name(key);
    // The mark comes first: a write between the two reads then shows as a conflict.
    const auto mark = shard_.empty() ? std::optional<Bytes>() : storage_.get(writer_prefix + name);
    if (!mark) return mark.error();
    auto value = read_sealed(storage_, game_prefix + name);
    if (value && is_of_another(writer_prefix + name, *mark, shard_)) seen_[name] = **mark;
    return value;
}

void GameData::saved(const SaveBatch::Data& data) {
    for (const auto& [key, value] : data) {
        const auto found = unsaved_.find(key);
        if (found == unsaved_.end() || found->second.bytes != value.bytes) continue;
        unsaved_.erase(found);
        seen_.erase(key);
    }
}

SaveBatch::Value GameData::take(const std::string& key) {
    seen_.erase(key);
    auto node = unsaved_.extract(key);
    return node ? std::move(node.mapped()) : SaveBatch::Value{};
}

Result<DataCommit> plan_data(Storage& storage, const SaveStamp& mark, const SaveBatch::Data& data) {
    DataCommit plan;
    for (const auto& [key, value] : data) {
        if (!mark.shard.empty()) {
            std::string mark_key = writer_prefix + key;
            Result<std::optional<Bytes>> last = storage.get(mark_key);
            if (!last) return last.error();
            if (is_of_another(mark_key, *last, mark.shard) && **last != value.seen) {
                plan.conflicts.push_back(key);
                continue;
            }
            plan.conditions.push_back({std::move(mark_key), *std::move(last)});
            plan.writes.push_back(writer_write(key, mark, value.bytes));
        }
        plan.writes.push_back(data_write(key, value.bytes));
    }
    return plan;
}

Storage::Write data_write(const std::string& key, const SharedBytes& value) {
    return value ? sealed(game_prefix + key, *value) : Storage::Write{game_prefix + key};
}

Storage::Write writer_write(const std::string& key, const SaveStamp& mark,
                            const SharedBytes& value) {
    return sealed(writer_prefix + key,
                  ByteWriter().text(mark.shard).fixed(value ? hash_bytes(*value) : 0).take());
}

}  // namespace karst::detail
