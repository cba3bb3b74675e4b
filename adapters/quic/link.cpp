#include "link.hpp"

#include <algorithm>

namespace karst::quic {
namespace {

// So that a flood cannot keep the host from the rest of its frame.
constexpr std::size_t max_datagrams_per_exchange = 16384;
constexpr int datagrams_in_batch = 32;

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
    if (++unreleased_ == datagrams_in_batch) release(time);
}

std::vector<Datagram> Link::exchange() {
    const Time time = now();
    release(time);
    std::vector<Datagram> arrived;
    for (bool has_more = true; has_more && arrived.size() < max_datagrams_per_exchange;)
        has_more = socket_.receive(arrived);
    for (Datagram& datagram : arrived) inward_.put(std::move(datagram), time);
    if (socket_.take_refusal()) refusal_due_ = std::min(refusal_due_, time + inward_.lag());

    arrived.clear();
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
    unreleased_ = 0;
    std::vector<Datagram> due;
    while (std::optional<Datagram> datagram = outward_.take(time))
        due.push_back(*std::move(datagram));
    socket_.send(due);
}

}  // namespace karst::quic
