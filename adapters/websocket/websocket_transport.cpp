#include <karst/websocket.hpp>

#include <algorithm>
#include <thread>

#include "connection.hpp"
#include "network/host_port.hpp"

#include <boost/asio/ip/v6_only.hpp>
#include <boost/asio/steady_timer.hpp>

namespace karst {
namespace websocket {
namespace {

using Tcp = asio::ip::tcp;

/// Connections that fetch files or have yet to prove a key.
constexpr std::size_t max_strangers = 256;
/// For sockets to be closed, when the system has no more.
constexpr std::chrono::milliseconds rest_after_failure(100);

/// Accepts connections, and runs them on a thread.
class Listener final : public WebSocketTransport {
public:
    Listener(Site site, int max_peers) : site_(std::move(site)), peers_(max_peers) {}

    ~Listener() override {
        if (!thread_.joinable()) return;
        asio::post(context_, [this] { stop(); });
        thread_.join();
    }

    /// The error gives the cause only.
    Result<> open(const network::HostPort& place, bool is_encrypted) {
        Fault fault;
        const auto found =
            Tcp::resolver(context_).resolve(place.host, std::to_string(place.port), fault);
        if (fault || found.empty()) {
            return Error{ErrorCode::not_found,
                         "the host \"" + place.host + "\" was not found (" + fault.message() + ")"};
        }
        const auto ipv4 = std::find_if(found.begin(), found.end(), [](const auto& entry) {
            return entry.endpoint().address().is_v4();
        });
        const Tcp::endpoint endpoint = *(ipv4 != found.end() ? ipv4 : found.begin());
        if (!is_encrypted && !endpoint.address().is_loopback()) {
            return Error{
                ErrorCode::not_allowed,
                "beyond this machine, browsers need a certificate or a proxy that has one"};
        }
        acceptor_.open(endpoint.protocol(), fault);
        Fault ignored;
        acceptor_.set_option(asio::socket_base::reuse_address(true), ignored);
        if (endpoint.address().is_v6()) acceptor_.set_option(asio::ip::v6_only(false), ignored);
        if (!fault) acceptor_.bind(endpoint, fault);
        if (!fault) acceptor_.listen(asio::socket_base::max_listen_connections, fault);
        if (!fault) address_ = to_text(acceptor_.local_endpoint(fault));
        if (fault) return Error{ErrorCode::io, fault.message()};
        accept();
        thread_ = std::thread([this] { run(); });
        return {};
    }

    std::vector<Event> poll() override { return peers_.poll(); }
    void send(PeerId peer, Channel channel, ByteView message) override {
        peers_.send(peer, channel, message);
    }
    std::size_t max_unreliable_bytes() const override { return SendQueue::max_unreliable_bytes; }
    void flush() override { peers_.flush(); }
    std::size_t queued_bytes(PeerId peer, Channel channel) const override {
        return peers_.queued_bytes(peer, channel);
    }
    void close(PeerId peer, std::string_view reason) override { peers_.close(peer, reason); }
    std::string local_address() const override { return address_; }
    void wait(double seconds) override { peers_.wait(seconds); }
    WebSocketStats stats() const override { return peers_.stats(); }
    std::string remote_address(PeerId peer) const override { return peers_.remote_address(peer); }

private:
    void run() {
        while (!context_.stopped()) {
            try {
                context_.run();
            } catch (const std::exception&) {
                continue;  // As when memory runs out. It has cost the connection that threw.
            }
        }
    }

    void accept() {
        if (!acceptor_.is_open()) return;
        acceptor_.async_accept([this](Fault fault, Socket socket) {
            if (!acceptor_.is_open()) return;
            if (fault) {
                rest_.expires_after(rest_after_failure);
                return rest_.async_wait([this](Fault) { accept(); });
            }
            accept();
            socket.set_option(Tcp::no_delay(true), fault);
            make_room();
            connections_.push_back(Connection::start(std::move(socket), site_, peers_));
        });
    }

    // The address with the most strangers loses its oldest, so that it cannot lock others out.
    void make_room() {
        std::erase_if(connections_, [](const auto& connection) { return connection.expired(); });
        if (connections_.size() < max_strangers) return;
        std::map<asio::ip::address, int> counts;
        std::size_t strangers = 0, oldest = 0;
        int most = 0;
        for (std::size_t i = connections_.size(); i-- > 0;) {
            const std::shared_ptr<Connection> connection = connections_[i].lock();
            if (!connection->is_stranger()) continue;
            ++strangers;
            if (const int count = ++counts[connection->remote().address()]; count >= most) {
                most = count;
                oldest = i;
            }
        }
        if (strangers < max_strangers) return;
        connections_[oldest].lock()->abort();
        connections_.erase(connections_.begin() + static_cast<std::ptrdiff_t>(oldest));
    }

    /// The thread ends when the last connection has.
    void stop() {
        Fault ignored;
        acceptor_.close(ignored);
        rest_.cancel();
        for (const std::weak_ptr<Connection>& weak : connections_) {
            if (const auto connection = weak.lock()) connection->close("the server has stopped");
        }
    }

    Site site_;
    PeerTable peers_;
    asio::io_context context_{1};
    asio::basic_socket_acceptor<Tcp, Socket::executor_type> acceptor_{context_};
    asio::steady_timer rest_{context_};
    std::string address_;
    std::vector<std::weak_ptr<Connection>> connections_;  ///< In order of arrival.
    std::thread thread_;
};

}  // namespace
}  // namespace websocket

Result<std::unique_ptr<WebSocketTransport>> WebSocketTransport::listen(WebSocketDef def) {
    const auto failure = [address = def.address](const Error& cause) {
        return Error{cause.code, "cannot serve browsers on " + address + ": " + cause.message};
    };
    const int max_peers = def.max_peers;
    if (max_peers < 1) {
        return Error{
            ErrorCode::invalid_argument,
            "WebSocketDef.max_peers is " + std::to_string(max_peers) + "; it must be at least 1"};
    }
    const Result<network::HostPort> place = network::parse_host_port(def.address);
    if (!place) return failure(place.error());
    const bool is_encrypted = !def.certificate.empty() || !def.proxy.empty();
    Result<websocket::Site> site = websocket::Site::create(std::move(def));
    if (!site) return failure(site.error());
    try {
        auto listener = std::make_unique<websocket::Listener>(*std::move(site), max_peers);
        if (const Result<> opened = listener->open(*place, is_encrypted); !opened)
            return failure(opened.error());
        return {std::move(listener)};
    } catch (const std::runtime_error& fault) {
        return failure({ErrorCode::io, fault.what()});  // There is no thread or handle left.
    }
}

}  // namespace karst
