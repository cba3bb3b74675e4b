#include "physics/ground_colliders.hpp"

namespace karst::godot {
namespace {

using Corners = std::vector<gd::Vector3>;
/// Along each side of a piece that has been edited. Each shape has a cost, so others have one.
constexpr int edited_cells = 4;

double friction_of(const Piece& piece) {
    const Section most = std::ranges::max(piece.mesh.sections, {}, &Section::index_count);
    return most.material ? piece.palette->at(most.material.value - 1).friction : 1;
}

Sphere around(const Piece& piece) {
    return {piece.transform.to_world(Vec3{1, 1, 1} * (piece.size / 2)), piece.size};
}

bool meet(const Sphere& a, const Sphere& b) {
    return length(a.centre - b.centre) < a.radius + b.radius;
}

/// The triangles of each cell of a grid over the piece, by their hash.
std::map<std::size_t, Corners> parts_of(const Piece& piece, int cells_along) {
    const Mesh& mesh = piece.mesh;
    const auto cell = [=, scale = static_cast<float>(cells_along / piece.size)](float at) {
        return std::clamp(static_cast<int>(at * scale), 0, cells_along - 1);
    };
    std::vector<Corners> cells(static_cast<std::size_t>(cells_along) * cells_along * cells_along);
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3) {
        const auto [x, y, z] = mesh.positions[mesh.indices[i]];
        Corners& corners = cells[(cell(z) * cells_along + cell(y)) * cells_along + cell(x)];
        for (std::size_t corner = i; corner < i + 3; ++corner)
            corners.push_back(gd::narrowed(mesh.positions[mesh.indices[corner]]));
    }
    std::map<std::size_t, Corners> parts;
    for (Corners& corners : cells) {
        if (corners.empty()) continue;
        const std::string_view bytes(reinterpret_cast<const char*>(corners.data()),
                                     std::span(corners).size_bytes());
        parts.emplace(std::hash<std::string_view>()(bytes), std::move(corners));
    }
    return parts;
}

}  // namespace

void GroundColliders::apply(const MeshBatch& batch) {
    for (const PieceId& id : batch.removed) {
        waiting_.erase(id);
        if (const auto gone = built_.extract(id)) changes_.push_back(gone.mapped().around);
    }
    // What an edit adds takes the place of what it has changed, and so cannot wait.
    const bool is_edit =
        std::ranges::any_of(batch.pieces, [&](const Piece& it) { return built_.contains(it.id); });
    for (const Piece& piece : batch.pieces) {
        if (is_edit) {
            waiting_.erase(piece.id);
            build(piece);
        } else {
            waiting_.insert_or_assign(piece.id, piece);
        }
    }
    for (const Move& move : batch.moves) {
        if (const auto found = waiting_.find(move.id); found != waiting_.end())
            found->second.transform = move.transform;
        const auto found = built_.find(move.id);
        if (found == built_.end()) continue;
        Built& built = found->second;
        changes_.push_back(built.around);
        built.collider.place(move.transform);
        built.around = around({.transform = move.transform, .size = built.around.radius});
    }
}

void GroundColliders::build(std::span<const Sphere> urgent,
                            std::chrono::steady_clock::time_point deadline) {
    bool has_built = false;
    const auto build_if = [&](const auto& is_due) {
        std::erase_if(waiting_, [&](const auto& entry) {
            if (!is_due(around(entry.second))) return false;
            build(entry.second);
            return has_built = true;
        });
    };
    build_if([&](const Sphere& piece) {
        return std::ranges::any_of(urgent, [&](const Sphere& it) { return meet(it, piece); });
    });
    build_if(
        [&](const Sphere&) { return !has_built || std::chrono::steady_clock::now() < deadline; });
}

bool GroundColliders::is_waiting_in(const Sphere& region) const {
    return std::ranges::any_of(
        waiting_, [&](const auto& entry) { return meet(around(entry.second), region); });
}

void GroundColliders::build(const Piece& piece) {
    auto found = built_.find(piece.id);
    const bool is_new = found == built_.end();
    if (is_new) {
        const gd::Object node = find_node_(piece.id.volume);
        if (node) volumes_[node.id()] = piece.id.volume;
        StaticCollider collider(parent_.get_world_3d().get_space(), (node ? node : parent_).id(),
                                piece.collision_layer, friction_of(piece));
        collider.place(piece.transform);
        found = built_.emplace(piece.id, Built{std::move(collider), around(piece)}).first;
    }
    Built& built = found->second;
    std::map<std::size_t, Corners> parts = parts_of(piece, is_new ? 1 : edited_cells);
    for (std::size_t i = built.parts.size(); i-- > 0;) {
        if (parts.erase(built.parts[i]) != 0) continue;
        built.collider.remove_shape(i);
        built.parts.erase(built.parts.begin() + static_cast<std::ptrdiff_t>(i));
    }
    for (auto& [hash, corners] : parts) {
        built.collider.add_shape(gd::physics().concave_polygon_shape_create(),
                                 concave_data(std::move(corners)));
        built.parts.push_back(hash);
    }
    is_new ? built.collider.enter() : changes_.push_back(built.around);
}

VolumeId GroundColliders::volume_of(const gd::Object& collider) const {
    const auto found = volumes_.find(collider.id());
    return found != volumes_.end() ? found->second : VolumeId();
}

}  // namespace karst::godot
