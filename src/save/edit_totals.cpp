#include "save/edit_totals.hpp"

#include "core/checks.hpp"
#include "field/chunk_codec.hpp"

namespace karst::detail {

Storage::Write totals_write(const VolumeKeys& volume_keys, const EditTotals& totals) {
    ByteWriter out;
    out.natural(totals.has_index ? 1 : 0).natural(totals.chunks).natural(totals.plants);
    out.fixed(totals.hash).natural(totals.materials.size());
    for (const std::string& name : totals.materials) out.text(name);
    return sealed(volume_keys.totals_key(), out.take());
}

std::optional<EditTotals> decode_totals(const Blob& blob) {
    if (blob.state != Blob::State::sound) return {};
    constexpr std::uint64_t most = std::uint64_t{1} << 56;
    ByteReader in(blob.bytes);
    EditTotals totals{in.natural(1) == 1, static_cast<std::int64_t>(in.natural(most)),
                      static_cast<std::int64_t>(in.natural(most)), in.fixed()};
    for (std::size_t left = in.count(); left > 0; --left) totals.materials.insert(in.text());
    return in.done() ? std::optional(std::move(totals)) : std::nullopt;
}

Result<EditTotals> totals_in(const Blob& blob, Pager& pager, const VolumeKeys& volume_keys,
                             const Palette& palette) {
    if (std::optional<EditTotals> totals = decode_totals(blob)) return *std::move(totals);
    pager.report({SaveEvent::Kind::damaged, volume_keys.volume(),
                  damaged_save("the chunks of volume " + in_quotes(volume_keys.volume()) +
                               " had to be counted again")
                      .message});
    return recount(pager.storage(), volume_keys, palette);
}

Result<EditTotals> recount(Storage& storage, const VolumeKeys& volume_keys,
                           const Palette& palette) {
    EditTotals totals;
    const std::string chunks = volume_keys.chunk_prefix(0);
    const auto count = [&](std::string_view key, ByteView value) -> Result<> {
        const std::optional<ByteView> content = unsealed(key, value);
        if (key.starts_with(volume_keys.plant_prefix())) {
            totals.plants += content ? 1 : 0;
            return {};
        }
        totals.has_index = totals.has_index || key != volume_keys.totals_key();
        const auto position =
            key.starts_with(chunks) ? chunk_position(key.substr(chunks.size())) : std::nullopt;
        if (!content || !position) return {};
        ByteReader in(*content);
        const Result<ChunkRef> chunk = read_chunk(in, palette);
        if (!chunk)
            return chunk.error().code == ErrorCode::incompatible ? chunk.error() : Result<>{};
        ++totals.chunks;
        totals.hash += hash_chunk(*position, **chunk, palette);
        add_materials(totals, **chunk, palette);
        return {};
    };
    if (auto scanned = storage.scan(volume_keys.prefix(), count); !scanned) return scanned.error();
    return totals;
}

void add_materials(EditTotals& totals, const Chunk& chunk, const Palette& palette) {
    for (const MaterialId id : materials_in(chunk)) totals.materials.insert(palette[id].name);
}

Result<VolumeKeys> free_keys(Storage& storage, const std::string& volume, std::uint32_t first) {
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
