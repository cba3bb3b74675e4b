#include "mesh_validation.hpp"

#include <karst/shapes.hpp>

#include "text_cursor.hpp"

namespace karst::formats {
namespace {

using std::to_string;

std::uint64_t little_endian_at(std::string_view bytes, std::size_t offset) {
    std::uint64_t value = 0;
    for (int i = 3; i >= 0; --i) value = value << 8 | static_cast<unsigned char>(bytes[offset + i]);
    return value;
}

Result<> screen_text_stl(std::string& content) {
    std::uint64_t facets = 0;
    std::uint64_t vertices = 0;
    std::string_view last;
    std::ranges::transform(content, content.begin(), [](char c) {
        return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    });
    for (std::string_view rest = content; !rest.empty();) {
        std::string_view line = take_line(rest);
        const std::string_view word = take_word(line);
        if (word.empty()) continue;
        if (last.empty() && !word.starts_with("solid")) return damaged("it is not an STL file");
        facets += word == "facet" ? 1 : 0;
        vertices += word == "vertex" ? 1 : 0;
        last = word;
    }
    if (!last.starts_with("endsolid")) return damaged("it is cut off: it does not end in endsolid");
    if (vertices != facets * 3) {
        return damaged("it has " + to_string(vertices) + " vertices for " + to_string(facets) +
                       " facets");
    }
    return check_triangle_count(facets);
}

}  // namespace

// A binary file may start with "solid" too, but its count of triangles has a zero byte or fits its
// size.
Result<> screen_stl(std::string& content) {
    constexpr std::size_t header_bytes = 84;
    constexpr std::size_t triangle_bytes = 50;
    const bool has_header = content.size() >= header_bytes;
    const std::uint64_t claimed = has_header ? little_endian_at(content, header_bytes - 4) : 0;
    if (has_header && claimed == (content.size() - header_bytes) / triangle_bytes) {
        content.resize(header_bytes + claimed * triangle_bytes);
        return check_triangle_count(claimed);
    }
    if (auto dropped = drop_mark(content); !dropped) return dropped;
    if (content.find('\0') == std::string::npos) return screen_text_stl(content);
    if (content.size() < header_bytes) return damaged("it is cut off in its header");
    return damaged("it is cut off or damaged: its header claims " + to_string(claimed) +
                   " triangles, and it holds " +
                   to_string((content.size() - header_bytes) / triangle_bytes));
}

Result<> screen_gltf(std::string& content) { return drop_mark(content); }

Result<> screen_glb(std::string& content) {
    constexpr std::size_t header_bytes = 12;
    constexpr std::size_t chunk_header_bytes = 8;
    if (!content.starts_with("glTF")) return damaged("it is not a GLB file");
    if (content.size() < header_bytes || little_endian_at(content, 8) > content.size()) {
        return damaged("it is cut off");
    }
    if (const std::uint64_t version = little_endian_at(content, 4); version != 2) {
        return Error{ErrorCode::incompatible,
                     "it is glTF " + to_string(version) + "; it must be glTF 2"};
    }
    const std::uint64_t end = little_endian_at(content, 8);
    std::uint64_t offset = header_bytes;
    while (offset + chunk_header_bytes <= end) {
        offset += chunk_header_bytes + little_endian_at(content, offset);
    }
    if (offset > end) return damaged("a chunk claims more bytes than the file holds");
    return {};
}

Result<> screen_fbx(std::string& content) { return drop_mark(content); }

Result<> check_triangle_count(std::uint64_t triangles) {
    if (triangles == 0) return damaged("it has no triangles");
    if (triangles <= TriangleMesh::max_triangles) return {};
    return Error{ErrorCode::too_large, "it has more triangles than the limit of " +
                                           to_string(TriangleMesh::max_triangles)};
}

Result<> drop_mark(std::string& content) {
    if (content.starts_with("\xff\xfe") || content.starts_with("\xfe\xff")) {
        return damaged("it is UTF-16 text; save it as UTF-8");
    }
    if (content.starts_with("\xef\xbb\xbf")) content.erase(0, 3);
    return {};
}

}  // namespace karst::formats
