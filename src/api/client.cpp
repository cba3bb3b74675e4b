#include <karst/client.hpp>

#include "api/world_parts.hpp"
#include "net/client_side.hpp"

namespace karst {

struct Client::Parts {
    Parts(Transport& transport, const ClientDef& def)
        : side(transport, def,
               [this, options = def.world](const Layout& layout) -> Result<detail::ReplicaParts> {
                   auto made = detail::WorldParts::create(layout, {}, options);
                   if (!made) return made.error();
                   detail::WorldParts& parts = **made;
                   parts.is_replica = true;
                   world = World(*std::move(made));
                   return detail::ReplicaParts{parts.volumes, parts.committer(), parts.loader,
                                               parts.diggers, parts.events,      parts.fragments,
                                               parts.clouds,  parts.water};
               }) {}

    std::optional<World> world;
    detail::ClientSide side;
};

Result<Client> Client::create(Transport& transport, const ClientDef& def) {
    if (auto checked = detail::check_options(def.world); !checked) return checked.error();
    if (def.world.storage != nullptr)
        return Error{ErrorCode::invalid_argument, "a client has no storage; the server saves"};
    if (def.credentials.size() > detail::max_credentials_bytes)
        return Error{ErrorCode::too_large, "the credentials are longer than 4096 bytes"};
    return Client(std::make_unique<Parts>(transport, def));
}

Client::Client(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Client::Client(Client&& other) noexcept = default;
Client& Client::operator=(Client&& other) noexcept = default;
Client::~Client() = default;

Result<> Client::update(double seconds) { return parts_->side.update(seconds); }

void Client::reconnect(Transport& transport) { parts_->side.reconnect(transport); }

std::span<const Reply> Client::replies() const { return parts_->side.replies(); }

std::span<const Bytes> Client::messages() const { return parts_->side.messages(); }

World* Client::world() { return parts_->world ? &*parts_->world : nullptr; }

AuthorId Client::author() const { return parts_->side.author(); }

const DiggerDef& Client::rules() const { return parts_->side.rules(); }

double Client::supply() const { return parts_->side.supply(); }

double Client::time() const { return parts_->side.time(); }

Result<> Client::place(const Capsule& body, WorldPos eye) { return parts_->side.place(body, eye); }

void Client::set_prediction(bool is_on) { parts_->side.set_prediction(is_on); }

Result<RequestId> Client::use(const ToolRequest& request) { return parts_->side.use(request); }

Result<RequestId> Client::catch_up(double distance) { return parts_->side.catch_up(distance); }

Result<> Client::send(ByteView message, Delivery delivery) {
    return parts_->side.send(message, delivery);
}

ClientStats Client::stats() const { return parts_->side.stats(); }

}  // namespace karst
