#include "net/cell_notice.hpp"

#include "volume/coarse_levels.hpp"

namespace karst::detail {
namespace {

/// Further than any volume reaches.
constexpr std::int64_t last_cell = 1 << 26;

void write_place_of_cell(ByteWriter& out, CellPos cell) {
    out.integer(cell.x).integer(cell.y).integer(cell.z);
}

CellPos read_place_of_cell(ByteReader& in) {
    const auto coordinate = [&] { return static_cast<std::int32_t>(in.integer(last_cell)); };
    return {coordinate(), coordinate(), coordinate()};
}

bool has_mask(CellNotice::Kind kind) {
    return kind == CellNotice::Kind::missing || kind == CellNotice::Kind::answer;
}

}  // namespace

CellBox cells_at(const VolumeView& volume, int level) {
    const ChunkBox& extent = volume.edits().extent();
    return volume.edits().grid().cells_of(level == 0 ? extent
                                                     : coarser<ChunkSpace>(extent, level).grown(1));
}

void write_cell(ByteWriter& out, LevelCell cell) {
    write_place_of_cell(out.natural(cell.level), cell.position);
}

LevelCell read_cell(ByteReader& in) {
    return {static_cast<int>(in.natural(CoarseLevels::max_level)), read_place_of_cell(in)};
}

bool has_cell(const VolumeView& volume, LevelCell cell) {
    return cell.level <= CoarseLevels::coarsest_for(volume.bounds()) &&
           cells_at(volume, cell.level).contains(cell.position);
}

void write_notice(ByteWriter& out, const CellNotice& notice) {
    out.natural(static_cast<std::uint64_t>(notice.kind));
    if (notice.kind == CellNotice::Kind::listed) {
        write_place_of_cell(out, notice.box.min);
        return write_place_of_cell(out, notice.box.max);
    }
    write_cell(out, notice.cell);
    if (has_mask(notice.kind)) out.natural(notice.missing);
}

CellNotice read_notice(ByteReader& in, const VolumeView& volume) {
    CellNotice notice{in.choice(CellNotice::Kind::listed)};
    if (notice.kind == CellNotice::Kind::listed) {
        notice.box = {read_place_of_cell(in), read_place_of_cell(in)};
        return notice;
    }
    notice.cell = read_cell(in);
    if (has_mask(notice.kind)) notice.missing = in.natural();
    if (!has_cell(volume, notice.cell)) in.fail();
    return notice;
}

}  // namespace karst::detail
