#include <algorithm>
#include <string>

#include <karst/bullet.hpp>

#include "simulation.hpp"

namespace karst {
namespace {

using bullet::to_bullet;

bool is_own_body(const btBroadphaseProxy& proxy, int layers) {
    const btCollisionObject& object = bullet::object_of(proxy);
    return (proxy.m_collisionFilterGroup & layers) != 0 && object.hasContactResponse() &&
           !bullet::is_volume(object) && bullet::StaticMesh::of(object) == nullptr;
}

/// Finds the nearest of the objects that the game has added.
struct OwnBodyRay final : btCollisionWorld::ClosestRayResultCallback {
    using ClosestRayResultCallback::ClosestRayResultCallback;

    bool needsCollision(btBroadphaseProxy* proxy) const override {
        return is_own_body(*proxy, m_collisionFilterMask);
    }
};

struct OwnBodyTouch final : btCollisionWorld::ContactResultCallback {
    bool needsCollision(btBroadphaseProxy* proxy) const override {
        return !touches && is_own_body(*proxy, m_collisionFilterMask);
    }
    btScalar addSingleResult(btManifoldPoint& point, const btCollisionObjectWrapper* /*first*/,
                             int /*part*/, int /*index*/,
                             const btCollisionObjectWrapper* /*second*/, int /*other_part*/,
                             int /*other_index*/) override {
        touches = touches || point.getDistance() <= 0;
        return 0;
    }

    bool touches = false;
};

Result<> check_ground(const TriangleMesh& mesh) {
    const auto refuse = [](const std::string& message) {
        return Error{ErrorCode::invalid_argument, "the ground's " + message};
    };
    if (mesh.indices.empty() || mesh.indices.size() % 3 != 0) {
        return refuse("indices number " + std::to_string(mesh.indices.size()) +
                      "; there must be three for each triangle, and at least one of those");
    }
    if (const auto last = std::ranges::max(mesh.indices); last >= mesh.positions.size()) {
        return refuse("indices hold " + std::to_string(last) + "; each must be below " +
                      std::to_string(mesh.positions.size()) + ", the number of positions");
    }
    for (const auto& [x, y, z] : mesh.positions) {
        for (const double coordinate : {x, y, z}) {
            if (std::abs(coordinate) <= max_coordinate) continue;
            return refuse("positions hold " + std::to_string(coordinate) +
                          "; each must be within 10,000 km of 0");
        }
    }
    return {};
}

}  // namespace

struct BulletPhysics::Parts final : bullet::Simulation {
    using Simulation::Simulation;

    void remove(const PieceId& id) {
        const auto found = pieces.find(id);
        if (found == pieces.end()) return;
        leave(found->second.object());
        pieces.erase(found);
    }

    std::optional<BulletHit> cast_at_own(WorldPos from, WorldPos to, std::uint32_t layers) const {
        if (from == to) return std::nullopt;
        OwnBodyRay body(to_bullet(from), to_bullet(to));
        body.m_collisionFilterMask = static_cast<int>(layers);
        rayTest(body.m_rayFromWorld, body.m_rayToWorld, body);
        if (own_ground && (own_layer & layers) != 0) {
            const btVector3& end = body.hasHit() ? body.m_hitPointWorld : body.m_rayToWorld;
            if (const auto hit = own_ground->cast(body.m_rayFromWorld, end)) return BulletHit{*hit};
        }
        if (!body.hasHit()) return std::nullopt;
        const WorldPos point = bullet::to_place(body.m_hitPointWorld);
        const Vec3 normal = normalized(bullet::to_offset(body.m_hitNormalWorld));
        return BulletHit{{point, normal, length(point - from)}, body.m_collisionObject};
    }

    bool is_in_own_body(WorldPos point, std::uint32_t layers) {
        btSphereShape speck(0.001);
        btCollisionObject probe;
        probe.setCollisionShape(&speck);
        probe.setWorldTransform(to_bullet(Transform{point}));
        OwnBodyTouch touch;
        touch.m_collisionFilterMask = static_cast<int>(layers);
        contactTest(&probe, touch);
        return touch.touches;
    }

