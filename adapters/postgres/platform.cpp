#include "platform.hpp"

#include <poll.h>

namespace karst::postgres {

bool wait_for_socket(int socket, bool or_writable, double seconds) {
    pollfd watched{.fd = socket, .events = POLLIN};
    if (or_writable) watched.events |= POLLOUT;
    return poll(&watched, 1, static_cast<int>(seconds * 1000)) != 0;
}

}  // namespace karst::postgres
