#include "volume/plant_codec.hpp"

#include "core/checks.hpp"
#include "volume/foliage_checks.hpp"

namespace karst::detail {
namespace {

/// In the order of Listing.
enum class Kind : std::uint8_t { unlisted, removed, planted };

// Every comparison is written so that NaN fails it.
bool is_sound(const PlantPlacement& root, ChunkPos chunk) {
    return distance_to(voxels_of(chunk), root.point) == 0 && std::isfinite(length(root.point)) &&
           std::abs(length(root.normal) - 1) < 1e-6 && std::abs(root.turn) <= 360 &&
           root.scale >= min_plant_scale && root.scale <= max_plant_scale;
}

}  // namespace

void write_plant_id(ByteWriter& out, const PlantId& id, const VolumeView& volume) {
    out.text(volume.foliage()[id.type.value - 1U].name);
    out.integer(id.x).integer(id.y).integer(id.z).natural(id.number);
}

Result<PlantId> read_plant_id(ByteReader& in, const VolumeState& volume) {
    const std::string type = in.text();
    const auto coordinate = [&] { return static_cast<std::int32_t>(in.integer(INT32_MAX)); };
    const PlantId id{volume.id(),  find_foliage(volume.def(), type),
                     coordinate(), coordinate(),
                     coordinate(), in.natural(INT64_MAX)};
    if (in.failed() || !chunks_of(volume.extent()).contains(chunk_of(id))) {
        return Error{ErrorCode::corrupt_data, "a plant's id is damaged"};
    }
    if (id.type) return id;
    return Error{ErrorCode::incompatible, "there is no foliage " + in_quotes(type) +
                                              "; give it a density of 0 in place of removing it"};
}

void write_listing(ByteWriter& out, const Listing& listing) {
    out.natural(listing.index());
    const auto* root = std::get_if<PlantPlacement>(&listing);
    if (root == nullptr) return;
    for (const Vec3 v : {root->point, root->normal}) out.real(v.x).real(v.y).real(v.z);
    out.real(root->turn).real(root->scale);
}

Listing read_listing(ByteReader& in, const PlantId& id) {
    const Kind kind = in.choice(Kind::planted);
    if (kind == Kind::unlisted) return Unlisted{};
    if ((kind == Kind::planted) != is_planted(id)) in.fail();
    if (kind == Kind::removed) return Removed{};
    const auto vector = [&] { return Vec3{in.real(), in.real(), in.real()}; };
    const PlantPlacement root{vector(), vector(), in.real(), in.real()};
    if (!is_sound(root, chunk_of(id))) in.fail();
    return root;
}

}  // namespace karst::detail
