#pragma once

#include <array>
#include <optional>
#include <string_view>

#include <karst/storage.hpp>

namespace karst::game {

/// The steps by which a client and a server show each other that they have the same password, in
/// order. They travel on the live channel, and never reach Karst. docs/hosting.md gives the bytes.
/// A browser, whose page comes from the server itself, answers `ask` with `tell`: the password.
enum class PasswordStep : std::uint8_t { ask, offer, answer, confirm, tell };

Bytes password_message(PasswordStep step, ByteView content);
/// None unless the message is of that step.
std::optional<ByteView> content_of(PasswordStep step, ByteView message);

/// Its time does not show where the two differ.
bool is_password(std::string_view password, ByteView told);

/// One side of a password-authenticated key exchange in the manner of CPace, over libsodium's
/// ristretto255. What it sends lets the other side test one guess, and no more however long that
/// side computes. It holds only for the two identities, so it cannot be relayed to a third party.
class PasswordExchange {
public:
    enum class Side : std::uint8_t { client, server };

    static constexpr std::size_t nonce_bytes = 16, share_bytes = 32, proof_bytes = 32;

    /// Random bytes, which the server sends to begin with.
    static Bytes make_nonce();

    PasswordExchange(std::string_view password, std::string_view client, std::string_view server,
                     ByteView nonce);

    /// For the other side.
    ByteView share() const { return std::as_bytes(std::span(share_)); }
    /// Takes the other side's share. False if it is none.
    bool accept(Side own, ByteView other_share);
    /// For a client. False unless it is the `answer` of a server that has the password.
    bool accept_answer(ByteView answer);

    // These need an accepted share.
    /// A server's share, and then its proof.
    Bytes answer() const;
    Bytes proof_of(Side side) const;
    bool is_proof_of(Side side, ByteView proof) const;

private:
    std::array<unsigned char, 32> secret_ = {};
    std::array<unsigned char, share_bytes> share_ = {};
    std::array<unsigned char, 64> key_ = {};
};

}  // namespace karst::game