    std::uint32_t own_layer = 0;
};

BulletPhysics::BulletPhysics(const BulletDef& def) : parts_(std::make_unique<Parts>(def)) {}

BulletPhysics::~BulletPhysics() = default;

btDiscreteDynamicsWorld& BulletPhysics::dynamics() { return *parts_; }

std::shared_ptr<btRigidBody> BulletPhysics::rigid_body(VolumeId id) {
    const auto found = parts_->rocks.find(id);
    return found != parts_->rocks.end() ? found->second : nullptr;
}

Result<> BulletPhysics::set_ground(const TriangleMesh& mesh, std::function<bool(WorldPos)> is_hole,
                                   std::uint32_t layer) {
    if (Result<> checked = check_ground(mesh); !checked) return checked;
    if (parts_->own_ground) parts_->leave(parts_->own_ground->object());
    const Vec3 origin = mesh.positions[mesh.indices[0]];
    const Piece whole{.transform = {WorldPos{} + origin},
                      .mesh = bullet::in_tree_order(mesh, origin)};
    parts_->enter(parts_->own_ground.emplace(whole, std::move(is_hole)), layer);
    parts_->own_layer = layer;
    return {};
}

Result<std::optional<BulletHit>> BulletPhysics::ray(const World& world, const Ray& ray,
                                                    const QueryFilter& filter,
                                                    std::uint32_t layers) const {
    const Result<std::optional<Hit>> rock = world.ray(ray, filter);
    if (!rock) return rock.error();
    const std::optional<Hit>& hit = *rock;
    const double reach = hit ? hit->distance : std::min(ray.max_distance, 4 * max_coordinate);
    const WorldPos end = ray.origin + normalized(ray.direction) * reach;
    const std::optional<BulletHit> own = parts_->cast_at_own(ray.origin, end, layers);
    return own || !hit ? own : std::optional(BulletHit{*hit});
}

bool BulletPhysics::crosses(WorldPos from, WorldPos to, std::uint32_t layers) const {
    return parts_->cast_at_own(from, to, layers).has_value();
}

SmokeObstacles BulletPhysics::smoke_obstacles(std::uint32_t layers) const {
    // A ray finds every body but one that it starts in.
    return [parts = parts_.get(), layers](WorldPos from, WorldPos to) {
        return parts->cast_at_own(from, to, layers) || parts->is_in_own_body(from, layers);
    };
}

void BulletPhysics::apply(const MeshBatch& ground) {
    for (const PieceId& id : ground.removed) parts_->remove(id);
    for (const Piece& piece : ground.pieces) {
        parts_->remove(piece.id);
        if (piece.mesh.indices.empty()) continue;
        parts_->enter(parts_->pieces.try_emplace(piece.id, piece).first->second,
                      piece.collision_layer);
    }
    for (const Move& move : ground.moves) {
        const auto found = parts_->pieces.find(move.id);
        if (found != parts_->pieces.end()) parts_->move(found->second, move.transform);
    }
}

void BulletPhysics::set_body(const Body& body, const BodyState& state) {
    if (body.mass <= 0 || std::ranges::all_of(body.hulls, std::ranges::empty))
        return remove_body(body.id);
    std::shared_ptr<bullet::RigidBody>& rock = parts_->rocks[body.id];
    if (rock) return parts_->reshape(*rock, body, state);
    rock = std::make_shared<bullet::RigidBody>(body);
    parts_->enter(*rock, state);
}

void BulletPhysics::set_state(const BodyState& state) {
    const auto found = parts_->rocks.find(state.id);
    if (found != parts_->rocks.end()) parts_->move(*found->second, state);
}

void BulletPhysics::remove_body(VolumeId id) {
    if (const auto rock = parts_->rocks.extract(id)) parts_->retire(*rock.mapped());
}

std::vector<BodyState> BulletPhysics::step(double seconds) {
    std::vector<BodyState> states;
    if (!parts_->advance(seconds)) return states;
    for (const auto& [id, rock] : parts_->rocks) {
        if (const std::optional<BodyState> state = rock->take_news()) states.push_back(*state);
    }
    return states;
}

std::vector<Contact> BulletPhysics::contacts(VolumeId body) const {
    return parts_->contacts_of(body);
}

std::vector<Impact> BulletPhysics::impacts() const { return parts_->impacts(); }

bool BulletPhysics::collides_with(std::uint32_t layer) const {
    return (parts_->def().body_mask & layer) != 0;
}

}  // namespace karst
