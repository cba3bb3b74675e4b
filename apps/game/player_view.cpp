#include "game/player_view.hpp"

#include <algorithm>

namespace karst::game {
namespace {

/// One that says nothing new still goes now and then, in case the last was lost.
constexpr int snapshots_between_repeats = 10;
/// The kind of a message, and its serial number.
constexpr std::size_t header_bytes = 5;

}  // namespace

std::optional<Bytes> PlayerView::next(AuthorId author, const RemoteWalker& body,
                                      std::span<const OtherPlayer> everyone, double sight,
                                      bool is_needed) {
    PlayerSnapshot snapshot{serial_, body.strides_done(), body.walker().state()};
    // With no branch, since in a crowd none could be predicted.
    std::vector<std::pair<float, std::uint32_t>> near(everyone.size() + 1);
    std::size_t count = 0;
    for (std::uint32_t i = 0; i < everyone.size(); ++i) {
        const Vec3 offset = everyone[i].feet - snapshot.state.feet;
        near[count] = {static_cast<float>(dot(offset, offset)), i};
        count += static_cast<std::size_t>(near[count].first <= sight * sight) &
                 static_cast<std::size_t>(everyone[i].author != author);
    }
    near.resize(count);
    if (count > PlayerSnapshot::max_others) {
        std::ranges::nth_element(near, near.begin() + PlayerSnapshot::max_others, {},
                                 [](const auto& it) { return it.first; });
        near.resize(PlayerSnapshot::max_others);
    }
    snapshot.others.reserve(near.size());
    for (const auto& [distance, index] : near) snapshot.others.push_back(everyone[index]);

    Bytes bytes = encode(std::move(snapshot));
    const ByteView content = ByteView(bytes).subspan(header_bytes);
    repeats_ = std::ranges::equal(content, last_) ? repeats_ + 1 : 0;
    last_.assign(content.begin(), content.end());
    if (!is_needed && repeats_ % snapshots_between_repeats != 0) return {};
    ++serial_;
    return bytes;
}

}  // namespace karst::game
