#include "script_transport.hpp"

#include <algorithm>

#include "output.hpp"

namespace karst::web {
namespace {

constexpr std::string_view channel_words[] = {"live", "bulk", "unreliable"};

Transport::Event read_event(const Input& in) {
    using Kind = Transport::Event::Kind;
    static constexpr std::string_view kinds[] = {"connected", "message", "disconnected"};
    Transport::Event event{in["kind"].choice<Kind>(kinds), in["peer"].id<PeerId>()};
    if (!event.peer) in["peer"].refuse("above 0");
    if (event.kind == Kind::message) {
        event.channel = in["channel"].choice<Channel>(channel_words);
        event.bytes = in["bytes"].bytes();
    } else {
        in[event.kind == Kind::connected ? "identity" : "reason"].read(event.text);
    }
    return event;
}

std::size_t byte_count(const val& answer, std::size_t least, std::size_t most) {
    const double bytes = answer.isNumber() ? answer.as<double>() : 0;
    return bytes > least ? static_cast<std::size_t>(std::min<double>(bytes, most)) : least;
}

}  // namespace

std::vector<Transport::Event> ScriptTransport::poll() {
    std::vector<Event> events;
    try {
        for (const Input& item : Input(script_.call<val>("poll"), "transport.poll()").items())
            events.push_back(read_event(item));
    } catch (const Refusal& refusal) {
        fault_ = refusal.error;
    }
    return events;
}

void ScriptTransport::send(PeerId peer, Channel channel, ByteView message) {
    script_.call<void>("send", peer.value, word_for(channel, channel_words).value,
                       typed_array<std::uint8_t>(message).value);
}

std::size_t ScriptTransport::max_unreliable_bytes() const {
    return byte_count(script_.call<val>("maxUnreliableBytes"), 64, max_message_bytes);
}

void ScriptTransport::flush() { script_.call<void>("flush"); }

std::size_t ScriptTransport::queued_bytes(PeerId peer, Channel channel) const {
    const val word = word_for(channel, channel_words).value;
    return byte_count(script_.call<val>("queuedBytes", peer.value, word), 0, 1 << 30);
}

void ScriptTransport::close(PeerId peer, std::string_view reason) {
    script_.call<void>("close", peer.value, Output(reason).value);
}

void ScriptTransport::check() {
    if (fault_) throw Refusal{*std::exchange(fault_, std::nullopt)};
}

}  // namespace karst::web
