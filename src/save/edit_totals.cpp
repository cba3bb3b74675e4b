#include "save/edit_totals.hpp"

#include "core/checks.hpp"
#include "field/chunk_codec.hpp"

namespace karst::detail {

Storage::Write tally_write(const VolumeKeys& volume_keys, const EditTotals& tally) {
    ByteWriter out;
    out.natural(tally.has_index ? 1 : 0).natural(tally.chunks).natural(tally.plants);
    out.fixed(tally.hash).natural(tally.materials.size());
    for (const std::string& name : tally.materials) out.text(name);
    return sealed(volume_keys.tally_key(), out.take());
}

std::optional<EditTotals> decode_tally(const Blob& blob) {
    if (blob.state != Blob::State::sound) return {};
    constexpr std::uint64_t most = std::uint64_t{1} << 56;
    ByteReader in(blob.bytes);
    EditTotals tally{in.natural(1) == 1, static_cast<std::int64_t>(in.natural(most)),
                     static_cast<std::int64_t>(in.natural(most)), in.fixed()};
    for (std::size_t left = in.count(); left > 0; --left) tally.materials.insert(in.text());
    return in.done() ? std::optional(std::move(tally)) : std::nullopt;
}

Result<EditTotals> tally_in(const Blob& blob, Pager& pager, const VolumeKeys& volume_keys,
                            const Palette& palette) {
    if (std::optional<EditTotals> tally = decode_tally(blob)) return *std::move(tally);
    pager.report({SaveEvent::Kind::damaged, volume_keys.volume(),
                  damaged_save("the chunks of volume " + in_quotes(volume_keys.volume()) +
                               " had to be counted again")
                      .message});
    return recount(pager.storage(), volume_keys, palette);
}

Result<EditTotals> recount(Storage& storage, const VolumeKeys& volume_keys,
                           const Palette& palette) {
    EditTotals tally;
    const std::string chunks = volume_keys.chunk_prefix(0);
    const auto count = [&](std::string_view key, ByteView value) -> Result<> {
        const std::optional<ByteView> content = unsealed(key, value);
        if (key.starts_with(volume_keys.plant_prefix())) {
            tally.plants += content ? 1 : 0;
            return {};
        }
        tally.has_index = tally.has_index || key != volume_keys.tally_key();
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
    if (auto scanned = storage.scan(volume_keys.prefix(), count); !scanned) return scanned.error();
    return tally;
}

void add_materials(EditTotals& tally, const Chunk& chunk, const Palette& palette) {
    for (const MaterialId id : materials_in(chunk)) tally.materials.insert(palette[id].name);
}

Result<VolumeKeys> free_shelf(Storage& storage, const std::string& volume, std::uint32_t first) {
    for (std::uint32_t slot = first;; ++slot) {
        VolumeKeys volume_keys(volume, slot);
        bool is_taken = false;
        const Result<> scanned =
            storage.scan(volume_keys.prefix(), [&](std::string_view, ByteView) {
                is_taken = true;
                return Result<>{Error{}};
            });
        if (is_taken) continue;
        if (!scanned) return scanned.error();
        return volume_keys;
    }
}

}  // namespace karst::detail
