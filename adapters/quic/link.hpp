#pragma once

#include <deque>
#include <optional>
#include <random>
#include <vector>

#include <karst/quic.hpp>

#include "platform.hpp"

namespace karst::quic {

/// Holds datagrams back for a fixed time, and loses a share of them.
class DelayLine {
public:
    DelayLine(Time lag, double loss) : lag_(lag), lost_(loss), random_(std::random_device()()) {}

    void put(Datagram datagram, Time time);
    /// The oldest datagram, if it is due by `time`.
    std::optional<Datagram> take(Time time);
    Time next_due() const { return held_.empty() ? never : held_.front().first; }
    Time lag() const { return lag_; }
    void clear() { held_.clear(); }

private:
    Time lag_;
    std::bernoulli_distribution lost_;
    std::minstd_rand random_;
    std::deque<std::pair<Time, Datagram>> held_;
};

/// A socket behind simulated lag and loss in both directions, which counts what passes.
class Link {
public:
    Link(UdpSocket socket, Time lag, double loss)
        : socket_(std::move(socket)), outward_(lag, loss), inward_(lag, loss) {}
    /// Sends what the simulated lag still holds, as a real network would deliver it.
    ~Link() { release(never); }

    const Address& local() const { return socket_.local(); }
    Address remote() const { return socket_.remote(); }
    QuicStats stats() const { return stats_; }

    /// Drops what the old socket had yet to send.
    void replace(UdpSocket socket);
    /// It goes with a batch of others, or at the next `flush`.
    void send(const Route& route, Octets bytes);
    void flush() { release(now()); }
    /// The datagrams that have arrived. Also sends those whose lag is over.
    std::vector<Datagram> exchange();
    /// Whether nothing listens at the far end, and all that was sent from there has been received.
    bool take_refusal();
    /// Sleeps until `exchange` has work, or until `deadline`.
    void wait_until(Time deadline) const;

private:
    void release(Time time);

    UdpSocket socket_;
    DelayLine outward_, inward_;
    int unreleased_ = 0;
    Time refusal_due_ = never;
    QuicStats stats_;
};

}  // namespace karst::quic
