#include "site.hpp"

#include <algorithm>
#include <array>
#include <charconv>

#include "network/host_port.hpp"
#include "proof.hpp"

namespace karst::websocket {
namespace {

constexpr std::string_view socket_path = "/socket";
constexpr const char* plain_text = "text/plain; charset=utf-8";

struct Url {
    std::string origin;  ///< As a browser writes it: in lower case, and with no default port.
    std::string host;    ///< Without brackets.
    std::string path;    ///< With no slash at its end.
};

/// Takes only http and https, with no user, query or fragment.
std::optional<Url> parse_url(std::string_view text) {
    const std::size_t mark = text.find("://");
    if (mark == std::string_view::npos) return {};
    const std::size_t slash = std::min(text.find('/', mark + 3), text.size());
    Url url{.origin = std::string(text.substr(0, slash)), .path = std::string(text.substr(slash))};
    for (char& letter : url.origin) {
        if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
    }
    const std::string scheme = url.origin.substr(0, mark);
    std::string authority = url.origin.substr(mark + 3);
    if ((scheme != "http" && scheme != "https") ||
        url.path.find_first_of("?# ") < url.path.size() ||
        authority.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-._:[]") <
            authority.size())
        return {};
    const std::string default_port = scheme == "https" ? ":443" : ":80";
    if (authority.ends_with(default_port)) url.origin.resize(slash - default_port.size());
    if (authority.ends_with(']') || authority.find(':') == std::string::npos)
        authority += default_port;
    const Result<network::HostPort> place = network::parse_host_port(authority);
    if (!place) return {};
    url.host = place->host;
    if (url.path.ends_with('/')) url.path.pop_back();
    return url;
}

bool is_loopback_name(const std::string& host) {
    return host == "localhost" || host == "::1" ||
           (host.starts_with("127.") && host.find_first_not_of("0123456789.") == std::string::npos);
}

/// The name in WebSocketDef::files that a path stands for.
std::string file_name(std::string_view path) {
    std::string name;
    for (std::size_t i = 1; i < path.size(); ++i) {
        const std::string_view digits = path.substr(i + 1, 2);
        std::uint8_t code = 0;
        const bool is_escape =
            path[i] == '%' && digits.size() == 2 &&
            std::from_chars(digits.data(), digits.data() + 2, code, 16).ptr == digits.data() + 2;
        name += is_escape ? static_cast<char>(code) : path[i];
        if (is_escape) i += 2;
    }
    return path.ends_with('/') ? name + "index.html" : name;
}

const char* media_type(std::string_view name) {
    constexpr auto types = std::to_array<std::pair<const char*, const char*>>(
        {{".html", "text/html; charset=utf-8"},
         {".js", "text/javascript; charset=utf-8"},
         {".mjs", "text/javascript; charset=utf-8"},
         {".css", "text/css; charset=utf-8"},
         {".txt", plain_text},
         {".json", "application/json"},
         {".wasm", "application/wasm"},
         {".png", "image/png"},
         {".jpg", "image/jpeg"},
         {".svg", "image/svg+xml"}});
    for (const auto& [ending, type] : types) {
        if (name.ends_with(ending)) return type;
    }
    return "application/octet-stream";
}

Response refusal(unsigned status, std::string_view text) {
    return {status, text, {{"Content-Type", plain_text}}};
}

}  // namespace

Result<Site> Site::create(WebSocketDef&& def) {
    Site site;
    if (!def.certificate.empty()) {
        Result<Certificate> certificate = Certificate::load(def.certificate, def.key);
        if (!certificate) return certificate.error();
        site.certificate_ = *std::move(certificate);
    } else if (!def.key.empty()) {
        return Error{ErrorCode::invalid_argument, "there is a key, but no certificate"};
    }
    if (!def.proxy.empty()) {
        const std::optional<Url> url = parse_url(def.proxy);
        if (!url || !url->origin.starts_with("https:")) {
            return Error{ErrorCode::invalid_argument,
                         "the proxy must be an https:// URL with no user and no query, such as "
                         "https://example.org/karst/"};
        }
        site.proxy_origin_ = url->origin;
        site.proxy_path_ = url->path;
    }
    for (const std::string& origin : def.origins) {
        const std::optional<Url> url = parse_url(origin);
        if (!url || !url->path.empty()) {
            return Error{ErrorCode::invalid_argument,
                         "an origin is a scheme, a host and perhaps a port, such as "
                         "https://example.org"};
        }
        site.origins_.push_back(url->origin);
    }
    for (auto& [name, content] : def.files) {
        std::string tag = '"' + sha256_hex(content) + '"';
        site.files_[name] = {std::move(content), std::move(tag)};
    }
    return site;
}

Response Site::answer(const Request& request) const {
    // Such a proxy would show to the network what was meant for this machine alone.
    if (request.is_forwarded && !has_proxy() && !certificate_)
        return refusal(421, "The server has not been told of this proxy.\n");
    const std::optional<std::string> origin = own_origin(request.host);
    if (!origin) {
        return refusal(421, certificate_ ? "The server's certificate does not name this host.\n"
                                         : "With no certificate, the server is only localhost.\n");
    }
    if (certificate_ && !request.has_tls) {
        Response response = refusal(307, "The server has only HTTPS.\n");
        response.headers.emplace_back("Location", *origin + proxy_path_ + "/");
        return response;
    }
    if (request.method != "GET" && request.method != "HEAD") {
        Response response = refusal(405, "There are only GET and HEAD.\n");
        response.headers.emplace_back("Allow", "GET, HEAD");
        return response;
    }
    const std::string_view path = request.target.substr(0, request.target.find('?'));
    return path == socket_path ? upgrade(request, *origin) : serve_file(request, file_name(path));
}

// The client chooses the Host header. Were any name believed, a page could rebind its own to this
// address, and another server could pass on the proof that a player has signed for it.
std::optional<std::string> Site::own_origin(std::string_view host) const {
    if (has_proxy()) return proxy_origin_;
    const std::optional<Url> url =
        parse_url((certificate_ ? "https://" : "http://") + std::string(host));
    if (!url || !(certificate_ ? certificate_->names(url->host) : is_loopback_name(url->host)))
        return {};
    return url->origin;
}

Response Site::upgrade(const Request& request, const std::string& origin) const {
    // A browser always sends its page's origin. Other programs could claim any.
    if (!request.origin.empty() && request.origin != origin &&
        std::ranges::find(origins_, request.origin) == origins_.end())
        return refusal(403, "Pages of that origin may not connect.\n");
    if (!request.is_upgrade || !request.offers_subprotocol)
        return refusal(400, "This is a WebSocket with the subprotocol karst.\n");
    return {.status = Response::upgrade,
            .socket_url = origin + proxy_path_ + std::string(socket_path)};
}

Response Site::serve_file(const Request& request, const std::string& name) const {
    const auto plain = files_.find(name), packed = files_.find(name + ".gz");
    if (plain == files_.end()) return refusal(404, "There is no such file.\n");
    const bool is_packed =
        packed != files_.end() && request.accept_encoding.find("gzip") != std::string_view::npos;
    const File& file = (is_packed ? packed : plain)->second;
    Response response{.headers = {{"Content-Type", media_type(name)},
                                  {"ETag", file.tag},
                                  {"Cache-Control", "no-cache"},
                                  {"Vary", "Accept-Encoding"},
                                  {"X-Content-Type-Options", "nosniff"},
                                  {"X-Frame-Options", "SAMEORIGIN"}}};
    if (is_packed) response.headers.emplace_back("Content-Encoding", "gzip");
    response.status = request.if_none_match == file.tag ? 304 : 200;
    if (response.status == 200) response.body = file.content;
    return response;
}

}  // namespace karst::websocket
