#include "volume/ground_hash.hpp"

#include <mutex>

namespace karst::detail {

struct GroundHash::Deferred {
    Settings ground;
    SharedTiles tiles;
    std::once_flag once;
    std::uint64_t value = 0;
};

GroundHash::GroundHash(const Settings& ground, SharedTiles tiles) {
    if (!tiles) {
        value_ = hash_ground(ground);
        return;
    }
    deferred_ = std::make_shared<Deferred>();
    deferred_->ground = ground;
    deferred_->tiles = std::move(tiles);
}

std::uint64_t GroundHash::value() const {
    if (!deferred_) return value_;
    std::call_once(deferred_->once, [&deferred = *deferred_] {
        StoredLayout::Volume stored{std::move(deferred.ground)};
        store_tiles(stored, {.tiles = deferred.tiles->tiles()});
        deferred.value = hash_ground(std::move(stored.ground));
    });
    return deferred_->value;
}

}  // namespace karst::detail
