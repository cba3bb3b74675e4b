#include "adapters/websocket/test_browser.hpp"

#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>
#include <sys/socket.h>

#include <csignal>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/beast/core/buffers_to_string.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket/stream.hpp>

namespace karst::test {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
namespace http = beast::http;

using OwnedBio = std::unique_ptr<BIO, decltype(&BIO_free_all)>;

unsigned char* octets(std::string& text) { return reinterpret_cast<unsigned char*>(text.data()); }

std::string base64url(std::string bytes) {
    std::string text(2 * bytes.size() + 4, '\0');
    text.resize(EVP_EncodeBlock(octets(text), octets(bytes), static_cast<int>(bytes.size())));
    std::ranges::replace(text, '+', '-');
    std::ranges::replace(text, '/', '_');
    std::erase(text, '=');
    return text;
}

}  // namespace

/// OpenSSL's blocking socket, as a stream for Beast.
struct BioStream {
    using executor_type = asio::io_context::executor_type;

    executor_type get_executor() { return context.get_executor(); }

    static std::size_t count(int result, beast::error_code& fault) {
        fault = result > 0 ? beast::error_code() : asio::error::connection_reset;
        return std::max(result, 0);
    }
    std::size_t read_some(const auto& buffers, beast::error_code& fault) {
        const asio::mutable_buffer first = beast::buffers_front(buffers);
        return count(BIO_read(bio.get(), first.data(), static_cast<int>(first.size())), fault);
    }
    std::size_t write_some(const auto& buffers, beast::error_code& fault) {
        const std::string bytes = beast::buffers_to_string(buffers);
        return count(BIO_write(bio.get(), bytes.data(), static_cast<int>(bytes.size())), fault);
    }
    // Beast wants to see these two, and calls those above.
    std::size_t read_some(const auto& /*buffers*/) { throw std::logic_error("unused"); }
    std::size_t write_some(const auto& /*buffers*/) { throw std::logic_error("unused"); }
    friend void teardown(beast::role_type /*role*/, BioStream& /*stream*/,
                         beast::error_code& fault) {
        fault = {};
    }

    asio::io_context context;
    OwnedBio bio{nullptr, &BIO_free_all};
};

struct BrowserKey::Parts {
    std::unique_ptr<EVP_PKEY, decltype(&EVP_PKEY_free)> key{EVP_EC_gen("P-256"), &EVP_PKEY_free};

    std::string der() const {
        std::string bytes(i2d_PUBKEY(key.get(), nullptr), '\0');
        unsigned char* end = octets(bytes);
        i2d_PUBKEY(key.get(), &end);
        return bytes;
    }
};

BrowserKey::BrowserKey() : parts_(std::make_shared<Parts>()) {}

std::string BrowserKey::identity() const {
    std::string der = parts_->der(), digest(32, '\0'), text;
    SHA256(octets(der), der.size(), octets(digest));
    for (const unsigned char byte : digest)
        text += {"0123456789abcdef"[byte >> 4], "0123456789abcdef"[byte & 15]};
    return text;
}

nlohmann::json BrowserKey::jwk() const {
    const std::string der = parts_->der();
    return {{"kty", "EC"},
            {"crv", "P-256"},
            {"x", base64url(der.substr(der.size() - 64, 32))},
            {"y", base64url(der.substr(der.size() - 32))}};
}

std::string BrowserKey::prove(const std::string& url, const std::string& nonce,
                              const nlohmann::json& header) const {
    nlohmann::json whole = {{"typ", "dpop+jwt"}, {"alg", "ES256"}, {"jwk", jwk()}};
    whole.update(header);
    const nlohmann::json claims = {{"htm", "GET"}, {"htu", url}, {"nonce", nonce}};
    std::string text = base64url(whole.dump()) + "." + base64url(claims.dump());

    std::string der(72, '\0'), signature(64, '\0');
    std::size_t size = der.size();
    EVP_MD_CTX* signer = EVP_MD_CTX_new();
    EVP_DigestSignInit(signer, nullptr, EVP_sha256(), nullptr, parts_->key.get());
    EVP_DigestSign(signer, octets(der), &size, octets(text), text.size());
    EVP_MD_CTX_free(signer);
    const unsigned char* start = octets(der);
    ECDSA_SIG* pair = d2i_ECDSA_SIG(nullptr, &start, static_cast<long>(size));
    BN_bn2binpad(ECDSA_SIG_get0_r(pair), octets(signature), 32);
    BN_bn2binpad(ECDSA_SIG_get0_s(pair), octets(signature) + 32, 32);
    ECDSA_SIG_free(pair);
    return text + "." + base64url(signature);
}

