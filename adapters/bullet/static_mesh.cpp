#include "static_mesh.hpp"

namespace karst::bullet {
namespace {

bool is_crossed(const Extent& box, const btVector3& from, const btVector3& way, double share) {
    double enter = 0, leave = share;
    for (int axis = 0; axis < 3; ++axis) {
        const double low = box.min[axis] - from[axis] - 1e-6;
        const double high = box.max[axis] - from[axis] + 1e-6;
        if (way[axis] == 0) {
            if (low > 0 || high < 0) return false;
            continue;
        }
        enter = std::max(enter, std::min(low / way[axis], high / way[axis]));
        leave = std::min(leave, std::max(low / way[axis], high / way[axis]));
    }
    return enter <= leave;
}

}  // namespace

StaticMesh::StaticMesh(const Piece& piece)
    : volume_(piece.id.volume), tree_(piece.mesh), palette_(piece.palette) {
    m_shapeType = shape_type;
    object_.setCollisionShape(this);
    object_.setWorldTransform(to_bullet(piece.transform));
    object_.setCollisionFlags(btCollisionObject::CF_STATIC_OBJECT);
    object_.setActivationState(ISLAND_SLEEPING);
    give_role(object_, Role::ground);
}

StaticMesh::StaticMesh(const Piece& piece, std::function<bool(WorldPos)> is_hole)
    : StaticMesh(piece) {
    is_hole_ = std::move(is_hole);
    is_two_sided_ = true;
}

const StaticMesh* StaticMesh::of(const btCollisionObject& object) {
    if (!has_role(object, Role::ground)) return nullptr;
    return static_cast<const StaticMesh*>(object.getCollisionShape());
}

MaterialId StaticMesh::material(std::size_t triangle) const {
    const std::span<const MaterialId> materials = tree_.mesh().triangle_materials;
    return triangle < materials.size() ? materials[triangle] : MaterialId{};
}

double StaticMesh::friction(std::size_t triangle) const {
    const std::size_t id = material(triangle).value;
    const bool is_known = palette_ && id > 0 && id <= palette_->size();
    return is_known ? (*palette_)[id - 1].friction : Body{}.friction;
}

std::optional<Hit> StaticMesh::cast(const btVector3& from, const btVector3& to) const {
    const btVector3 start = place().invXform(from), way = (to - from) * place().getBasis();
    std::optional<Hit> nearest;
    double limit = 1;
    const auto meet = [&](std::size_t /*triangle*/, const Corners& corners) {
        const btVector3 normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
        const double approach = -normal.dot(way);
        if (approach == 0 || (approach < 0 && !is_two_sided_)) return;
        const double share = normal.dot(start - corners[0]) / approach;
        if (share < 0 || share > limit) return;
        const btVector3 point = start + way * share;
        for (std::size_t i = 0; i < 3; ++i) {
            const btVector3 edge = corners[(i + 1) % 3] - corners[i];
            if (edge.cross(point - corners[i]).dot(normal) < -1e-9 * normal.length2()) return;
        }
        if (has_hole(place() * point)) return;
        limit = share;
        const btVector3 facing = place().getBasis() * (normal * approach).normalized();
        nearest = {to_place(place() * point), to_offset(facing), share * way.length()};
    };
    tree_.search([&](const Extent& box) { return is_crossed(box, start, way, limit); }, meet);
    return nearest;
}

void StaticMesh::processAllTriangles(btTriangleCallback* callback, const btVector3& min,
                                     const btVector3& max) const {
    const Extent wanted{min, max};
    tree_.search([&](const Extent& box) { return box.touches(wanted); },
                 [&](std::size_t triangle, Corners corners) {
                     callback->processTriangle(corners.data(), 0, static_cast<int>(triangle));
                 });
}

void StaticMesh::getAabb(const btTransform& transform, btVector3& min, btVector3& max) const {
    btTransformAabb(tree_.extent().min, tree_.extent().max, 0, transform, min, max);
}

}  // namespace karst::bullet
