#include <array>
#include <bit>
#include <vector>

#include "mesh_validation.hpp"
#include "text_cursor.hpp"

// Only a walk over every value tells whether a PLY is whole. The walk keeps the positions and the
// faces, and gives Assimp those in one plain layout.
namespace karst::formats {
namespace {

struct Type {
    std::string_view name, other_name;
    std::size_t bytes;
    bool is_signed, is_float;
};

constexpr std::array<Type, 8> types = {{{"char", "int8", 1, true, false},
                                        {"uchar", "uint8", 1, false, false},
                                        {"short", "int16", 2, true, false},
                                        {"ushort", "uint16", 2, false, false},
                                        {"int", "int32", 4, true, false},
                                        {"uint", "uint32", 4, false, false},
                                        {"float", "float32", 4, true, true},
                                        {"double", "float64", 8, true, true}}};

const Type* type_named(std::string_view name) {
    for (const Type& type : types) {
        if (name == type.name || name == type.other_name) return &type;
    }
    return nullptr;
}

struct Property {
    const Type* count = nullptr;  ///< Of a list.
    const Type* type = nullptr;
    std::string_view name;
};

struct Element {
    std::string_view name;
    std::uint64_t count = 0;
    std::vector<Property> properties;
};

struct Header {
    std::string_view encoding, image;
    std::vector<Element> elements;

    bool add_line(std::string_view kind, std::string_view words) {
        if (kind == "format") encoding = take_word(words);
        if (kind == "comment" && take_word(words) == "TextureFile") image = trimmed(words);
        if (kind == "element") {
            const std::string_view name = take_word(words);
            const auto count = to_number<std::uint64_t>(take_word(words));
            elements.push_back({name, count.value_or(0)});
            return count.has_value();
        }
        if (kind != "property") return true;
        const std::string_view first = take_word(words);
        const bool is_list = first == "list";
        const Type* count = is_list ? type_named(take_word(words)) : nullptr;
        const Type* type = type_named(is_list ? take_word(words) : first);
        if (elements.empty() || type == nullptr || (is_list && count == nullptr)) return false;
        elements.back().properties.push_back({count, type, take_word(words)});
        return true;
    }
};

Result<Header> take_header(std::string_view& text) {
    if (take_word(text) != "ply") return damaged("it is not a PLY file");
    take_line(text);
    Header header;
    for (int number = 2; !text.empty(); ++number) {
        std::string_view words = take_line(text);
        const std::string_view kind = take_word(words);
        if (kind == "end_header") return header;
        if (!text.empty() && !header.add_line(kind, words)) {
            return damaged("line " + std::to_string(number) + " of its header is damaged");
        }
    }
    return damaged("it is cut off in its header");
}

class Values {
public:
    Values(std::string_view body, std::string_view encoding)
        : rest_(body), is_text_(encoding == "ascii"), is_big_(encoding == "binary_big_endian") {}

    std::optional<double> take(const Type& type) {
        if (is_text_) return to_number<double>(take_word(rest_));
        if (rest_.size() < type.bytes) return std::nullopt;
        std::uint64_t bits = 0;
        for (std::size_t i = 0; i < type.bytes; ++i) {
            bits = bits << 8 | static_cast<unsigned char>(rest_[is_big_ ? i : type.bytes - 1 - i]);
        }
        rest_.remove_prefix(type.bytes);
        if (type.is_float && type.bytes == 8) return std::bit_cast<double>(bits);
        if (type.is_float) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
        const std::uint64_t sign = type.is_signed ? bits & (1ULL << (type.bytes * 8 - 1)) : 0;
        return static_cast<double>(bits) - 2 * static_cast<double>(sign);
    }

