#include "game/remote_players.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "game/loaded_ground.hpp"
#include "game/names.hpp"
#include "game/spawn_places.hpp"
#include "scene/mesh_bytes.hpp"
#include "scene/tool_keys.hpp"
#include "scene/user_text.hpp"

namespace karst::game {
namespace {

constexpr std::uint32_t ticks_between_sightings = 3;
/// Enough to be worth a worker's waking.
constexpr std::size_t guests_in_job = 16;
/// Seconds that an act costs, and that a player may be in debt.
constexpr double shot_cost = 0.1, throw_cost = 0.5, act_credit = 2;
/// Seconds that a joiner waits for the ground where they start.
constexpr double longest_join = 20;
constexpr int most_tries_to_start = 32;
constexpr std::size_t ground_part_bytes = 50'000;
constexpr std::size_t max_ground_bytes = 12'000'000;

void for_each_in_parallel(const World& world, std::size_t count,
                          const std::function<void(std::size_t)>& work) {
    world.run_parallel((count + guests_in_job - 1) / guests_in_job, [&](std::size_t job) {
        for (std::size_t i = job * guests_in_job; i < std::min(count, (job + 1) * guests_in_job);
             ++i)
            work(i);
    });
}

}  // namespace

Result<RemotePlayers> RemotePlayers::create(World& world, const WalkableGround& land,
                                            Throwables& throwables, Server& server,
                                            const HostDef& host, const ServeDef& def) {
    RemotePlayers guests(world, land, throwables, server, host, def);
    const Bytes ground = host.scene.ground ? scene::to_bytes(*host.scene.ground) : Bytes{};
    if (ground.size() > max_ground_bytes) {
        return Error{ErrorCode::too_large,
                     "the scene's [ground] is past the 12 MB that a server sends, which is about "
                     "330,000 triangles"};
    }
    for (ByteView rest = ground; !rest.empty();) {
        const ByteView part = rest.first(std::min(rest.size(), ground_part_bytes));
        guests.scene_messages_.push_back(encode(GroundPart{{part.begin(), part.end()}}));
        rest = rest.subspan(part.size());
    }
    guests.scene_messages_.push_back(encode(Presentation::of(host.scene)));
    return guests;
}

RemotePlayers::RemotePlayers(World& world, const WalkableGround& land, Throwables& throwables,
                             Server& server, const HostDef& host, const ServeDef& def)
    : world_(world),
      land_(land),
      throwables_(throwables),
      server_(server),
      spawn_(host.scene.spawn),
      spawn_radius_(host.scene.spawn_radius),
      sight_(std::min(def.server.volume_distance, PlayerSnapshot::max_distance)),
      logs_requests_(def.logs_requests),
      log_(host.log) {}

void RemotePlayers::handle_events(const TickMeter& meter, double ticked) {
    for (auto& [peer, guest] : guests_) {
        if (ticked == 0) break;
        guest.body.pass(ticked);
        if (guest.body.has_steps() || guest.interior || is_due(peer)) follow_teleport(peer, guest);
    }
    for (const ServerEvent& event : server_.events()) {
        const auto found = guests_.find(event.peer);
        Guest* guest = found != guests_.end() ? &found->second : nullptr;
        switch (event.kind) {
            case ServerEvent::Kind::joined:
                joiners_[event.peer] = {event.text, server_.time(), random_offset()};
                break;
            case ServerEvent::Kind::left: see_off(event.peer, event.text); break;
            case ServerEvent::Kind::turned_away:
                log_("a client was turned away: " + event.text);
                break;
            case ServerEvent::Kind::message:
                if (guest != nullptr) receive(event.peer, *guest, event, meter);
                break;
            case ServerEvent::Kind::used:
                if (guest != nullptr) follow_teleport(event.peer, *guest);
                if (guest != nullptr && logs_requests_) log_use(*guest, event);
                break;
        }
    }
    move_all();
    admit_joiners();
}

void RemotePlayers::move(PeerId peer, Guest& guest) {
    if (!guest.body.has_steps()) return;
    if (!can_walk(world_, guest.body.walker().feet())) return guest.body.skip_steps();
    guest.body.take_steps(land_);
    place(peer, guest);
}

void RemotePlayers::move_all() {
    std::vector<std::pair<PeerId, Guest*>> walking;
    for (auto& [peer, guest] : guests_) {
        if (!guest.body.has_steps()) continue;
        const Walker& walker = guest.body.walker();
        if (walker.is_plunging() || !can_walk(world_, walker.feet())) {
            move(peer, guest);
        } else {
            walking.emplace_back(peer, &guest);
        }
    }
    if (walking.empty()) return;
    const WorldView view = world_.view();
    const WalkableGround land = land_.on(view);
    for_each_in_parallel(world_, walking.size(),
                         [&](std::size_t i) { walking[i].second->body.take_steps(land); });
    for (const auto& [peer, guest] : walking) place(peer, *guest);
}

void RemotePlayers::show(std::span<const OtherPlayer> residents) {
    everyone_.assign(residents.begin(), residents.end());
    ++ticks_;
    const std::vector<Projectile> projectiles = throwables_.projectiles();
    for (auto& [peer, guest] : guests_) {
        everyone_.push_back({guest.author, guest.body.walker().feet()});
        show_flights(peer, guest, projectiles);
    }
    show_players();
}

void RemotePlayers::show_players() {
    std::vector<std::pair<PeerId, Guest*>> due;
    for (auto& [peer, guest] : guests_) {
        if (is_due(peer)) due.emplace_back(peer, &guest);
    }
    std::vector<std::optional<Bytes>> snapshots(due.size());
    for_each_in_parallel(world_, due.size(), [&](std::size_t i) {
        Guest& guest = *due[i].second;
        snapshots[i] = guest.view.next(guest.author, guest.body, everyone_, sight_, false);
    });
    for (std::size_t i = 0; i < due.size(); ++i) {
        if (snapshots[i])
            static_cast<void>(server_.send(due[i].first, *snapshots[i], Delivery::unreliable));
    }
}

bool RemotePlayers::is_due(PeerId peer) const {
    return (ticks_ + peer.value) % ticks_between_sightings == 0;
}

std::vector<PeerId> RemotePlayers::patient() const {
    std::vector<PeerId> peers;
    for (const auto& [peer, guest] : guests_) {
        if (guests_.size() > PlayerSnapshot::crowd && !is_due(peer) && !guest.sees_flights)
            peers.push_back(peer);
    }
    return peers;
}

std::vector<Hosting::Player> RemotePlayers::players() const {
    std::vector<Hosting::Player> players;
    players.reserve(guests_.size());
    for (const auto& [peer, guest] : guests_)
        players.push_back({guest.author, guest.identity, guest.body.walker().feet()});
    return players;
}

Result<PeerId> RemotePlayers::find(AuthorId player) const {
    std::string players;
    for (const auto& [peer, guest] : guests_) {
        if (player ? guest.author == player : guests_.size() == 1) return peer;
        players += fmt::format("{}{}", players.empty() ? "" : ", ", guest.author.value);
    }
    if (players.empty()) return Error{ErrorCode::not_found, "no player is here"};
    return Error{ErrorCode::not_found, "player=NUMBER must be one of these: " + players};
}

void RemotePlayers::admit_joiners() {
    for (auto next = joiners_.begin(); next != joiners_.end();) {
        auto& [peer, joiner] = *next;
        const Digger* tool = server_.digger(peer);
        const std::optional<WorldPos> feet =
            tool != nullptr ? find_start(joiner, *tool) : std::nullopt;
        const bool waits = tool != nullptr && !feet;
        if (waits && server_.time() - joiner.since < longest_join) {
            ++next;
            continue;
        }
        if (feet) welcome(peer, joiner.identity, *feet);
        if (waits)
            static_cast<void>(
                server_.kick(peer, "the server cannot read its save; try again later"));
        next = joiners_.erase(next);
    }
}

void RemotePlayers::welcome(PeerId peer, const std::string& identity, WorldPos feet) {
    const Digger* tool = server_.digger(peer);
    const RemoteWalker body(feet);
    const Result<ViewerId> viewer =
        world_.add_viewer({.position = body.walker().feet(), .visuals = false});
    if (!viewer) return static_cast<void>(server_.kick(peer, viewer.error().message));
    Guest& guest =
        guests_.emplace(peer, Guest{tool->author(), identity, body, *viewer}).first->second;
    log_(fmt::format("player {} joined as {}", guest.author.value, identity));
    for (const Bytes& message : scene_messages_) static_cast<void>(server_.send(peer, message));
    place(peer, guest);
    show_now(peer, guest);
}

void RemotePlayers::see_off(PeerId peer, std::string_view reason) {
    const auto guest = guests_.extract(peer);
    if (!guest) return;
    static_cast<void>(world_.remove_viewer(guest.mapped().viewer));
    log_(fmt::format("player {} left: {}", guest.mapped().author.value, reason));
}

void RemotePlayers::follow_teleport(PeerId peer, Guest& guest) {
    const Digger* tool = server_.digger(peer);
    if (tool == nullptr || tool->interior() == guest.interior) return;
    guest.interior = tool->interior();
    guest.body.move_to(feet_of(tool->body().value_or(Capsule{})));
    place(peer, guest);
    show_now(peer, guest);
}

void RemotePlayers::receive(PeerId peer, Guest& guest, const ServerEvent& event,
                            const TickMeter& meter) {
    const std::optional<Message> message =
        event.delivery == Delivery::reliable ? decode(event.bytes) : std::nullopt;
    if (const auto* strides = message ? std::get_if<InputHistory>(&*message) : nullptr) {
        // Or their place outside would be taken for one in an interior that they have just entered.
        if (!guest.body.has_steps()) follow_teleport(peer, guest);
        for (const InputStep& stride : strides->strides) guest.body.add(stride);
        return;
    }
    move(peer, guest);
    if (const auto* deed = message ? std::get_if<ActionMessage>(&*message) : nullptr)
        return act(peer, guest, *deed);
    const auto* audit = message ? std::get_if<ReportRequest>(&*message) : nullptr;
    if (audit == nullptr)
        return static_cast<void>(
            server_.kick(peer, "the client sent a message that is not this game's"));
    if (server_.time() < guest.audited_at + ReportRequest::interval) return;
    guest.audited_at = server_.time();
    const WorldPos feet = guest.body.walker().feet();
    const Result<std::uint64_t> hash = is_loaded(world_, feet, Report::hash_radius)
                                           ? world_.hash(Sphere{feet, Report::hash_radius})
                                           : Error{};
    const auto [median, slow, worst] = meter.times(audit->ticks);
    static_cast<void>(server_.send(
        peer, encode(Report{feet, hash ? *hash : 0, median, slow, worst, resident_memory(),
                            meter.worst_backlog(audit->ticks), processor_seconds()})));
}

Result<> RemotePlayers::try_act(PeerId peer, Guest& guest, const ActionMessage& deed) {
    // The cause of a failed read may name the database, which is not for a player to see.
    const Error unread{ErrorCode::io, "the server cannot read its save; try again later"};
    Digger* tool = server_.digger(peer);
    if (tool == nullptr || !can_walk(world_, guest.body.walker().feet())) return unread;
    const double rested_at = std::max(guest.rested_at, server_.time()) +
                             (deed.kind == Act::shot ? shot_cost : throw_cost);
    if (rested_at > server_.time() + act_credit)
        return Error{ErrorCode::too_soon, "the server takes ten shots or two throws a second"};
    guest.rested_at = rested_at;
    Result<> done = throwables_.act(*tool, guest.body.walker().eye(), deed.kind, deed.aim);
    const bool is_unread =
        !done && (done.error().code == ErrorCode::io || done.error().code == ErrorCode::not_loaded);
    if (is_unread) return unread;
    return done;
}

void RemotePlayers::act(PeerId peer, Guest& guest, const ActionMessage& deed) {
    const Result<> done = try_act(peer, guest, deed);
    static_cast<void>(
        server_.send(peer, encode(done ? ActionReply{} : ActionReply{true, done.error()})));
    if (!logs_requests_) return;
    log_(fmt::format("player {} used a {}: {}", guest.author.value,
                     scene::act_names[static_cast<std::size_t>(deed.kind)],
                     done ? "done" : "refused: " + done.error().message));
}

void RemotePlayers::show_flights(PeerId peer, Guest& guest, std::vector<Projectile> projectiles) {
    const auto distance = [&](const Projectile& one) {
        return length(one.position - guest.body.walker().feet());
    };
    std::erase_if(projectiles, [&](const Projectile& one) { return distance(one) > sight_; });
    if (projectiles.size() > ProjectileSnapshot::max_projectiles) {
        std::ranges::sort(projectiles, {}, distance);
        projectiles.resize(ProjectileSnapshot::max_projectiles);
    }
    const bool saw_flights = std::exchange(guest.sees_flights, !projectiles.empty());
    if (!saw_flights && !guest.sees_flights) return;
    // Nothing follows an empty list to make up for its loss.
    const Delivery delivery = guest.sees_flights ? Delivery::unreliable : Delivery::reliable;
    static_cast<void>(
        server_.send(peer, encode(ProjectileSnapshot{ticks_, std::move(projectiles)}), delivery));
}

void RemotePlayers::log_use(const Guest& guest, const ServerEvent& event) const {
    const auto& [tool, aim, material, brush, interior, owner, point] = event.request;
    const Result<EditResult>& outcome = event.outcome;
    const std::string result = outcome ? fmt::format("dug {}, built {}", total_voxels(outcome->dug),
                                                     total_voxels(outcome->built))
                                       : "refused: " + outcome.error().message;
    log_(fmt::format("player {} used {} along {:.2f} {:.2f} {:.2f}{}: {}", guest.author.value,
                     tool_names[static_cast<std::size_t>(tool)], aim.x, aim.y, aim.z,
                     material.empty() ? "" : " with " + in_quotes(material), result));
}

void RemotePlayers::place(PeerId peer, const Guest& guest) {
    Digger* digger = server_.digger(peer);
    const Walker& walker = guest.body.walker();
    if (digger != nullptr && digger->place(walker.body(), walker.eye()) &&
        world_.move_viewer(guest.viewer, walker.feet()))
        return;
    static_cast<void>(server_.kick(peer, "the server has no place for the player"));
}

void RemotePlayers::show_now(PeerId peer, Guest& guest) {
    static_cast<void>(
        server_.send(peer, *guest.view.next(guest.author, guest.body, everyone_, sight_, true)));
}

Vec3 RemotePlayers::random_offset() {
    const auto across = [&] {
        return (static_cast<double>(random_() >> 11) * 0x1p-52 - 1) * spawn_radius_;
    };
    return {across(), 0, across()};
}

std::optional<WorldPos> RemotePlayers::find_start(Joiner& joiner, const Digger& tool) {
    if (const std::optional<Capsule> body = tool.body()) {
        if (!can_land(world_, body->from) || !can_walk(world_, feet_of(*body))) return {};
        if (const std::optional<WorldPos> feet = returning_place(land_, body)) return feet;
    }
    if (!can_land(world_, spawn_point(land_, spawn_))) return {};
    const WorldPos middle = starting_place(land_, spawn_);
    for (; joiner.tries < most_tries_to_start && spawn_radius_ > 0;
         ++joiner.tries, joiner.offset = random_offset()) {
        const Vec3 offset = joiner.offset;
        if (length(offset) > spawn_radius_) continue;
        if (!can_land(world_, middle + offset)) return {};
        const auto height = world_.ground_height(middle.x + offset.x, middle.z + offset.z);
        const WorldPos top{middle.x + offset.x,
                           height && *height ? **height : middle.y + spawn_radius_,
                           middle.z + offset.z};
        const std::optional<WorldPos> place = standing_place(land_, top);
        if (place && !land_.is_under_all(*place))
            return can_walk(world_, *place) ? place : std::nullopt;
    }
    return can_walk(world_, middle) ? std::optional(middle) : std::nullopt;
}

}  // namespace karst::game
