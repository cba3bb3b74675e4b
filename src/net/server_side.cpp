#include "net/server_side.hpp"

#include <algorithm>
#include <cmath>

#include "core/checks.hpp"
#include "field/chunk_codec.hpp"
#include "net/rules_codec.hpp"

namespace karst::detail {
namespace {

// What one client may make the server hold.
constexpr double burst_seconds = 5;
constexpr double hello_seconds = 60;
constexpr std::size_t max_inbox = 1024;
constexpr std::size_t max_waiting_replies = 1024;
constexpr std::size_t max_queued_bytes = 16 << 20;

/// The share of an update's seconds that goes on all clients' catching up, and its bounds.
constexpr double backlog_share = 0.12;
constexpr double least_backlog_seconds = 0.001, most_backlog_seconds = 0.004;
/// Metres around a player who is teleported that the reply waits for.
constexpr double arrival_distance = 40;

Error fault(const std::string& reason) { return {ErrorCode::not_allowed, reason}; }
Error malformed() { return fault("the client sent a message that is not Karst's"); }

Bytes rules_message(const Digger& digger) {
    ByteWriter out = message(ToClient::rules);
    write_rules(out.real(digger.supply()), digger.def());
    return out.take();
}

bool is_kind(const Bytes& bytes, ToServer kind) {
    return !bytes.empty() && bytes[0] == static_cast<std::byte>(kind);
}

}  // namespace

Result<> check(const ServerDef& def) {
    return Checks()
        .range("max_players", def.max_players, 1, 1e6)
        .length("volume_distance", def.volume_distance)
        .length("detail_distance", def.detail_distance)
        .range("bytes_per_second", def.bytes_per_second, 1000, 1e12)
        .range("origin_tolerance", def.origin_tolerance, 0, 1000, "m")
        .range("rewind", def.rewind, 0, 60, "s")
        .range("messages_per_second", def.messages_per_second, 10, 1e9)
        .result();
}

ServerSide::Player::Player(ServerSide& server, PeerId id, const std::string& owner)
    : digger(server.rules_.make_digger(owner)),
      outlet(server.transport_, id, server.def_.bytes_per_second, server.stats_),
      feed(server.volumes(), outlet, server.stock_, server.def_,
           [&interiors = server.rules_.interiors, owner](VolumeId volume) {
               const Interiors::Home* home = interiors.find(volume);
               return home != nullptr ? std::optional(home->owner == owner) : std::nullopt;
           }),
      referee(digger.author(), server.rules_.diggers, server.past_, server.def_) {}

ServerSide::ServerSide(VolumeSet& volumes, Rules rules, Transport& transport, ServerDef def)
    : ChangeListener(volumes),
      rules_(std::move(rules)),
      transport_(transport),
      def_(std::move(def)),
      past_(volumes, def_.rewind) {}

void ServerSide::update(double seconds) {
    events_.clear();
    send_cues();
    if (!(seconds > 0 && std::isfinite(seconds))) seconds = 0;
    past_.advance_to(time_ += seconds);
    for (auto& [id, peer] : peers_) {
        peer.messages_owed = std::max(0.0, peer.messages_owed - seconds * def_.messages_per_second);
        if (peer.player) peer.player->outlet.pass(seconds);
        if (!peer.player && time_ - peer.since > hello_seconds)
            drop(id, peer, {ErrorCode::io, "the client did not say hello"});
    }
    for (Transport::Event& event : transport_.poll()) receive(std::move(event));
    for (auto& [id, peer] : peers_) read_inbox(id, peer);
    mark_stale(far_changes_.take(seconds));
    send_backlogs(seconds);
    transport_.flush();
}

Digger* ServerSide::digger(PeerId id) {
    const auto found = peers_.find(id);
    return found != peers_.end() && found->second.player ? &found->second.player->digger : nullptr;
}

Result<> ServerSide::send(PeerId id, ByteView bytes, Delivery delivery) {
    const Result<Bytes> packed = game_message<ToClient>(bytes, delivery, transport_);
    const Result<Peer*> peer = packed ? find_player(id) : packed.error();
    if (!peer) return peer.error();
    Outlet& outlet = (*peer)->player->outlet;
    delivery == Delivery::reliable ? outlet.live(*packed) : outlet.unreliable(*packed);
    return {};
}

Result<> ServerSide::kick(PeerId id, std::string_view reason) {
    const Result<Peer*> peer = find_player(id);
    if (!peer) return peer.error();
    drop(id, **peer, fault(std::string(reason)));
    return {};
}

ServerStats ServerSide::stats() const {
    ServerStats stats = stats_;
    stats.clients = std::ranges::count_if(
        peers_, [](const auto& it) { return it.second.player && !it.second.is_dropped; });
    return stats;
}

void ServerSide::changed(const VolumeState& volume, const Record& record, const VoxelEdit* edit) {
    if (peers_.empty()) return stock_.forget_chunks();
    for (const ChunkChange& change : record) stock_.forget(volume.id(), {0, change.position});
    std::optional<Cue> cue;
    if (!cues_.empty() && edit != nullptr && goes_with(cues_.back(), *edit, volume)) {
        cue = cues_.back();
        cues_.pop_back();
    }
    far_changes_.add(volume, record);
    const News news(volume, record, edit, cue);
    for_each_player([&](Player& player) { player.feed.tell(news); });
}

void ServerSide::rebased(const VolumeState& volume, const VoxelBox& /*box*/) {
    stock_.forget_chunks();
    for_each_player([&](Player& player) {
        player.feed.placed(volume, VolumeEvent::Kind::moved);
        if (VolumeFeed* feed = player.feed.find(volume.id())) feed->mark_retiled();
    });
}

void ServerSide::retooled(const VolumeState& volume) {
    for_each_player([&](Player& player) {
        if (VolumeFeed* feed = player.feed.find(volume.id())) feed->mark_misplaced();
    });
}

void ServerSide::listed(const PlantId& plant) {
    for_each_player([&](Player& player) {
        if (VolumeFeed* feed = player.feed.find(plant.volume)) feed->mark_stale(plant);
    });
}

void ServerSide::cued(const Cue& cue) {
    if (!peers_.empty()) cues_.push_back(cue);
}

void ServerSide::reported(const Edited& edited) {
    send_cues();
    for_each_player([&](Player& player) {
        if (player.digger.author() == edited.author) player.feed.tell(edited);
    });
}

void ServerSide::placed(const VolumeState& volume, VolumeEvent::Kind how) {
    for_each_player([&](Player& player) { player.feed.placed(volume, how); });
    if (how == VolumeEvent::Kind::removed) stock_.forget(volume.id());
}

void ServerSide::for_each_player(const std::function<void(Player&)>& visit) {
    for (auto& [id, peer] : peers_) {
        if (peer.player && !peer.is_dropped) visit(*peer.player);
    }
}

void ServerSide::send_cues() {
    for (const Cue& cue : std::exchange(cues_, {}))
        for_each_player([&](Player& player) { player.feed.tell(cue); });
}

void ServerSide::mark_stale(const FarChanges::Chunks& changed) {
    for (const auto& [volume, chunks] : changed) {
        for (const LevelPos chunk : chunks) stock_.forget(volume, chunk);
    }
    if (changed.empty()) return;
    for_each_player([&](Player& player) {
        for (const auto& [volume, chunks] : changed) {
            VolumeFeed* feed = player.feed.find(volume);
            for (std::size_t i = 0; feed != nullptr && i < chunks.size(); ++i)
                feed->holdings().mark_stale(chunks[i]);
        }
    });
}

void ServerSide::receive(Transport::Event event) {
    if (event.kind == Transport::Event::Kind::connected) {
        peers_[event.peer] = {.identity = std::move(event.text), .since = time_};
        return;
    }
    const auto found = peers_.find(event.peer);
    if (found == peers_.end()) return;
    Peer& peer = found->second;
    if (event.kind == Transport::Event::Kind::disconnected) {
        if (peer.player) events_.push_back({ServerEvent::Kind::left, event.peer, {}, event.text});
        peers_.erase(found);
        return;
    }
    if (peer.is_dropped) return;
    if (++peer.messages_owed > def_.messages_per_second * burst_seconds ||
        peer.inbox.size() >= max_inbox) {
        drop(event.peer, peer,
             fault("the client sends more than " + text_of(def_.messages_per_second) +
                   " messages a second, or 1024 at once"));
    } else if (event.bytes.size() > Transport::max_message_bytes) {
        drop(event.peer, peer, malformed());
    } else if (event.channel != Channel::unreliable) {
        peer.inbox.push_back(std::move(event.bytes));
    } else if (peer.player) {
        if (auto handled = handle_unreliable(event.peer, *peer.player, ByteReader(event.bytes));
            !handled)
            drop(event.peer, peer, handled.error());
    }
}

void ServerSide::read_inbox(PeerId id, Peer& peer) {
    // A request waits for the next update behind anything that the game has yet to see, such as the
    // player's steps.
    for (bool has_news = false; !peer.inbox.empty();) {
        const bool is_request = is_kind(peer.inbox.front(), ToServer::use) ||
                                is_kind(peer.inbox.front(), ToServer::catch_up);
        if (is_request && has_news) return;
        const Bytes bytes = std::move(peer.inbox.front());
        peer.inbox.pop_front();
        has_news = has_news || !peer.player || is_kind(bytes, ToServer::game);
        const Result<> handled = peer.player ? handle(id, *peer.player, ByteReader(bytes))
                                             : greet(id, peer, ByteReader(bytes));
        if (!handled) drop(id, peer, handled.error());
    }
}

Result<> ServerSide::greet(PeerId id, Peer& peer, ByteReader in) {
    if (in.choice(ToServer::ping) != ToServer::hello || in.text() != protocol_name)
        return malformed();
    if (const std::uint64_t version = in.natural(); version != protocol_version) {
        return fault("the server speaks protocol " + std::to_string(protocol_version) +
                     ", and the client " + std::to_string(version));
    }
    const std::string credentials = in.text();
    if (!in.done() || credentials.size() > max_credentials_bytes) return malformed();
    if (stats().clients >= def_.max_players) {
        return Error{ErrorCode::io, "the server is full; its limit of players is " +
                                        std::to_string(def_.max_players)};
    }
    const Result<std::string> owner =
        def_.admit ? def_.admit(peer.identity, credentials) : peer.identity;
    if (!owner) return fault(owner.error().message);

    peer.player = std::make_unique<Player>(*this, id, *owner);
    ByteWriter out = message(ToClient::welcome);
    write_time(out.natural(peer.player->digger.author().value), time_);

    write_settings(out, store_palette(volumes().commons().palette->materials()));
    write_rules(out.real(peer.player->digger.supply()), peer.player->digger.def());
    // A palette may be longer than a message.
    for (Parcel parcel{std::make_shared<const Bytes>(out.take())}; !parcel.is_sent();)
        peer.player->outlet.bulk(parcel, ParcelLane::volumes);
    peer.player->rules_sent = rules_message(peer.player->digger);
    peer.player->outlet.hold_live_until(peer.player->outlet.last_mark());
    events_.push_back({ServerEvent::Kind::joined, id, {}, *owner});
    return {};
}

Result<> ServerSide::handle(PeerId id, Player& player, ByteReader in) {
    switch (const ToServer kind = in.choice(ToServer::ping)) {
        case ToServer::use:
        case ToServer::catch_up: return handle_request(id, player, kind, in);
        case ToServer::repair: return handle_repair(player, in);
        case ToServer::need: {
            Need need = read_need(in);
            return in.done() && player.feed.answer(std::move(need)) ? Result<>{} : malformed();
        }
        case ToServer::game: {
            const ByteView bytes = in.rest();
            events_.push_back({ServerEvent::Kind::message, id, {bytes.begin(), bytes.end()}});
            return {};
        }
        case ToServer::hello:
        case ToServer::ping: break;
    }
    return malformed();
}

Result<> ServerSide::handle_unreliable(PeerId id, Player& player, ByteReader in) {
    const ToServer kind = in.choice(ToServer::ping);
    if (kind == ToServer::game) {
        const ByteView bytes = in.rest();
        events_.push_back({ServerEvent::Kind::message,
                           id,
                           {bytes.begin(), bytes.end()},
                           {},
                           Delivery::unreliable});
        return {};
    }
    ByteWriter out = message(ToClient::pong);
    write_time(out, read_time(in));
    write_time(out, time_);
    if (kind != ToServer::ping || !in.done()) return malformed();
    player.outlet.unreliable(out.bytes());
    return {};
}

Result<> ServerSide::handle_request(PeerId id, Player& player, ToServer kind, ByteReader& in) {
    if (player.feed.waiting_replies() >= max_waiting_replies)
        return fault("the client has more than 1024 requests waiting");
    const auto request = read_id<RequestId>(in);
    if (kind == ToServer::catch_up) {
        const double distance = in.real();
        if (!in.done() || !(distance >= 0)) return malformed();
        send_rules(player);
        if (distance > def_.detail_distance) mark_stale(far_changes_.take_all());
        player.feed.begin_request(request, false);
        player.feed.reply(EditResult{}, distance);
        return {};
    }
    const Use use = read_use(in);
    if (!in.done()) return malformed();
    player.feed.begin_request(request, use.is_predicted);
    volumes().pager().begin_attempt();
    Result<EditResult> outcome = player.referee.run(use, time_);
    // The cause may name the database, which is not for a player to see.
    const bool is_away =
        !outcome && (outcome.error().code == ErrorCode::io || !volumes().pager().status());
    const bool has_moved = outcome && use.request.tool >= Tool::enter;
    send_cues();
    send_rules(player);
    player.feed.reply(is_away
                          ? Error{ErrorCode::io, "the server cannot read its save; try again later"}
                          : outcome,
                      has_moved ? std::optional(arrival_distance) : std::nullopt);
    ++stats_.requests;
    stats_.refusals += outcome ? 0 : 1;
    events_.push_back({.kind = ServerEvent::Kind::used,
                       .peer = id,
                       .request = use.request,
                       .outcome = std::move(outcome)});
    return {};
}

Result<> ServerSide::handle_repair(Player& player, ByteReader& in) {
    ++stats_.repairs;
    VolumeFeed* feed = player.feed.find(read_id<VolumeId>(in));
    if (feed == nullptr) return {};  // It has been withdrawn since.
    for (std::size_t count = 0; !in.at_end(); ++count) {
        const ChunkPos position = read_chunk_position(in, feed->volume().chunks().extent());
        if (in.failed() || count == max_chunks_in_repair) return malformed();
        if (!feed->holdings().mark_for_repair(position))
            return fault("the client asks to have over 131,072 chunks repaired");
    }
    return {};
}

void ServerSide::send_rules(Player& player) {
    Bytes rules = rules_message(player.digger);
    if (rules == player.rules_sent) return;
    player.outlet.live(rules);
    player.rules_sent = std::move(rules);
}

void ServerSide::send_backlogs(double seconds) {
    Pager& pager = volumes().pager();
    pager.begin_attempt();
    const Pager::Impatience impatience(pager);
    const Deadline deadline(
        std::clamp(seconds * backlog_share, least_backlog_seconds, most_backlog_seconds));
    std::optional<PeerId> first_late;
    auto next = peers_.lower_bound(first_served_);
    for (std::size_t left = peers_.size(); left > 0; --left, ++next) {
        if (next == peers_.end()) next = peers_.begin();
        auto& [id, peer] = *next;
        if (!peer.player || peer.is_dropped || std::exchange(peer.player->is_new, false)) continue;
        if (std::max(transport_.queued_bytes(id, Channel::live),
                     transport_.queued_bytes(id, Channel::bulk)) > max_queued_bytes) {
            drop(id, peer, {ErrorCode::io, "the client is more than 16 MB behind"});
            continue;
        }
        if (!first_late && deadline.passed()) first_late = id;
        Player& player = *peer.player;
        send_rules(player);
        player.feed.send_backlog(
            {player.digger.body().value_or(Capsule{}).from, player.digger.interior()}, seconds,
            deadline);
    }
    first_served_ = first_late.value_or(first_served_);
    pager.exchange();
}

Result<ServerSide::Peer*> ServerSide::find_player(PeerId id) {
    const auto found = peers_.find(id);
    if (found != peers_.end() && found->second.player && !found->second.is_dropped)
        return &found->second;
    return Error{ErrorCode::not_found, "there is no player " + std::to_string(id.value)};
}

void ServerSide::drop(PeerId id, Peer& peer, const Error& reason) {
    if (std::exchange(peer.is_dropped, true)) return;
    peer.inbox.clear();
    if (!peer.player) events_.push_back({ServerEvent::Kind::turned_away, id, {}, reason.message});
    transport_.close(id, reason.code == ErrorCode::io
                             ? reason.message
                             : std::string(refusal_prefix) + reason.message);
}

}  // namespace karst::detail
