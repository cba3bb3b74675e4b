#pragma once

#include <deque>
#include <memory>

#include <karst/quic.hpp>

#include "platform.hpp"

namespace karst::quic {

/// The addresses of a server's name that a client has yet to try. One that stays silent gets a
/// second turn after the others, since its answer may only have been lost.
class AddressQueue {
public:
    explicit AddressQueue(const std::vector<Address>& addresses)
        : waiting_(addresses.begin(), addresses.end()), first_turns_(addresses.size()) {}

    bool empty() const { return waiting_.empty(); }
    /// A socket to the next address that the system has a route to.
    Result<UdpSocket> open_next();
    /// Whether another address is to be tried if this one is slow to answer.
    bool is_hurried() const { return is_first_turn_ && !waiting_.empty(); }
    void note_silence() { waiting_.push_back(current_); }

private:
    std::deque<Address> waiting_;
    std::size_t first_turns_;  ///< So many of those have had no turn.
    Address current_;
    bool is_first_turn_ = false;
};

/// QuicTransport::connect, once the name has been resolved.
Result<std::unique_ptr<QuicTransport>> connect(const QuicDef& def, AddressQueue addresses);

}  // namespace karst::quic
