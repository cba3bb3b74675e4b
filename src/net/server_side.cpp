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
/// Among more players than this, one who was owed nothing is looked at again after so many seconds.
constexpr std::size_t crowd = 64;
constexpr double rest_in_crowd = 0.09;
// Of an update's budget.
constexpr double share_for_coarse = 0.25, share_for_encoding = 0.25, share_for_far = 0.25;

}  // namespace

Result<> check(const ServerDef& def) {
    return Checks()
        .range("max_players", def.max_players, 1, 1e6)
        .length("volume_distance", def.volume_distance)
        .length("detail_distance", def.detail_distance)
        .range("bytes_per_second", def.bytes_per_second, 1000, 1e12)
        .range("join_burst", def.join_burst, 0, 3600, "s")
        .range("fetches_per_second", def.fetches_per_second, 0, 1e9)
        .range("kept_chunks", def.kept_chunks, 0, 1e9)
        .range("max_interests", def.max_interests, 0, 64)
        .range("catch_up_budget", def.catch_up_budget, 1e-4,
               std::numeric_limits<double>::infinity(), "s")
        .range("origin_tolerance", def.origin_tolerance, 0, 1000, "m")
        .range("rewind", def.rewind, 0, 60, "s")
        .range("messages_per_second", def.messages_per_second, 10, 1e9)
        .result();
}

ServerSide::Player::Player(ServerSide& server, PeerId id, const std::string& owner)
    : digger(server.rules_.make_digger(owner)),
      author(digger.author()),
      connection(server.transport_, id, server.def_, server.stats_),
      feed(id, server.volumes_, connection, server.shared_, server.def_,
           [&interiors = server.rules_.interiors, owner](VolumeId volume) {
               const Interiors::Home* home = interiors.find(volume);
               return home != nullptr ? std::optional(home->owner == owner) : std::nullopt;
           }),
      smoke(server.clouds_, connection, server.def_.volume_distance),
      validator(digger.author(), server.rules_.diggers, server.past_, server.def_) {}

