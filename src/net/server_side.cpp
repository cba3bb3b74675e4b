#include "net/server_side.hpp"

#include "edit/edit_codec.hpp"

namespace karst::detail {
namespace {

constexpr std::size_t layout_window = 1024 * 1024;
// What one client may make the server hold.
constexpr std::size_t max_inbox = 1024;
constexpr std::size_t max_waiting_replies = 4096;
constexpr std::size_t max_stale_in_repair = 1 << 20;
constexpr std::size_t max_queued_bytes = 16 * 1024 * 1024;

/// The cause may name the database, which is not for a player to see.
const std::string storage_away = "the server cannot read its save; try again later";

Error fault(const std::string& reason) { return {ErrorCode::corrupt_data, reason}; }
Error malformed() { return fault("the client sent a message that is not Karst's"); }

bool is_kind(const Bytes& bytes, ToServer kind) {
    return !bytes.empty() && bytes[0] == static_cast<std::byte>(kind);
}

Result<> check_hello(ByteReader& in) {
    if (in.text() != protocol_name) return malformed();
    const std::uint64_t version = in.natural();
    if (version == protocol_version) return {};
    return fault("the server speaks protocol " + std::to_string(protocol_version) +
                 ", and the client " + std::to_string(version));
}

}  // namespace

ServerSide::ServerSide(VolumeSet& volumes, Transport& transport, DiggerSource make_digger)
    : ChangeListener(volumes),
      transport_(transport),
      make_digger_(std::move(make_digger)),
      layouts_(volumes) {}

void ServerSide::update() {
    events_.clear();
    volumes().pager().begin_attempt();
    for (Transport::Event& event : transport_.poll()) receive(std::move(event));
    for (auto& [id, peer] : peers_) read_inbox(id, peer);
    for (auto& [id, peer] : peers_) {
        if (peer.stage == Peer::Stage::loading) send_layout(id, peer);
        if (!peer.feed || std::exchange(peer.is_new, false)) continue;
        const std::optional<Capsule> body = peer.digger->body();
        stats_.chunks_sent +=
            peer.feed->send_backlog(body ? std::optional(body->from) : std::nullopt);
    }
    transport_.flush();
}

Digger* ServerSide::digger(PeerId id) {
    const auto found = peers_.find(id);
    return found != peers_.end() && found->second.digger ? &*found->second.digger : nullptr;
}

Result<> ServerSide::send(PeerId id, ByteView bytes) {
    const auto packed = game_message<ToClient>(bytes);
    if (!packed) return packed.error();
    const auto found = peers_.find(id);
    if (found == peers_.end() || found->second.stage != Peer::Stage::joined) {
        return Error{ErrorCode::not_found, "there is no player " + std::to_string(id.value)};
    }
    if (transport_.queued_bytes(id, Channel::live) > max_queued_bytes) {
        const Error error{ErrorCode::io, "the client is more than 16 MB behind"};
        drop(id, found->second, error.message);
        return error;
    }
    transport_.send(id, Channel::live, *packed);
    return {};
}

ServerStats ServerSide::stats() const {
    ServerStats stats = stats_;
    stats.clients = std::ranges::count_if(
        peers_, [](const auto& peer) { return peer.second.stage == Peer::Stage::joined; });
    return stats;
}

void ServerSide::changed(const VolumeState& volume, const Record& record, const VoxelEdit* edit) {
    if (peers_.empty()) return;
    ByteWriter command = message(ToClient::edit);
    std::vector<ChunkPart> reads;
    const bool as_command = edit != nullptr && can_write(*edit);
    if (as_command) {
        write_edit(command.natural(volume.id().value), *edit);
        command.fixed(hash_record(record, volume.palette()));
        reads = parts_read(*edit, volume.extent());
    }
    for (auto& [id, peer] : peers_) {
        if (!peer.feed) continue;
        if (as_command && peer.feed->send_edit(command.bytes(), volume.id(), reads)) {
            ++stats_.edits_sent;
            continue;
        }
        for (const ChunkChange& change : record)
            peer.feed->mark_stale(ChunkKey{volume.id(), change.position});
    }
}

void ServerSide::listed(const PlantId& plant) {
    for (auto& [id, peer] : peers_) {
        if (peer.feed) peer.feed->mark_stale(plant);
    }
}

void ServerSide::rebased(const VolumeState& volume, const VoxelBox& /*box*/) {
    mark_stale(volume.id());
}

void ServerSide::mark_stale(VolumeId volume) {
    layouts_.clear();
    for (auto& [id, peer] : peers_) {
        if (peer.stage == Peer::Stage::loading) peer.placed.insert(volume);
        if (peer.feed) peer.feed->mark_stale(volume);
    }
}

void ServerSide::placed(const VolumeState& volume, VolumeEvent::Kind how) {
    mark_stale(volume.id());
    for (auto& [id, peer] : peers_) {
        if (!peer.feed || how != VolumeEvent::Kind::added) continue;
        if (auto marked = peer.feed->mark_edits(volume); !marked) drop(id, peer, storage_away);
    }
}

void ServerSide::receive(Transport::Event event) {
    if (event.kind == Transport::Event::Kind::connected) {
        peers_[event.peer].identity = std::move(event.text);
        return;
    }
    const auto found = peers_.find(event.peer);
    if (found == peers_.end()) return;
    Peer& peer = found->second;
    if (event.kind == Transport::Event::Kind::disconnected) {
        if (peer.digger) events_.push_back({ServerEvent::Kind::left, event.peer, {}, event.text});
        peers_.erase(found);
    } else if (peer.inbox.size() >= max_inbox) {
        drop(event.peer, peer, "the client sent more than 1024 messages at once");
    } else if (peer.stage != Peer::Stage::dropped) {
        peer.inbox.push_back(std::move(event.bytes));
    }
}

void ServerSide::read_inbox(PeerId id, Peer& peer) {
    // A request waits for the next update behind anything that the game has yet to see, such as the
    // player's place.
    const std::size_t events_before = events_.size();
    while (!peer.inbox.empty()) {
        if (is_kind(peer.inbox.front(), ToServer::use) && events_.size() > events_before) return;
        const Bytes bytes = std::move(peer.inbox.front());
        peer.inbox.pop_front();
        if (auto handled = handle(id, peer, ByteReader(bytes)); !handled) {
            drop(id, peer, handled.error().message);
        }
    }
}

Result<> ServerSide::handle(PeerId id, Peer& peer, ByteReader in) {
    const ToServer kind = in.choice(ToServer::game);
    if (peer.stage == Peer::Stage::joined) return handle_joined(id, peer, kind, in);
    if (peer.stage == Peer::Stage::connected && kind == ToServer::hello) {
        peer.stage = Peer::Stage::loading;
        for (const VolumeState& volume : volumes().all()) peer.known.push_back(volume.id());
        peer.layout = layouts_.of(peer.known);
        return check_hello(in);
    }
    const bool has_layout = peer.stage == Peer::Stage::loading && peer.layout.is_sent();
    if (kind != ToServer::ready || !has_layout || !in.done()) return malformed();
    return welcome(id, peer);
}

Result<> ServerSide::welcome(PeerId id, Peer& peer) {
    peer.layout = {};
    Feed& feed =
        peer.feed.emplace(volumes(), layouts_, std::exchange(peer.known, {}), transport_, id);
    for (const VolumeId volume : std::exchange(peer.placed, {})) feed.mark_stale(volume);
    for (const VolumeState& volume : volumes().all()) {
        if (!feed.mark_edits(volume)) return Error{ErrorCode::io, storage_away};
    }
    peer.stage = Peer::Stage::joined;
    peer.digger = make_digger_(peer.identity);
    events_.push_back({ServerEvent::Kind::joined, id, {}, peer.identity});
    return {};
}

Result<> ServerSide::handle_joined(PeerId id, Peer& peer, ToServer kind, ByteReader& in) {
    if (kind == ToServer::game) {
        const ByteView bytes = in.rest();
        events_.push_back({ServerEvent::Kind::message, id, {bytes.begin(), bytes.end()}, {}});
        return {};
    }
    if (kind == ToServer::repair) {
        while (!in.at_end()) {
            const ChunkKey key = read_chunk_key(in, volumes());
            if (in.failed()) return malformed();
            if (key.volume) peer.feed->mark_stale(key);
        }
        if (peer.feed->stale_chunks() <= max_stale_in_repair) return {};
        return fault("the client asks for more than a million chunks");
    }
    if (kind != ToServer::use && kind != ToServer::catch_up) return malformed();
    if (peer.feed->waiting_replies() >= max_waiting_replies) {
        return fault("the client has more than 4096 requests waiting");
    }
    const RequestId request{static_cast<std::uint32_t>(in.natural(UINT32_MAX))};
    const auto tool = kind == ToServer::use ? std::optional(read_request(in)) : std::nullopt;
    if (!in.done()) return malformed();
    peer.feed->reply(request, tool ? peer.digger->use(*tool) : EditResult{});
    return {};
}

void ServerSide::send_layout(PeerId id, Peer& peer) {
    while (!peer.layout.is_sent() && transport_.queued_bytes(id, Channel::bulk) < layout_window) {
        transport_.send(id, Channel::bulk, peer.layout.next_message());
    }
}

void ServerSide::drop(PeerId id, Peer& peer, const std::string& reason) {
    peer.stage = Peer::Stage::dropped;
    peer.inbox.clear();
    peer.feed.reset();
    transport_.close(id, reason);
}

}  // namespace karst::detail
