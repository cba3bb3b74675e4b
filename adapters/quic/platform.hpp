#pragma once

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include <karst/result.hpp>

#include "clock.hpp"
#include "network/host_port.hpp"

// All that the adapter asks of the operating system. Errors give the cause only.
namespace karst::quic {

using Octets = std::span<const std::uint8_t>;

/// The bytes of a socket address, IPv4 or IPv6.
struct Address {
    alignas(8) std::array<std::uint8_t, 32> bytes = {};
    std::uint32_t size = 0;

    friend bool operator==(const Address&, const Address&) = default;
};

/// The two ends of a datagram. The local one differs between peers on a host with many addresses.
struct Route {
    Address local, remote;
};

struct Datagram {
    Route route;
    std::vector<std::uint8_t> bytes;
};

/// May wait for a name server. It gives at least one, and IPv4 first, which a server listens on.
Result<std::vector<Address>> resolve(const network::HostPort& name);
/// HOST:PORT, in numbers.
std::string to_text(const Address& address);

/// Never blocks, except in `wait`.
class UdpSocket {
public:
    static Result<UdpSocket> bind(const Address& local);
    /// Hears only from `remote`, and learns if nothing listens there.
    static Result<UdpSocket> connect(const Address& remote);
    UdpSocket(UdpSocket&& other) noexcept
        : handle_(std::exchange(other.handle_, -1)), local_(other.local_) {}
    UdpSocket& operator=(UdpSocket&& other) noexcept {
        std::swap(handle_, other.handle_);
        local_ = other.local_;
        refused_ = other.refused_;
        return *this;
    }
    ~UdpSocket();

    const Address& local() const { return local_; }
    /// Where `connect` led. For 0.0.0.0, which a server may print, that is a loopback address.
    Address remote() const;

    /// What the system cannot take is lost, like any datagram.
    void send(std::span<const Datagram> datagrams);
    /// Adds a batch, and gives whether there may be more.
    bool receive(std::vector<Datagram>& datagrams);
    /// Whether the remote host has said, since the last call, that nothing listens on the port.
    bool take_refusal() { return std::exchange(refused_, false); }
    /// Returns early for a datagram or a signal.
    void wait(Time span) const;

private:
    explicit UdpSocket(int handle) : handle_(handle) {}
    static Result<UdpSocket> open(const Address& address, bool connected);

    int handle_;
    Address local_;
    bool refused_ = false;
};

/// Makes a file that only its owner can read, whole or not at all. Keeps one that is already there.
Result<> create_private_file(const std::filesystem::path& file, Octets content);

}  // namespace karst::quic
