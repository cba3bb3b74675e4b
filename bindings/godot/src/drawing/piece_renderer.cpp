#include "drawing/piece_renderer.hpp"

namespace karst::godot {
namespace {

constexpr double fade_seconds = 0.3;
constexpr std::size_t least_pieces = 2, frames_to_catch_up = 30;

using Bytes4 = std::array<std::uint8_t, 4>;

/// Godot turns them into bytes again, rounding down.
gd::PackedColorArray colours_of(std::span<const Bytes4> bytes) {
    const auto part = [](std::uint8_t byte) { return (static_cast<float>(byte) + 0.5F) / 255; };
    std::vector<gd::Color> colours(bytes.size());
    std::ranges::transform(bytes, colours.begin(), [&](Bytes4 it) {
        return gd::Color{part(it[0]), part(it[1]), part(it[2]), part(it[3])};
    });
    return gd::packed<gd::PackedColorArray>(colours);
}

/// The Compatibility renderer reads only one byte of a custom attribute of four, so the materials
/// go into the UVs.
gd::PackedVector2Array uvs_of(const std::array<MaterialId, 4>& layers, std::size_t count) {
    const auto pair = [&](int i) {
        return static_cast<float>(layers[i].value + 256 * layers[i + 1].value);
    };
    return gd::packed<gd::PackedVector2Array>(std::vector(count, gd::Vector2{pair(0), pair(2)}));
}

/// All but the indices, and the materials of ground with sections.
gd::Array vertex_arrays(const Mesh& mesh) {
    gd::Array arrays;
    arrays.resize(gd::Mesh::ARRAY_MAX);
    arrays.set(gd::Mesh::ARRAY_VERTEX, gd::packed<gd::PackedVector3Array>(mesh.positions));
    arrays.set(gd::Mesh::ARRAY_NORMAL, gd::packed<gd::PackedVector3Array>(mesh.normals));
    if (!mesh.uvs.empty()) {
        arrays.set(gd::Mesh::ARRAY_TEX_UV, gd::packed<gd::PackedVector2Array>(mesh.uvs));
        arrays.set(gd::Mesh::ARRAY_COLOR, colours_of(mesh.colours));
    } else if (!mesh.weights.empty()) {
        arrays.set(gd::Mesh::ARRAY_TEX_UV, uvs_of(mesh.layers, mesh.positions.size()));
        arrays.set(gd::Mesh::ARRAY_COLOR, colours_of(mesh.weights));
    } else {
        arrays.set(gd::Mesh::ARRAY_COLOR,
                   colours_of(std::vector(mesh.positions.size(), Bytes4{255})));
    }
    return arrays;
}

void add_surface(gd::RID target, const gd::Array& arrays, const Mesh& mesh,
                 const Section* section) {
    if (section != nullptr && mesh.uvs.empty())
        arrays.set(gd::Mesh::ARRAY_TEX_UV, uvs_of({section->material}, mesh.positions.size()));
    arrays.set(
        gd::Mesh::ARRAY_INDEX,
        gd::packed<gd::PackedInt32Array>(
            section == nullptr ? mesh.indices
                               : mesh.indices.subspan(section->first_index, section->index_count)));
    gd::rendering().mesh_add_surface_from_arrays(target, gd::RenderingServer::PRIMITIVE_TRIANGLES,
                                                 arrays);
}

}  // namespace

Drawn::Drawn(gd::RID made, const gd::Node3D& parent)
    : base(made),
      instance(gd::rendering().instance_create2(made, parent.get_world_3d().get_scenario())) {}

std::vector<Holes> PieceRenderer::upload(const World& world,
                                         std::chrono::steady_clock::time_point deadline) {
    // A share of all that waits is made however long it takes, so that it never falls behind.
    std::size_t owed = 0;
    for (const MeshBatch& batch : waiting_) owed += batch.pieces.size();
    if (!pieces_.empty()) owed = least_pieces + owed / frames_to_catch_up;
    std::vector<Holes> holes;
    for (; !waiting_.empty(); waiting_.pop_front()) {
        MeshBatch& batch = waiting_.front();
        for (; !batch.pieces.empty(); batch.pieces.pop_back()) {
            if (owed == 0 && std::chrono::steady_clock::now() > deadline) return holes;
            owed -= std::min<std::size_t>(owed, 1);
            const Piece& piece = batch.pieces.back();
            if (const std::optional<Volume> volume = world.volume(piece.id.volume))
                hidden_.insert_or_assign(piece.id, make_hidden(*volume, piece));
        }
        apply(world, batch);
        std::ranges::move(batch.holes, std::back_inserter(holes));
    }
    return holes;
}

void PieceRenderer::apply(const World& world, const MeshBatch& batch) {
    std::map<VolumeId, Fade> fades;
    for (const auto& [before, after] : batch.replacements) {
        Fade& fade = fades[before.volume];
        const auto found = pieces_.find(before);
        if (found != pieces_.end() && found->second.can_fade)
            fade.going.push_back(std::move(pieces_.extract(found).mapped()));
        fade.coming.push_back(after);
    }
    for (const PieceId& id : batch.removed) pieces_.erase(id);
    for (auto& [id, shown] : std::exchange(hidden_, {})) {
        const std::optional<Volume> volume = world.volume(id.volume);
        gd::rendering().instance_set_visible(shown.drawn.instance, volume && is_visible(*volume));
        pieces_.insert_or_assign(id, std::move(shown));
    }
    for (const Move& move : batch.moves) {
        const auto found = pieces_.find(move.id);
        if (found == pieces_.end()) continue;
        gd::rendering().instance_set_transform(found->second.drawn.instance,
                                               gd::transform_of(move.transform));
        std::erase_if(fades_, [&](Fade& it) {
            if (it.volume == move.id.volume) it.age = fade_seconds;
            return !advance(world, it);
        });
    }
    for (auto& [volume, fade] : fades) {
        fade.volume = volume;
        if (!fade.going.empty() && advance(world, fade)) fades_.push_back(std::move(fade));
    }
}

PieceRenderer::Shown PieceRenderer::make_hidden(const Volume& volume, const Piece& piece) {
    const gd::RenderingServer server = gd::rendering();
    const Mesh& mesh = piece.mesh;
    const gd::RID made = server.mesh_create();
    const gd::Array arrays = vertex_arrays(mesh);
    std::vector<gd::Material> materials;
    for (std::size_t i = 0; i < std::max<std::size_t>(mesh.sections.size(), 1); ++i) {
        const Section* const section = mesh.sections.empty() ? nullptr : &mesh.sections[i];
        add_surface(made, arrays, mesh, section);
        materials.push_back(materials_.of(volume, piece, section));
        server.mesh_surface_set_material(made, static_cast<std::int64_t>(i),
                                         materials.back().get_rid());
    }
    Shown shown{{made, owner_.self<gd::Node3D>()},
                piece.palette,
                std::move(materials),
                mesh.sections.empty()};
    const gd::RID instance = shown.drawn.instance;
    server.instance_set_transform(instance, gd::transform_of(piece.transform));
    if (!volume.def().casts_shadows) {
        server.instance_geometry_set_cast_shadows_setting(
            instance, gd::RenderingServer::SHADOW_CASTING_SETTING_OFF);
    }
    server.instance_set_visible(instance, false);
    return shown;
}

bool PieceRenderer::is_visible(const Volume& volume) const {
    const Instance* const node = nodes_.node_of(volume);
    return (node != nullptr ? *node : owner_).self<gd::Node3D>().is_visible_in_tree();
}

void PieceRenderer::show_visible(const World& world) const {
    for (const auto& [id, shown] : pieces_) {
        if (const std::optional<Volume> volume = world.volume(id.volume))
            gd::rendering().instance_set_visible(shown.drawn.instance, is_visible(*volume));
    }
}

void PieceRenderer::fade(const World& world, double seconds) {
    std::erase_if(fades_, [&](Fade& it) {
        it.age += seconds;
        return !advance(world, it);
    });
}

bool PieceRenderer::advance(const World& world, Fade& fade) {
    constexpr int steps = GroundMaterials::fade_steps;
    const int step = std::min(1 + static_cast<int>(fade.age / fade_seconds * (steps - 1)), steps);
    if (std::exchange(fade.step, step) == step) return true;
    const std::optional<Volume> volume = world.volume(fade.volume);
    const auto part = [&](int from, int to) {
        const gd::Material material =
            volume && step < steps ? materials_.fading(*volume, fade.going[0].palette, from, to)
                                   : gd::Material();
        return material ? material.get_rid() : gd::RID();
    };
    const gd::RID coming = part(0, step);
    const gd::RID going = part(step, steps);
    for (const Shown& it : fade.going)
        gd::rendering().instance_geometry_set_material_override(it.drawn.instance, going);
    for (const PieceId& id : fade.coming) {
        if (const auto found = pieces_.find(id); found != pieces_.end())
            gd::rendering().instance_geometry_set_material_override(found->second.drawn.instance,
                                                                    coming);
    }
    return coming.id != 0;
}

}  // namespace karst::godot
