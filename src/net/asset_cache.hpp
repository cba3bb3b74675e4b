#pragma once

#include <optional>
#include <string>
#include <vector>

#include <karst/storage.hpp>

#include "save/asset.hpp"

namespace karst::detail {

/// What a client keeps of assets from one join to the next. One that fails or is damaged only costs
/// a download.
class AssetCache {
public:
    /// With null it keeps nothing.
    explicit AssetCache(Storage* storage) : storage_(storage) {}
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
    std::vector<Storage::Write> writes_;
    double waited_ = 0;
};

}  // namespace karst::detail
