#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "net/message_sender.hpp"
#include "net/offer_cache.hpp"

namespace karst::detail {

/// Brings a client one volume at a time: the offer, and then the assets that it needs.
class VolumeSender {
public:
    struct Delivered {
        std::shared_ptr<const VolumeState> volume;
        AssetRequest need;
        bool had_edits = false;  ///< When it was offered.
    };

    VolumeSender(MessageSender& connection, OfferCache& offers)
        : connection_(connection), offers_(offers) {}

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
    OfferCache& offers_;
    std::shared_ptr<const VolumeState> volume_;
    std::vector<std::string> assets_;
    bool had_edits_ = false;
    std::set<std::string> skins_;
    OfferCodec codec_;
    std::optional<AssetRequest> need_;
    std::deque<LargeMessage> large_messages_;
};

}  // namespace karst::detail
