#pragma once

#include "conversions.hpp"

namespace karst::bullet {

/// Makes a dispatcher find the contacts between any convex or compound shape and a StaticMesh.
class GroundContacts final : public btCollisionAlgorithmCreateFunc {
public:
    explicit GroundContacts(btCollisionDispatcher& dispatcher);

    btCollisionAlgorithm* CreateCollisionAlgorithm(btCollisionAlgorithmConstructionInfo& info,
                                                   const btCollisionObjectWrapper* first,
                                                   const btCollisionObjectWrapper* second) override;
};

}  // namespace karst::bullet
