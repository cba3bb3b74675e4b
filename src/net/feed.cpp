#include "net/feed.hpp"

#include "field/chunk_codec.hpp"
#include "save/catalogue.hpp"
#include "volume/plant_codec.hpp"

namespace karst::detail {
namespace {

/// Chunks wait while this much is on its way, so that live edits are not far behind them.
constexpr std::size_t chunk_window = 64 * 1024;
/// Past this, edits become stale chunks: a slow client then costs a key for each chunk, not a
/// message for each edit.
constexpr std::size_t edit_window = 256 * 1024;
/// Bounds the time that one update spends encoding for one client.
constexpr std::uint64_t max_chunks_in_update = 128;
constexpr std::size_t bytes_in_message = 4096;
constexpr int max_parts_in_update = 16;
/// Metres around the player within which a reply waits for a heightmap.
constexpr double map_reach = 100;

}  // namespace

Result<> Feed::mark_edits(const VolumeState& volume) {
    for (const ChunkPos position : volume.chunks().positions())
        chunks_.add({volume.id(), position});
    for (const auto& listed : volume.plants().all()) plants_.add(listed.first);
    return volumes_.pager().status();
}

void Feed::mark_stale(VolumeId volume) {
    places_.add(volume);
    if (volumes_.find(volume) == nullptr) maps_.erase(volume);
}

bool Feed::send_edit(ByteView command, VolumeId volume, const std::vector<ChunkPart>& reads) {
    const auto is_stale = [&](const ChunkPart& part) {
        return chunks_.contains({volume, part.position}) || lacking_part({volume, part.position});
    };
    const bool has_volume =
        known_.contains(volume) && parcel_.is_sent() && !places_.contains(volume);
    if (!has_volume || queued() > edit_window || std::ranges::any_of(reads, is_stale)) return false;
    transport_.send(peer_, Channel::live, command);
    return true;
}

void Feed::reply(RequestId request, const Result<EditResult>& result) {
    ByteWriter out = message(ToClient::reply);
    write_result(out.natural(request.value), result);
    replies_.push_back({chunks_.added(), plants_.added(), out.take()});
}

std::int64_t Feed::send_backlog(std::optional<WorldPos> player) {
    while (!has_volumes() && queued() < chunk_window) send_volume();
    if (!has_volumes()) return 0;
    parts_allowed_ = max_parts_in_update;
    if (!send_maps(player, map_reach)) return 0;
    const std::uint64_t before = chunks_.taken();
    while (!plants_.empty() && queued() < chunk_window) send_plants();
    while (!chunks_.empty() && queued() < chunk_window &&
           chunks_.taken() - before < max_chunks_in_update && volumes_.pager().status()) {
        const std::optional<PartPos> part = lacking_part(chunks_.next());
        if (part && parts_allowed_ == 0) break;
        if (part) send_part(chunks_.next().volume, *part);
        if (!part) send_chunks();
    }
    send_due_replies();
    send_maps(player, 4 * max_coordinate);
    return static_cast<std::int64_t>(chunks_.taken() - before);
}

void Feed::send_volume() {
    if (!parcel_.is_sent()) return transport_.send(peer_, Channel::live, parcel_.next_message());
    const VolumeId id = places_.take();
    const VolumeState* volume = volumes_.find(id);
    if (volume != nullptr && known_.insert(id).second) {
        parcel_ = layouts_.of({id});
        begin_map(id);
        return;
    }
    if (volume == nullptr && known_.erase(id) == 0) return;
    ByteWriter out = message(ToClient::place);
    out.natural(id.value);
    if (volume != nullptr) write_place(out, {volume->def().position, volume->def().rotation});
    if (volume != nullptr && volume->first_tiles()) write_tiles(out, volume->tiled()->tiles());
    transport_.send(peer_, Channel::live, out.bytes());
}

void Feed::begin_map(VolumeId volume) {
    const VolumeState* state = volumes_.find(volume);
    const Heightmap* map = state != nullptr ? parted_map_of(*state) : nullptr;
    if (map != nullptr) maps_.try_emplace(volume, *state, *map);
}

bool Feed::send_maps(std::optional<WorldPos> player, double metres) {
    for (auto& [id, map] : maps_) {
        while (const auto part =
                   map.lacking_near(player.value_or(volumes_[id].def().position), metres)) {
            if (parts_allowed_ == 0 || queued() >= chunk_window) return false;
            send_part(id, *part);
        }
    }
    return true;
}

std::optional<PartPos> Feed::lacking_part(const ChunkKey& key) const {
    const auto found = maps_.find(key.volume);
    return found != maps_.end() ? found->second.lacking_under(voxels_of(key.position))
                                : std::nullopt;
}

void Feed::send_part(VolumeId volume, PartPos part) {
    --parts_allowed_;
    transport_.send(peer_, Channel::live, maps_.at(volume).message_of(part));
}

void Feed::send_chunks() {
    ByteWriter out = message(ToClient::chunks);
    for (int i = 0; i < 32 && !chunks_.empty() && out.bytes().size() < bytes_in_message; ++i) {
        const ChunkKey key = chunks_.next();
        if (lacking_part(key)) break;
        if (const VolumeState* volume = volumes_.find(key.volume)) {
            const ChunkRef chunk = volume->chunk(key.position);
            if (!volumes_.pager().status()) break;
            write_chunk_key(out, key);
            write_chunk(out, *chunk, volume->palette());
        }
        chunks_.take();
    }
    if (out.bytes().size() > 1) transport_.send(peer_, Channel::live, out.bytes());
}

void Feed::send_plants() {
    ByteWriter out = message(ToClient::plants);
    while (!plants_.empty() && out.bytes().size() < bytes_in_message) {
        const PlantId id = plants_.take();
        const VolumeState* volume = volumes_.find(id.volume);
        if (volume == nullptr) continue;
        write_plant_id(out.natural(id.volume.value), id, *volume);
        write_listing(out, volume->plants().find(id));
    }
    transport_.send(peer_, Channel::live, out.bytes());
}

void Feed::send_due_replies() {
    while (!replies_.empty() && replies_.front().after_chunks <= chunks_.taken() &&
           replies_.front().after_plants <= plants_.taken() && queued() <= edit_window) {
        transport_.send(peer_, Channel::live, replies_.front().bytes);
        replies_.pop_front();
    }
}

}  // namespace karst::detail
