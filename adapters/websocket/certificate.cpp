#include "certificate.hpp"

#include <openssl/err.h>
#include <openssl/x509v3.h>

#include <system_error>

namespace karst::websocket {
namespace {

Error unusable(std::string_view what, const std::filesystem::path& file) {
    const unsigned long fault = ERR_get_error();
    ERR_clear_error();
    const char* reason = ERR_reason_error_string(fault);
    const std::string cause =
        ERR_SYSTEM_ERROR(fault)
            ? std::generic_category().message(ERR_GET_REASON(fault))
            : "it must be PEM with no passphrase, and the key must be the certificate's (" +
                  std::string(reason != nullptr ? reason : "unknown fault") + ")";
    return {ErrorCode::invalid_argument,
            "cannot use the " + std::string(what) + " \"" + file.string() + "\": " + cause};
}

}  // namespace

Result<Certificate> Certificate::load(const std::filesystem::path& chain,
                                      const std::filesystem::path& key) {
    Certificate certificate(chain, key.empty() ? chain : key);
    if (const Result<> loaded = certificate.read(); !loaded) return loaded.error();
    return certificate;
}

SSL_CTX* Certificate::context() {
    if (times_of_files() != read_at_) static_cast<void>(read());
    return context_.get();
}

bool Certificate::names(const std::string& host) const {
    X509* leaf = SSL_CTX_get0_certificate(context_.get());
    return X509_check_ip_asc(leaf, host.c_str(), 0) == 1 ||
           (!host.starts_with('.') &&
            X509_check_host(leaf, host.data(), host.size(), 0, nullptr) == 1);
}

Certificate::Times Certificate::times_of_files() const {
    std::error_code ignored;
    return {last_write_time(chain_, ignored), last_write_time(key_, ignored)};
}

Result<> Certificate::read() {
    read_at_ = times_of_files();
    Context context(SSL_CTX_new(TLS_server_method()), &SSL_CTX_free);
    if (!context) return unusable("certificate", chain_);
    SSL_CTX_set_min_proto_version(context.get(), TLS1_3_VERSION);
    // By default OpenSSL would ask for a passphrase at the terminal.
    SSL_CTX_set_default_passwd_cb(context.get(), [](char*, int, int, void*) { return -1; });
    if (SSL_CTX_use_certificate_chain_file(context.get(), chain_.string().c_str()) != 1)
        return unusable("certificate", chain_);
    if (SSL_CTX_use_PrivateKey_file(context.get(), key_.string().c_str(), SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(context.get()) != 1)
        return unusable("key", key_);
    context_ = std::move(context);
    return {};
}

}  // namespace karst::websocket
