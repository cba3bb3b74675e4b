#pragma once

#include <optional>

#include <karst/websocket.hpp>

#include "certificate.hpp"

namespace karst::websocket {

inline constexpr const char* subprotocol = "karst";

/// What matters of an HTTP request. A header that it lacks is empty.
struct Request {
    std::string_view method, target, host, origin, accept_encoding, if_none_match;
    bool has_tls = false, is_upgrade = false, offers_subprotocol = false, is_forwarded = false;
};

struct Response {
    static constexpr unsigned upgrade = 101;

    unsigned status = 200;
    std::string_view body;  ///< It lasts as long as the site.
    std::vector<std::pair<const char*, std::string>> headers;
    std::string socket_url;  ///< For an upgrade: the URL that the client must sign.
};

/// Decides how each HTTP request is answered.
class Site {
public:
    static Result<Site> create(WebSocketDef&& def);

    Response answer(const Request& request) const;

    /// Null for plain HTTP.
    SSL_CTX* tls() { return certificate_ ? certificate_->context() : nullptr; }
    bool has_proxy() const { return !proxy_origin_.empty(); }

private:
    struct File {
        std::string content, tag;
    };

    /// The origin under which the request has reached the server; none if that is not its own.
    std::optional<std::string> own_origin(std::string_view host) const;
    Response upgrade(const Request& request, const std::string& origin) const;
    Response serve_file(const Request& request, const std::string& name) const;

    std::optional<Certificate> certificate_;
    std::string proxy_origin_, proxy_path_;
    std::vector<std::string> origins_;
    std::map<std::string, File> files_;
};

}  // namespace karst::websocket
