#pragma once

#include <deque>
#include <memory>
#include <optional>

#include "net/outlet.hpp"
#include "net/stock.hpp"

namespace karst::detail {

/// Brings a client one volume at a time: the offer, and then the assets that it needs.
class Courier {
public:
    struct Delivered {
        std::shared_ptr<const VolumeState> volume;
        Need need;
    };

    Courier(Outlet& outlet, Stock& stock) : outlet_(outlet), stock_(stock) {}

    /// Null unless it is on its way with one.
    const VolumeState* volume() const { return volume_.get(); }
    void begin(std::shared_ptr<const VolumeState> volume);
    /// Gives false unless it is the answer to the offer.
    bool answer(Need need);

    bool has_next() const { return !parcels_.empty(); }
    void send_next();
    /// Once the client will have the volume when all that is sent arrives.
    std::optional<Delivered> take_delivered();

private:
    Outlet& outlet_;
    Stock& stock_;
    std::shared_ptr<const VolumeState> volume_;
    std::vector<std::string> assets_;
    std::set<std::string> skins_;
    std::optional<Need> need_;
    std::deque<Parcel> parcels_;
};

}  // namespace karst::detail
