#pragma once

#include <memory>

#include "ground/tiled_base.hpp"
#include "save/stored_layout.hpp"

namespace karst::detail {

/// A definition's share in the world's hash. That of a terrain of tiles takes a pass over all of
/// them, so it is worked out when it is first asked for, on any thread.
class GroundHash {
public:
    GroundHash() = default;
    /// The tiles, if there are any, stand in for those of the settings.
    GroundHash(const Settings& ground, SharedTiles tiles);

    std::uint64_t value() const;

private:
    struct Deferred;

    std::uint64_t value_ = 0;
    std::shared_ptr<Deferred> deferred_;
};

}  // namespace karst::detail
