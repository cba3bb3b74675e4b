#include "cli/metrics_endpoint.hpp"

#include <microhttpd.h>

#include "cli/platform.hpp"
#include "console/metrics.hpp"
#include "game/admission.hpp"

namespace karst::cli {
namespace {

constexpr unsigned max_connections = 16;
constexpr unsigned idle_seconds = 10;

class HttpEndpoint final : public MetricsEndpoint {
public:
    explicit HttpEndpoint(const Listener& listener)
        : address_(listener.address),
          daemon_(MHD_start_daemon(MHD_USE_AUTO, 0, nullptr, nullptr, &answer, this,
                                   MHD_OPTION_LISTEN_SOCKET, listener.socket,
                                   MHD_OPTION_CONNECTION_LIMIT, max_connections,
                                   MHD_OPTION_CONNECTION_TIMEOUT, idle_seconds, MHD_OPTION_END),
                  &MHD_stop_daemon) {}

    bool is_open() const { return daemon_ != nullptr; }
    const std::string& address() const override { return address_; }

    void serve(game::Session& session) override {
        session_ = &session;
        MHD_run(daemon_.get());
    }

private:
    static MHD_Result answer(void* self, MHD_Connection* connection, const char* path,
                             const char* method, const char* /*version*/, const char* /*upload*/,
                             std::size_t* /*upload_size*/, void** /*state*/) {
        const bool is_known =
            std::string_view(path) == "/metrics" && std::string_view(method) == "GET";
        std::string text = is_known
                               ? console::metrics_of(*static_cast<HttpEndpoint*>(self)->session_)
                               : "There is only GET /metrics.\n";
        MHD_Response* response =
            MHD_create_response_from_buffer(text.size(), text.data(), MHD_RESPMEM_MUST_COPY);
        if (response == nullptr) return MHD_NO;
        MHD_add_response_header(response, "Content-Type", "text/plain; version=0.0.4");
        const MHD_Result queued =
            MHD_queue_response(connection, is_known ? MHD_HTTP_OK : MHD_HTTP_NOT_FOUND, response);
        MHD_destroy_response(response);
        return queued;
    }

    std::string address_;
    game::Session* session_ = nullptr;
    std::unique_ptr<MHD_Daemon, decltype(&MHD_stop_daemon)> daemon_;
};

}  // namespace

Result<std::unique_ptr<MetricsEndpoint>> MetricsEndpoint::open(const std::string& address,
                                                               bool is_open) {
    const Result<Listener> listener = listen_for_streams(address);
    if (!listener)
        return Error{listener.error().code,
                     "cannot serve metrics on " + address + ": " + listener.error().message};
    auto endpoint = std::make_unique<HttpEndpoint>(*listener);
    if (!endpoint->is_open()) return Error{ErrorCode::io, "cannot serve metrics on " + address};
    if (!is_open && !game::is_loopback(listener->address)) {
        return Error{ErrorCode::not_allowed,
                     "anyone who can reach " + listener->address +
                         " could read the metrics; give 127.0.0.1 as the host, or --open-metrics"};
    }
    return std::unique_ptr<MetricsEndpoint>(std::move(endpoint));
}

}  // namespace karst::cli
