#include <array>
#include <bit>
#include <vector>

#include "disk/text.hpp"
#include "model_readers.hpp"
#include "text_cursor.hpp"

// Assimp reads a PLY's numbers as floats, and takes one that is cut off for whole.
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
    const std::string_view first_line = text.substr(0, text.find('\n'));
    const Result<std::string_view> start = disk::as_text(first_line);
    if (!start) return damaged("it is not a PLY file, or is UTF-16");
    text.remove_prefix(first_line.size() - start->size());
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

struct PlyModel {
    Part part;
    /// The count of each, and then its corners. They may come before the vertices.
    std::vector<std::uint32_t> faces;

    void set_on_vertex(const Property& property, double value) {
        constexpr std::array<std::string_view, 7> names = {"x",     "y",    "z",    "red",
                                                           "green", "blue", "alpha"};
        const std::string_view name = property.name;
        const auto at = static_cast<int>(std::ranges::find(names, name) - names.begin());
        const double whole = property.type->is_float     ? 1
                             : property.type->bytes == 2 ? UINT16_MAX
                                                         : UINT8_MAX;
        if (at < 3) part.positions.back()[at] = value;
        if (at >= 3 && at < 7) part.colours.back()[at - 3] = to_byte(value / whole);
        if (name == "s" || name == "u" || name == "texture_u")
            part.uvs.back().x = to_uv(value, 0).x;
        if (name == "t" || name == "v" || name == "texture_v")
            part.uvs.back().y = to_uv(0, 1 - value).y;
    }

    bool take_one(const Element& element, Values& body, std::vector<double>& values) {
        const bool is_vertex = element.name == "vertex";
        if (is_vertex) {
            part.positions.emplace_back(0);
            part.uvs.emplace_back();
            part.colours.push_back(white);
        }
        for (const Property& property : element.properties) {
            if (!body.take(property, values)) return false;
            if (is_vertex && !values.empty()) set_on_vertex(property, values[0]);
            if (element.name != "face" || !property.name.starts_with("vertex_ind")) continue;
            faces.push_back(static_cast<std::uint32_t>(values.size()));
            for (const double index : values)
                faces.push_back(index >= 0 && index < UINT32_MAX ? static_cast<std::uint32_t>(index)
                                                                 : UINT32_MAX);
        }
        return true;
    }
};

}  // namespace

Result<> read_ply(std::string_view content, ModelBuilder& model) {
    std::string_view rest = content;
    const auto header = take_header(rest);
    if (!header) return header.error();
    if (header->encoding != "ascii" && header->encoding != "binary_little_endian" &&
        header->encoding != "binary_big_endian") {
        return damaged("its header names no known format");
    }

    Values body(rest, header->encoding);
    PlyModel ply;
    std::vector<double> values;
    for (const Element& element : header->elements) {
        for (std::uint64_t i = 0; i < element.count && !element.properties.empty(); ++i) {
            if (ply.take_one(element, body, values)) continue;
            return damaged("it is cut off or damaged: its header claims " +
                           std::to_string(element.count) + " of an element, and it holds " +
                           std::to_string(i));
        }
    }
    for (std::span<const std::uint32_t> left = ply.faces; !left.empty();
         left = left.subspan(1 + left[0])) {
        if (Result<> added = ply.part.add_polygon(left.subspan(1, left[0])); !added) return added;
    }
    return model.add(ply.part, glm::dmat4(1), 0, [&] {
        return Finish{.image = header->image.empty() ? nullptr
                                                     : model.finishes().image_in(header->image)};
    });
}

}  // namespace karst::formats
