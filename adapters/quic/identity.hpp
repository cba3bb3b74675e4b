#pragma once

#include <gnutls/gnutls.h>

#include <filesystem>
#include <optional>
#include <string>

#include <array>
#include <cstdint>
#include <karst/result.hpp>

#include "owned.hpp"

namespace karst::quic {

/// An Ed25519 key, in a certificate that it has signed itself.
using Credentials = Owned<gnutls_certificate_credentials_t, &gnutls_certificate_free_credentials>;

struct OwnKey {
    Credentials credentials;
    /// Comes of the key, and so outlasts a restart as that does.
    std::array<std::uint8_t, 32> secret = {};
    std::string identity;
};

/// Uses the PEM key in `file`, which is made if it is not there. With no name, a new key.
Result<OwnKey> load_identity(const std::filesystem::path& file);

/// The identity that a DER certificate stands for; none unless its key is Ed25519.
std::optional<std::string> identity_of(const gnutls_datum_t& certificate);

}  // namespace karst::quic