ServerSide::ServerSide(VolumeSet& volumes, Clouds& clouds, WaterSystem& water, Rules rules,
                       Services services, Transport& transport, ServerDef def)
    : volumes_(volumes),
      clouds_(clouds),
      rules_(std::move(rules)),
      transport_(transport),
      def_(std::move(def)),
      will_save_soon_(std::move(services.will_save_soon)),
      past_(volumes, def_.rewind),
      shared_(services.workers, water) {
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
    // All that was sent during a stall arrives at once.
    stall_allowance_ = seconds * def_.messages_per_second;
    for (auto& [id, peer] : peers_) {
        peer.messages_owed = std::max(0.0, peer.messages_owed) - stall_allowance_;
        if (peer.player) peer.player->connection.pass(seconds);
        if (!peer.player && time_ - peer.since > hello_seconds)
            drop(id, peer, {ErrorCode::io, "the client did not say hello"});
    }
    for (Transport::Event& event : transport_.poll()) receive(std::move(event));
    for (auto& [id, peer] : peers_) read_inbox(id, peer);
    drop_those_behind();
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

Result<> ServerSide::set_interests(PeerId id, std::span<const Sphere> interests) {
    Checks checks;
    checks.range("the number of points of interest", static_cast<double>(interests.size()), 0,
                 def_.max_interests);
    for (const Sphere& interest : interests) {
        checks.position("a point of interest", interest.centre)
            .range("its radius", interest.radius, 0, def_.detail_distance, "m");
    }
    const Result<Peer*> peer = checks.failed() ? checks.error() : find_player(id);
    if (!peer) return peer.error();
    (*peer)->player->feed.set_interests(interests);
    return {};
}

ServerStats ServerSide::stats() const {
    ServerStats stats = stats_;
    stats.clients = std::ssize(players_);
    for (const Player* player : players_)
        stats.backlog_age = std::max(stats.backlog_age, player->feed.backlog_age());
    return stats;
}

void ServerSide::follow(const Commit& commit) {
    past_.follow(commit);
    if (peers_.empty()) return;
    for (const auto& rebased : commit.rebased) {
        const auto& volume = rebased.volume;
        if (ServedVolume* shared = shared_.change(volume.id())) shared->coarse.follow_rebase();
        for_each_player([&](Player& player) {
            player.feed.follow(volume, VolumeChange::moved);
            if (VolumeReplicator* feed = player.feed.find(volume.id())) feed->mark_retiled();
        });
    }
    std::vector<Cue> cues = commit.cues;
    for (std::span left(commit.chunks); !left.empty(); left = left.subspan(1))
        send_change(left, commit, cues);
    for (const auto& [id, listing] : commit.plants) {
        for_each_player([&, &plant = id](Player& player) {
            if (VolumeReplicator* feed = player.feed.find(plant.volume)) feed->mark_stale(plant);
        });
    }
    for (const Cue& cue : cues) tell(cue);
    for (const Edited& edited : commit.edited) {
        const auto found = players_by_author_.find(edited.author.value);
        if (found != players_by_author_.end()) found->second->feed.tell(edited);
    }
}

void ServerSide::follow(const TileChanges& water) { shared_.water.follow(water); }

void ServerSide::tell(const Cue& cue) {
    const auto tell_player = [&](Player& player) { player.feed.tell(cue); };
    ServedVolume* shared = cue.kind != Cue::Kind::blast ? shared_.find(cue.volume) : nullptr;
    if (shared == nullptr) return for_each_player(tell_player);
    // All who are near an edited cell subscribe to it.
    const ChunkPos chunk = chunk_of(voxel_at(shared->volume->frame().to_voxels(cue.place)));
    const InterestCells::Cell* cell = shared->cells.find({0, shared->cells.grid().cell_of(chunk)});
    for_each_player(cell != nullptr ? cell->subscribers : shared->cells.clients(), tell_player);
}

void ServerSide::send_change(std::span<const Commit::Chunks> changes, const Commit& commit,
                             std::vector<Cue>& cues) {
    const auto& [volume, record, edit, crumbles] = changes[0];
    ServedVolume* shared = shared_.change(volume.id());
    if (shared == nullptr) return;
    shared->coarse.follow(record);
    std::optional<Cue> cue;
    if (!cues.empty() && edit != nullptr && goes_with(cues.back(), *edit, volume)) {
        cue = cues.back();
        cues.pop_back();
    }
    ByteWriter preface = crumbles ? message(ToClient::crumble) : ByteWriter();
    if (crumbles && commit.blast)
        write_position(preface.real(commit.blast->speed), commit.blast->centre);
    const EditBroadcast broadcast(changes, cue, preface.take());
    const std::vector<ClientChunkState*> concerned = shared->cells.follow(record);
    for_each_player(concerned, [&](Player& player) { player.feed.tell(broadcast); });
    if (!cue || cue->kind != Cue::Kind::blast) return;
    // It is heard further than its chunks are sent.
    std::vector<ClientChunkState*> others = shared->cells.clients();
    const std::set<ClientChunkState*> told(concerned.begin(), concerned.end());
    std::erase_if(others, [&](ClientChunkState* client) { return told.contains(client); });
    for_each_player(others, [&](Player& player) { player.feed.tell(*cue); });
}

void ServerSide::follow(const VolumeState& volume, VolumeChange change) {
    constexpr double metres_between_range_checks = 1;
    if (change == VolumeChange::posed || change == VolumeChange::moved) posed_at_ = time_;
    if (change == VolumeChange::posed) {
        posed_.insert(volume.id());
        const WorldPos place = volume.frame().transform().position;
        const auto [last, is_new] = range_checked_at_.try_emplace(volume.id(), place);
        if (!is_new && length(place - last->second) < metres_between_range_checks) return;
        last->second = place;
    } else {
        range_checked_at_.erase(volume.id());
    }
    for_each_player([&](Player& player) { player.feed.follow(volume, change); });
    if (change == VolumeChange::removed) shared_.forget(volume.id());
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

void ServerSide::drop_those_behind() {
    if (time_ - checked_at_ < 0.25) return;
    checked_at_ = time_;
    for (auto& [id, peer] : peers_) {
        if (std::max(transport_.queued_bytes(id, Channel::live),
                     transport_.queued_bytes(id, Channel::bulk)) > max_queued_bytes)
            drop(id, peer, {ErrorCode::io, "the client is more than 16 MB behind"});
    }
}

void ServerSide::send_backlogs(double seconds) {
    const double budget = def_.catch_up_budget * std::clamp(seconds * 30, 0.25, 1.0);
    const Deadline deadline(budget);
    // A game may update again at once, to run the requests that waited for it. That only answers.
    const bool is_repeat = std::exchange(has_time_passed_, seconds > 0) && seconds == 0;
    const auto is_due = [&](const Player& player) {
        if (is_repeat) return player.feed.waiting_replies() > 0;
        return time_ >= player.rests_until || !player.feed.was_done() || !posed_.empty();
    };
    const double rest = players_.size() > crowd ? rest_in_crowd : 0;
    shared_.will_save = will_save_soon_();
    if (!is_repeat) shared_.publish(seconds, Deadline(budget * share_for_coarse));
    const std::vector<TilePos> water = shared_.water.update(time_);
    for_each_player([&](Player& player) { player.feed.water().mark(water); });
    shared_.encoder.begin_update(budget * share_for_encoding);

    // What is near any player goes before what is far from another.
    const Deadline near(std::max(deadline.seconds_left(), budget / 2) * (1 - share_for_far));
    take_turns(first_near_, near, [&](Player& player) {
        if (!is_due(player)) return;
        player.rests_until = time_ + rest;
        send_rules(player);
        const std::optional<PlayerPose>& stance = rules_.diggers.stance(player.author);
        const WorldPos place = stance ? stance->body.from : WorldPos{};
        player.feed.follow_player(place, rules_.diggers.interior(player.author), time_, near);
        player.feed.send_poses(posed_, posed_at_, seconds);
        player.smoke.send_all(place);
        player.feed.send_backlog(def_.detail_distance, near);
    });
    const Deadline far(std::max(deadline.seconds_left(), budget * share_for_far));
    take_turns(first_far_, far, [&](Player& player) {
        if (is_due(player) && !player.feed.was_done())
            player.feed.send_backlog(std::numeric_limits<double>::infinity(), far);
    });
    for (Player* player : players_) player->is_new = false;
    if (!is_repeat) posed_.clear();
    shared_.encoder.end_update();
}

void ServerSide::take_turns(std::size_t& first, const Deadline& deadline,
                            const std::function<void(Player&)>& visit) {
    std::optional<std::size_t> first_late;
    for (std::size_t i = 0; i < players_.size(); ++i) {
        const std::size_t turn = (first + i) % players_.size();
        if (!first_late && i > 0 && deadline.passed()) first_late = turn;
        if (!players_[turn]->is_new) visit(*players_[turn]);
    }
    // The first may encode on this thread, so one who waits for busy workers comes to be that.
    first = first_late.value_or(first + 1);
}

void ServerSide::retire(PeerId id, Peer& peer) {
    if (players_by_peer_.erase(id.value) == 0) return;
    players_by_author_.erase(peer.player->author.value);
    std::erase(players_, peer.player.get());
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
    retire(id, peer);
    if (!peer.player) events_.push_back({ServerEvent::Kind::turned_away, id, {}, reason.message});
    transport_.close(id, reason.code == ErrorCode::io
                             ? reason.message
                             : std::string(refusal_prefix) + reason.message);
}

}  // namespace karst::detail
