#pragma once

#include <optional>
#include <string>
#include <vector>

#include <karst/storage.hpp>

#include "save/asset.hpp"

namespace karst::detail {

/// What a client keeps of assets from one join to the next. One that fails or is damaged only costs
/// a download. An *entry* is an asset, or all parts of one server's heightmap; past the cap, those
/// that were used longest ago go.
class AssetCache {
public:
    /// With null it keeps nothing.
    AssetCache(Storage* storage, std::int64_t max_bytes)
        : storage_(storage),
          max_bytes_(max_bytes > 0 ? static_cast<std::uint64_t>(max_bytes) : 0) {}
    AssetCache(const AssetCache&) = delete;
    AssetCache& operator=(const AssetCache&) = delete;
    ~AssetCache() { write(); }

    bool is_on() const { return storage_ != nullptr; }

    std::optional<Asset> find(const std::string& name);
    void keep(const std::string& name, ByteView encoded);

    /// A part cannot be checked against the name of its map, so each server has parts of its own.
    void for_each_part(const std::string& server, const std::string& map,
                       const std::function<void(ByteView)>& visit);
    void keep_part(const std::string& server, const std::string& map, std::size_t index,
                   ByteView encoded);

    /// Writes now and then, since a commit waits for the disk.
    void pass(double seconds);

private:
    void write();

    Storage* storage_;
    std::uint64_t max_bytes_;
    std::vector<Storage::Write> writes_;
    std::vector<std::string> used_;  ///< Entries that were read since the last write.
    double waited_ = 0;
};

}  // namespace karst::detail
