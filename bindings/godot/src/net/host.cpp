#include "net/host.hpp"

#include "net/placement.hpp"
#include "nodes/digger_node.hpp"
#include "nodes/replies.hpp"
#include "nodes/world_node.hpp"

namespace karst::godot {
namespace {

/// A peer's id is new for each connection. So unless the game has accounts, a player is known by
/// the hash of a secret that their machine keeps.
Result<std::string> admit(std::string_view account, std::string_view secret) {
    if (!account.empty()) return "account " + std::string(account);
    if (secret.empty()) return Error{ErrorCode::not_allowed, "the client has sent no key"};
    return gd::to_string(gd::String(secret).sha256_text());
}

}  // namespace

Host::Host(WorldNode& node)
    : node_(node), transport_(node.self<gd::Node>(), [&node](std::int64_t peer) {
          const auto identify = node.get<gd::Callable>("identify");
          return identify.is_valid() ? identify.callv(gd::array_of({peer})).as<std::string>() : "";
      }) {}

Result<std::unique_ptr<Host>> Host::start(WorldNode& node, World& world) {
    ServerDef def{.admit = admit,
                  .volume_distance = node.get<double>("view_distance"),
                  .bytes_per_second = node.get<double>("bytes_per_second")};
    if (const DiggerNode* const own = node.local_digger()) {
        if (Result<DiggerDef> rules = own->rules()) def.digger = *std::move(rules);
    }
    auto host = std::make_unique<Host>(node);
    Result<Server> server = Server::create(world, host->transport_, def);
    if (!server) return server.error();
    host->server_ = *std::move(server);
    return host;
}

DiggerNode* Host::node_of(std::int64_t peer) const {
    for (DiggerNode* const digger : node_.diggers()) {
        if (digger->self<gd::Node>().get_multiplayer_authority() == peer) return digger;
    }
    return nullptr;
}

Digger* Host::digger_of(std::int64_t peer) {
    for (const auto& [id, player] : players_) {
        if (player.peer == peer) return server_->digger(id);
    }
    return nullptr;
}

std::int64_t Host::peer_of(AuthorId author) {
    for (const auto& [id, player] : players_) {
        const Digger* const digger = server_->digger(id);
        if (digger != nullptr && digger->author() == author) return player.peer;
    }
    return 0;
}

void Host::update(double seconds, Signals& signals) {
    server_->update(seconds);
    for (const ServerEvent& event : server_->events()) handle(event, signals);
}

void Host::handle(const ServerEvent& event, Signals& signals) {
    if (event.kind == ServerEvent::Kind::joined) {
        players_[event.peer] = {transport_.godot_peer(event.peer)};
        signals.add(node_, "player_joined", {players_[event.peer].peer});
    }
    const auto found = players_.find(event.peer);
    if (found == players_.end()) return;
    const Player player = found->second;
    DiggerNode* const node = node_of(player.peer);
    Digger* const digger = server_->digger(event.peer);
    if (event.kind == ServerEvent::Kind::left) {
        signals.add(node_, "player_left", {player.peer});
        players_.erase(found);
    } else if (event.kind == ServerEvent::Kind::used && node != nullptr) {
        signals.add(*node, "used", {static_cast<int>(event.request.tool), reply_of(event.outcome)});
    } else if (node != nullptr) {
        node->serve();
    } else if (const auto report = Placement::from(event.bytes);
               digger != nullptr && report && report->teleports == player.teleports) {
        static_cast<void>(digger->place(report->body, report->eye));
    }
}

void Host::teleport(const Teleport& teleport) {
    for (auto& [id, player] : players_) {
        const Digger* const digger = server_->digger(id);
        if (digger == nullptr || digger->author() != teleport.author) continue;
        const Placement placement{teleport.body, teleport.body.to, ++player.teleports};
        static_cast<void>(server_->send(id, placement.bytes()));
    }
}

}  // namespace karst::godot
