#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "net/encoded_chunk_cache.hpp"
#include "net/message_sender.hpp"

namespace karst::detail {

/// Brings a client one volume at a time: the offer, and then the assets that it needs.
class VolumeSender {
public:
    struct Delivered {
        std::shared_ptr<const VolumeState> volume;
        AssetRequest need;
    };

    VolumeSender(MessageSender& connection, EncodedChunkCache& chunk_cache)
        : connection_(connection), chunk_cache_(chunk_cache) {}

    /// Null unless it is on its way with one.
    const VolumeState* volume() const { return volume_.get(); }
    void begin(std::shared_ptr<const VolumeState> volume);
    /// Gives false unless it is the answer to the offer.
    bool answer(AssetRequest need);

    bool has_next() const { return !large_messages_.empty(); }
    void send_next();
    /// Once the client will have the volume when all that is sent arrives.
    std::optional<Delivered> take_delivered();

private:
    MessageSender& connection_;
    EncodedChunkCache& chunk_cache_;
    std::shared_ptr<const VolumeState> volume_;
    std::vector<std::string> assets_;
    std::set<std::string> skins_;
    std::optional<AssetRequest> need_;
    std::deque<LargeMessage> large_messages_;
};

}  // namespace karst::detail
