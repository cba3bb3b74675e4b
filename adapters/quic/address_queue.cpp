#include "address_queue.hpp"

namespace karst::quic {

Result<UdpSocket> AddressQueue::open_next() {
    while (true) {
        current_ = waiting_.front();
        waiting_.pop_front();
        is_first_turn_ = first_turns_ > 0;
        if (is_first_turn_) --first_turns_;
        Result<UdpSocket> socket = UdpSocket::connect(current_);
        if (socket || waiting_.empty()) return socket;
    }
}

}  // namespace karst::quic
