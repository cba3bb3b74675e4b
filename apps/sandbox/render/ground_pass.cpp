#include "sandbox/render/ground_pass.hpp"

#include <algorithm>
#include <utility>

namespace karst::sandbox {
namespace {

constexpr int with_images = 1, with_coats = 2, with_fade = 4, with_vertex_shadows = 8;

int variant_of(const StoredPiece& piece) {
    return (piece.gpu.has_images() ? with_images : 0) | (piece.gpu.has_coats() ? with_coats : 0) |
           (piece.is_fading() ? with_fade : 0);
}

std::string ground_defines(int variant) {
    std::string defines;
    if ((variant & with_images) != 0) defines += "#define IMAGES\n";
    if ((variant & with_coats) != 0) defines += "#define COATED\n";
    if ((variant & with_fade) != 0) defines += "#define FADING\n";
    if ((variant & with_vertex_shadows) != 0) defines += "#define VERTEX_SHADOWS\n";
    return defines;
}

}  // namespace

GroundPass::GroundPass(const PieceStore& store, const View& view, const InteriorVisibility& indoors,
                       Occlusion& occlusion, double pixel_shadow_distance) {
    const auto add = [&](const StoredPiece& piece) {
        const GpuPiece& gpu = piece.gpu;
        stats_.held.add(gpu.triangles());
        if (piece.is_fading()) ++stats_.fading;
        if (!view.sees(gpu.bounds()) || indoors.hidden.contains(piece.volume)) return;
        stats_.in_frustum.add(gpu.triangles());
        const double distance = length(gpu.bounds().centre - view.camera.eye);
        const bool is_far = distance - gpu.bounds().radius / 2 > pixel_shadow_distance;
        entries_.push_back({&piece, variant_of(piece) | (is_far ? with_vertex_shadows : 0),
                            distance, gpu.triangles(), occlusion.doubt(gpu.box())});
    };
    for (const auto& [id, piece] : store.shown()) add(piece);
    std::ranges::for_each(store.leaving(), add);
    // Doubts must play no part: of two surfaces at the same depth, the later one is seen.
    std::ranges::stable_sort(
        entries_, {}, [](const Entry& entry) { return std::pair(entry.variant, entry.distance); });
}

void GroundPass::draw_depth(const Pass& pass) const {
    const PieceUniforms uniforms(pass.use(Shader::depth, ""));
    for (const Entry& entry : entries_) {
        if (!entry.doubt && !entry.piece->is_fading()) entry.piece->gpu.cast(uniforms, pass.origin);
    }
}

void GroundPass::draw(const Pass& pass, const Occlusion& occlusion, Which which) const {
    for (auto entry = entries_.begin(); entry != entries_.end();) {
        const int variant = entry->variant;
        const Program& program = pass.use(Shader::ground, ground_defines(variant));
        const PieceUniforms uniforms(program);
        const GLint receives = program.location("receives_shadows");
        const GLint dithers = program.location("dithers");
        for (; entry != entries_.end() && entry->variant == variant; ++entry) {
            if (which == (entry->doubt ? Which::certain : Which::doubted)) continue;
            const StoredPiece& piece = *entry->piece;
            glUniform1f(receives, piece.receives_shadows ? 1 : 0);
            glUniform2f(dithers, piece.first_dither, piece.last_dither);
            occlusion.unless_hidden(entry->doubt, [&] { piece.gpu.draw(uniforms, pass.origin); });
        }
    }
}

RenderStats GroundPass::count(const Occlusion& occlusion) const {
    RenderStats stats = stats_;
    for (const Entry& entry : entries_) {
        if (!occlusion.was_hidden(entry.doubt)) stats.drawn.add(entry.triangles);
    }
    return stats;
}

}  // namespace karst::sandbox
