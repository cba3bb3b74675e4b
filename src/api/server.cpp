#include <karst/server.hpp>

#include "api/world_parts.hpp"
#include "net/server_side.hpp"

namespace karst {

struct Server::Parts {
    Parts(detail::VolumeSet& volumes, Transport& transport,
          detail::ServerSide::DiggerSource diggers)
        : side(volumes, transport, std::move(diggers)) {}

    detail::ServerSide side;
};

Result<Server> Server::create(World& world, Transport& transport, const ServerDef& def) {
    // Making one checks the definition, and that this world is an authority.
    if (auto digger = world.add_digger(def.digger); !digger) return digger.error();
    detail::WorldParts& parts = *world.parts_;
    const auto make_digger = [&parts, def](std::string_view identity) {
        return Digger(parts, *parts.diggers.add(def.digger, identity));
    };
    return Server(std::make_unique<Parts>(parts.volumes, transport, make_digger));
}

Server::Server(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Server::Server(Server&& other) noexcept = default;
Server& Server::operator=(Server&& other) noexcept = default;
Server::~Server() = default;

void Server::update() { parts_->side.update(); }

std::span<const ServerEvent> Server::events() const { return parts_->side.events(); }

Digger* Server::digger(PeerId peer) { return parts_->side.digger(peer); }

Result<> Server::send(PeerId peer, ByteView message) { return parts_->side.send(peer, message); }

ServerStats Server::stats() const { return parts_->side.stats(); }

}  // namespace karst
