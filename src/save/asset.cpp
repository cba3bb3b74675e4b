#include "save/asset.hpp"

#include <utility>

#include "core/hash.hpp"
#include "ground/heightmap_codec.hpp"
#include "ground/mesh_base.hpp"
#include "save/skin_codec.hpp"

namespace karst::detail {
namespace {

void write_mesh(ByteWriter& out, const TriangleMesh& mesh) {
    out.natural(mesh_mark).natural(mesh.positions.size());
    for (const Vec3& position : mesh.positions)
        out.real(position.x).real(position.y).real(position.z);
    out.natural(mesh.indices.size());
    std::int64_t last = 0;
    for (const std::int64_t index : mesh.indices) out.integer(index - std::exchange(last, index));
}

TriangleMesh read_mesh(ByteReader& in) {
    TriangleMesh mesh;
    in.natural(mesh_mark);
    for (std::size_t left = in.count(); left > 0 && !in.failed(); --left) {
        mesh.positions.push_back({in.real(), in.real(), in.real()});
    }
    std::uint32_t index = 0;
    for (std::size_t left = in.count(); left > 0 && !in.failed(); --left) {
        mesh.indices.push_back(index += static_cast<std::uint32_t>(in.integer(UINT32_MAX)));
    }
    return mesh;
}

}  // namespace

std::string name_of(const Asset& asset) {
    if (const auto* map = std::get_if<0>(&asset)) return hash_text(hash_heightmap(**map));
    if (const auto* mesh = std::get_if<1>(&asset)) return hash_text(hash_mesh(**mesh));
    if (const auto* skin = std::get_if<3>(&asset)) return hash_text(hash_skin(**skin));
    return hash_text(hash_bytes(*std::get<2>(asset)));
}

void write_asset(ByteWriter& out, const Asset& asset) {
    if (const auto* map = std::get_if<0>(&asset)) return write_heightmap(out, **map);
    if (const auto* mesh = std::get_if<1>(&asset)) return write_mesh(out, **mesh);
    if (const auto* skin = std::get_if<3>(&asset))
        return write_skin(out.natural(mesh_mark).natural(0), **skin);
    out.natural(sculpting_mark).block(*std::get<2>(asset));
}

Asset read_asset(ByteReader& in) {
    if (ByteReader ahead = in; ahead.natural() == mesh_mark && ahead.natural() == 0) {
        in = ahead;
        return std::make_shared<const Skin>(read_skin(in));
    }
    if (ByteReader(in).natural() == mesh_mark)
        return std::make_shared<const TriangleMesh>(read_mesh(in));
    if (ByteReader(in).natural() != sculpting_mark)
        return std::make_shared<const Heightmap>(read_heightmap(in));
    in.natural();
    const ByteView sculpting = in.block();
    return std::make_shared<const Bytes>(sculpting.begin(), sculpting.end());
}

}  // namespace karst::detail
