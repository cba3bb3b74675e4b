#pragma once

#include <map>

#include <karst/world.hpp>

namespace karst::test {

inline Vec3 widened(Float3 v) { return {v.x, v.y, v.z}; }
double degrees_between(Vec3 a, Vec3 b);

/// Directed edges that no opposite edge cancels: 0 for a closed surface.
std::size_t open_edges(const Surface& surface);
/// Positive if a closed surface faces outward. That of an open one depends on the apex, which by
/// default is its first vertex.
double enclosed_volume(const Surface& surface, std::optional<WorldPos> apex = {});
/// How far a ray goes to the first triangle that faces it.
std::optional<double> cast_at(const Surface& surface, WorldPos origin, Vec3 direction);
/// For the surfaces of volumes that overlap, which share no edges: how many of some rays from afar
/// meet a triangle from behind before they meet any from the front.
int rays_into_rock(const Surface& surface, int rays);

/// The pieces that a host has after applying every batch.
class Screen {
public:
    enum class Kind { visuals, collision };

    explicit Screen(Kind kind = Kind::visuals) : kind_(kind) {}

    void apply(const MeshBatch& batch, const World& world);
    void show(World& world);
    void finish(World& world);

    const std::map<PieceId, Piece>& pieces() const { return pieces_; }
    /// All of them, or those that reach into a sphere, joined where their vertices have the same
    /// place on the vertex grid.
    Surface joined(const std::optional<Sphere>& region = {}) const;
    /// The greatest angle between the normals of vertices that are joined.
    double worst_normal_gap() const;
    bool shows_the_same_as(const Screen& other) const;
    /// Whether any piece lies within a coarser one.
    bool has_overlap() const;
    int finest_level_at(WorldPos point) const;

private:
    Surface join(const std::optional<Sphere>& region, double& worst_gap) const;

    Kind kind_;
    std::map<PieceId, Piece> pieces_;
    std::map<VolumeId, double> voxel_sizes_;
};

}  // namespace karst::test
