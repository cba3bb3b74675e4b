#pragma once

#include <array>
#include <karst/physics.hpp>
#include <map>
#include <vector>

#include "conversions.hpp"

namespace karst::bullet {

/// The contacts of each of Karst's bodies, as of a step of so many seconds.
std::map<VolumeId, std::vector<Contact>> list_contacts(btDispatcher& dispatcher, double seconds);

/// Makes impacts of the contacts that stop a fast approach. A speculative contact closes its gap in
/// one step and stops the body in the next, so an impact is the sum of two steps.
class ImpactLog {
public:
    void before_solving(btDispatcher& dispatcher);
    void after_solving();

    const std::vector<Impact>& impacts() const { return ended_; }
    void clear() { ended_.clear(); }

private:
    using Pair = std::pair<VolumeId, VolumeId>;  ///< In ascending order.

    struct Approach {
        const btPersistentManifold* manifold;
        bool is_first_faster;
        std::array<double, MANIFOLD_CACHE_SIZE> speeds;
    };
    struct Blow {
        Impact impact;
        double hardest = 0;  ///< The impulse of the contact that gave it its materials.
        int steps = 0;
    };

    void add(const Approach& approach);

    std::vector<Approach> approaches_;
    std::map<Pair, Blow> blows_;
    std::vector<Impact> ended_;
};

}  // namespace karst::bullet
