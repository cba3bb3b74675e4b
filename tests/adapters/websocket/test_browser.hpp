#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include <nlohmann/json.hpp>

namespace karst::test {

/// A P-256 key.
class BrowserKey {
public:
    BrowserKey();

    std::string identity() const;
    /// A DPoP proof. `header` is laid over the right one.
    std::string prove(const std::string& url, const std::string& nonce,
                      const nlohmann::json& header = nlohmann::json::object()) const;
    nlohmann::json jwk() const;
    /// Writes one PEM file with this key, and its own certificate for a name such as
    /// "DNS:localhost".
    void certify(const std::filesystem::path& file, const std::string& name) const;

private:
    struct Parts;
    std::shared_ptr<Parts> parts_;
};

using Headers = std::map<std::string, std::string>;

struct HttpAnswer {
    unsigned status = 0;
    Headers headers;
    std::string body;
};

/// One connection, whose calls block. They throw if it fails, or is silent for a minute.
class TestBrowser {
public:
    /// With a certificate it uses TLS, and trusts only that.
    explicit TestBrowser(const std::string& address, const std::filesystem::path& certificate = {});

    HttpAnswer request(const std::string& method, const std::string& target,
                       const Headers& headers = {});
    HttpAnswer get(const std::string& target, const Headers& headers = {}) {
        return request("GET", target, headers);
    }

    /// Opens the WebSocket, and gives the server's nonce.
    std::string upgrade(const Headers& headers = {});
    /// The same, and proves the key, by default for the address. Gives the first frame.
    std::string join(const BrowserKey& key, const Headers& headers = {}, std::string url = {});

    void write(const std::string& message, bool is_text = false);
    /// The next message, less those that only say that the server is alive.
    std::string read();
    /// Reads up to the frame that closes, and gives its reason.
    std::string reason_for_closing();

private:
    struct Parts;
    std::shared_ptr<Parts> parts_;
};

/// The frame of a kind, as docs/protocol.md numbers them.
inline std::string frame(int kind, const std::string& content = {}) {
    return static_cast<char>(kind) + content;
}

inline std::string ack(unsigned char count) {
    return frame(4, {static_cast<char>(count), 0, 0, 0});
}

}  // namespace karst::test
