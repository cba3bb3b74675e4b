#include "platform.hpp"

#include <netdb.h>
#include <netinet/in.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "disk/atomic_file.hpp"

namespace karst::quic {
namespace {

static_assert(sizeof(sockaddr_in6) <= sizeof(Address::bytes));

constexpr std::size_t max_received_bytes = 2048;  // More than an Ethernet frame holds.
constexpr unsigned batch_size = 32;

Error last_error() { return {ErrorCode::io, std::generic_category().message(errno)}; }

// The socket calls take pointers to mutable memory even where they only read.
template <class Kind = sockaddr>
Kind* as(const Address& address) {
    return reinterpret_cast<Kind*>(const_cast<std::uint8_t*>(address.bytes.data()));
}

bool is_ipv6(const Address& address) { return as(address)->sa_family == AF_INET6; }

// Options only improve on the defaults, so a system that lacks one is no error.
void set_option(int handle, int level, int name, int value) {
    setsockopt(handle, level, name, &value, sizeof value);
}

/// One datagram for sendmmsg or recvmmsg, with a note of its local address. Without that note, a
/// server on 0.0.0.0 may answer from another address than the one that it was called on.
struct Envelope {
    void address(const Address& remote, Octets bytes) {
        content = {const_cast<std::uint8_t*>(bytes.data()), bytes.size()};
        notes = {};
        header = {};
        header.msg_name = as(remote);
        header.msg_namelen = remote.size;
        header.msg_iov = &content;
        header.msg_iovlen = 1;
        header.msg_control = notes.data();
        header.msg_controllen = notes.size();
    }

    template <class Note>
    void attach(int level, int type, const Note& value) {
        cmsghdr* note = CMSG_FIRSTHDR(&header);
        note->cmsg_level = level;
        note->cmsg_type = type;
        note->cmsg_len = CMSG_LEN(sizeof value);
        std::memcpy(CMSG_DATA(note), &value, sizeof value);
        header.msg_controllen = CMSG_SPACE(sizeof value);
    }

    template <class Note>
    std::optional<Note> attached(int level, int type) const {
        const cmsghdr* note = CMSG_FIRSTHDR(&header);
        if (note == nullptr || note->cmsg_level != level || note->cmsg_type != type) return {};
        Note value;
        std::memcpy(&value, CMSG_DATA(note), sizeof value);
        return value;
    }

    iovec content;
    alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(in6_pktinfo))> notes;
    msghdr header;
};

}  // namespace

Result<std::vector<Address>> resolve(const network::HostPort& name) {
    addrinfo hints = {};
    hints.ai_socktype = SOCK_DGRAM;
    hints.ai_flags = AI_NUMERICSERV;
    addrinfo* found = nullptr;
    const std::string port = std::to_string(name.port);
    if (const int status = getaddrinfo(name.host.c_str(), port.c_str(), &hints, &found)) {
        return Error{ErrorCode::not_found,
                     "the host \"" + name.host + "\" was not found (" + gai_strerror(status) + ")"};
    }
    std::vector<Address> addresses;
    for (const addrinfo* next = found; next != nullptr; next = next->ai_next) {
        Address address{.size = next->ai_addrlen};
        std::memcpy(address.bytes.data(), next->ai_addr, address.size);
        if (std::ranges::count(addresses, address) == 0) addresses.push_back(address);
    }
    freeaddrinfo(found);
    std::ranges::stable_sort(addresses, {}, is_ipv6);
    return addresses;
}

std::string to_text(const Address& address) {
    std::array<char, NI_MAXHOST> host = {};
    std::array<char, NI_MAXSERV> port = {};
    getnameinfo(as(address), address.size, host.data(), host.size(), port.data(), port.size(),
                NI_NUMERICHOST | NI_NUMERICSERV);
    const std::string name = host.data();
    return (is_ipv6(address) ? '[' + name + ']' : name) + ':' + port.data();
}

Result<UdpSocket> UdpSocket::bind(const Address& local) { return open(local, false); }

Result<UdpSocket> UdpSocket::connect(const Address& remote) { return open(remote, true); }

