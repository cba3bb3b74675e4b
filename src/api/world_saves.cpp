#include <karst/world.hpp>

#include "api/world_parts.hpp"
#include "persist/pack.hpp"

namespace karst {
namespace {

Error no_storage() { return {ErrorCode::not_found, "the world has no storage to save to"}; }

}  // namespace

Result<> World::save() { return parts_->saver.is_durable() ? parts_->saver.save() : no_storage(); }

Result<SaveId> World::save_in_background() {
    if (!parts_->saver.is_durable()) return no_storage();
    return parts_->saver.save_soon();
}

Result<> World::set_data(std::string_view key, std::optional<Bytes> value) {
    return parts_->as_authority([&] { return parts_->saver.set_data(key, std::move(value)); });
}

Result<std::optional<Bytes>> World::data(std::string_view key) const {
    return parts_->saver.data(key);
}

Result<Bytes> World::export_edits(VolumeId volume, TileId tile) const {
    if (auto found = parts_->volumes.require(volume); !found) return found.error();
    return parts_->read([&] { return detail::write_edits(parts_->volumes[volume], tile); });
}

Task<Bytes> World::export_edits_task(VolumeId volume, TileId tile) const {
    const Result<> found = parts_->volumes.require(volume);
    return detail::as_task<Bytes>(found ? detail::write_edits_task(parts_->volumes[volume], tile)
                                        : Result<Task<Bytes>>(found.error()));
}

Bytes join_edits(std::span<const Bytes> parts) { return detail::write_joined(parts); }

Result<EditResult> World::import_edits(VolumeId volume, ByteView edits) {
    return parts_->as_authority([&]() -> Result<EditResult> {
        if (auto found = parts_->volumes.require(volume); !found) return found.error();
        const Result<detail::VolumeEdits> read = detail::read_edits(edits, parts_->volumes[volume]);
        if (!read) return read.error();
        return parts_->editor.overwrite(volume, *read);
    });
}

Result<Bytes> World::bake(const BakeOptions& options) const {
    if (parts_->is_replica)
        return Error{ErrorCode::not_authority,
                     "a client may lack some of the ground; bake on the server"};
    std::vector<VolumeId> ids;
    for (const detail::VolumeState& volume : parts_->volumes.all()) {
        if (parts_->interiors.find(volume.id()) == nullptr && !volume.traits().has_parent)
            ids.push_back(volume.id());
    }
    return parts_->read([&] {
        return detail::write_pack(parts_->volumes, ids, parts_->interiors.types(),
                                  parts_->regions.all(), parts_->water.def(), options);
    });
}

}  // namespace karst
