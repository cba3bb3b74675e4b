#include <karst/server.hpp>

#include "api/world_parts.hpp"
#include "core/checks.hpp"
#include "net/server_side.hpp"

namespace karst {

struct Server::Parts {
    Parts(detail::WorldParts& of, Transport& transport, const ServerDef& def,
          detail::ServerSide::DiggerSource diggers)
        : world(of),
          side(of.volumes, of.clouds, {of.diggers, of.interiors, std::move(diggers)}, transport,
               def) {}

    detail::WorldParts& world;
    detail::ServerSide side;
};

Result<Server> Server::create(World& world, Transport& transport, const ServerDef& def) {
    if (auto checked = detail::check(def); !checked) return checked.error();
    // Making one checks the definition, and that this world is an authority.
    if (auto digger = world.add_digger(def.digger); !digger) return digger.error();
    detail::WorldParts& parts = *world.parts_;
    const auto make_digger = [&parts, def](std::string_view owner) {
        return Digger(parts, *parts.diggers.add(def.digger, owner));
    };
    return Server(std::make_unique<Parts>(parts, transport, def, make_digger));
}

Server::Server(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Server::Server(Server&& other) noexcept = default;
Server& Server::operator=(Server&& other) noexcept = default;
Server::~Server() = default;

void Server::update(double seconds) { parts_->side.update(seconds); }

std::span<const ServerEvent> Server::events() const { return parts_->side.events(); }

Digger* Server::digger(PeerId peer) { return parts_->side.digger(peer); }

Result<> Server::send(PeerId peer, ByteView message, Delivery delivery) {
    return parts_->side.send(peer, message, delivery);
}

Result<> Server::kick(PeerId peer, std::string_view reason) {
    return parts_->side.kick(peer, reason);
}

double Server::time() const { return parts_->side.time(); }

Result<std::optional<Hit>> Server::ray(const Ray& ray, double time,
                                       const QueryFilter& filter) const {
    if (auto checked = detail::Checks().range("the time", time, -1e12, 1e12, "s").result();
        !checked)
        return checked.error();
    return parts_->world.read([&] { return parts_->side.past().cast(ray, time, filter); });
}

ServerStats Server::stats() const { return parts_->side.stats(); }

}  // namespace karst
