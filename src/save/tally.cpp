#include "save/tally.hpp"

#include "core/checks.hpp"
#include "field/chunk_codec.hpp"

namespace karst::detail {

Storage::Write tally_write(const Shelf& shelf, const Tally& tally) {
    ByteWriter out;
    out.natural(tally.has_index ? 1 : 0).natural(tally.chunks).natural(tally.plants);
    out.fixed(tally.hash).natural(tally.materials.size());
    for (const std::string& name : tally.materials) out.text(name);
    return sealed(shelf.tally_key(), out.take());
}

std::optional<Tally> decode_tally(const Blob& blob) {
    if (blob.state != Blob::State::sound) return {};
    constexpr std::uint64_t most = std::uint64_t{1} << 56;
    ByteReader in(blob.bytes);
    Tally tally{in.natural(1) == 1, static_cast<std::int64_t>(in.natural(most)),
                static_cast<std::int64_t>(in.natural(most)), in.fixed()};
    for (std::size_t left = in.count(); left > 0; --left) tally.materials.insert(in.text());
    return in.done() ? std::optional(std::move(tally)) : std::nullopt;
}

Result<Tally> tally_in(const Blob& blob, Pager& pager, const Shelf& shelf, const Palette& palette) {
    if (std::optional<Tally> tally = decode_tally(blob)) return *std::move(tally);
    pager.report({SaveEvent::Kind::damaged, shelf.volume(),
                  damaged_save("the chunks of volume " + in_quotes(shelf.volume()) +
                               " had to be counted again")
                      .message});
    return recount(pager.storage(), shelf, palette);
}

Result<Tally> recount(Storage& storage, const Shelf& shelf, const Palette& palette) {
    Tally tally;
    const std::string chunks = shelf.chunk_prefix(0);
    const auto count = [&](std::string_view key, ByteView value) -> Result<> {
        const std::optional<ByteView> content = unsealed(key, value);
        if (key.starts_with(shelf.plant_prefix())) {
            tally.plants += content ? 1 : 0;
            return {};
        }
        tally.has_index = tally.has_index || key != shelf.tally_key();
        const auto position =
            key.starts_with(chunks) ? chunk_position(key.substr(chunks.size())) : std::nullopt;
        if (!content || !position) return {};
        ByteReader in(*content);
        const Result<ChunkRef> chunk = read_chunk(in, palette);
        if (!chunk)
            return chunk.error().code == ErrorCode::incompatible ? chunk.error() : Result<>{};
        ++tally.chunks;
        tally.hash += hash_chunk(*position, **chunk, palette);
        add_materials(tally, **chunk, palette);
        return {};
    };
    if (auto scanned = storage.scan(shelf.prefix(), count); !scanned) return scanned.error();
    return tally;
}

void add_materials(Tally& tally, const Chunk& chunk, const Palette& palette) {
    for (const MaterialId id : materials_in(chunk)) tally.materials.insert(palette[id].name);
}

Result<Shelf> free_shelf(Storage& storage, const std::string& volume, std::uint32_t first) {
    for (std::uint32_t slot = first;; ++slot) {
        Shelf shelf(volume, slot);
        bool is_taken = false;
        const Result<> scanned = storage.scan(shelf.prefix(), [&](std::string_view, ByteView) {
            is_taken = true;
            return Result<>{Error{}};
        });
        if (is_taken) continue;
        if (!scanned) return scanned.error();
        return shelf;
    }
}

}  // namespace karst::detail
