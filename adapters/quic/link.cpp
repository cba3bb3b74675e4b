#include "link.hpp"

#include <algorithm>

namespace karst::quic {
namespace {

// So that a flood cannot keep the host from the rest of its frame.
constexpr int max_datagrams_per_exchange = 4096;

}  // namespace

void DelayLine::put(Datagram datagram, Time time) {
    if (!lost_(random_)) held_.emplace_back(time + lag_, std::move(datagram));
}

std::optional<Datagram> DelayLine::take(Time time) {
    if (held_.empty() || held_.front().first > time) return {};
    Datagram datagram = std::move(held_.front().second);
    held_.pop_front();
    return datagram;
}

void Link::replace(UdpSocket socket) {
    socket_ = std::move(socket);
    outward_.clear();
    inward_.clear();
    refusal_due_ = never;
}

void Link::send(const Route& route, Octets bytes) {
    const Time time = now();
    stats_.sent_bytes += bytes.size();
    outward_.put({route, {bytes.begin(), bytes.end()}}, time);
    release(time);
}

std::vector<Datagram> Link::exchange() {
    const Time time = now();
    release(time);
    for (int i = 0; i < max_datagrams_per_exchange; ++i) {
        auto datagram = socket_.receive();
        if (!datagram) break;
        inward_.put(std::move(*datagram), time);
    }
    if (socket_.take_refusal()) refusal_due_ = std::min(refusal_due_, time + inward_.lag());

    std::vector<Datagram> arrived;
    while (auto datagram = inward_.take(time)) {
        stats_.received_bytes += datagram->bytes.size();
        arrived.push_back(std::move(*datagram));
    }
    return arrived;
}

bool Link::take_refusal() {
    if (refusal_due_ > now() || inward_.next_due() != never) return false;
    refusal_due_ = never;
    return true;
}

void Link::wait_until(Time deadline) const {
    const Time end = std::min({deadline, outward_.next_due(), inward_.next_due(), refusal_due_});
    const Time time = now();
    if (end > time) socket_.wait(end - time);
}

void Link::release(Time time) {
    while (const auto datagram = outward_.take(time))
        socket_.send(datagram->route, datagram->bytes);
}

}  // namespace karst::quic
