#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/ssl/stream.hpp>
#include <boost/beast/core/role.hpp>

namespace karst::websocket {

namespace asio = boost::asio;
using Fault = boost::system::error_code;
using Socket = asio::basic_stream_socket<asio::ip::tcp, asio::io_context::executor_type>;

/// A TCP socket with or without TLS, as one stream for Beast. It hides the types of Beast's
/// handlers from Asio, so that each operation is compiled once and not dozens of times.
class Stream {
public:
    using executor_type = Socket::executor_type;
    using Done = std::function<void(Fault, std::size_t)>;

    /// With a null `tls`, plain TCP.
    Stream(Socket socket, SSL_CTX* tls) : socket_(std::move(socket)) {
        if (tls == nullptr || SSL_CTX_up_ref(tls) != 1) return;
        tls_.emplace(socket_, context_.emplace(tls));
    }

    executor_type get_executor() noexcept { return socket_.get_executor(); }

    /// It drops TLS for a client that does not begin with that, so that it can be redirected.
    void shake_hands(std::function<void(Fault)> done) {
        if (!tls_) return done({});
        socket_.async_receive(
            asio::buffer(&first_byte_, 1), Socket::message_peek,
            Done([this, done = std::move(done)](Fault fault, std::size_t /*bytes*/) {
                if (fault || first_byte_ != tls_handshake_record) tls_.reset();
                tls_ ? tls_->async_handshake(asio::ssl::stream_base::server, done) : done(fault);
            }));
    }

    bool has_tls() const { return tls_.has_value(); }

    void close() {
        Fault ignored;
        socket_.close(ignored);
    }

    template <class Buffers, class Handler>
    void async_read_some(const Buffers& buffers, Handler&& handler) {
        asio::mutable_buffer first;
        for (auto next = asio::buffer_sequence_begin(buffers);
             first.size() == 0 && next != asio::buffer_sequence_end(buffers); ++next)
            first = *next;
        Done done = erase_type(std::forward<Handler>(handler));
        tls_ ? tls_->async_read_some(first, std::move(done))
             : socket_.async_read_some(first, std::move(done));
    }

    /// It joins the buffers, so that a header and its content share one TLS record.
    template <class Buffers, class Handler>
    void async_write_some(const Buffers& buffers, Handler&& handler) {
        joined_.resize(std::min(asio::buffer_size(buffers), max_record_bytes));
        asio::buffer_copy(asio::buffer(joined_), buffers);
        const asio::const_buffer bytes = asio::buffer(joined_);
        Done done = erase_type(std::forward<Handler>(handler));
        tls_ ? tls_->async_write_some(bytes, std::move(done))
             : socket_.async_write_some(bytes, std::move(done));
    }

    // Beast finds these two by their names.
    friend void beast_close_socket(Stream& stream) { stream.close(); }
    template <class Handler>
    friend void async_teardown(boost::beast::role_type /*role*/, Stream& stream,
                               Handler&& handler) {
        stream.close();
        asio::post(stream.get_executor(),
                   [done = std::forward<Handler>(handler)]() mutable { done(Fault()); });
    }

private:
    static constexpr std::size_t max_record_bytes = 16 << 10;
    static constexpr char tls_handshake_record = 22;

    /// A handler can only be moved, and std::function wants one that can be copied.
    template <class Handler>
    static Done erase_type(Handler&& handler) {
        return [shared = std::make_shared<std::decay_t<Handler>>(std::forward<Handler>(handler))](
                   Fault fault, std::size_t bytes) { (*shared)(fault, bytes); };
    }

    Socket socket_;
    std::optional<asio::ssl::context> context_;
    std::optional<asio::ssl::stream<Socket&>> tls_;
    std::vector<char> joined_;
    char first_byte_ = 0;
};

}  // namespace karst::websocket
