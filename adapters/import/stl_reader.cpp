#include <bit>
#include <numeric>

#include "disk/text.hpp"
#include "model_readers.hpp"
#include "text_cursor.hpp"

namespace karst::formats {
namespace {

using std::to_string;

constexpr std::size_t header_bytes = 84, triangle_bytes = 50;

Result<> read_text(std::string_view rest, Part& part) {
    std::size_t facets = 0;
    std::string last;
    while (!rest.empty()) {
        std::string_view line = take_line(rest);
        const std::string word = lower_case(std::string(take_word(line)));
        if (word.empty()) continue;
        if (last.empty() && !word.starts_with("solid")) return damaged("it is not an STL file");
        last = word;
        facets += word == "facet" ? 1 : 0;
        if (word != "vertex") continue;
        const auto x = to_number<double>(take_word(line)), y = to_number<double>(take_word(line));
        const auto z = to_number<double>(take_word(line));
        if (!x || !y || !z)
            return damaged("a vertex of facet " + to_string(facets) + " lacks three numbers");
        part.positions.emplace_back(*x, *y, *z);
    }
    if (!last.starts_with("endsolid")) return damaged("it is cut off: it does not end in endsolid");
    if (part.positions.size() == facets * 3) return {};
    return damaged("it has " + to_string(part.positions.size()) + " vertices for " +
                   to_string(facets) + " facets");
}

// A binary file may start with "solid" too, but its count of triangles has a zero byte or fits its
// size.
Result<> read_corners(std::string_view content, Part& part) {
    const bool has_header = content.size() >= header_bytes;
    const std::size_t claimed = has_header ? little_endian_at(content, header_bytes - 4) : 0;
    const std::size_t held = has_header ? (content.size() - header_bytes) / triangle_bytes : 0;
    if (has_header && claimed == held) {
        if (Result<> fits = check_triangle_count(held); !fits) return fits;
        for (std::size_t i = 0; i < 3 * held; ++i) {
            const std::size_t at = header_bytes + i / 3 * triangle_bytes + 12 * (1 + i % 3);
            const auto number = [&](std::size_t n) {
                return std::bit_cast<float>(little_endian_at(content, at + 4 * n));
            };
            part.positions.emplace_back(number(0), number(1), number(2));
        }
        return {};
    }
    const Result<std::string_view> text = disk::as_text(content);
    if (text) return read_text(*text, part);
    if (!has_header) return damaged("it is cut off in its header");
    return damaged("it is cut off, damaged or UTF-16: its header claims " + to_string(claimed) +
                   " triangles, and it holds " + to_string(held));
}

}  // namespace

Result<> read_stl(std::string_view content, ModelBuilder& model) {
    Part part;
    if (Result<> read = read_corners(content, part); !read) return read;
    part.indices.resize(part.positions.size());
    std::iota(part.indices.begin(), part.indices.end(), 0U);
    return model.add(part, glm::dmat4(1));
}

}  // namespace karst::formats
