#include "net/asset_cache.hpp"

#include <algorithm>
#include <map>

#include "core/hash.hpp"
#include "save/format.hpp"

namespace karst::detail {
namespace {

constexpr double write_interval = 5;
/// So that the index stays small, however small the assets are.
constexpr std::size_t max_cache_entries = 16'384;
const std::string cache_index_key = "index";
const std::string parts_prefix = "part/";

std::string part_prefix(const std::string& server, const std::string& map) {
    return parts_prefix + std::to_string(hash_bytes(ByteWriter().text(server).text(map).bytes())) +
           '/';
}

/// An asset's key, or the prefix of a part's.
std::string entry_of(std::string_view key) {
    return std::string(key.starts_with(parts_prefix) ? key.substr(0, key.rfind('/') + 1) : key);
}

/// The size of each entry, and the order in which they were used.
class CacheIndex {
public:
    /// One that is missing or damaged is made anew from the keys.
    static Result<CacheIndex> read(Storage& storage) {
        const Result<std::optional<Bytes>> value = storage.get(cache_index_key);
        if (!value) return value.error();
        CacheIndex index;
        if (const auto content = *value ? unsealed(cache_index_key, **value) : std::nullopt) {
            for (ByteReader in(*content); !in.at_end() && !in.failed();) {
                Entry& entry = index.use(in.text());
                entry.bytes = in.natural();
            }
            return index;
        }
        for (const std::string& prefix : {asset_prefix, parts_prefix}) {
            const Result<> scanned = storage.scan(prefix, [&](std::string_view key, ByteView blob) {
                index.add(key, blob.size());
                return Result<>{};
            });
            if (!scanned) return scanned.error();
        }
        return index;
    }

    void note_use(const std::string& entry) {
        if (entries_.contains(entry)) use(entry);
    }

    void add(std::string_view key, std::size_t value_bytes) {
        Entry& entry = use(entry_of(key));
        entry.bytes = (key.starts_with(parts_prefix) ? entry.bytes : 0) + key.size() + value_bytes;
    }

    /// The size of the entry that the key belongs to, less what writing it would replace.
    std::uint64_t bytes_beside(std::string_view key) const {
        const auto found = entries_.find(entry_of(key));
        return key.starts_with(parts_prefix) && found != entries_.end() ? found->second.bytes : 0;
    }

    /// Gives those that it has dropped.
    std::vector<std::string> shrink_to(std::uint64_t max_bytes) {
        std::uint64_t bytes = 0;
        for (const auto& [name, entry] : entries_) bytes += entry.bytes;
        std::vector<std::string> dropped;
        for (const auto& [turn, name] : by_age()) {
            if (bytes <= max_bytes && entries_.size() <= max_cache_entries) break;
            bytes -= entries_.extract(name).mapped().bytes;
            dropped.push_back(name);
        }
        return dropped;
    }

    Storage::Write to_write() const {
        ByteWriter out;
        for (const auto& [turn, name] : by_age()) out.text(name).natural(entries_.at(name).bytes);
        return sealed(cache_index_key, out.take());
    }

private:
    struct Entry {
        std::uint64_t bytes = 0, turn = 0;
    };

    Entry& use(const std::string& name) {
        Entry& entry = entries_[name];
        entry.turn = ++turns_;
        return entry;
    }

    std::map<std::uint64_t, std::string> by_age() const {
        std::map<std::uint64_t, std::string> names;
        for (const auto& [name, entry] : entries_) names.emplace(entry.turn, name);
        return names;
    }

    std::map<std::string, Entry> entries_;
    std::uint64_t turns_ = 0;
};

}  // namespace

std::optional<Asset> AssetCache::find(const std::string& name) {
    if (!is_on() || name.size() > 64) return {};
    if (!writes_.empty()) write();
    const std::string key = asset_prefix + name;
    const Result<std::optional<Bytes>> value = storage_->get(key);
    const std::optional<ByteView> content = value && *value ? unsealed(key, **value) : std::nullopt;
    if (!content) return {};
    used_.push_back(key);
    ByteReader in(*content);
    Asset asset = read_asset(in);
    return in.done() ? std::optional(std::move(asset)) : std::nullopt;
}

void AssetCache::keep(const std::string& name, ByteView encoded) {
    if (is_on()) writes_.push_back(sealed(asset_prefix + name, {encoded.begin(), encoded.end()}));
}

void AssetCache::for_each_part(const std::string& server, const std::string& map,
                               const std::function<void(ByteView)>& visit) {
    if (!is_on()) return;
    if (!writes_.empty()) write();
    used_.push_back(part_prefix(server, map));
    static_cast<void>(
        storage_->scan(part_prefix(server, map), [&](std::string_view key, ByteView value) {
            if (const std::optional<ByteView> content = unsealed(key, value)) visit(*content);
            return Result<>{};
        }));
}

void AssetCache::keep_part(const std::string& server, const std::string& map, std::size_t index,
                           ByteView encoded) {
    if (is_on())
        writes_.push_back(sealed(part_prefix(server, map) + std::to_string(index),
                                 {encoded.begin(), encoded.end()}));
}

void AssetCache::pass(double seconds) {
    if (writes_.empty() && used_.empty()) return;
    waited_ += seconds;
    if (waited_ > write_interval) write();
}

void AssetCache::write() {
    waited_ = 0;
    if (writes_.empty() && used_.empty()) return;
    std::vector<Storage::Write> writes = std::exchange(writes_, {});
    const std::vector<std::string> used = std::exchange(used_, {});
    // Read each time, since several clients may share the storage.
    Result<CacheIndex> index = CacheIndex::read(*storage_);
    if (!index) return;
    for (const std::string& entry : used) index->note_use(entry);
    std::vector<Storage::Write> kept;
    for (Storage::Write& write : writes) {
        // What could never fit must not push the rest out.
        if (index->bytes_beside(write.key) + write.key.size() + write.value->size() > max_bytes_)
            continue;
        index->add(write.key, write.value->size());
        kept.push_back(std::move(write));
    }
    for (const std::string& entry : index->shrink_to(max_bytes_)) {
        std::erase_if(kept, [&](const Storage::Write& it) { return entry_of(it.key) == entry; });
        const Result<> listed = storage_->scan(entry, [&](std::string_view key, ByteView) {
            if (entry_of(key) == entry) kept.push_back({std::string(key), std::nullopt});
            return Result<>{};
        });
        if (!listed) return;
    }
    kept.push_back(index->to_write());
    static_cast<void>(storage_->commit(kept, {}));
}

}  // namespace karst::detail
