#include "game/keep_alive.hpp"

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace karst::game {
namespace {

using namespace std::chrono_literals;

/// Past so many, a flood costs the connections after all, and not the memory.
constexpr std::size_t most_held_bytes = 256 << 20;

class KeptAlive final : public QuicTransport {
public:
    explicit KeptAlive(std::unique_ptr<QuicTransport> transport)
        : transport_(std::move(transport)),
          thread_([this](const std::stop_token& stop) { stand_in(stop); }) {}

    std::vector<Event> poll() override {
        const std::lock_guard lock(mutex_);
        was_polled_ = true;
        held_bytes_ = 0;
        if (held_.empty()) return transport_->poll();
        std::ranges::move(transport_->poll(), std::back_inserter(held_));
        return std::exchange(held_, {});
    }
    void send(PeerId peer, Channel channel, ByteView message) override {
        const std::lock_guard lock(mutex_);
        transport_->send(peer, channel, message);
    }
    std::size_t max_unreliable_bytes() const override { return transport_->max_unreliable_bytes(); }
    void flush() override {
        const std::lock_guard lock(mutex_);
        transport_->flush();
    }
    std::size_t queued_bytes(PeerId peer, Channel channel) const override {
        const std::lock_guard lock(mutex_);
        return transport_->queued_bytes(peer, channel);
    }
    void close(PeerId peer, std::string_view reason) override {
        const std::lock_guard lock(mutex_);
        transport_->close(peer, reason);
    }
    std::string local_address() const override { return transport_->local_address(); }
    void wait(double seconds) override {
        const std::lock_guard lock(mutex_);
        if (held_.empty()) transport_->wait(seconds);
    }
    void hold(PeerId peer) override {
        const std::lock_guard lock(mutex_);
        transport_->hold(peer);
    }
    QuicStats stats() const override {
        const std::lock_guard lock(mutex_);
        return transport_->stats();
    }
    std::string identity() const override { return transport_->identity(); }
    std::string remote_address(PeerId peer) const override {
        const std::lock_guard lock(mutex_);
        return transport_->remote_address(peer);
    }

private:
    void stand_in(const std::stop_token& stop) {
        std::condition_variable_any never;
        for (std::unique_lock lock(mutex_); !stop.stop_requested();) {
            const bool is_attended = std::exchange(was_polled_, false);
            if (!is_attended && held_bytes_ < most_held_bytes) hold_events();
            never.wait_for(lock, stop, is_attended ? 500ms : 20ms, [] { return false; });
        }
    }

    void hold_events() {
        for (Event& event : transport_->poll()) {
            if (event.kind == Event::Kind::message && event.channel == Channel::unreliable)
                continue;
            held_bytes_ += sizeof event + event.bytes.size();
            held_.push_back(std::move(event));
        }
        transport_->flush();
    }

    std::unique_ptr<QuicTransport> transport_;
    mutable std::mutex mutex_;
    bool was_polled_ = true;
    std::vector<Event> held_;
    std::size_t held_bytes_ = 0;
    std::jthread thread_;
};

}  // namespace

std::unique_ptr<QuicTransport> keep_alive(std::unique_ptr<QuicTransport> transport) {
    return std::make_unique<KeptAlive>(std::move(transport));
}

}  // namespace karst::game
