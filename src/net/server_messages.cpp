// The part of ServerSide that reads and answers what clients send.

#include "core/checks.hpp"
#include "field/chunk_codec.hpp"
#include "net/rules_codec.hpp"
#include "net/server_side.hpp"
#include "water/water_codec.hpp"

namespace karst::detail {
namespace {

// What one client may make the server hold.
constexpr double burst_seconds = 5;
constexpr double max_inbox = 1024;
constexpr std::size_t max_waiting_replies = 1024;

/// Seconds that a player waits for ground or an interior to be read, before that is refused.
constexpr double longest_wait = 3;
/// Seconds, of four pings, after which a connection makes way for a new one of the same owner.
constexpr double longest_silence = 2;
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
        retire(event.peer, peer);
        peers_.erase(found);
        return;
    }
    if (peer.is_dropped) return;
    peer.last_heard = time_;
    peer.stall_allowance =
        std::max(stall_allowance_, peer.inbox.empty() ? 0 : peer.stall_allowance);
    if (++peer.messages_owed > def_.messages_per_second * burst_seconds ||
        static_cast<double>(peer.inbox.size()) >= max_inbox + peer.stall_allowance) {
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
    if (!peer.owner && !peer.inbox.empty()) {
        const Bytes hello = std::move(peer.inbox.front());
        peer.inbox.pop_front();
        if (auto greeted = greet(peer, ByteReader(hello)); !greeted)
            drop(id, peer, greeted.error());
    }
    bool has_news = !peer.player;
    if (!peer.player && (!peer.owner || peer.is_dropped || !welcome(id, peer))) return;
    // A request waits for the next update behind anything that the game has yet to see, such as the
    // player's steps.
    while (!peer.inbox.empty()) {
        const bool is_request = is_kind(peer.inbox.front(), ToServer::use) ||
                                is_kind(peer.inbox.front(), ToServer::catch_up);
        if (is_request && has_news) return;
        has_news = has_news || is_kind(peer.inbox.front(), ToServer::game);
        Bytes bytes = std::move(peer.inbox.front());
        peer.inbox.pop_front();
        const Result<> handled = handle(id, *peer.player, ByteReader(bytes));
        if (!handled) return drop(id, peer, handled.error());
        if (peer.player->waiting_since && !peer.is_dropped)
            return peer.inbox.push_front(std::move(bytes));
    }
}

Result<> ServerSide::greet(Peer& peer, ByteReader in) {
    if (in.choice(last_to_server) != ToServer::hello || in.text() != protocol_name)
        return malformed();
    if (const std::uint64_t version = in.natural(); version != protocol_version) {
        return fault("the server speaks protocol " + std::to_string(protocol_version) +
                     ", and the client " + std::to_string(version));
    }
    const std::string credentials = in.text();
    if (!in.done() || credentials.size() > max_credentials_bytes) return malformed();
    Result<std::string> owner = def_.admit ? def_.admit(peer.identity, credentials) : peer.identity;
    if (!owner) return fault(owner.error().message);
    peer.owner = *std::move(owner);
    peer.since = time_;
    return {};
}

bool ServerSide::welcome(PeerId id, Peer& peer) {
    for (auto& [other_id, other] : peers_) {
        // One that has spoken since is another window of the same player's.
        if (!other.player || peer.owner->empty() || other.owner != peer.owner ||
            (other.last_heard >= peer.since && !other.is_dropped))
            continue;
        if (time_ - other.last_heard > longest_silence)
            drop(other_id, other, {ErrorCode::io, "the player has joined again"});
        if (!other.is_dropped || time_ - peer.since < 2 * longest_silence) return false;
    }
    if (std::ssize(players_) >= def_.max_players) {
        drop(id, peer,
             {ErrorCode::io,
              "the server is full; its limit of players is " + std::to_string(def_.max_players)});
        return false;
    }
    peer.player = std::make_unique<Player>(*this, id, *peer.owner);
    players_.push_back(peer.player.get());
    players_by_peer_[id.value] = players_by_author_[peer.player->author.value] = peer.player.get();
    ByteWriter out = message(ToClient::welcome);
    write_time(out.natural(peer.player->author.value), time_);
    out.natural(def_.fetches_per_second > 0 ? 1 : 0);
    write_settings(out, store_palette(volumes_.shared_defs().palette->materials()));
    write_rules(out.real(peer.player->digger.supply()), peer.player->digger.def());
    // A palette may be longer than a message.
    for (LargeMessage large_message{std::make_shared<const Bytes>(out.take())};
         !large_message.is_sent();)
        peer.player->connection.bulk(large_message, LargeMessageSlot::volumes);
    peer.player->rules_sent = rules_message(peer.player->digger);
    peer.player->connection.hold_live_until(peer.player->connection.last_mark());
    events_.push_back({ServerEvent::Kind::joined, id, {}, *peer.owner});
    return true;
}

Result<> ServerSide::handle(PeerId id, Player& player, ByteReader in) {
    switch (const ToServer kind = in.choice(last_to_server)) {
        case ToServer::use:
        case ToServer::catch_up: return handle_request(id, player, kind, in);
        case ToServer::repair: return handle_repair(player, in);
        case ToServer::fetch: return handle_fetch(player, in);
        case ToServer::fetch_water: return handle_water_fetch(player, in);
        case ToServer::need: {
            AssetRequest need = read_need(in);
            return in.done() && player.feed.answer(std::move(need)) ? Result<>{} : malformed();
        }
        case ToServer::game: {
            const ByteView bytes = in.rest();
            events_.push_back({ServerEvent::Kind::message, id, {bytes.begin(), bytes.end()}});
            return {};
        }
        case ToServer::smoke_walls:
            player.smoke.feed_walls(read_id<CloudId>(in));
            return in.done() ? Result<>{} : malformed();
        case ToServer::hello:
        case ToServer::ping: break;
    }
    return malformed();
}

Result<> ServerSide::handle_unreliable(PeerId id, Player& player, ByteReader in) {
    const ToServer kind = in.choice(last_to_server);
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
    player.connection.unreliable(out.bytes());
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
        clouds_.spread_new();
        player.smoke.send_all(player.digger.body().value_or(Capsule{}).from);
        player.feed.begin_request(request, false);
        player.feed.reply(EditResult{}, distance);
        return {};
    }
    const ToolUse use = read_use(in);
    if (!in.done()) return malformed();
    handle_use(id, player, request, use);
    return {};
}

