#include "net/rpc_transport.hpp"

#include <random>
#include <set>

namespace karst::godot {
namespace {

constexpr int kind_bits = 3;
constexpr std::int64_t server_peer = 1;
/// The server's scene may not have the node yet.
constexpr std::int64_t hello_milliseconds = 1000;

}  // namespace

void RpcTransport::configure(const gd::Node& node, std::int64_t bulk_channel) {
    for (std::size_t i = 0; i < methods.size(); ++i) {
        const auto channel = static_cast<Channel>(i);
        node.rpc_config(
            methods[i],
            gd::dictionary_of({{"rpc_mode", gd::MultiplayerAPI::RPC_MODE_ANY_PEER},
                               {"transfer_mode", channel == Channel::unreliable
                                                     ? gd::MultiplayerPeer::TRANSFER_MODE_UNRELIABLE
                                                     : gd::MultiplayerPeer::TRANSFER_MODE_RELIABLE},
                               {"channel", channel == Channel::bulk ? bulk_channel : 0}}));
    }
}

RpcTransport::RpcTransport(gd::Node node, Identify identify)
    : node_(std::move(node)), identify_(std::move(identify)) {
    if (!identify_) own_number_ = 1 + std::random_device()() % 4000;
}

RpcTransport::~RpcTransport() {
    while (!links_.empty())
        RpcTransport::close(links_.begin()->first, "the KarstWorld has left the scene");
}

bool RpcTransport::is_connected(std::int64_t peer) const {
    const gd::MultiplayerAPI network =
        node_.is_inside_tree() ? node_.get_multiplayer() : gd::MultiplayerAPI();
    return network && network.has_multiplayer_peer() &&
           network.get_multiplayer_peer().get_connection_status() ==
               gd::MultiplayerPeer::CONNECTION_CONNECTED &&
           network.get_peers().has(peer);
}

void RpcTransport::call(const Link& link, Kind kind, ByteView bytes) const {
    const char* const method =
        methods[kind <= Kind::unreliable ? static_cast<std::size_t>(kind) : 0];
    node_.rpc_id({link.peer, gd::StringName(method),
                  link.number << kind_bits | static_cast<int>(kind),
                  gd::packed<gd::PackedByteArray>(bytes)});
}

void RpcTransport::open(std::int64_t peer, std::int64_t number) {
    if (const auto old = ids_.find(peer); old != ids_.end())
        end(old->second, "it has joined again");
    const PeerId id{++last_id_.value};
    ids_[peer] = id;
    links_[id] = {.peer = peer, .number = number, .owes_acknowledgement = true};
    events_.push_back(
        {.kind = Event::Kind::connected, .peer = id, .text = identify_ ? identify_(peer) : ""});
}

void RpcTransport::end(PeerId peer, std::string reason) {
    ids_.erase(links_.extract(peer).mapped().peer);
    events_.push_back({.kind = Event::Kind::disconnected, .peer = peer, .text = std::move(reason)});
}

void RpcTransport::receive(std::int64_t head, const Bytes& bytes) {
    const std::int64_t sender = node_.get_multiplayer().get_remote_sender_id();
    const auto kind = static_cast<Kind>(head & ((1 << kind_bits) - 1));
    const std::int64_t number = head >> kind_bits;
    const auto is_known = [&] {
        return ids_.contains(sender) && links_.at(ids_.at(sender)).number == number;
    };
    if (identify_ && kind == Kind::hello && !is_known()) open(sender, number);
    if (own_number_ != 0 && own_number_ == number && sender == server_peer)
        open(sender, std::exchange(own_number_, 0));
    if (!is_known()) return;

    const PeerId id = ids_.at(sender);
    Link& link = links_.at(id);
    if (kind == Kind::goodbye)
        return end(id, {reinterpret_cast<const char*>(bytes.data()), bytes.size()});
    if (kind == Kind::acknowledge && bytes.size() == sizeof(Counts))
        std::memcpy(link.acknowledged.data(), bytes.data(), sizeof(Counts));
    if (kind > Kind::unreliable || bytes.empty() || bytes.size() > max_message_bytes) return;
    if (kind != Kind::unreliable) {
        link.received.at(static_cast<std::size_t>(kind)) += bytes.size();
        link.owes_acknowledgement = true;
    }
    events_.push_back({Event::Kind::message, id, static_cast<Channel>(kind), bytes});
}

std::int64_t RpcTransport::godot_peer(PeerId peer) const {
    const auto found = links_.find(peer);
    return found != links_.end() ? found->second.peer : 0;
}

std::vector<Transport::Event> RpcTransport::poll() {
    const auto present = gd::unpacked<std::int32_t>(node_.get_multiplayer().get_peers());
    const std::set<std::int64_t> peers(present.begin(), present.end());
    for (const auto& [peer, id] : std::map(ids_)) {
        if (!peers.contains(peer)) end(id, "the connection has ended");
    }
    const std::int64_t now = gd::singleton<gd::Time>().get_ticks_msec();
    if (own_number_ != 0 && now >= next_hello_ && peers.contains(server_peer)) {
        next_hello_ = now + hello_milliseconds;
        call({server_peer, own_number_}, Kind::hello, {});
    }
    return std::exchange(events_, {});
}

void RpcTransport::send(PeerId peer, Channel channel, ByteView message) {
    const auto found = links_.find(peer);
    if (found == links_.end()) return;
    if (channel != Channel::unreliable)
        found->second.sent.at(static_cast<std::size_t>(channel)) += message.size();
    call(found->second, static_cast<Kind>(channel), message);
}

void RpcTransport::flush() {
    for (auto& [id, link] : links_) {
        if (std::exchange(link.owes_acknowledgement, false))
            call(link, Kind::acknowledge, std::as_bytes(std::span(link.received)));
    }
}

std::size_t RpcTransport::queued_bytes(PeerId peer, Channel channel) const {
    const auto found = links_.find(peer);
    if (found == links_.end() || channel == Channel::unreliable) return 0;
    const std::uint64_t sent = found->second.sent.at(static_cast<std::size_t>(channel));
    return sent - std::min(sent, found->second.acknowledged.at(static_cast<std::size_t>(channel)));
}

void RpcTransport::close(PeerId peer, std::string_view reason) {
    const auto found = links_.find(peer);
    if (found == links_.end()) return;
    if (is_connected(found->second.peer))
        call(found->second, Kind::goodbye, std::as_bytes(std::span(reason)));
    end(peer, std::string(reason));
}

}  // namespace karst::godot
