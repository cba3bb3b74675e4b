#pragma once

#include <memory>
#include <vector>

#include "volume/volume_view.hpp"
#include "volume/water_view.hpp"

namespace karst::detail {

/// A bounding-volume tree of a world's volumes, balanced by height. A copy shares its nodes, and a
/// change copies only those on its way, so a copy costs nothing and never changes.
class VolumeTree {
public:
    struct Leaf {
        VolumeId id;
        const VolumeView* live = nullptr;            ///< For the host's thread.
        std::shared_ptr<const VolumeView> snapshot;  ///< Null while it is out of date.
    };

    // A leaf is found by its id and the box that it was inserted with.
    void insert(const Bounds& box, Leaf leaf);
    void erase(const Bounds& box, VolumeId id);
    void set_snapshot(const Bounds& box, VolumeId id, std::shared_ptr<const VolumeView> snapshot);

    /// Also of the volumes that have no leaf.
    void list(VolumeId id);
    void unlist(VolumeId id);
    bool lists(VolumeId id) const { return std::ranges::binary_search(*ids_, id); }

    /// Null if the world has no water.
    const WaterView* water() const { return water_.get(); }
    void set_water(std::shared_ptr<const WaterView> water) { water_ = std::move(water); }

    /// Around all leaves; none if there are none.
    std::optional<Bounds> bounds() const {
        return root_ ? std::optional(root_->box) : std::nullopt;
    }
    /// Visits the leaves whose boxes `meets` accepts, in no order, until `visit` says no. It must
    /// accept any box around one that it accepts.
    template <class Meets, class Visit>
    bool search(Meets&& meets, Visit&& visit) const {
        return !root_ || search(*root_, meets, visit);
    }
    /// The leaves whose boxes meet the region, of volumes with a type of plant that collides.
    std::vector<const Leaf*> with_colliders(const Bounds& region) const;

private:
    struct Node;
    using Link = std::shared_ptr<Node>;
    struct Node {
        Bounds box;
        int height = 0;  ///< 0 for a leaf.
        std::array<Link, 2> children;
        Leaf leaf;
        bool has_colliders = false;  ///< Whether any volume under it has.
    };

    template <class Meets, class Visit>
    static bool search(const Node& node, Meets& meets, Visit& visit) {
        if (!meets(node.box)) return true;
        if (node.height == 0) return visit(node.leaf);
        return search(*node.children[0], meets, visit) && search(*node.children[1], meets, visit);
    }
    static void insert(Link& link, Link leaf);
    /// Adds the children to take to the leaf, the last first.
    static bool find_path(const Node& node, const Bounds& box, VolumeId id, std::vector<int>& path);
    static void erase(Link& link, std::vector<int>& path);
    static void refit(Node& node);
    static void balance(Node& node);

    Link root_;
    std::shared_ptr<const WaterView> water_;
    std::shared_ptr<std::vector<VolumeId>> ids_ = std::make_shared<std::vector<VolumeId>>();
};

/// Finds the volumes that a query may meet, in order of id. Cosmetic debris is never among them.
class VolumeFinder {
public:
    using Volumes = std::vector<const VolumeView*>;

    /// It gives the leaves' snapshots, or else the volumes themselves.
    VolumeFinder(const VolumeTree& tree, bool is_live) : tree_(tree), is_live_(is_live) {}

    Volumes all() const;
    /// With a few voxels to spare on each side.
    Volumes around(const Bounds& region) const;
    Volumes around(WorldPos point, double radius = 0) const;
    Volumes along(WorldPos from, Vec3 direction, double distance) const;
    /// Those that have plants whose colliders may reach into the region.
    Volumes with_colliders_around(const Bounds& region) const;
    /// The first that is found to fit, or null. It may look at all.
    const VolumeView* any(const std::function<bool(const VolumeView&)>& fits) const;

    /// Cosmetic debris counts.
    Result<> require(VolumeId id) const;
    /// Null if the world has no water.
    const WaterView* water() const { return tree_.water(); }
    /// No volume reaches above it.
    double top() const { return tree_.bounds().value_or(Bounds{}).max.y; }

private:
    template <class Meets>
    Volumes collect(Meets&& meets) const;
    const VolumeView* view_of(const VolumeTree::Leaf& leaf) const {
        return is_live_ ? leaf.live : leaf.snapshot.get();
    }

    const VolumeTree& tree_;
    bool is_live_;
};

}  // namespace karst::detail
