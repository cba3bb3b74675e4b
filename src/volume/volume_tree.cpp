#include "volume/volume_tree.hpp"

#include "core/bounds.hpp"
#include "core/copy_on_write.hpp"
#include "volume/plant_range.hpp"

namespace karst::detail {
namespace {

/// Half of its surface, to which the chance that a query meets it is in proportion.
double area_of(const Bounds& box) {
    const Vec3 size = box.max - box.min;
    return size.x * size.y + size.y * size.z + size.z * size.x;
}

}  // namespace

void VolumeTree::insert(const Bounds& box, Leaf leaf) {
    Link node = std::make_shared<Node>(Node{.box = box, .leaf = std::move(leaf)});
    node->has_colliders = node->leaf.live != nullptr &&
                          std::ranges::any_of(node->leaf.live->foliage(), &FoliageDef::collides);
    if (root_) return insert(root_, std::move(node));
    root_ = std::move(node);
}

void VolumeTree::erase(const Bounds& box, VolumeId id) {
    std::vector<int> path;
    find_path(*root_, box, id, path);
    if (path.empty()) return root_.reset();
    erase(root_, path);
}

void VolumeTree::set_snapshot(const Bounds& box, VolumeId id,
                              std::shared_ptr<const VolumeView> snapshot) {
    std::vector<int> path;
    find_path(*root_, box, id, path);
    Node* node = &writable(root_);
    for (; !path.empty(); path.pop_back()) node = &writable(node->children[path.back()]);
    node->leaf.snapshot = std::move(snapshot);
}

std::vector<const VolumeTree::Leaf*> VolumeTree::with_colliders(const Bounds& region) const {
    std::vector<const Leaf*> found;
    const auto visit = [&](const auto& self, const Node& node) -> void {
        if (!node.has_colliders || !bounds_meet(node.box, region)) return;
        if (node.height == 0) return found.push_back(&node.leaf);
        for (const Link& child : node.children) self(self, *child);
    };
    if (root_) visit(visit, *root_);
    return found;
}

void VolumeTree::list(VolumeId id) {
    std::vector<VolumeId>& ids = writable(ids_);
    ids.insert(std::ranges::lower_bound(ids, id), id);
}

void VolumeTree::unlist(VolumeId id) {
    std::vector<VolumeId>& ids = writable(ids_);
    ids.erase(std::ranges::lower_bound(ids, id));
}

// It goes down the child that gains the least area, and of two that gain alike the smaller.
void VolumeTree::insert(Link& link, Link leaf) {
    if (link->height == 0) {
        link = std::make_shared<Node>(Node{.children = {std::move(link), std::move(leaf)}});
        return refit(*link);
    }
    Node& node = writable(link);
    const auto cost = [&](const Link& child) {
        const double whole = area_of(joined(child->box, leaf->box));
        return std::pair(child->height == 0 ? whole : whole - area_of(child->box), whole);
    };
    Link& cheaper = node.children[cost(node.children[1]) < cost(node.children[0]) ? 1 : 0];
    insert(cheaper, std::move(leaf));
    balance(node);
}

bool VolumeTree::find_path(const Node& node, const Bounds& box, VolumeId id,
                           std::vector<int>& path) {
    if (node.height == 0) return node.leaf.id == id;
    for (int side = 0; side < 2; ++side) {
        const Node& child = *node.children[side];
        if (!contains(child.box, box) || !find_path(child, box, id, path)) continue;
        path.push_back(side);
        return true;
    }
    return false;
}

void VolumeTree::erase(Link& link, std::vector<int>& path) {
    const int side = path.back();
    path.pop_back();
    if (path.empty()) {
        link = Link(link->children[1 - side]);
        return;
    }
    Node& node = writable(link);
    erase(node.children[side], path);
    balance(node);
}

void VolumeTree::refit(Node& node) {
    node.box = joined(node.children[0]->box, node.children[1]->box);
    node.has_colliders = node.children[0]->has_colliders || node.children[1]->has_colliders;
    node.height = 1 + std::max(node.children[0]->height, node.children[1]->height);
}

// The lower child changes places with the higher child of the higher one.
void VolumeTree::balance(Node& node) {
    const int lean = node.children[1]->height - node.children[0]->height;
    if (std::abs(lean) > 1) {
        Node& higher = writable(node.children[lean > 0 ? 1 : 0]);
        const int highest = higher.children[1]->height > higher.children[0]->height ? 1 : 0;
        node.children[lean > 0 ? 0 : 1].swap(higher.children[highest]);
        refit(higher);
    }
    refit(node);
}

template <class Meets>
VolumeFinder::Volumes VolumeFinder::collect(Meets&& meets) const {
    Volumes found;
    tree_.search(meets, [&](const VolumeTree::Leaf& leaf) {
        found.push_back(view_of(leaf));
        return true;
    });
    std::ranges::sort(found, {}, &VolumeView::id);
    return found;
}

VolumeFinder::Volumes VolumeFinder::all() const {
    return collect([](const Bounds& /*box*/) { return true; });
}

VolumeFinder::Volumes VolumeFinder::around(const Bounds& region) const {
    return collect([&](const Bounds& box) { return bounds_meet(box, region); });
}

VolumeFinder::Volumes VolumeFinder::around(WorldPos point, double radius) const {
    return around(bounds_around(point, radius));
}

VolumeFinder::Volumes VolumeFinder::along(WorldPos from, Vec3 direction, double distance) const {
    // Large and not infinite, so that a ray in the plane of a box's side gives no NaN.
    const auto inverse = [](double part) { return std::abs(part) < 1e-100 ? 1e100 : 1 / part; };
    const std::array<double, 3> scale{inverse(direction.x), inverse(direction.y),
                                      inverse(direction.z)};
    return collect([&](const Bounds& box) {
        const std::array low = parts(box.min - from);
        const std::array high = parts(box.max - from);
        double enter = 0;
        double leave = distance;
        for (int axis = 0; axis < 3; ++axis) {
            enter = std::max(enter, std::min(low[axis] * scale[axis], high[axis] * scale[axis]));
            leave = std::min(leave, std::max(low[axis] * scale[axis], high[axis] * scale[axis]));
        }
        return enter <= leave;
    });
}

VolumeFinder::Volumes VolumeFinder::with_colliders_around(const Bounds& region) const {
    constexpr double reach = largest_collider.height + 2 * largest_collider.radius;
    Volumes found;
    for (const VolumeTree::Leaf* leaf : tree_.with_colliders(grown(region, reach)))
        found.push_back(view_of(*leaf));
    std::ranges::sort(found, {}, &VolumeView::id);
    return found;
}

const VolumeView* VolumeFinder::any(const std::function<bool(const VolumeView&)>& fits) const {
    const VolumeView* found = nullptr;
    tree_.search([](const Bounds& /*box*/) { return true; },
                 [&](const VolumeTree::Leaf& leaf) {
                     if (fits(*view_of(leaf))) found = view_of(leaf);
                     return found == nullptr;
                 });
    return found;
}

Result<> VolumeFinder::require(VolumeId id) const {
    if (tree_.lists(id)) return {};
    return Error{ErrorCode::not_found, "there is no volume " + std::to_string(id.value)};
}

}  // namespace karst::detail
