#pragma once

#include <functional>
#include <map>
#include <optional>

#include <karst/client.hpp>

#include "ground/map_parts.hpp"
#include "net/protocol.hpp"
#include "persist/roster.hpp"

namespace karst::detail {

/// The parts of a client's world that the server keeps up.
struct Replica {
    VolumeSet* volumes = nullptr;
    Roster* roster = nullptr;
};

/// The client's half of the protocol.
class ClientSide {
public:
    /// Makes the world for the server's layout.
    using WorldSource = std::function<Result<Replica>(const NumberedLayout&)>;

    ClientSide(Transport& transport, WorldSource make_world)
        : transport_(transport), make_world_(std::move(make_world)) {}

    Result<> update();
    std::span<const Reply> replies() const { return replies_; }
    std::span<const Bytes> messages() const { return messages_; }

    /// With no tool, it asks only for the reply.
    Result<RequestId> request(const ToolRequest* tool);
    Result<> send(ByteView bytes);

    ClientStats stats() const;

private:
    struct Request {
        std::int64_t repairs = 0;  ///< How many had been asked for when it was sent.
        std::optional<Result<EditResult>> result;
    };

    void receive(const Transport::Event& event);
    /// An error is the reason to leave.
    Result<> handle(ByteReader in);
    Result<> receive_layout(ByteReader& in);
    Result<> build(const NumberedLayout& sent);
    Result<> receive_place(ByteReader& in);
    void expect_maps(const NumberedLayout& sent);
    Result<> receive_heights(ByteReader& in);
    Result<> receive_chunks(ByteReader& in);
    Result<> receive_plants(ByteReader& in);
    Result<> replay_edit(ByteReader& in);
    Result<> receive_reply(ByteReader& in);
    void ask_for_repair(VolumeId volume, std::span<const ChunkPart> parts);
    void post(ByteView bytes) { transport_.send(server_, Channel::live, bytes); }
    Result<> check_joined() const;

    Transport& transport_;
    WorldSource make_world_;
    PeerId server_;
    Bytes layout_;
    VolumeSet* volumes_ = nullptr;
    Roster* roster_ = nullptr;
    std::map<VolumeId, std::shared_ptr<ArrivingHeights>> maps_;
    std::optional<Error> ended_;
    RequestId last_request_;
    std::map<RequestId, Request> requests_;
    std::vector<Reply> replies_;
    std::vector<Bytes> messages_;
    ClientStats stats_;
};

}  // namespace karst::detail
