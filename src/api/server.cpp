#include <karst/server.hpp>

#include "api/world_parts.hpp"
#include "core/checks.hpp"

namespace karst {

using detail::ServerSide;
using detail::WorldParts;

/// The world owns the server's side, so that it ends with the first of the two to go.
struct Server::Parts {
    Parts(const std::weak_ptr<WorldParts>& of, ServerSide& own) : world(of), side(own) {}
    Parts(const Parts&) = delete;
    Parts& operator=(const Parts&) = delete;
    ~Parts() {
        const auto parts = world.lock();
        if (parts) std::erase_if(parts->servers, [&](const auto& it) { return it.get() == &side; });
    }

    template <class Use>
    auto with_side(Use&& use) const {
        return with_world(world, [&](WorldParts& /*parts*/) { return use(side); });
    }

    std::weak_ptr<WorldParts> world;
    ServerSide& side;
};

Result<Server> Server::create(World& world, Transport& transport, const ServerDef& def) {
    if (auto checked = detail::check(def); !checked) return checked.error();
    // Making one checks the definition, and that this world is an authority.
    if (auto digger = world.add_digger(def.digger); !digger) return digger.error();
    WorldParts& parts = *world.parts_;
    const auto make_digger = [&parts, def](std::string_view owner) {
        return Digger(parts.self, *parts.diggers.add(def.digger, owner));
    };
    parts.servers.push_back(std::make_unique<ServerSide>(
        parts.volumes, parts.clouds, parts.water,
        ServerSide::Rules{parts.diggers, parts.interiors, make_digger},
        ServerSide::Services{parts.workers, [&parts] { return parts.saver.will_save_soon(); }},
        transport, def));
    return Server(std::make_unique<Parts>(parts.self, *parts.servers.back()));
}

Server::Server(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Server::Server(Server&& other) noexcept = default;
Server& Server::operator=(Server&& other) noexcept = default;
Server::~Server() = default;

void Server::update(double seconds) {
    parts_->with_side([&](ServerSide& side) { side.update(seconds); });
}

std::span<const ServerEvent> Server::events() const {
    return parts_->with_side([&](ServerSide& side) { return side.events(); });
}

Digger* Server::digger(PeerId peer) {
    return parts_->with_side([&](ServerSide& side) { return side.digger(peer); });
}

Result<> Server::send(PeerId peer, ByteView message, Delivery delivery) {
    return parts_->with_side([&](ServerSide& side) { return side.send(peer, message, delivery); });
}

Result<> Server::kick(PeerId peer, std::string_view reason) {
    return parts_->with_side([&](ServerSide& side) { return side.kick(peer, reason); });
}

Result<> Server::set_interests(PeerId peer, std::span<const Sphere> interests) {
    return parts_->with_side([&](ServerSide& side) { return side.set_interests(peer, interests); });
}

double Server::time() const {
    return parts_->with_side([&](ServerSide& side) { return side.time(); });
}

Result<std::optional<Hit>> Server::ray(const Ray& ray, double time,
                                       const QueryFilter& filter) const {
    if (auto checked = detail::Checks().range("the time", time, -1e12, 1e12, "s").result();
        !checked)
        return checked.error();
    return parts_->with_side([&](ServerSide& side) { return side.past().cast(ray, time, filter); });
}

ServerStats Server::stats() const {
    return parts_->with_side([&](ServerSide& side) { return side.stats(); });
}

}  // namespace karst