    /// One value, or all of a list.
    bool take(const Property& property, std::vector<double>& values) {
        values.clear();
        const std::optional<double> count = property.count != nullptr ? take(*property.count) : 1;
        if (!count || !(*count >= 0)) return false;
        while (static_cast<double>(values.size()) < *count) {
            const std::optional<double> value = take(*property.type);
            if (!value) return false;
            values.push_back(*value);
        }
        return true;
    }

private:
    std::string_view rest_;
    bool is_text_, is_big_;
};

void append_word(std::string& bytes, std::uint32_t word) {
    for (int shift = 0; shift < 32; shift += 8) bytes += static_cast<char>(word >> shift);
}

void trim_vertex(const Property& property, double value, MeshMaterials::Vertex& vertex) {
    constexpr std::array<std::string_view, 4> parts = {"red", "green", "blue", "alpha"};
    const std::string_view name = property.name;
    if (const auto part = std::ranges::find(parts, name) - parts.begin(); part < 4) {
        const double whole = property.type->bytes == 2 ? UINT16_MAX : UINT8_MAX;
        vertex.colour[part] = to_byte(property.type->is_float ? value : value / whole);
    }
    if (name == "s" || name == "u" || name == "texture_u") vertex.uv.x = to_uv(value, 0).x;
    if (name == "t" || name == "v" || name == "texture_v") vertex.uv.y = to_uv(0, value).y;
}

struct PlainPly {
    MeshMaterials* kept;
    std::string vertex_bytes, face_bytes;
    std::uint64_t vertices = 0, faces = 0, triangles = 0;

    void add_vertex(const std::array<double, 3>& position) {
        vertex_bytes += char{0};
        for (const double part : position) {
            append_word(vertex_bytes, std::bit_cast<std::uint32_t>(static_cast<float>(part)));
        }
        ++vertices;
    }

    void add_face(const std::vector<double>& indices) {
        if (indices.size() < 3) return;
        append_word(face_bytes, static_cast<std::uint32_t>(indices.size()));
        for (const double index : indices) {
            const bool fits = index >= 0 && index < UINT32_MAX;
            append_word(face_bytes, fits ? static_cast<std::uint32_t>(index) : UINT32_MAX);
        }
        ++faces;
        triangles += indices.size() - 2;
    }

    bool take_one(const Element& element, Values& body, std::vector<double>& values) {
        std::array<double, 3> position{};
        const bool is_trimmed = kept != nullptr && element.name == "vertex";
        if (is_trimmed) kept->vertices.emplace_back();
        for (const Property& property : element.properties) {
            if (!body.take(property, values)) return false;
            const std::size_t axis = std::string_view("xyz").find(property.name);
            if (property.name.size() == 1 && axis < 3 && !values.empty())
                position[axis] = values[0];
            if (is_trimmed && !values.empty())
                trim_vertex(property, values[0], kept->vertices.back());
            if (element.name == "face" && property.name.starts_with("vertex_ind")) add_face(values);
        }
        if (element.name == "vertex") add_vertex(position);
        return true;
    }

    // The blank is there because Assimp would skip a first byte of data that looks like a line's
    // end.
    std::string file() const {
        return "ply\nformat binary_little_endian 1.0\nelement vertex " + std::to_string(vertices) +
               "\nproperty uchar blank\nproperty float x\nproperty float y\nproperty float "
               "z\nelement face " +
               std::to_string(faces) + "\nproperty list uint uint vertex_indices\nend_header\n" +
               vertex_bytes + face_bytes;
    }
};

}  // namespace

Result<> screen_ply(std::string& content, MeshMaterials* kept) {
    if (auto dropped = drop_mark(content); !dropped) return dropped;
    std::string_view rest = content;
    const auto header = take_header(rest);
    if (!header) return header.error();
    if (header->encoding != "ascii" && header->encoding != "binary_little_endian" &&
        header->encoding != "binary_big_endian") {
        return damaged("its header names no known format");
    }

    Values body(rest, header->encoding);
    PlainPly plain{kept};
    if (kept != nullptr) kept->image = header->image;
    std::vector<double> values;
    for (const Element& element : header->elements) {
        for (std::uint64_t i = 0; i < element.count && !element.properties.empty(); ++i) {
            if (plain.take_one(element, body, values)) continue;
            return damaged("it is cut off or damaged: its header claims " +
                           std::to_string(element.count) + " of an element, and it holds " +
                           std::to_string(i));
        }
    }
    if (plain.vertices == 0) return damaged("it has no vertices");
    content = plain.file();
    return check_triangle_count(plain.triangles);
}

}  // namespace karst::formats
