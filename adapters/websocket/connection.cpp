#include "connection.hpp"

#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket/stream.hpp>

#include "proof.hpp"

namespace karst::websocket {
namespace {

namespace beast = boost::beast;
namespace http = beast::http;
using namespace std::chrono_literals;

constexpr std::uint32_t max_header_bytes = 16 << 10;
/// For a request to arrive, for a proof, and for a peer's silence.
constexpr auto patience = 30s;
constexpr auto time_for_file = 300s, time_to_close = 2s, alive_interval = 5s;

std::string_view view_of(beast::string_view text) { return {text.data(), text.size()}; }

using HttpRequest = http::request<http::empty_body>;

Request summary_of(const HttpRequest& request, bool has_tls) {
    using http::field;
    return {.method = view_of(request.method_string()),
            .target = view_of(request.target()),
            .host = view_of(request[field::host]),
            .origin = view_of(request[field::origin]),
            .accept_encoding = view_of(request[field::accept_encoding]),
            .if_none_match = view_of(request[field::if_none_match]),
            .has_tls = has_tls,
            .is_upgrade = beast::websocket::is_upgrade(request),
            .offers_subprotocol =
                http::token_list(request[field::sec_websocket_protocol]).exists(subprotocol),
            .is_forwarded = request.count("X-Forwarded-For") + request.count(field::forwarded) > 0};
}

/// The last address is the proxy's word. Those before it are the client's own.
std::optional<asio::ip::tcp::endpoint> forwarded_for(const HttpRequest& request) {
    std::string_view list;
    for (auto [next, end] = request.equal_range("X-Forwarded-For"); next != end; ++next)
        list = view_of(next->value());
    Fault fault;
    const auto address =
        asio::ip::make_address(std::string(list.substr(list.find_last_of(", ") + 1)), fault);
    return fault ? std::nullopt : std::optional(asio::ip::tcp::endpoint(address, 0));
}

class BeastConnection final : public Connection,
                              public std::enable_shared_from_this<BeastConnection> {
public:
    BeastConnection(Socket socket, Site& site, PeerTable& peers)
        : remote_(remote_of(socket)),
          site_(site),
          peers_(peers),
          timer_(socket.get_executor()),
          socket_(std::move(socket), site.tls()) {}

    ~BeastConnection() override {
        if (peer_) peers_.close(*peer_, "the connection was lost");
    }

    void start() {
        after(patience, &BeastConnection::abort);
        socket_.next_layer().shake_hands(then(&BeastConnection::read_request));
    }

    const asio::ip::tcp::endpoint& remote() const override { return remote_; }
    bool is_stranger() const override { return !peer_; }

    void close(std::string_view reason) override {
        if (std::exchange(is_closing_, true)) return;
        if (!socket_.is_open()) return abort();
        if (peer_) peers_.close(*peer_, reason);
        own_frame_ = make_frame(FrameKind::close, std::as_bytes(std::span(reason)));
        after(time_to_close, &BeastConnection::abort);
        write_next();
    }

    void abort() override {
        timer_.cancel();
        socket_.next_layer().close();
    }

private:
    using Step = void (BeastConnection::*)();

    /// Goes on with a step once an operation has succeeded. All have this one type of handler.
    struct Continuation {
        std::shared_ptr<BeastConnection> self;
        Step step;

        void operator()(Fault fault, std::size_t /*bytes*/ = 0) const {
            fault ? self->fail(fault) : ((*self).*step)();
        }
    };

    static asio::ip::tcp::endpoint remote_of(const Socket& socket) {
        Fault ignored;
        return socket.remote_endpoint(ignored);
    }

    Continuation then(Step step) { return {shared_from_this(), step}; }

    /// It replaces the step that was waiting.
    void after(std::chrono::seconds delay, Step step) {
        timer_.expires_after(delay);
        timer_.async_wait([weak = weak_from_this(), step](Fault fault) {
            if (const auto self = weak.lock(); self && !fault) ((*self).*step)();
        });
    }

    void fail(Fault fault) {
        // The reason for closing may be yet to go, while a read has been given up for it.
        if (is_closing_ && fault == asio::error::operation_aborted) return;
        if (peer_) peers_.close(*peer_, reason_for(fault));
        abort();
    }

    static std::string_view reason_for(Fault fault) {
        if (fault == beast::websocket::error::closed) return "the player has left";
        if (fault == beast::websocket::error::message_too_big)
            return "the client sent a message of over 65,536 bytes";
        return fault == beast::error::timeout ? "the client has been silent for 30 s"
                                              : "the connection was lost";
    }

    void read_request() {
        after(patience, &BeastConnection::abort);
        parser_.emplace().header_limit(max_header_bytes);
        http::async_read(socket_.next_layer(), received_, *parser_, then(&BeastConnection::answer));
    }

    void answer() {
        const HttpRequest& request = parser_->get();
        Response answer = site_.answer(summary_of(request, socket_.next_layer().has_tls()));
        if (answer.status == Response::upgrade) return upgrade(std::move(answer.socket_url));
        response_ = {};
        response_.version(request.version());
        response_.result(answer.status);
        for (const auto& [name, value] : answer.headers) response_.set(name, value);
        response_.keep_alive(request.keep_alive());
        if (response_.result() != http::status::not_modified)
            response_.content_length(answer.body.size());
        if (request.method() != http::verb::head)
            response_.body() = {answer.body.data(), answer.body.size()};
        after(time_for_file, &BeastConnection::abort);
        http::async_write(
            socket_.next_layer(), response_,
            then(request.keep_alive() ? &BeastConnection::read_request : &BeastConnection::abort));
    }

    void upgrade(std::string url) {
        url_ = std::move(url);
        if (site_.has_proxy()) remote_ = forwarded_for(parser_->get()).value_or(remote_);
        using beast::websocket::stream_base;
        socket_.set_option(stream_base::timeout{patience, patience, true});
        socket_.set_option(stream_base::decorator([](beast::websocket::response_type& response) {
            response.set(http::field::sec_websocket_protocol, subprotocol);
            response.set(http::field::server, "karst");
        }));
        socket_.read_message_max(Transport::max_message_bytes + 1);
        socket_.auto_fragment(false);
        socket_.async_accept(parser_->get(), then(&BeastConnection::send_nonce));
    }

    void send_nonce() {
        parser_.reset();
        nonce_ = make_nonce();
        const std::string text = R"({"nonce":")" + nonce_ + R"("})";
        const ByteView bytes = std::as_bytes(std::span(text));
        write({bytes.begin(), bytes.end()}, false);
        read_message();
    }

    void read_message() {
        received_.clear();
        socket_.async_read(received_, then(&BeastConnection::take_message));
    }

    void take_message() {
        const std::string_view text(static_cast<const char*>(received_.data().data()),
                                    received_.size());
        if (is_closing_) return;
        peer_ ? peers_.receive(*peer_, std::as_bytes(std::span(text))) : check_proof(text);
        if (!is_closing_) read_message();
        write_next();  // An acknowledgement may have made room.
    }

    void check_proof(std::string_view proof) {
        Result<std::string> identity = verify_proof(proof, url_, nonce_);
        if (!identity) return close("refused: " + identity.error().message);
        const auto notify = [weak = weak_from_this(),
                             executor = socket_.get_executor()](std::optional<std::string> reason) {
            asio::post(executor, [weak, reason = std::move(reason)] {
                if (const auto self = weak.lock())
                    reason ? self->close(*reason) : self->write_next();
            });
        };
        peer_ = peers_.add(*std::move(identity), to_text(remote_), notify);
        peer_ ? say_alive() : close("the server is full");
    }

    // A page does not see WebSocket pings, so it needs this to tell a busy server from a lost one.
    void say_alive() {
        if (is_closing_) return;
        own_frame_ = make_frame(FrameKind::alive);
        after(alive_interval, &BeastConnection::say_alive);
        write_next();
    }

    void write_next() {
        if (is_writing_ || !socket_.is_open()) return;
        std::optional<Bytes> frame = std::exchange(own_frame_, {});
        if (!frame && peer_) frame = peers_.next_frame(*peer_);
        if (frame) return write(*std::move(frame), true);
        if (!is_closing_) return;
        is_writing_ = true;
        socket_.async_close(beast::websocket::close_code::normal, then(&BeastConnection::abort));
    }

    void write(Bytes message, bool is_binary) {
        is_writing_ = true;
        writing_ = std::move(message);
        socket_.binary(is_binary);
        socket_.async_write(asio::buffer(writing_), then(&BeastConnection::end_write));
    }

    void end_write() {
        is_writing_ = false;
        write_next();
    }

    asio::ip::tcp::endpoint remote_;
    Site& site_;
    PeerTable& peers_;
    asio::steady_timer timer_;
    beast::websocket::stream<Stream, false> socket_;
    beast::flat_buffer received_;
    std::optional<http::request_parser<http::empty_body>> parser_;
    http::response<http::span_body<const char>> response_;

    std::string url_, nonce_;
    std::optional<PeerId> peer_;
    std::optional<Bytes> own_frame_;  ///< It goes before those of the game.
    Bytes writing_;
    bool is_writing_ = false, is_closing_ = false;
};

}  // namespace

std::weak_ptr<Connection> Connection::start(Socket socket, Site& site, PeerTable& peers) {
    const auto connection = std::make_shared<BeastConnection>(std::move(socket), site, peers);
    connection->start();
    return connection;
}

std::string to_text(const asio::ip::tcp::endpoint& endpoint) {
    const std::string host = endpoint.address().to_string();
    return (endpoint.address().is_v6() ? '[' + host + ']' : host) + ':' +
           std::to_string(endpoint.port());
}

}  // namespace karst::websocket
