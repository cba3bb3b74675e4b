#include "proof.hpp"

#include <openssl/ecdsa.h>
#include <openssl/err.h>
#include <openssl/evp.h>
#include <openssl/rand.h>
#include <openssl/sha.h>
#include <openssl/x509.h>

#include <algorithm>
#include <array>
#include <memory>

#include <nlohmann/json.hpp>

namespace karst::websocket {
namespace {

using namespace std::string_view_literals;

constexpr std::size_t coordinate_bytes = 32;
/// The DER SubjectPublicKeyInfo of any P-256 key, up to its coordinates (RFC 5480).
constexpr std::string_view p256_key_start =
    "\x30\x59\x30\x13\x06\x07\x2a\x86\x48\xce\x3d\x02\x01\x06\x08\x2a\x86\x48\xce\x3d\x03\x01\x07"
    "\x03\x42\x00\x04"sv;

const unsigned char* octets(std::string_view bytes) {
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

std::string hex(const std::array<unsigned char, 32>& bytes) {
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text;
    for (const unsigned char byte : bytes) text += {digits[byte >> 4], digits[byte & 15]};
    return text;
}

/// Empty unless the text is base64url.
std::string from_base64url(std::string_view text) {
    std::string padded(text);
    std::ranges::replace(padded, '-', '+');
    std::ranges::replace(padded, '_', '/');
    padded.append((4 - text.size() % 4) % 4, '=');
    std::string bytes(padded.size(), '\0');
    const int size = EVP_DecodeBlock(reinterpret_cast<unsigned char*>(bytes.data()), octets(padded),
                                     static_cast<int>(padded.size()));
    bytes.resize(size < 0 ? 0 : text.size() * 3 / 4);
    return bytes;
}

/// Empty unless it is an object with such a string.
std::string text_at(const nlohmann::json& object, const char* name) {
    const auto found = object.find(name);
    return found != object.end() && found->is_string() ? found->get<std::string>() : std::string();
}

/// In DER. Empty unless the header names a P-256 key.
std::string key_of(const nlohmann::json& header) {
    const auto key = header.find("jwk");
    if (key == header.end() || text_at(*key, "kty") != "EC" || text_at(*key, "crv") != "P-256")
        return {};
    const std::string x = from_base64url(text_at(*key, "x")),
                      y = from_base64url(text_at(*key, "y"));
    if (x.size() != coordinate_bytes || y.size() != coordinate_bytes) return {};
    return std::string(p256_key_start) + x + y;
}

/// A token's signature is two numbers side by side, and OpenSSL wants them in DER.
bool is_signed(std::string_view text, std::string_view signature, std::string_view key_der) {
    if (signature.size() != 2 * coordinate_bytes) return false;
    const auto number = [&](std::size_t index) {
        return BN_bin2bn(octets(signature) + index * coordinate_bytes, coordinate_bytes, nullptr);
    };
    const unsigned char* key_bytes = octets(key_der);
    const std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key(
        d2i_PUBKEY(nullptr, &key_bytes, std::ssize(key_der)), &EVP_PKEY_free);
    const std::unique_ptr<ECDSA_SIG, decltype(&ECDSA_SIG_free)> pair(ECDSA_SIG_new(),
                                                                     &ECDSA_SIG_free);
    const std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> check(EVP_MD_CTX_new(),
                                                                        &EVP_MD_CTX_free);
    if (!key || !pair || !check || ECDSA_SIG_set0(pair.get(), number(0), number(1)) != 1)
        return false;
    std::array<unsigned char, 2 * coordinate_bytes + 8> der = {};
    unsigned char* end = der.data();
    const int size = i2d_ECDSA_SIG(pair.get(), &end);
    return size > 0 &&
           EVP_DigestVerifyInit(check.get(), nullptr, EVP_sha256(), nullptr, key.get()) == 1 &&
           EVP_DigestVerify(check.get(), der.data(), size, octets(text), text.size()) == 1;
}

Error bad_proof(const std::string& cause) {
    ERR_clear_error();  // Or TLS would take the fault for one of its own.
    return {ErrorCode::not_allowed, "the proof of the client's key " + cause};
}

}  // namespace

std::string make_nonce() {
    std::array<unsigned char, 32> bytes = {};
    return RAND_bytes(bytes.data(), bytes.size()) == 1 ? hex(bytes) : std::string();
}

Result<std::string> verify_proof(std::string_view proof, std::string_view url,
                                 std::string_view nonce) {
    if (proof.size() > max_proof_bytes || std::ranges::count(proof, '.') != 2)
        return bad_proof("is not a JSON Web Token of up to 2,048 bytes");
    const std::size_t first = proof.find('.'), last = proof.rfind('.');
    const auto object = [](std::string_view part) {
        return nlohmann::json::parse(from_base64url(part), nullptr, false);
    };
    const nlohmann::json header = object(proof.substr(0, first));
    const nlohmann::json claims = object(proof.substr(first + 1, last - first - 1));
    const std::string key = key_of(header);
    if (text_at(header, "typ") != "dpop+jwt" || text_at(header, "alg") != "ES256" || key.empty())
        return bad_proof("is not a DPoP proof with ES256");
    if (!is_signed(proof.substr(0, last), from_base64url(proof.substr(last + 1)), key))
        return bad_proof("has a wrong signature");
    if (nonce.empty() || text_at(claims, "nonce") != nonce)
        return bad_proof("is for another connection");
    if (text_at(claims, "htm") != "GET" || text_at(claims, "htu") != url)
        return bad_proof("is not for " + std::string(url));
    return sha256_hex(key);
}

std::string sha256_hex(std::string_view bytes) {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest = {};
    SHA256(octets(bytes), bytes.size(), digest.data());
    return hex(digest);
}

}  // namespace karst::websocket
