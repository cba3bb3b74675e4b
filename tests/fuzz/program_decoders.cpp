// What the programs read from a connection, besides the library's messages.

#include <stdexcept>

#include "framing.hpp"
#include "fuzz/decoders.hpp"
#include "game/messages.hpp"
#include "game/password_exchange.hpp"
#include "scene/mesh_bytes.hpp"

namespace karst::test {
namespace {

bool run_game_message(ByteView bytes) {
    const std::optional<game::Message> message = game::decode(bytes);
    if (!message) return false;
    if (game::encode(*message).size() != bytes.size())
        throw std::logic_error("a message is as long when it is written again");
    const auto* part = std::get_if<game::GroundPart>(&*message);
    return part == nullptr || scene::mesh_from_bytes(part->bytes);
}

std::vector<Bytes> game_message_samples() {
    using namespace game;
    const TriangleMesh ground{{{0, 0, 0}, {0, 0, 1}, {1, 0, 0}}, {0, 1, 2}};
    return {encode(InputHistory{{{0.03F, 1, 2, true}}}),
            encode(ReportRequest{30}),
            encode(PlayerSnapshot{1, 2, {}, {{{3}, {4, 5, 6}}}}),
            encode(GroundPart{scene::to_bytes(ground)}),
            encode(Report{}),
            encode(ActionMessage{Act::boulder, {0, 0, 1}}),
            encode(ProjectileSnapshot{1, {{}}}),
            encode(ActionReply{true, {ErrorCode::too_soon, "wait"}}),
            encode(Presentation{"Dig", WorldPos{1, 2, 3}, {.fog_distance = 80}})};
}

// The first byte says where the stream is cut in two.
bool run_stream(ByteView bytes) {
    if (bytes.empty()) return false;
    const ByteView stream = bytes.subspan(1);
    const std::size_t cut = std::to_integer<std::size_t>(bytes[0]) % (stream.size() + 1);
    quic::Inbox whole, parts;
    const auto all = whole.feed(stream);
    auto first = parts.feed(stream.first(cut));
    const auto second = first ? parts.feed(stream.subspan(cut)) : first;
    if (first && second) first->insert(first->end(), second->begin(), second->end());
    if (all.ok() != second.ok() || (all && *all != *first))
        throw std::logic_error("a stream gives the same messages wherever it is cut");
    return all && !all->empty();
}

std::vector<Bytes> stream_samples() {
    return {{std::byte{2}, std::byte{2}, std::byte{7}, std::byte{7}, std::byte{1}, std::byte{9}}};
}

// Each step as its receiver takes it.
bool run_password(ByteView bytes) {
    using namespace game;
    using enum PasswordExchange::Side;
    const std::optional<ByteView> nonce = content_of(PasswordStep::ask, bytes);
    PasswordExchange exchange("secret", "client", "server", nonce.value_or(ByteView{}));
    if (const auto share = content_of(PasswordStep::offer, bytes))
        return exchange.accept(server, *share);
    const auto answer = content_of(PasswordStep::answer, bytes);
    const auto proof = content_of(PasswordStep::confirm, bytes);
    if ((answer && exchange.accept_answer(*answer)) ||
        (proof && exchange.accept(server, exchange.share()) &&
         exchange.is_proof_of(client, *proof)))
        throw std::logic_error("no bytes prove a password without the exchange's secret");
    return nonce.has_value();
}

std::vector<Bytes> password_samples() {
    using namespace game;
    const Bytes nonce(PasswordExchange::nonce_bytes);
    const PasswordExchange other("guess", "client", "server", nonce);
    return {
        password_message(PasswordStep::ask, nonce),
        password_message(PasswordStep::offer, other.share()),
        password_message(PasswordStep::answer, other.answer()),
        password_message(PasswordStep::confirm, other.proof_of(PasswordExchange::Side::client))};
}

}  // namespace

std::vector<Decoder> program_decoders() {
    return {{"game_message", run_game_message, game_message_samples},
            {"password", run_password, password_samples},
            {"stream", run_stream, stream_samples}};
}

}  // namespace karst::test