void BrowserKey::certify(const std::filesystem::path& file, const std::string& name) const {
    const std::unique_ptr<X509, decltype(&X509_free)> certificate(X509_new(), &X509_free);
    X509* leaf = certificate.get();
    X509_set_version(leaf, X509_VERSION_3);
    std::string subject = "A test";
    X509_NAME_add_entry_by_txt(X509_get_subject_name(leaf), "O", MBSTRING_ASC, octets(subject), -1,
                               -1, 0);
    X509_set_issuer_name(leaf, X509_get_subject_name(leaf));
    X509_gmtime_adj(X509_getm_notBefore(leaf), -3600);
    X509_gmtime_adj(X509_getm_notAfter(leaf), 3600);
    X509_set_pubkey(leaf, parts_->key.get());
    X509_EXTENSION* names =
        X509V3_EXT_conf_nid(nullptr, nullptr, NID_subject_alt_name, name.c_str());
    X509_add_ext(leaf, names, -1);
    X509_EXTENSION_free(names);
    X509_sign(leaf, parts_->key.get(), EVP_sha256());
    const OwnedBio out(BIO_new_file(file.c_str(), "w"), &BIO_free_all);
    PEM_write_bio_X509(out.get(), leaf);
    PEM_write_bio_PrivateKey(out.get(), parts_->key.get(), nullptr, nullptr, 0, nullptr, nullptr);
}

struct TestBrowser::Parts {
    std::string address, scheme;
    beast::websocket::stream<BioStream, false> socket;
    beast::flat_buffer received;

    std::string read() {
        received.clear();
        socket.read(received);
        return beast::buffers_to_string(received.data());
    }
};

TestBrowser::TestBrowser(const std::string& address, const std::filesystem::path& certificate)
    : parts_(std::make_shared<Parts>()) {
    std::signal(SIGPIPE, SIG_IGN);
    parts_->address = address;
    parts_->scheme = certificate.empty() ? "http://" : "https://";
    OwnedBio& bio = parts_->socket.next_layer().bio;
    bio.reset(BIO_new_connect(address.c_str()));
    if (BIO_do_connect(bio.get()) != 1) throw std::runtime_error("cannot connect to " + address);
    const timeval minute{.tv_sec = 60};
    setsockopt(static_cast<int>(BIO_get_fd(bio.get(), nullptr)), SOL_SOCKET, SO_RCVTIMEO, &minute,
               sizeof minute);
    if (certificate.empty()) return;
    SSL_CTX* context = SSL_CTX_new(TLS_client_method());
    SSL_CTX_load_verify_file(context, certificate.c_str());
    SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
    bio.reset(BIO_push(BIO_new_ssl(context, 1), bio.release()));
    SSL_CTX_free(context);
    if (BIO_do_handshake(bio.get()) != 1) throw std::runtime_error("TLS has failed");
}

HttpAnswer TestBrowser::request(const std::string& method, const std::string& target,
                                const Headers& headers) {
    http::request<http::empty_body> request(http::string_to_verb(method), target, 11);
    request.set("Host", parts_->address);
    for (const auto& [name, value] : headers) request.set(name, value);
    http::write(parts_->socket.next_layer(), request);
    http::response_parser<http::string_body> parser;
    parser.skip(method == "HEAD");
    http::read(parts_->socket.next_layer(), parts_->received, parser);
    HttpAnswer answer{.status = parser.get().result_int(), .body = parser.get().body()};
    for (const auto& field : parser.get())
        answer.headers[std::string(field.name_string())] = std::string(field.value());
    return answer;
}

std::string TestBrowser::upgrade(const Headers& headers) {
    parts_->socket.set_option(beast::websocket::stream_base::decorator(
        [headers](beast::websocket::request_type& request) {
            request.set("Sec-WebSocket-Protocol", "karst");
            for (const auto& [name, value] : headers) request.set(name, value);
        }));
    parts_->socket.handshake(parts_->address, "/socket");
    return nlohmann::json::parse(parts_->read()).at("nonce");
}

std::string TestBrowser::join(const BrowserKey& key, const Headers& headers, std::string url) {
    if (url.empty()) url = parts_->scheme + parts_->address + "/socket";
    write(key.prove(url, upgrade(headers)), true);
    return parts_->read();
}

void TestBrowser::write(const std::string& message, bool is_text) {
    parts_->socket.text(is_text);
    parts_->socket.write(asio::buffer(message));
}

std::string TestBrowser::read() {
    std::string message = parts_->read();
    while (message == frame(5)) message = parts_->read();
    return message;
}

std::string TestBrowser::reason_for_closing() {
    std::string message = read();
    while (!message.starts_with(frame(6))) message = read();
    return message.substr(1);
}

}  // namespace karst::test
