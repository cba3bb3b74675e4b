#include "net/client_side.hpp"

#include <utility>

#include "core/checks.hpp"
#include "edit/apply.hpp"
#include "edit/edit_codec.hpp"
#include "field/chunk_codec.hpp"
#include "ground/complete.hpp"
#include "ground/heightmap_codec.hpp"
#include "net/map_feed.hpp"
#include "volume/plant_codec.hpp"

namespace karst::detail {
namespace {

Error not_from_a_server() {
    return {ErrorCode::corrupt_data, "the server sent a message that is not Karst's"};
}

}  // namespace

Result<> ClientSide::update() {
    replies_.clear();
    messages_.clear();
    for (const Transport::Event& event : transport_.poll()) {
        if (!ended_) receive(event);
    }
    transport_.flush();
    if (ended_) return *ended_;
    return {};
}

Result<RequestId> ClientSide::request(const ToolRequest* tool) {
    if (auto joined = check_joined(); !joined) return joined.error();
    ++last_request_.value;
    ByteWriter out = message(tool != nullptr ? ToServer::use : ToServer::catch_up);
    out.natural(last_request_.value);
    if (tool != nullptr) write_request(out, *tool);
    post(out.bytes());
    requests_[last_request_].repairs = stats_.repairs;
    return last_request_;
}

Result<> ClientSide::send(ByteView bytes) {
    if (auto joined = check_joined(); !joined) return joined;
    const auto packed = game_message<ToServer>(bytes);
    if (!packed) return packed.error();
    post(*packed);
    return {};
}

ClientStats ClientSide::stats() const {
    ClientStats stats = stats_;
    for (const auto& [volume, map] : maps_) stats.map_parts_left += map->parts_left();
    return stats;
}

void ClientSide::receive(const Transport::Event& event) {
    switch (event.kind) {
        case Transport::Event::Kind::connected:
            server_ = event.peer;
            post(message(ToServer::hello).text(protocol_name).natural(protocol_version).bytes());
            break;
        case Transport::Event::Kind::disconnected: ended_ = Error{ErrorCode::io, event.text}; break;
        case Transport::Event::Kind::message:
            if (auto handled = handle(ByteReader(event.bytes)); !handled) {
                ended_ = handled.error();
                transport_.close(server_, ended_->message);
            }
            break;
    }
}

Result<> ClientSide::handle(ByteReader in) {
    const ToClient kind = in.choice(ToClient::heights);
    if (in.failed() || (kind != ToClient::layout && volumes_ == nullptr))
        return not_from_a_server();
    switch (kind) {
        case ToClient::layout: return receive_layout(in);
        case ToClient::edit: return replay_edit(in);
        case ToClient::chunks: return receive_chunks(in);
        case ToClient::plants: return receive_plants(in);
        case ToClient::place: return receive_place(in);
        case ToClient::heights: return receive_heights(in);
        case ToClient::reply: return receive_reply(in);
        case ToClient::game: break;
    }
    const ByteView bytes = in.rest();
    messages_.emplace_back(bytes.begin(), bytes.end());
    return {};
}

Result<> ClientSide::receive_layout(ByteReader& in) {
    const std::uint64_t size = in.natural(max_layout_bytes);
    const ByteView part = in.rest();
    layout_.insert(layout_.end(), part.begin(), part.end());
    if (in.failed() || layout_.size() > size) return not_from_a_server();
    if (layout_.size() < size) return {};

    const auto layout = unpack_layout(std::exchange(layout_, {}));
    const Result<> built = layout ? build(*layout) : layout.error();
    if (built) expect_maps(*layout);
    return built ? built : within("the client cannot build the server's layout", built.error());
}

// The first layout is the world's, and each later one adds to it.
Result<> ClientSide::build(const NumberedLayout& sent) {
    if (volumes_ == nullptr) {
        const Result<Replica> world = make_world_(sent);
        if (!world) return world.error();
        volumes_ = world->volumes;
        roster_ = world->roster;
        post(message(ToServer::ready).bytes());
        return {};
    }
    if (sent.ids.size() != 1 || volumes_->find(sent.ids[0]) != nullptr) return not_from_a_server();
    const Result<VolumeId> added = roster_->add(sent.layout.volumes[0], sent.ids[0]);
    return added ? Result<>{} : added.error();
}

void ClientSide::expect_maps(const NumberedLayout& sent) {
    for (const auto& [id, map] : sent.parted) {
        VolumeState& volume = *volumes_->share(id);
        maps_[id] = std::make_shared<ArrivingHeights>(std::get<Terrain>(volume.def().base),
                                                      volume.def().size, map.columns, map.rows);
        volume.set_heights(maps_[id], map.name);
    }
}

Result<> ClientSide::receive_heights(ByteReader& in) {
    const auto found = maps_.find(read_volume_id(in));
    if (found == maps_.end()) return not_from_a_server();
    ArrivingHeights& heights = *found->second;
    const PartPos last = heights.parts().all().max - 1;
    const PartPos part{static_cast<int>(in.natural(last.x)), 0,
                       static_cast<int>(in.natural(last.z))};
    const Heightmap shape = heights.parts().shape_of(part);
    ByteReader size = in;
    if (std::cmp_not_equal(size.natural(), shape.columns) ||
        std::cmp_not_equal(size.natural(), shape.rows))
        return not_from_a_server();
    Heightmap samples = read_heightmap(in);
    if (!in.done() || heights.has(part) ||
        !check_heights(samples, std::get<Terrain>((*volumes_)[found->first].def().base)))
        return not_from_a_server();
    heights.add(part, std::move(samples));
    volumes_->rebase(found->first, voxels_over((*volumes_)[found->first], heights.parts(), part));
    return {};
}

Result<> ClientSide::receive_place(ByteReader& in) {
    const VolumeState* volume = read_volume(in, *volumes_);
    if (volume == nullptr) return not_from_a_server();
    if (in.at_end()) {
        maps_.erase(volume->id());
        return roster_->dismiss(volume->id(), SavedVolume::State::removed);
    }
    const Transform place = read_place(in);
    const Result<SharedTiles> tiles =
        volume->first_tiles() ? volume->tiled()->with(read_tiles(in)) : SharedTiles{};
    if (!in.done() || !tiles) return not_from_a_server();
    if (*tiles) volumes_->retile(volume->id(), *tiles);
    const bool has_moved =
        place.position != volume->def().position || place.rotation != volume->def().rotation;
    return has_moved ? volumes_->move(volume->id(), place) : Result<>{};
}

Result<> ClientSide::receive_chunks(ByteReader& in) {
    while (!in.at_end()) {
        const ChunkKey key = read_chunk_key(in, *volumes_);
        if (in.failed() || !key.volume) return not_from_a_server();
        auto chunk = read_chunk(in, (*volumes_)[key.volume].palette());
        if (!chunk) return not_from_a_server();
        volumes_->replace(key.volume, key.position, std::move(*chunk));
        ++stats_.chunks_received;
    }
    return {};
}

Result<> ClientSide::receive_plants(ByteReader& in) {
    while (!in.at_end()) {
        const VolumeState* volume = read_volume(in, *volumes_);
        if (volume == nullptr) return not_from_a_server();
        const auto id = read_plant_id(in, *volume);
        if (!id) return not_from_a_server();
        const Listing listing = read_listing(in, *id);
        if (in.failed()) return not_from_a_server();
        volumes_->list_plant(*id, listing);
    }
    return {};
}

Result<> ClientSide::replay_edit(ByteReader& in) {
    const VolumeState* volume = read_volume(in, *volumes_);
    if (volume == nullptr) return not_from_a_server();
    const VoxelEdit edit = read_edit(in, volume->palette());
    const std::uint64_t hash = in.fixed();
    if (!in.done() || voxels_covered(edit, volume->extent()) > VoxelEdit::max_voxels)
        return not_from_a_server();

    const Record record = apply(edit, *volume, volume->palette());
    if (hash_record(record, volume->palette()) == hash) {
        volumes_->commit(volume->id(), record, &edit);
        ++stats_.edits_replayed;
    } else {
        ask_for_repair(volume->id(), parts_read(edit, volume->extent()));
    }
    return {};
}

Result<> ClientSide::receive_reply(ByteReader& in) {
    const RequestId id{static_cast<std::uint32_t>(in.natural(UINT32_MAX))};
    Result<EditResult> result = read_result(in, *volumes_);
    const auto found = requests_.find(id);
    if (!in.done() || found == requests_.end()) return not_from_a_server();
    Request& request = found->second;
    if (!request.result) request.result = std::move(result);
    if (request.repairs != stats_.repairs) {
        // The server answered before it knew of a repair, so ask to hear again once that is sent.
        request.repairs = stats_.repairs;
        post(message(ToServer::catch_up).natural(id.value).bytes());
        return {};
    }
    replies_.push_back({id, std::move(*request.result)});
    requests_.erase(found);
    return {};
}

void ClientSide::ask_for_repair(VolumeId volume, std::span<const ChunkPart> parts) {
    ++stats_.repairs;
    for (std::size_t first = 0; first < parts.size(); first += max_chunks_in_repair) {
        ByteWriter out = message(ToServer::repair);
        const std::size_t count = std::min(max_chunks_in_repair, parts.size() - first);
        for (const ChunkPart& part : parts.subspan(first, count)) {
            write_chunk_key(out, {volume, part.position});
        }
        post(out.bytes());
    }
}

Result<> ClientSide::check_joined() const {
    if (ended_) return *ended_;
    if (volumes_ == nullptr)
        return Error{ErrorCode::not_found, "the server's layout has not come yet"};
    return {};
}

}  // namespace karst::detail
