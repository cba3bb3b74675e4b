#include "websocket/send_queue.hpp"

#include <gtest/gtest.h>

#include <algorithm>

namespace karst::websocket {
namespace {

struct LinkUse {
    double share = 0;       ///< Of the link's rate that was used.
    double worst_wait = 0;  ///< Seconds that a live message would have queued, once under way.
};

/// Ten simulated seconds of a backlog, on a link that queues whatever it is given.
LinkUse catch_up_over(double bytes_per_second, double round_trip) {
    SendQueue queue;
    std::deque<double> acks;
    double busy_until = 0, bytes = 0, worst_wait = 0;
    for (int step = 0; step < 10'000; ++step) {
        const double time = step * 0.001;
        while (queue.queued_bytes(Channel::bulk) < 500'000)
            queue.push(Channel::bulk, Bytes(65'536));
        for (; !acks.empty() && acks.front() <= time; acks.pop_front())
            EXPECT_TRUE(queue.acknowledge(1, time));
        while (const std::optional<Bytes> frame = queue.next(time)) {
            const auto size = static_cast<double>(frame->size());
            busy_until = std::max(busy_until, time) + size / bytes_per_second;
            acks.push_back(busy_until + round_trip);
            bytes += size;
        }
        if (time > 1) worst_wait = std::max(worst_wait, busy_until - time);
    }
    return {bytes / 10 / bytes_per_second, worst_wait};
}

TEST(WebSocketQueue, CatchingUpFillsALinkButNotItsQueue) {
    for (const double rate : {60'000, 250'000, 600'000}) {
        for (const double round_trip : {0.01, 0.2}) {
            const LinkUse use = catch_up_over(rate, round_trip);
            EXPECT_GT(use.share, 0.85) << rate << " " << round_trip;
            EXPECT_LT(use.worst_wait, 0.1 + 3 * SendQueue::part_bytes / rate)
                << rate << " " << round_trip;
        }
    }
}

TEST(WebSocketQueue, UnreliableMessagesDoNotPileUp) {
    SendQueue queue;
    queue.push(Channel::unreliable, Bytes(1101));
    EXPECT_FALSE(queue.next(0));
    for (int i = 0; i < 1000; ++i) queue.push(Channel::unreliable, Bytes(1024));
    std::size_t frames = 0;
    while (queue.next(0)) ++frames;
    EXPECT_EQ(frames, 33U);
    EXPECT_FALSE(queue.acknowledge(frames + 1, 1));
    EXPECT_TRUE(queue.acknowledge(frames, 1));
    queue.push(Channel::unreliable, Bytes(1));
    EXPECT_TRUE(queue.next(1));
}

}  // namespace
}  // namespace karst::websocket
