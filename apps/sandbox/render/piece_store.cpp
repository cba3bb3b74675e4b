#include "sandbox/render/piece_store.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

namespace karst::sandbox {
namespace {

/// Patterns lie along a volume's own axes, and in a fragment as they did before it broke off.
/// Unturned volumes at rest agree with each other, and with the game's own ground.
Vec3 pattern_place(WorldPos point, const Volume& volume, const World& world) {
    const Vec3 local = volume.transform().to_local(point);
    const auto* remnant = std::get_if<Remnant>(&volume.def().base);
    if (remnant == nullptr) return local + (volume.def().position - WorldPos{});
    const std::optional<Volume> whole = world.volume(remnant->origin);
    return local + remnant->offset + (whole ? whole->def().position - WorldPos{} : Vec3{});
}

}  // namespace

std::vector<Sphere> PieceStore::apply(std::span<const MeshBatch> batches, const World& world,
                                      bool fades) {
    for (const MeshBatch& batch : batches) apply(batch, world, fades);
    // Only after the last batch is each piece where its volume is.
    for (const MeshBatch& batch : batches) {
        for (const Piece& piece : batch.pieces) {
            const auto found = shown_.find(piece.id);
            const std::optional<Volume> volume = world.volume(piece.id.volume);
            if (found == shown_.end() || !volume) continue;
            GpuPiece& gpu = found->second.gpu;
            gpu.pin_patterns(pattern_place(gpu.transform().position, *volume, world));
        }
    }
    return std::exchange(shadows_, {});
}

void PieceStore::apply(const MeshBatch& batch, const World& world, bool fades) {
    const StoredPiece::Time now = std::chrono::steady_clock::now();
    std::set<PieceId> fading;
    if (fades) {
        for (const auto& [before, after] : batch.replacements) fading.insert({before, after});
    }
    for (const PieceId& id : batch.removed) {
        auto old = shown_.extract(id);
        if (!old) continue;
        note_shadow(old.mapped());
        if (fading.contains(id)) leaving_.emplace_back(std::move(old.mapped())).left = now;
    }
    for (const Piece& piece : batch.pieces) {
        const std::optional<Volume> volume = world.volume(piece.id.volume);
        if (!volume) continue;  // It has left the world since, and a later batch says so.
        StoredPiece& added = add(piece, *volume);
        if (fading.contains(piece.id)) added.came = now;
    }
    for (const Move& move : batch.moves) {
        const auto found = shown_.find(move.id);
        if (found == shown_.end()) continue;
        note_shadow(found->second);
        found->second.gpu.move(move.transform);
        note_shadow(found->second);
    }
}

StoredPiece& PieceStore::add(const Piece& piece, const Volume& volume) {
    LayerLooks looks = {};
    for (std::size_t i = 0; i < looks.size(); ++i) {
        const MaterialId material = piece.mesh.layers[i];
        if (material) looks[i] = palette_.resolve(volume.material(material).look);
    }
    std::vector<ObjectMaterial> worn(piece.mesh.sections.size());
    std::ranges::transform(piece.mesh.sections, worn.begin(), [&](const Section& section) {
        return coats_.resolve(volume, section.finish, palette_);
    });
    StoredPiece stored{piece.id.volume, GpuPiece(piece, looks, std::move(worn)),
                       volume.def().casts_shadows, volume.def().receives_shadows};
    if (const auto old = shown_.extract(piece.id)) {
        note_shadow(old.mapped());
        stored.came = old.mapped().came;
    }
    if (error_ > 0) stored.mesh = piece.mesh;
    note_shadow(stored);
    uploads_.add(stored.gpu.triangles());
    return shown_.emplace(piece.id, std::move(stored)).first->second;
}

void PieceStore::note_shadow(const StoredPiece& piece) {
    if (piece.casts_shadows) shadows_.push_back(piece.gpu.bounds());
}

void PieceStore::simplify(const View& view) {
    constexpr double least_range = 3;
    for (auto& [id, piece] : shown_) {
        const Sphere bounds = piece.gpu.bounds();
        if (piece.mesh.indices.empty() || !view.sees(bounds)) continue;
        const double wanted =
            error_ *
            std::max(least_range, length(bounds.centre - view.camera.eye) - bounds.radius / 2);
        // It stays as it is from half of that distance to twice, so few change in any frame.
        if (piece.tolerance > wanted / 2 && piece.tolerance < wanted * 2) continue;
        piece.tolerance = wanted;
        piece.gpu.set_triangles(SimplifiedMesh::of(piece.mesh, static_cast<float>(wanted)));
    }
}

void PieceStore::fade(double seconds) {
    const StoredPiece::Time now = std::chrono::steady_clock::now();
    const auto progress = [&](StoredPiece::Time since) {
        const double passed = std::chrono::duration<double>(now - since).count();
        return passed < seconds ? static_cast<float>(passed / seconds) : 1.0F;
    };
    const auto advance = [&](StoredPiece& piece) {
        if (piece.left) piece.first_dither = progress(*piece.left);
        if (piece.came) piece.last_dither = progress(*piece.came);
        if (piece.last_dither == 1) piece.came.reset();
    };
    for (auto& [id, piece] : shown_) advance(piece);
    std::ranges::for_each(leaving_, advance);
    std::erase_if(leaving_, [](const StoredPiece& piece) { return piece.first_dither == 1; });
}

}  // namespace karst::sandbox
