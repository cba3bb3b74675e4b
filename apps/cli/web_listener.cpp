#include "cli/web_listener.hpp"

#include <fstream>

#include "cli/output.hpp"
#include "cli/platform.hpp"
#include "game/admission.hpp"
#include "scene/user_text.hpp"

namespace karst::cli {
namespace {

using PageFiles = std::map<std::string, std::string>;

constexpr std::uintmax_t max_page_bytes = 64 << 20;
constexpr std::string_view no_page = "the browser's page has not been built; `./dev web` makes it";

/// Leaves out links, which may lead anywhere, and all that is hidden.
Result<PageFiles> read_page(const std::filesystem::path& folder) {
    const auto failure = [&](ErrorCode code, const std::string& cause) {
        return Error{code, "cannot serve the page in " + printable_path(folder) + ": " + cause};
    };
    PageFiles files;
    std::uintmax_t total = 0;
    std::error_code fault;
    if (!is_regular_file(symlink_status(folder / "index.html", fault)))
        return failure(ErrorCode::not_found, "it has no file index.html");
    for (std::filesystem::recursive_directory_iterator next(folder, fault), end;
         !fault && next != end; next.increment(fault)) {
        const bool is_hidden = next->path().filename().string().starts_with('.');
        if (is_hidden) next.disable_recursion_pending();
        if (is_hidden || !is_regular_file(next->symlink_status(fault))) continue;
        const std::uintmax_t size = next->file_size(fault);
        if (fault) break;
        total += size;
        if (total > max_page_bytes)
            return failure(ErrorCode::too_large, "its files are past 64 MiB");
        std::string& content = files[next->path().lexically_relative(folder).generic_string()];
        content.resize(size);
        if (!std::ifstream(next->path(), std::ios::binary)
                 .read(content.data(), std::ssize(content)))
            return failure(ErrorCode::io, printable_path(next->path()) + " cannot be read");
    }
    if (fault) return failure(ErrorCode::io, fault.message());
    return files;
}

Result<PageFiles> page_of(const WebOptions& web) {
    if (!web.page.empty()) return read_page(path_from_text(web.page));
    const std::filesystem::path own = program_folder().parent_path() / "share/karst/web";
    if (std::error_code ignored; exists(own, ignored)) return read_page(own);
    log_line(no_page);
    return PageFiles{{"index.html", "<!doctype html><title>Karst</title><p>This server runs, but " +
                                        std::string(no_page) + ".\n"}};
}

}  // namespace

Result<std::unique_ptr<WebSocketTransport>> listen_for_browsers(const Options& options,
                                                                int max_peers) {
    const WebOptions& web = options.web;
    Result<PageFiles> files = page_of(web);
    if (!files) return files.error();
    // By this the page tells a server from a static host.
    (*files)["server.json"] = R"({"socket": "socket"})";
    raise_file_limit();
    Result<std::unique_ptr<WebSocketTransport>> transport =
        WebSocketTransport::listen({.address = web.address,
                                    .certificate = path_from_text(web.certificate),
                                    .key = path_from_text(web.key),
                                    .proxy = web.proxy,
                                    .origins = web.origins,
                                    .files = *std::move(files),
                                    .max_peers = max_peers});
    if (!transport) {
        Error error = transport.error();
        if (error.code == ErrorCode::not_allowed)
            error.message += "; give --web-cert FILE and --web-key FILE, or --web-proxy URL";
        return error;
    }
    const std::string address = (*transport)->local_address();
    // A proxy opens loopback to the network.
    const Result<Admit> admit =
        game::make_admission(options.serving, web.proxy.empty() ? address : web.proxy);
    if (!admit) return admit.error();
    const std::string scheme = web.certificate.empty() ? "http://" : "https://";
    log_line("the page is at " + (web.proxy.empty() ? scheme + address + "/" : web.proxy));
    return transport;
}

}  // namespace karst::cli
