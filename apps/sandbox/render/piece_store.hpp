#pragma once

#include <chrono>
#include <karst/world.hpp>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "sandbox/render/draw_list.hpp"
#include "sandbox/render/gpu_piece.hpp"
#include "sandbox/render/view.hpp"

namespace karst::sandbox {

struct StoredPiece {
    using Time = std::chrono::steady_clock::time_point;

    VolumeId volume;
    GpuPiece gpu;
    bool casts_shadows = true, receives_shadows = true;
    std::optional<Time> came = {}, left = {};  ///< Only while it is fading.
    /// It has the pixels whose dither is in this range. Those that come take the lowest first, so
    /// fades that overlap in time still share out each pixel once.
    float first_dither = 0, last_dither = 1;
    Mesh mesh = {};        ///< Kept only if it is to be simplified.
    double tolerance = 0;  ///< Metres, to which it is simplified now.

    bool is_fading() const { return came || left; }
};

/// The pieces on show, in the GPU's memory, and those that are fading away.
class PieceStore {
public:
    /// `error` is the angle in radians by which a piece may be off, or 0.
    PieceStore(Palette& palette, ObjectMaterialCache& coats, double error)
        : palette_(palette), coats_(coats), error_(error) {}

    /// Gives the places in which shadows have come or gone.
    std::vector<Sphere> apply(std::span<const MeshBatch> batches, const World& world, bool fades);
    /// Brings the fades, each of which takes `seconds`, up to the present.
    void fade(double seconds);
    /// Gives the pieces in view as few triangles as their distance allows.
    void simplify(const View& view);

    const std::map<PieceId, StoredPiece>& shown() const { return shown_; }
    const std::vector<StoredPiece>& leaving() const { return leaving_; }
    /// Since the last call.
    Tally take_uploads() { return std::exchange(uploads_, {}); }

private:
    void apply(const MeshBatch& batch, const World& world, bool fades);
    StoredPiece& add(const Piece& piece, const Volume& volume);
    void note_shadow(const StoredPiece& piece);

    Palette& palette_;
    ObjectMaterialCache& coats_;
    double error_;
    std::map<PieceId, StoredPiece> shown_;
    std::vector<StoredPiece> leaving_;
    std::vector<Sphere> shadows_;
    Tally uploads_;
};

}  // namespace karst::sandbox
