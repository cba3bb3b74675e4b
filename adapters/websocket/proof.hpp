#pragma once

#include <string>
#include <string_view>

#include <karst/result.hpp>

// A client proves its key with a DPoP proof (RFC 9449): a JSON Web Token that it signs for one
// URL and one nonce.
namespace karst::websocket {

inline constexpr std::size_t max_proof_bytes = 2048;

/// Random text that is safe in JSON. Empty if the system has no randomness.
std::string make_nonce();

/// Gives the identity of the key that has signed `proof`.
Result<std::string> verify_proof(std::string_view proof, std::string_view url,
                                 std::string_view nonce);

/// The SHA-256 of the bytes, in hex.
std::string sha256_hex(std::string_view bytes);

}  // namespace karst::websocket
