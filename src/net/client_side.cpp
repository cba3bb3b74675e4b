#include "net/client_side.hpp"

#include <cmath>
#include "core/checks.hpp"

namespace karst::detail {
namespace {

/// Seconds from one message that asks for chunks to the next, to stay within the server's rate.
constexpr double repair_interval = 0.1, fetch_interval = 0.025;
/// Metres beyond a player's reach in which a use may have changed something.
constexpr double tool_margin = 40;

}  // namespace

Result<> ClientSide::update(double seconds) {
    replies_.clear();
    messages_.clear();
    link_.clock.pass(seconds);
    cache_.pass(seconds);
    for (Transport::Event& event : link_.transport->poll()) {
        if (!link_.ended) receive(std::move(event));
    }
    if (link_.ended) {
        replica_.reset();
    } else if (replica_) {
        const Pager::AsIsScope as_is(parts_->volumes.pager());
        replica_->predictor().restore();
        parts_->clouds.set_time(time(), Clouds::Clock::network);
        replica_->water().update(seconds);
        // Far enough back that the next pose has mostly come, even if one is lost.
        replica_->tracks().show(time() - link_.clock.round_trip() / 2 - 2.5 * pose_interval);
        for (const Bytes& answer : replica_->take_answers()) post(answer);
        if (link_.clock.own_time() >= link_.repaired_at + repair_interval) post_repairs();
        if (link_.clock.own_time() >= link_.fetched_at + fetch_interval) post_fetches();
        if (link_.clock.take_due()) {
            ByteWriter out = message(ToServer::ping);
            write_time(out, link_.clock.own_time());
            link_.transport->send(link_.server, Channel::unreliable, out.bytes());
        }
    }
    link_.transport->flush();
    return link_.ended ? *link_.ended : Result<>{};
}

void ClientSide::reconnect(Transport& transport) {
    replica_.reset();
    link_ = {&transport};
}

Result<> ClientSide::place(const Capsule& body, WorldPos eye) {
    if (auto joined = check_joined(); !joined) return joined;
    return parts_->diggers.place(author(), body, eye);
}

Result<RequestId> ClientSide::use(const ToolRequest& request) {
    if (auto joined = check_joined(); !joined) return joined.error();
    const RequestId id{last_request_.value + 1};
    // As the server will read it, so that both count the same pace.
    ToolUse use{request, std::round(time() * 1e6) / 1e6, link_.clock.round_trip() / 2};
    if (auto begun = replica_->predictor().begin(id, use, predicts_); !begun) return begun.error();
    ByteWriter out = message(ToServer::use);
    write_use(out.natural(id.value), use);
    post(out.bytes());
    link_.requests[id] = {rules().reach + tool_margin, repairs()};
    return last_request_ = id;
}

Result<RequestId> ClientSide::catch_up(double distance) {
    if (auto joined = check_joined(); !joined) return joined.error();
    if (!(distance >= 0))
        return Error{.message =
                         "the distance is " + text_of(distance) + " m; it must be 0 or more"};
    ++last_request_.value;
    post_catch_up(last_request_, distance);
    link_.requests[last_request_].is_catch_up = true;
    return last_request_;
}

Result<> ClientSide::send(ByteView bytes, Delivery delivery) {
    if (auto joined = check_joined(); !joined) return joined;
    const auto packed = game_message<ToServer>(bytes, delivery, *link_.transport);
    if (!packed) return packed.error();
    link_.transport->send(link_.server,
                          delivery == Delivery::reliable ? Channel::live : Channel::unreliable,
                          *packed);
    return {};
}

ClientStats ClientSide::stats() const {
    ClientStats stats = stats_;
    stats.round_trip = link_.clock.round_trip();
    if (!replica_) return stats;
    stats.map_parts_left = replica_->arrivals().map_parts_left();
    stats.is_fetching = replica_->chunks().is_fetching() || replica_->water().is_fetching();
    stats.predictions = static_cast<std::int64_t>(replica_->predictor().size());
    return stats;
}

void ClientSide::receive(Transport::Event event) {
    if (event.kind == Transport::Event::Kind::connected) {
        link_.server = event.peer;
        link_.identity = std::move(event.text);
        link_.greeted_at = link_.clock.own_time();
        return post(message(ToServer::hello)
                        .text(protocol_name)
                        .natural(protocol_version)
                        .text(credentials_)
                        .bytes());
    }
    if (event.kind == Transport::Event::Kind::disconnected) {
        link_.ended =
            Error{event.text.starts_with(refusal_prefix) ? ErrorCode::not_allowed : ErrorCode::io,
                  event.text};
        return;
    }
    stats_.bytes_received += std::ssize(event.bytes);
    if (event.channel == Channel::unreliable) {
        if (auto handled = handle_unreliable(ByteReader(event.bytes)); !handled)
            leave(handled.error());
        return;
    }
    link_.receiver.put(event.channel, std::move(event.bytes));
    while (const std::optional<Bytes> bytes = link_.receiver.take()) {
        if (auto handled = handle(ByteReader(*bytes)); !handled) return leave(handled.error());
    }
}

Result<> ClientSide::handle(ByteReader in) {
    const ToClient kind = in.choice(last_to_client);
    if (in.failed() && !replica_) {
        return Error{ErrorCode::corrupt_data,
                     "the server did not begin with Karst's welcome: it may be asking for a "
                     "password, which this client cannot give"};
    }
    if (in.failed() || (kind == ToClient::welcome) == replica_.has_value())
        return not_from_a_server();
    if (kind == ToClient::welcome) return receive_welcome(in);
    if (kind == ToClient::reply) return receive_reply(in);
    if (kind == ToClient::game) {
        const ByteView bytes = in.rest();
        messages_.emplace_back(bytes.begin(), bytes.end());
        return {};
    }
    const Pager::AsIsScope as_is(parts_->volumes.pager());
    if (auto handled = replica_->handle(kind, in); !handled) return handled;
    return in.done() ? Result<>{} : not_from_a_server();
}

Result<> ClientSide::handle_unreliable(ByteReader in) {
    if (!replica_) return {};  // It has overtaken the welcome.
    const ToClient kind = ByteReader(in).choice(last_to_client);
    if (kind == ToClient::game) return handle(in);
    in.natural();
    if (kind == ToClient::poses) {
        replica_->tracks().receive_poses(in);
        return in.done() ? Result<>{} : not_from_a_server();
    }
    const double sent = read_time(in);
    const double server_time = read_time(in);
    if (kind != ToClient::pong || !in.done()) return not_from_a_server();
    link_.clock.note(sent, server_time);
    return {};
}

Result<> ClientSide::receive_welcome(ByteReader& in) {
    const auto author = read_id<AuthorId>(in);
    link_.clock.note(link_.greeted_at, read_time(in));
    const bool may_fetch = in.natural(1) != 0;
    const Settings palette = read_settings(in);
    if (in.failed() || !author) return not_from_a_server();
    if (parts_ && palette != palette_)
        return Error{ErrorCode::incompatible, "the server has other materials now; join it afresh"};
    if (!parts_) {
        const Result<Layout> layout = restore_layout({palette}, {});
        const Result<ReplicaParts> parts = layout ? make_world_(*layout) : layout.error();
        if (!parts) return within("the client cannot build the server's layout", parts.error());
        parts_.emplace(*parts);
        palette_ = palette;
    }
    return replica_
        .emplace(*parts_, Replica::Terms{author, link_.identity, may_fetch, keeps_ground_}, cache_,
                 stats_)
        .receive_rules(in);
}

Result<> ClientSide::receive_reply(ByteReader& in) {
    const auto id = read_id<RequestId>(in);
    Result<EditResult> result = read_result(in, parts_->volumes);
    const auto found = link_.requests.find(id);
    if (!in.done() || found == link_.requests.end()) return not_from_a_server();
    Request& request = found->second;
    replica_->predictor().settle(id);
    if (!result) replica_->predictor().note_refusal();
    if (!request.result) request.result = std::move(result);
    // The server answered before it knew of a repair, so ask to hear again once that is sent.
    if (request.repairs != repairs()) {
        post_catch_up(id, request.distance);
        return {};
    }
    if (request.is_catch_up) {
        replica_->tracks().finish_drives();
        replica_->water().finish();
    }
    replies_.push_back({id, std::move(*request.result)});
    link_.requests.erase(found);
    return {};
}

void ClientSide::leave(const Error& reason) {
    link_.ended = reason;
    link_.transport->close(link_.server, reason.message);
}

void ClientSide::post_repairs() {
    for (const Bytes& answer : replica_->take_answers()) post(answer);
    if (replica_->wants_repairs()) link_.repaired_at = link_.clock.own_time();
    for (const Bytes& repair : replica_->take_repairs()) post(repair);
}

void ClientSide::post_fetches() {
    for (const auto& fetches :
         {replica_->chunks().take_fetches(), replica_->water().take_fetches()}) {
        if (!fetches) continue;
        link_.fetched_at = link_.clock.own_time();
        post(*fetches);
    }
}

void ClientSide::post_catch_up(RequestId id, double distance) {
    post_repairs();
    post_fetches();
    post(message(ToServer::catch_up).natural(id.value).real(distance).bytes());
    Request& request = link_.requests[id];
    request.distance = distance;
    request.repairs = repairs();
}

Result<> ClientSide::check_joined() const {
    if (link_.ended) return *link_.ended;
    if (!replica_) return Error{ErrorCode::not_found, "the server has not let the player in yet"};
    return {};
}

}  // namespace karst::detail