void ServerSide::handle_use(PeerId id, Player& player, RequestId request, const ToolUse& use) {
    player.feed.begin_request(request, use.is_predicted);
    Result<EditResult> outcome = player.validator.run(use, time_);
    const double since = std::exchange(player.waiting_since, std::nullopt).value_or(time_);
    if (!outcome && outcome.error().code == ErrorCode::not_loaded) {
        if (time_ - since <= longest_wait) {
            player.waiting_since = since;
            return player.feed.cancel_request();
        }
        outcome = Error{ErrorCode::io, "what the request needs was not read in time"};
    }
    // The cause may name the database, which is not for a player to see.
    const bool is_away = !outcome && is_unread(outcome.error());
    const bool has_moved = outcome && use.request.tool >= Tool::enter;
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
}

Result<> ServerSide::handle_repair(Player& player, ByteReader& in) {
    ++stats_.repairs;
    VolumeReplicator* feed = player.feed.find(read_id<VolumeId>(in));
    if (feed == nullptr) return {};  // It has been withdrawn since.
    for (std::size_t count = 0; !in.at_end(); ++count) {
        const ChunkPos position = read_chunk_position(in, feed->volume().edits().extent());
        if (in.failed() || count == max_chunks_in_repair) return malformed();
        if (!feed->client_chunks().mark_for_repair(position))
            return fault("the client asks to have over 131,072 chunks repaired");
    }
    return {};
}

Result<> ServerSide::handle_fetch(Player& player, ByteReader& in) {
    if (def_.fetches_per_second <= 0) return fault("the server does not let clients fetch ground");
    while (!in.at_end()) {
        const auto volume = read_id<VolumeId>(in);
        const LevelCell cell = read_cell(in);
        const ChunkMask chunks = in.natural();
        if (in.failed()) return malformed();
        if (!player.feed.add_fetch(volume, cell, chunks))
            return fault("the client has more than 1024 fetches waiting");
        ++stats_.fetches;
    }
    return {};
}

Result<> ServerSide::handle_water_fetch(Player& player, ByteReader& in) {
    if (def_.fetches_per_second <= 0) return fault("the server does not let clients fetch water");
    for (std::size_t count = 0; !in.at_end(); ++count) {
        const TilePos tile = read_tile_pos(in);
        if (in.failed() || count == max_water_fetches) return malformed();
        player.feed.water().fetch(tile);
        ++stats_.fetches;
    }
    return {};
}

void ServerSide::send_rules(Player& player) {
    const std::uint64_t revision = rules_.diggers.revision(player.author);
    if (std::exchange(player.rules_revision, revision) == revision) return;
    Bytes rules = rules_message(player.digger);
    if (rules == player.rules_sent) return;
    player.connection.live(rules);
    player.rules_sent = std::move(rules);
}

}  // namespace karst::detail
