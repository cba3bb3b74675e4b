#pragma once

#include <karst/transport.hpp>

#include "input.hpp"

namespace karst::web {

/// A transport that is written in JavaScript, from what `nativeTransport` in src/transport.ts
/// gives.
class ScriptTransport final : public Transport {
public:
    explicit ScriptTransport(const Input& in) : script_(in.value()) {}

    std::vector<Event> poll() override;
    void send(PeerId peer, Channel channel, ByteView message) override;
    std::size_t max_unreliable_bytes() const override;
    void flush() override;
    std::size_t queued_bytes(PeerId peer, Channel channel) const override;
    void close(PeerId peer, std::string_view reason) override;

    /// Throws what was wrong with the events of the last `poll`, once the library has returned.
    void check();

private:
    val script_;
    std::optional<Error> fault_;
};

}  // namespace karst::web
