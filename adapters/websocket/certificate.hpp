#pragma once

#include <openssl/ssl.h>

#include <filesystem>
#include <memory>
#include <string>
#include <utility>

#include <karst/result.hpp>

namespace karst::websocket {

/// A server's certificate and key, which follow their files when those are renewed.
class Certificate {
public:
    static Result<Certificate> load(const std::filesystem::path& chain,
                                    const std::filesystem::path& key);

    /// For a new connection. Files that do not load, as in the midst of a renewal, change nothing.
    SSL_CTX* context();
    /// Whether it is valid for this name or IP address.
    bool names(const std::string& host) const;

private:
    using Context = std::unique_ptr<SSL_CTX, decltype(&SSL_CTX_free)>;
    using Times = std::pair<std::filesystem::file_time_type, std::filesystem::file_time_type>;

    Certificate(std::filesystem::path chain, std::filesystem::path key)
        : chain_(std::move(chain)), key_(std::move(key)) {}
    Times times_of_files() const;
    Result<> read();

    std::filesystem::path chain_, key_;
    Times read_at_;
    Context context_{nullptr, &SSL_CTX_free};
};

}  // namespace karst::websocket
