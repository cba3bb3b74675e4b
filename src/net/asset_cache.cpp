#include "net/asset_cache.hpp"

#include "core/hash.hpp"
#include "save/format.hpp"

namespace karst::detail {
namespace {

constexpr double write_interval = 5;

std::string part_prefix(const std::string& server, const std::string& map) {
    return "part/" + std::to_string(hash_bytes(ByteWriter().text(server).text(map).bytes())) + '/';
}

}  // namespace

std::optional<Asset> AssetCache::find(const std::string& name) {
    if (!is_on() || name.size() > 64) return {};
    write();
    const std::string key = asset_prefix + name;
    const Result<std::optional<Bytes>> value = storage_->get(key);
    const std::optional<ByteView> content = value && *value ? unsealed(key, **value) : std::nullopt;
    if (!content) return {};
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
    write();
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
    if (writes_.empty()) return;
    waited_ += seconds;
    if (waited_ > write_interval) write();
}

void AssetCache::write() {
    waited_ = 0;
    if (!writes_.empty()) static_cast<void>(storage_->commit(std::exchange(writes_, {}), {}));
}

}  // namespace karst::detail
