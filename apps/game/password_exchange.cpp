#include "game/password_exchange.hpp"

#include <algorithm>
#include <cstdlib>

#include <sodium.h>

namespace karst::game {
namespace {

/// No message of Karst's begins with this byte.
constexpr std::byte password_mark{0xff};

using Digest = std::array<unsigned char, crypto_hash_sha512_BYTES>;

ByteView bytes_in(std::string_view text) { return std::as_bytes(std::span(text)); }
const unsigned char* octets_in(ByteView bytes) {
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

/// It fails only where the system has no random numbers, and nothing is safe then.
void start_sodium() {
    if (sodium_init() < 0) std::abort();
}

/// Each part goes with its length, so that no two lists give the same bytes.
Digest digest_of(std::initializer_list<ByteView> parts) {
    crypto_hash_sha512_state state;
    crypto_hash_sha512_init(&state);
    for (const ByteView part : parts) {
        std::array<unsigned char, 8> size = {};
        for (std::size_t i = 0; i < size.size(); ++i)
            size[i] = static_cast<unsigned char>(std::uint64_t{part.size()} >> 8 * i);
        crypto_hash_sha512_update(&state, size.data(), size.size());
        crypto_hash_sha512_update(&state, octets_in(part), part.size());
    }
    Digest digest;
    crypto_hash_sha512_final(&state, digest.data());
    return digest;
}

}  // namespace

Bytes password_message(PasswordStep step, ByteView content) {
    Bytes message(2 + content.size(), password_mark);
    message[1] = static_cast<std::byte>(step);
    std::ranges::copy(content, message.begin() + 2);
    return message;
}

std::optional<ByteView> content_of(PasswordStep step, ByteView message) {
    const bool is_step = message.size() >= 2 && message[0] == password_mark &&
                         message[1] == static_cast<std::byte>(step);
    return is_step ? std::optional(message.subspan(2)) : std::nullopt;
}

bool is_password(std::string_view password, ByteView told) {
    std::array<unsigned char, crypto_hash_sha256_BYTES> right = {}, given = {};
    crypto_hash_sha256(right.data(), reinterpret_cast<const unsigned char*>(password.data()),
                       password.size());
    crypto_hash_sha256(given.data(), reinterpret_cast<const unsigned char*>(told.data()),
                       told.size());
    return sodium_memcmp(right.data(), given.data(), right.size()) == 0;
}

Bytes PasswordExchange::make_nonce() {
    start_sodium();
    Bytes nonce(nonce_bytes);
    randombytes_buf(nonce.data(), nonce.size());
    return nonce;
}

PasswordExchange::PasswordExchange(std::string_view password, std::string_view client,
                                   std::string_view server, ByteView nonce) {
    start_sodium();
    const Digest digest = digest_of({bytes_in("karst password generator"), bytes_in(password),
                                     bytes_in(client), bytes_in(server), nonce});
    std::array<unsigned char, crypto_core_ristretto255_BYTES> generator = {};
    crypto_core_ristretto255_from_hash(generator.data(), digest.data());
    crypto_core_ristretto255_scalar_random(secret_.data());
    // It fails if the digest maps to the neutral element. The other side refuses that as a share.
    if (crypto_scalarmult_ristretto255(share_.data(), secret_.data(), generator.data()) != 0)
        share_ = {};
}

bool PasswordExchange::accept(Side own, ByteView other_share) {
    std::array<unsigned char, crypto_scalarmult_ristretto255_BYTES> common = {};
    // It refuses bytes that are no element, and the neutral one, which would fit any password.
    if (other_share.size() != share_bytes ||
        crypto_scalarmult_ristretto255(common.data(), secret_.data(), octets_in(other_share)) != 0)
        return false;
    const bool is_client = own == Side::client;
    key_ = digest_of({bytes_in("karst password key"), std::as_bytes(std::span(common)),
                      is_client ? share() : other_share, is_client ? other_share : share()});
    return true;
}

bool PasswordExchange::accept_answer(ByteView answer) {
    return answer.size() >= share_bytes && accept(Side::client, answer.first(share_bytes)) &&
           is_proof_of(Side::server, answer.subspan(share_bytes));
}

Bytes PasswordExchange::answer() const {
    Bytes bytes = proof_of(Side::server);
    bytes.insert(bytes.begin(), share().begin(), share().end());
    return bytes;
}

Bytes PasswordExchange::proof_of(Side side) const {
    const Digest digest =
        digest_of({bytes_in(side == Side::client ? "karst client proof" : "karst server proof"),
                   std::as_bytes(std::span(key_))});
    const ByteView proof = std::as_bytes(std::span(digest)).first(proof_bytes);
    return {proof.begin(), proof.end()};
}

bool PasswordExchange::is_proof_of(Side side, ByteView proof) const {
    return proof.size() == proof_bytes &&
           sodium_memcmp(proof.data(), proof_of(side).data(), proof_bytes) == 0;
}

}  // namespace karst::game
