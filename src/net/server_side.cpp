#include "net/server_side.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/checks.hpp"
#include "net/rules_codec.hpp"

namespace karst::detail {
namespace {

constexpr double hello_seconds = 60;
constexpr std::size_t max_queued_bytes = 16 << 20;

}  // namespace

Result<> check(const ServerDef& def) {
    return Checks()
        .range("max_players", def.max_players, 1, 1e6)
        .length("volume_distance", def.volume_distance)
        .length("detail_distance", def.detail_distance)
        .range("bytes_per_second", def.bytes_per_second, 1000, 1e12)
        .range("catch_up_budget", def.catch_up_budget, 1e-4,
               std::numeric_limits<double>::infinity(), "s")
        .range("origin_tolerance", def.origin_tolerance, 0, 1000, "m")
        .range("rewind", def.rewind, 0, 60, "s")
        .range("messages_per_second", def.messages_per_second, 10, 1e9)
        .result();
}

ServerSide::Player::Player(ServerSide& server, PeerId id, const std::string& owner)
    : digger(server.rules_.make_digger(owner)),
      connection(server.transport_, id, server.def_.bytes_per_second, server.stats_),
      feed(server.volumes_, connection, server.chunk_cache_, server.def_,
           [&interiors = server.rules_.interiors, owner](VolumeId volume) {
               const Interiors::Home* home = interiors.find(volume);
               return home != nullptr ? std::optional(home->owner == owner) : std::nullopt;
           }),
      smoke(server.clouds_, connection, server.def_.volume_distance),
      validator(digger.author(), server.rules_.diggers, server.past_, server.def_) {}

ServerSide::ServerSide(VolumeSet& volumes, Clouds& clouds, Rules rules, Transport& transport,
                       ServerDef def)
    : volumes_(volumes),
      clouds_(clouds),
      rules_(std::move(rules)),
      transport_(transport),
      def_(std::move(def)),
      past_(volumes, def_.rewind) {
    clouds_.set_time(time_, Clouds::Clock::network);
    clouds_.watch([this](const CloudState& cloud) {
        for_each_player([&](Player& player) { player.smoke.send(cloud); });
    });
}

void ServerSide::update(double seconds) {
    const Pager::WaitScope scope(volumes_.pager(), false);
    volumes_.pager().exchange();
    events_.clear();
    if (!(seconds > 0 && std::isfinite(seconds))) seconds = 0;
    past_.advance_to(time_ += seconds);
    clouds_.set_time(time_, Clouds::Clock::network);
    for (auto& [id, peer] : peers_) {
        peer.messages_owed = std::max(0.0, peer.messages_owed - seconds * def_.messages_per_second);
        if (peer.player) peer.player->connection.pass(seconds);
        if (!peer.player && time_ - peer.since > hello_seconds)
            drop(id, peer, {ErrorCode::io, "the client did not say hello"});
    }
    for (Transport::Event& event : transport_.poll()) receive(std::move(event));
    for (auto& [id, peer] : peers_) read_inbox(id, peer);
    mark_stale(far_changes_.take(seconds));
    send_backlogs(seconds);
    volumes_.pager().exchange();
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
    MessageSender& connection = (*peer)->player->connection;
    delivery == Delivery::reliable ? connection.live(*packed) : connection.unreliable(*packed);
    return {};
}

Result<> ServerSide::kick(PeerId id, std::string_view reason) {
    const Result<Peer*> peer = find_player(id);
    if (!peer) return peer.error();
    drop(id, **peer, {ErrorCode::not_allowed, std::string(reason)});
    return {};
}

ServerStats ServerSide::stats() const {
    ServerStats stats = stats_;
    stats.clients = std::ranges::count_if(
        peers_, [](const auto& it) { return it.second.player && !it.second.is_dropped; });
    return stats;
}

void ServerSide::follow(const Commit& commit) {
    past_.follow(commit);
    if (peers_.empty() || !commit.rebased.empty()) chunk_cache_.forget_chunks();
    if (peers_.empty()) return;
    for (const Commit::Region& region : commit.rebased) {
        for_each_player([&](Player& player) {
            player.feed.follow(region.volume, VolumeChange::moved);
            if (VolumeReplicator* feed = player.feed.find(region.volume.id())) feed->mark_retiled();
        });
    }
    std::vector<Cue> cues = commit.cues;
    for (std::span left(commit.chunks); !left.empty(); left = left.subspan(1))
        send_change(left, commit, cues);
    for_each_player([&](Player& player) {
        for (const auto& [plant, listing] : commit.plants) {
            if (VolumeReplicator* feed = player.feed.find(plant.volume)) feed->mark_stale(plant);
        }
        for (const Cue& cue : cues) player.feed.tell(cue);
        for (const Edited& edited : commit.edited) {
            if (player.digger.author() == edited.author) player.feed.tell(edited);
        }
    });
}

void ServerSide::send_change(std::span<const Commit::Chunks> changes, const Commit& commit,
                             std::vector<Cue>& cues) {
    const auto& [volume, record, edit, crumbles] = changes[0];
    for (const ChangedChunk& change : record)
        chunk_cache_.forget(volume.id(), {0, change.position});
    far_changes_.add(volume, record);
    std::optional<Cue> cue;
    if (!cues.empty() && edit != nullptr && goes_with(cues.back(), *edit, volume)) {
        cue = cues.back();
        cues.pop_back();
    }
    ByteWriter preface = crumbles ? message(ToClient::crumble) : ByteWriter();
    if (crumbles && commit.blast)
        write_position(preface.real(commit.blast->speed), commit.blast->centre);
    const EditBroadcast broadcast(changes, cue, preface.take());
    for_each_player([&](Player& player) { player.feed.tell(broadcast); });
}

void ServerSide::follow(const VolumeState& volume, VolumeChange change) {
    constexpr double metres_between_range_checks = 1;
    if (change == VolumeChange::posed) {
        posed_at_ = time_;
        const WorldPos place = volume.frame().transform().position;
        const auto [last, is_new] = range_checked_at_.try_emplace(volume.id(), place);
        if (!is_new && length(place - last->second) < metres_between_range_checks) return;
        last->second = place;
    } else {
        range_checked_at_.erase(volume.id());
    }
    for_each_player([&](Player& player) { player.feed.follow(volume, change); });
    if (change == VolumeChange::removed) chunk_cache_.forget(volume.id());
}

void ServerSide::tell(std::span<const Impact> impacts) {
    if (impacts.empty() || peers_.empty()) return;
    std::vector<Impact> hardest(impacts.begin(), impacts.end());
    std::erase_if(hardest, [](const Impact& it) { return it.is_cosmetic || !(it.impulse > 0); });
    std::ranges::stable_sort(hardest, std::greater{}, &Impact::impulse);
    for_each_player([&](Player& player) { player.feed.tell(hardest); });
}

void ServerSide::tell(std::span<const StressEvent> stress) {
    for (const StressEvent& event : stress)
        for_each_player([&](Player& player) { player.feed.tell(event); });
}

void ServerSide::for_each_player(const std::function<void(Player&)>& visit) {
    for (auto& [id, peer] : peers_) {
        if (peer.player && !peer.is_dropped) visit(*peer.player);
    }
}

void ServerSide::mark_stale(const CoarseChanges::Chunks& changed) {
    for (const auto& [volume, chunks] : changed) {
        for (const LevelPos chunk : chunks) chunk_cache_.forget(volume, chunk);
    }
    if (changed.empty()) return;
    for_each_player([&](Player& player) {
        for (const auto& [volume, chunks] : changed) {
            VolumeReplicator* feed = player.feed.find(volume);
            for (std::size_t i = 0; feed != nullptr && i < chunks.size(); ++i)
                feed->client_chunks().mark_stale(chunks[i]);
        }
    });
}

void ServerSide::send_backlogs(double seconds) {
    const Deadline deadline(def_.catch_up_budget * std::clamp(seconds * 30, 0.25, 1.0));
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
        player.feed.send_poses(posed_at_, seconds);
        player.smoke.send_all(player.digger.body().value_or(Capsule{}).from);
        player.feed.send_backlog(
            {player.digger.body().value_or(Capsule{}).from, player.digger.interior()}, seconds,
            deadline);
    }
    first_served_ = first_late.value_or(first_served_);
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
