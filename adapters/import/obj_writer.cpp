#include <algorithm>
#include <array>
#include <charconv>

#include "mesh_writers.hpp"

namespace karst::formats {
namespace {

/// OBJ has no quoting, so what would end a name or a line, or join two lines, is replaced.
std::string one_word(std::string name) {
    std::ranges::replace_if(
        name, [](unsigned char c) { return c <= ' ' || c == '#' || c == '\\'; }, '_');
    return name;
}

// to_chars gives the fewest digits that read back as the same number, in any locale.
template <class Number>
void write_line(std::ostream& out, char keyword, const std::array<Number, 3>& numbers) {
    constexpr std::size_t room_for_number = 30;
    std::array<char, 3 * (room_for_number + 1) + 2> line = {keyword};
    char* end = line.data() + 1;
    for (const Number number : numbers) {
        *end++ = ' ';
        end = std::to_chars(end, end + room_for_number, number).ptr;
    }
    *end++ = '\n';
    out.write(line.data(), end - line.data());
}

}  // namespace

Result<> write_obj(std::span<const MeshedVolume> volumes, std::ostream& out) {
    out << "# Karst surface: metres, Y up\n";
    std::uint64_t first_vertex = 1;
    for (const MeshedVolume& volume : volumes) {
        const Surface& surface = volume.surface;
        out << "o " << one_word(volume.name) << '\n';
        for (const WorldPos& at : surface.positions)
            write_line<double>(out, 'v', {at.x, at.y, at.z});
        out << "s 1\n";
        for (const Section& section : surface.sections) {
            out << "usemtl " << one_word(volume.material_of(section).name) << '\n';
            const auto indices =
                std::span(surface.indices).subspan(section.first_index, section.index_count);
            for (std::size_t i = 0; i < indices.size(); i += 3) {
                write_line<std::uint64_t>(out, 'f',
                                          {first_vertex + indices[i], first_vertex + indices[i + 1],
                                           first_vertex + indices[i + 2]});
            }
        }
        first_vertex += surface.positions.size();
    }
    return {};
}

}  // namespace karst::formats