Result<UdpSocket> UdpSocket::open(const Address& address, bool connected) {
    const int handle = socket(as(address)->sa_family, SOCK_DGRAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (handle < 0) return last_error();
    UdpSocket opened(handle);
    // A whole frame's datagrams wait here. The system grants as much of this as it allows.
    set_option(handle, SOL_SOCKET, SO_RCVBUF, 4 << 20);
    set_option(handle, SOL_SOCKET, SO_SNDBUF, 4 << 20);
    if (is_ipv6(address)) {
        set_option(handle, IPPROTO_IPV6, IPV6_V6ONLY, 0);
        set_option(handle, IPPROTO_IPV6, IPV6_RECVPKTINFO, 1);
    } else {
        set_option(handle, IPPROTO_IP, IP_PKTINFO, 1);
    }
    const auto attach = connected ? &::connect : &::bind;
    socklen_t size = sizeof(Address::bytes);
    if (attach(handle, as(address), address.size) != 0 ||
        getsockname(handle, as(opened.local_), &size) != 0) {
        return last_error();
    }
    opened.local_.size = size;
    return opened;
}

UdpSocket::~UdpSocket() {
    if (handle_ >= 0) close(handle_);
}

Address UdpSocket::remote() const {
    Address address;
    socklen_t size = sizeof(Address::bytes);
    if (getpeername(handle_, as(address), &size) == 0) address.size = size;
    return address;
}

void UdpSocket::send(std::span<const Datagram> datagrams) {
    std::array<Envelope, batch_size> envelopes;
    std::array<mmsghdr, batch_size> headers;
    while (!datagrams.empty()) {
        const auto count =
            static_cast<unsigned>(std::min<std::size_t>(datagrams.size(), batch_size));
        for (unsigned i = 0; i < count; ++i) {
            const Route& route = datagrams[i].route;
            envelopes[i].address(route.remote, datagrams[i].bytes);
            if (is_ipv6(route.local)) {
                envelopes[i].attach(
                    IPPROTO_IPV6, IPV6_PKTINFO,
                    in6_pktinfo{.ipi6_addr = as<sockaddr_in6>(route.local)->sin6_addr});
            } else {
                envelopes[i].attach(
                    IPPROTO_IP, IP_PKTINFO,
                    in_pktinfo{.ipi_spec_dst = as<sockaddr_in>(route.local)->sin_addr});
            }
            headers[i] = {envelopes[i].header, 0};
        }
        // It stops before one that fails, and says why only if that is the first.
        const int sent = sendmmsg(handle_, headers.data(), count, 0);
        if (sent < 0 && errno == ECONNREFUSED) refused_ = true;
        datagrams = datagrams.subspan(std::max(sent, 1));
    }
}

bool UdpSocket::receive(std::vector<Datagram>& datagrams) {
    std::array<std::array<std::uint8_t, max_received_bytes>, batch_size> buffers;
    std::array<Address, batch_size> senders;
    std::array<Envelope, batch_size> envelopes;
    std::array<mmsghdr, batch_size> headers;
    // A client mostly finds one or none.
    const unsigned most = datagrams.empty() ? 4 : batch_size;
    for (unsigned i = 0; i < most; ++i) {
        senders[i].size = sizeof(Address::bytes);
        envelopes[i].address(senders[i], buffers[i]);
        headers[i] = {envelopes[i].header, 0};
    }
    int count = 0;
    // A refusal jumps the queue, and the server's last words may be waiting behind it.
    while ((count = recvmmsg(handle_, headers.data(), most, 0, nullptr)) < 0 &&
           errno == ECONNREFUSED)
        refused_ = true;

    for (int i = 0; i < count; ++i) {
        Envelope& envelope = envelopes[i];
        envelope.header = headers[i].msg_hdr;
        Route route{local_, {senders[i].bytes, envelope.header.msg_namelen}};
        if (const auto ipv6 = envelope.attached<in6_pktinfo>(IPPROTO_IPV6, IPV6_PKTINFO)) {
            as<sockaddr_in6>(route.local)->sin6_addr = ipv6->ipi6_addr;
        } else if (const auto ipv4 = envelope.attached<in_pktinfo>(IPPROTO_IP, IP_PKTINFO)) {
            as<sockaddr_in>(route.local)->sin_addr = ipv4->ipi_addr;
        }
        datagrams.push_back({route, {buffers[i].begin(), buffers[i].begin() + headers[i].msg_len}});
    }
    return std::cmp_equal(count, most);
}

void UdpSocket::wait(Time span) const {
    pollfd readable{.fd = handle_, .events = POLLIN};
    // Rounded up, or the last fraction of a millisecond would be spent spinning.
    poll(&readable, 1, static_cast<int>((span + millisecond - 1) / millisecond));
}

Result<> create_private_file(const std::filesystem::path& file, Octets content) {
    const std::string_view text(reinterpret_cast<const char*>(content.data()), content.size());
    Result<> made = disk::write_file(file, disk::IfExists::refuse, text, disk::Readers::owner);
    // Two programs that start at once end up with the same one.
    return !made && made.error().code == ErrorCode::not_allowed ? Result<>() : made;
}

}  // namespace karst::quic
