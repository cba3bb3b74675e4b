#include "net/volume_sender.hpp"

namespace karst::detail {

void VolumeSender::begin(std::shared_ptr<const VolumeState> volume) {
    volume_ = std::move(volume);
    const VolumeOffer offer = offers_.offer_of(*volume_);
    assets_ = assets_of(offer.definition);
    need_ = offer.needs_answer(skins_) ? std::nullopt : std::optional(AssetRequest{});
    if (const std::string skin = skin_of(offer.definition); !skin.empty()) skins_.insert(skin);
    ByteWriter out = message(ToClient::offer);
    had_edits_ = offer.has_edits;
    codec_.write(out, offer);
    large_messages_.push_back({std::make_shared<const Bytes>(out.take())});
}

bool VolumeSender::answer(AssetRequest need) {
    if (!volume_ || need_ || has_next() || need.id != volume_->id() ||
        need.assets.size() != assets_.size())
        return false;
    // The cache has let go of a volume that was removed meanwhile.
    offers_.offer_of(*volume_);
    for (std::size_t i = 0; i < assets_.size(); ++i) {
        if (need.assets[i]) large_messages_.push_back({offers_.asset(*volume_, assets_[i])});
    }
    need_ = std::move(need);
    return true;
}

void VolumeSender::send_next() {
    connection_.bulk(large_messages_.front(), LargeMessageSlot::volumes);
    if (large_messages_.front().is_sent()) large_messages_.pop_front();
}

std::optional<VolumeSender::Delivered> VolumeSender::take_delivered() {
    if (!volume_ || !need_ || has_next()) return {};
    return Delivered{std::exchange(volume_, {}), *std::exchange(need_, {}), had_edits_};
}

}  // namespace karst::detail
