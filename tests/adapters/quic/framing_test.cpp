#include "quic/framing.hpp"

#include <gtest/gtest.h>

#include "loopback.hpp"

namespace karst::test {
namespace {

TEST(QuicFraming, MessagesSurviveAnyCutOfTheStream) {
    std::vector<Bytes> sent;
    for (const std::size_t size : {1, 127, 128, 4095, 4096, 16383, 16384, 65536, 2}) {
        sent.push_back(pattern(size, size));
    }
    for (const std::size_t step : {1, 2, 3, 1000, 4096, 100000}) {
        quic::Outbox outbox;
        quic::Inbox inbox;
        std::vector<Bytes> received;
        for (const Bytes& message : sent) outbox.push(message);
        while (outbox.unconfirmed() > 0) {
            const ByteView part = outbox.unsent().first(std::min(step, outbox.unsent().size()));
            const auto messages = inbox.feed(part);
            ASSERT_TRUE(messages) << messages.error().message;
            received.insert(received.end(), messages->begin(), messages->end());
            outbox.mark_sent(part.size());
            outbox.mark_confirmed(part.size());
        }
        EXPECT_TRUE(received == sent) << "in steps of " << step;
    }
}

TEST(QuicFraming, SentBytesStayInPlaceUntilConfirmed) {
    quic::Outbox outbox;
    outbox.push(pattern(100));
    const ByteView first = outbox.unsent();
    const Bytes copy(first.begin(), first.end());
    outbox.mark_sent(first.size());
    for (int i = 0; i < 100; ++i) outbox.push(pattern(60000));
    EXPECT_TRUE(std::ranges::equal(first, copy));
    EXPECT_EQ(outbox.unsent().data(), first.data() + first.size());
}

TEST(QuicFraming, LengthsThatNoMessageHasAreRefused) {
    using Length = std::vector<std::uint8_t>;
    for (const Length& length : {Length{0}, Length{0x81, 0x80, 0x04}, Length{0x80, 0x80, 0x80}}) {
        EXPECT_FALSE(quic::Inbox().feed(std::as_bytes(std::span(length))));
    }
}

}  // namespace
}  // namespace karst::test
