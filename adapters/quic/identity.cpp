#include "identity.hpp"

#include <gnutls/x509.h>

#include <gnutls/crypto.h>
#include <array>
#include <cerrno>
#include <fstream>

#include "platform.hpp"

namespace karst::quic {
namespace {

namespace fs = std::filesystem;

using Key = Owned<gnutls_x509_privkey_t, &gnutls_x509_privkey_deinit>;
using Certificate = Owned<gnutls_x509_crt_t, &gnutls_x509_crt_deinit>;
using KeyText = std::array<std::uint8_t, 4096>;  // An Ed25519 key takes about 120 bytes.

template <class Owner>
Owner make(int (*init)(typename Owner::pointer*)) {
    typename Owner::pointer handle = nullptr;
    return Owner(init(&handle) == 0 ? handle : nullptr);
}

Error tls_error(int status) { return {ErrorCode::io, gnutls_strerror(status)}; }

Result<Key> generate_key() {
    auto key = make<Key>(&gnutls_x509_privkey_init);
    const int status = gnutls_x509_privkey_generate(key.get(), GNUTLS_PK_EDDSA_ED25519, 256, 0);
    if (status < 0) return tls_error(status);
    return key;
}

Result<> write_new_key(const fs::path& file) {
    const auto key = generate_key();
    if (!key) return key.error();
    KeyText text;
    std::size_t size = text.size();
    const int status = gnutls_x509_privkey_export_pkcs8(key->get(), GNUTLS_X509_FMT_PEM, nullptr,
                                                        GNUTLS_PKCS_PLAIN, text.data(), &size);
    if (status < 0) return tls_error(status);
    return create_private_file(file, {text.data(), size});
}

Result<Key> read_key(const fs::path& file) {
    std::error_code ignored;
    if (!fs::exists(file, ignored)) {
        if (const auto written = write_new_key(file); !written) return written.error();
    }
    if (!fs::is_regular_file(file, ignored)) {
        return Error{ErrorCode::invalid_argument, "it is not a file"};
    }
    std::ifstream stream(file, std::ios::binary);
    if (!stream) return Error{ErrorCode::io, std::generic_category().message(errno)};
    KeyText text;
    stream.read(reinterpret_cast<char*>(text.data()), std::ssize(text));

    const gnutls_datum_t pem{text.data(), static_cast<unsigned>(stream.gcount())};
    auto key = make<Key>(&gnutls_x509_privkey_init);
    if (gnutls_x509_privkey_import(key.get(), &pem, GNUTLS_X509_FMT_PEM) < 0 ||
        gnutls_x509_privkey_get_pk_algorithm(key.get()) != GNUTLS_PK_EDDSA_ED25519) {
        return Error{ErrorCode::corrupt_data,
                     "it holds no Ed25519 private key in PEM; name a file that does not exist yet, "
                     "and Karst makes one"};
    }
    return key;
}

// Peers look only at the key, so the name, the serial number and the dates are there for form.
Result<OwnKey> certify(const Key& key) {
    const auto certificate = make<Certificate>(&gnutls_x509_crt_init);
    auto credentials = make<Credentials>(&gnutls_certificate_allocate_credentials);
    if (!certificate || !credentials) return tls_error(GNUTLS_E_MEMORY_ERROR);
    gnutls_x509_crt_t crt = certificate.get();
    const std::uint8_t serial = 1;
    int status = gnutls_x509_crt_set_key(crt, key.get());
    if (status >= 0) status = gnutls_x509_crt_set_version(crt, 3);
    if (status >= 0) status = gnutls_x509_crt_set_serial(crt, &serial, 1);
    if (status >= 0) status = gnutls_x509_crt_set_dn(crt, "CN=karst", nullptr);
    if (status >= 0) status = gnutls_x509_crt_set_activation_time(crt, 0);
    if (status >= 0) status = gnutls_x509_crt_set_expiration_time(crt, -1);  // It never expires.
    if (status >= 0) status = gnutls_x509_crt_sign2(crt, crt, key.get(), GNUTLS_DIG_SHA512, 0);
    if (status >= 0)
        status = gnutls_certificate_set_x509_key(credentials.get(), &crt, 1, key.get());
    OwnKey own{std::move(credentials)};
    KeyText bytes;
    std::size_t size = bytes.size();
    constexpr std::string_view purpose = "karst stateless reset";
    if (status >= 0)
        status = gnutls_x509_privkey_export_pkcs8(key.get(), GNUTLS_X509_FMT_DER, nullptr,
                                                  GNUTLS_PKCS_PLAIN, bytes.data(), &size);
    if (status >= 0)
        status = gnutls_hmac_fast(GNUTLS_MAC_SHA256, bytes.data(), size, purpose.data(),
                                  purpose.size(), own.secret.data());
    gnutls_datum_t shown = {};  // The credentials keep it.
    if (status >= 0) status = gnutls_certificate_get_crt_raw(own.credentials.get(), 0, 0, &shown);
    if (status < 0) return tls_error(status);
    own.identity = identity_of(shown).value_or("");
    return own;
}

}  // namespace

Result<OwnKey> load_identity(const fs::path& file) {
    const auto key = file.empty() ? generate_key() : read_key(file);
    if (key) return certify(*key);
    const std::u8string name = file.u8string();
    return Error{key.error().code, "cannot use the identity \"" +
                                       std::string(name.begin(), name.end()) +
                                       "\": " + key.error().message};
}

std::optional<std::string> identity_of(const gnutls_datum_t& certificate) {
    const auto parsed = make<Certificate>(&gnutls_x509_crt_init);
    std::array<std::uint8_t, 32> digest = {};
    std::size_t size = digest.size();
    if (gnutls_x509_crt_import(parsed.get(), &certificate, GNUTLS_X509_FMT_DER) < 0 ||
        gnutls_x509_crt_get_pk_algorithm(parsed.get(), nullptr) != GNUTLS_PK_EDDSA_ED25519 ||
        gnutls_x509_crt_get_key_id(parsed.get(), GNUTLS_KEYID_USE_SHA256, digest.data(), &size) <
            0) {
        return {};
    }
    constexpr std::string_view digits = "0123456789abcdef";
    std::string hex;
    for (const std::uint8_t byte : digest) hex += {digits[byte >> 4], digits[byte & 15]};
    return hex;
}

}  // namespace karst::quic
