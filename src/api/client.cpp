#include <karst/client.hpp>

#include "api/world_parts.hpp"
#include "net/client_side.hpp"

namespace karst {

struct Client::Parts {
    Parts(Transport& transport, const WorldOptions& options)
        : side(transport,
               [this, options](const detail::NumberedLayout& sent) -> Result<detail::Replica> {
                   auto made = detail::WorldParts::create(sent.layout, sent.ids, options);
                   if (!made) return made.error();
                   detail::WorldParts& parts = **made;
                   parts.is_replica = true;
                   world = World(*std::move(made));
                   return detail::Replica{&parts.volumes, &parts.roster};
               }) {}

    std::optional<World> world;
    detail::ClientSide side;
};

Result<Client> Client::create(Transport& transport, const WorldOptions& options) {
    if (auto checked = detail::check_options(options); !checked) return checked.error();
    if (options.storage != nullptr) {
        return Error{ErrorCode::invalid_argument, "a client has no storage; the server saves"};
    }
    return Client(std::make_unique<Parts>(transport, options));
}

Client::Client(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Client::Client(Client&& other) noexcept = default;
Client& Client::operator=(Client&& other) noexcept = default;
Client::~Client() = default;

Result<> Client::update() { return parts_->side.update(); }

std::span<const Reply> Client::replies() const { return parts_->side.replies(); }

std::span<const Bytes> Client::messages() const { return parts_->side.messages(); }

World* Client::world() { return parts_->world ? &*parts_->world : nullptr; }

Result<RequestId> Client::use(const ToolRequest& request) { return parts_->side.request(&request); }

Result<RequestId> Client::catch_up() { return parts_->side.request(nullptr); }

Result<> Client::send(ByteView message) { return parts_->side.send(message); }

ClientStats Client::stats() const { return parts_->side.stats(); }

}  // namespace karst
