#include "save/skin_codec.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "core/hash.hpp"

namespace karst::detail {
namespace {

void write_pair(ByteWriter& out, std::uint32_t low, float high) {
    out.fixed(low | std::uint64_t{std::bit_cast<std::uint32_t>(high)} << 32);
}

void write_skin_vertex(ByteWriter& out, const Skin::Vertex& vertex) {
    const auto& [position, uv, colour] = vertex;
    std::uint32_t bytes = 0;
    for (int i = 0; i < 4; ++i) bytes |= std::uint32_t{colour[i]} << 8 * i;
    write_pair(out, bytes, position.x);
    write_pair(out, std::bit_cast<std::uint32_t>(position.y), position.z);
    write_pair(out, std::bit_cast<std::uint32_t>(uv.x), uv.y);
}

Skin::Vertex read_skin_vertex(ByteReader& in) {
    const std::array pairs = {in.fixed(), in.fixed(), in.fixed()};
    const auto part = [&](int i) {
        return std::bit_cast<float>(static_cast<std::uint32_t>(pairs[i / 2] >> i % 2 * 32));
    };
    Skin::Vertex vertex{{part(1), part(2), part(3)}, {part(4), part(5)}};
    for (int i = 0; i < 4; ++i) vertex.colour[i] = static_cast<std::uint8_t>(pairs[0] >> 8 * i);
    return vertex;
}

/// An image that several finishes have is written once, with the first of them.
void write_finishes(ByteWriter& out, const std::vector<Finish>& finishes) {
    out.natural(finishes.size());
    for (auto finish = finishes.begin(); finish != finishes.end(); ++finish) {
        out.text(finish->name);
        for (const double part : finish->colour) out.real(part);
        if (!finish->image) {
            out.natural(0);
            continue;
        }
        const auto first = std::find_if(finishes.begin(), finish, [&](const Finish& other) {
            return other.image == finish->image || (other.image && *other.image == *finish->image);
        });
        out.natural(first - finishes.begin() + 1);
        if (first == finish) out.block(*finish->image);
    }
}

std::vector<Finish> read_finishes(ByteReader& in) {
    std::vector<Finish> finishes(static_cast<std::size_t>(in.natural(Skin::max_finishes)));
    for (std::size_t i = 0; i < finishes.size() && !in.failed(); ++i) {
        finishes[i].name = in.text();
        for (double& part : finishes[i].colour) part = in.real();
        if (const auto owner = static_cast<std::size_t>(in.natural(i + 1)); owner > i) {
            const ByteView image = in.block();
            finishes[i].image = std::make_shared<const Bytes>(image.begin(), image.end());
        } else if (owner > 0) {
            finishes[i].image = finishes[owner - 1].image;
        }
    }
    return finishes;
}

}  // namespace

void write_skin(ByteWriter& out, const Skin& skin) {
    out.natural(skin.vertices.size());
    for (const Skin::Vertex& vertex : skin.vertices) write_skin_vertex(out, vertex);
    out.natural(skin.indices.size());
    std::int64_t last = 0;
    for (const std::int64_t index : skin.indices) out.integer(index - std::exchange(last, index));
    write_finishes(out, skin.finishes);
    out.natural(skin.triangle_finishes.size());
    for (const std::uint16_t finish : skin.triangle_finishes) out.natural(finish);
}

Skin read_skin(ByteReader& in) {
    Skin skin;
    for (std::size_t left = in.count(); left > 0 && !in.failed(); --left)
        skin.vertices.push_back(read_skin_vertex(in));
    std::uint32_t index = 0;
    for (std::size_t left = in.count(); left > 0 && !in.failed(); --left)
        skin.indices.push_back(index += static_cast<std::uint32_t>(in.integer(UINT32_MAX)));
    skin.finishes = read_finishes(in);
    for (std::size_t left = in.count(); left > 0 && !in.failed(); --left)
        skin.triangle_finishes.push_back(static_cast<std::uint16_t>(in.natural(UINT16_MAX)));
    return skin;
}

std::uint64_t hash_skin(const Skin& skin) {
    ByteWriter out;
    write_skin(out, skin);
    return hash_bytes(out.bytes());
}

}  // namespace karst::detail
