#pragma once

#include "conversions.hpp"

namespace karst::bullet {

/// Makes a dispatcher find speculative contacts: between any convex or compound shape and a
/// StaticMesh, and between two of Karst's bodies. All other pairs stay Bullet's.
class PairContacts final : public btCollisionAlgorithmCreateFunc {
public:
    PairContacts(btCollisionDispatcher& dispatcher, btCollisionConfiguration& configuration);

    btCollisionAlgorithm* CreateCollisionAlgorithm(btCollisionAlgorithmConstructionInfo& info,
                                                   const btCollisionObjectWrapper* first,
                                                   const btCollisionObjectWrapper* second) override;

private:
    btCollisionConfiguration& configuration_;
};

}  // namespace karst::bullet
