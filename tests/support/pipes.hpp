#pragma once

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <utility>

#include <karst/transport.hpp>

#include "support/random.hpp"

namespace karst::test {

/// One end of in-process connections. On a perfect link, what is sent arrives at the other end's
/// next poll.
class PipeEnd final : public Transport {
public:
    /// Of a client's end, in both directions. A reliable message that is lost goes again a round
    /// trip later, and holds up its channel; an unreliable one may come twice, or be overtaken.
    struct Link {
        double lag = 0, loss = 0;
        std::uint64_t seed = 0;
    };

    void connect(PipeEnd& server, const std::string& identity = "a player") {
        connect(server, identity, {});
    }

    void connect(PipeEnd& server, const std::string& identity, const Link& link) {
        id = {static_cast<std::uint32_t>(server.ends_.size() + 1)};
        now = server.now;
        server.ends_.emplace(id, AxisStep{this, link, Random(link.seed)});
        ends_.emplace(id, AxisStep{&server, link, Random(~link.seed)});
        server.inbox_.emplace(now,
                              Event{.kind = Event::Kind::connected, .peer = id, .text = identity});
        inbox_.emplace(now, Event{.kind = Event::Kind::connected, .peer = id});
    }

    std::vector<Event> poll() override {
        std::vector<Event> events;
        while (!inbox_.empty() && inbox_.begin()->first <= now && events.size() < events_per_poll) {
            const Event& event =
                events.emplace_back(std::move(inbox_.extract(inbox_.begin()).mapped()));
            ends_.at(event.peer).unread[static_cast<std::size_t>(event.channel)] -=
                event.bytes.size();
        }
        return events;
    }

    void send(PeerId peer, Channel channel, ByteView message) override {
        AxisStep& way = ends_.at(peer);
        if (way.other == nullptr) return;
        Bytes bytes(message.begin(), message.end());
        if (tamper) tamper(bytes, channel);
        sent_bytes += bytes.size();
        const auto is_lost = [&] {
            return way.link.loss > 0 && way.random.between(0, 1) < way.link.loss;
        };
        const auto deliver = [&](double due) {
            way.other->ends_.at(peer).unread[static_cast<std::size_t>(channel)] += bytes.size();
            way.other->inbox_.emplace(due, Event{Event::Kind::message, peer, channel, bytes});
        };
        double due = now + way.link.lag;
        if (channel == Channel::unreliable) {
            for (int copies = is_lost() ? 2 : 1; copies > 0; --copies) {
                if (!is_lost())
                    deliver(due + way.random.between(0, 2 * way.link.loss * way.link.lag));
            }
            return;
        }
        while (is_lost()) due += 2 * way.link.lag;
        double& last = way.last_due[static_cast<std::size_t>(channel)];
        deliver(last = std::max(last, due));
    }

    std::size_t max_unreliable_bytes() const override { return 1000; }
    void flush() override {}

    std::size_t queued_bytes(PeerId peer, Channel channel) const override {
        const PipeEnd* other = ends_.at(peer).other;
        return other != nullptr ? other->ends_.at(peer).unread[static_cast<std::size_t>(channel)]
                                : 0;
    }

    void close(PeerId peer, std::string_view reason) override {
        PipeEnd* other = std::exchange(ends_.at(peer).other, nullptr);
        if (other == nullptr) return;
        other->ends_.at(peer).other = nullptr;
        const Event event{
            .kind = Event::Kind::disconnected, .peer = peer, .text = std::string(reason)};
        inbox_.emplace(now, event);
        other->inbox_.emplace(now, event);
    }

    PeerId id;                                    ///< Of a client's end.
    double now = 0;                               ///< The test moves it.
    std::size_t events_per_poll = SIZE_MAX;       ///< Fewer make a slow connection.
    std::function<void(Bytes&, Channel)> tamper;  ///< Sees each message that this end sends.
    std::size_t sent_bytes = 0;

private:
    struct AxisStep {
        PipeEnd* other;
        Link link;
        Random random;
        std::array<double, 2> last_due = {};
        std::array<std::size_t, 3> unread = {};  ///< Bytes on their way to this end.
    };

    std::map<PeerId, AxisStep> ends_;
    std::multimap<double, Event> inbox_;
};

}  // namespace karst::test
