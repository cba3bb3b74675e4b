#pragma once

#include <functional>
#include <map>
#include <optional>

#include "net/message_receiver.hpp"
#include "net/replica.hpp"
#include "net/shared_clock.hpp"

namespace karst::detail {

/// The client's half of the protocol.
class ClientSide {
public:
    /// Makes the world for the server's palette.
    using WorldSource = std::function<Result<ReplicaParts>(const Layout&)>;

    ClientSide(Transport& transport, const ClientDef& def, WorldSource make_world)
        : credentials_(def.credentials),
          keeps_ground_(def.keeps_ground),
          make_world_(std::move(make_world)),
          cache_(def.cache, def.cache_bytes),
          link_{&transport} {}

    Result<> update(double seconds);
    void reconnect(Transport& transport);
    std::span<const Reply> replies() const { return replies_; }
    std::span<const Bytes> messages() const { return messages_; }

    AuthorId author() const { return replica_ ? replica_->predictor().author() : AuthorId{}; }
    const DiggerDef& rules() const { return replica_ ? parts_->diggers.def(author()) : no_rules_; }
    double supply() const { return replica_ ? parts_->diggers.supply(author()) : 0; }
    double time() const { return link_.clock.time(); }

    Result<> place(const Capsule& body, WorldPos eye);
    void set_prediction(bool is_on) { predicts_ = is_on; }
    Result<RequestId> use(const ToolRequest& request);
    Result<RequestId> catch_up(double distance);
    Result<> send(ByteView bytes, Delivery delivery);
    ClientStats stats() const;

private:
    struct Request {
        double distance = 0;       ///< Metres within which a repair holds up its reply.
        std::int64_t repairs = 0;  ///< How many there had been when it was sent.
        std::optional<Result<EditResult>> result;
        bool is_catch_up = false;
    };

    /// All that lasts as long as one connection.
    struct Link {
        Transport* transport;
        PeerId server;
        std::string identity;
        MessageReceiver receiver;
        SharedClock clock;
        double greeted_at = 0, repaired_at = -1, fetched_at = -1;
        std::map<RequestId, Request> requests;
        std::optional<Error> ended;
    };

    void receive(Transport::Event event);
    /// An error is the reason to leave.
    Result<> handle(ByteReader in);
    Result<> handle_unreliable(ByteReader in);
    Result<> receive_welcome(ByteReader& in);
    Result<> receive_reply(ByteReader& in);
    void leave(const Error& reason);
    std::int64_t repairs() const { return stats_.repairs + stats_.smoke_repairs; }
    void post_repairs();
    void post_fetches();
    void post_catch_up(RequestId id, double distance);
    void post(ByteView bytes) const { link_.transport->send(link_.server, Channel::live, bytes); }
    Result<> check_joined() const;

    std::string credentials_;
    bool keeps_ground_;
    WorldSource make_world_;
    AssetCache cache_;
    Link link_;
    Settings palette_;
    std::optional<ReplicaParts> parts_;
    std::optional<Replica> replica_;
    DiggerDef no_rules_;
    bool predicts_ = true;
    RequestId last_request_;
    std::vector<Reply> replies_;
    std::vector<Bytes> messages_;
    ClientStats stats_;
};

}  // namespace karst::detail
