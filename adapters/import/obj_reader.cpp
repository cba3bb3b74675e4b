#include <tiny_obj_loader.h>

#include <sstream>

#include "disk/text.hpp"
#include "model_readers.hpp"
#include "text_cursor.hpp"

namespace karst::formats {
namespace {

/// tinyobjloader joins no continued line, ends a material's or a library's name at a space, and
/// reads a missing number as 0. So it gets the statements one on a line, with materials by number.
class Statements : public tinyobj::MaterialReader {
public:
    Result<> take(std::string_view rest) {
        for (std::string statement; !rest.empty(); statement.clear()) {
            do {
                if (!statement.empty()) statement.back() = ' ';
                const std::string_view line = take_line(rest);
                statement += line.substr(0, line.find('#'));
                ++line_;
            } while (statement.ends_with('\\'));
            if (Result<> added = add(statement); !added) return added;
        }
        return {};
    }

    // NOLINTNEXTLINE(readability-identifier-naming)
    bool operator()(const std::string& /*file*/, std::vector<tinyobj::material_t>* /*found*/,
                    std::map<std::string, int>* numbers, std::string* /*warning*/,
                    std::string* /*error*/) override {
        for (int i = 0; i < std::ssize(materials); ++i) (*numbers)[std::to_string(i)] = i;
        return true;
    }

    std::stringstream text{"mtllib all\n", std::ios::in | std::ios::out | std::ios::ate};
    std::vector<std::string> materials, libraries;
    /// The corners of each face, which tinyobjloader counts in only one byte.
    std::vector<std::size_t> face_sizes;

private:
    Result<> add(std::string_view statement) {
        std::string_view words = statement;
        const std::string_view kind = take_word(words);
        if (kind == "mtllib") libraries.emplace_back(trimmed(words));
        if (kind == "usemtl") {
            const auto [known, is_new] =
                numbers_.try_emplace(std::string(trimmed(words)), materials.size());
            if (is_new) materials.push_back(known->first);
            text << "usemtl " << std::to_string(known->second) << '\n';
        }
        if (kind != "v" && kind != "vt" && kind != "f") return {};
        for (int i = 0; i < 3 && kind != "vt"; ++i) {
            const std::string_view word = take_word(words);
            if (!word.empty() && word.find_first_not_of(kind == "v" ? "0123456789.-+eE"
                                                                    : "0123456789/-+") == word.npos)
                continue;
            return damaged("the " + std::string(kind == "v" ? "vertex" : "face") + " on line " +
                           std::to_string(line_) + " is not finite, or lacks three numbers");
        }
        if (kind == "f") face_sizes.push_back(3);
        while (kind == "f" && !take_word(words).empty()) ++face_sizes.back();
        text << trimmed(statement) << '\n';
        return {};
    }

    std::int64_t line_ = 0;
    std::map<std::string, std::size_t> numbers_;
};

std::map<std::string, tinyobj::material_t> read_libraries(std::span<const std::string> names,
                                                          FinishReader& files) {
    std::map<std::string, tinyobj::material_t> all;
    for (const std::string& name : names) {
        std::istringstream text(files.text_in(name));
        std::map<std::string, int> numbers;
        std::vector<tinyobj::material_t> materials;
        std::string warning, error;
        tinyobj::LoadMtl(&numbers, &materials, &text, &warning, &error);
        for (const tinyobj::material_t& material : materials)
            all[std::string(trimmed(material.name))] = material;
    }
    return all;
}

Finish finish_of(const tinyobj::material_t& material, FinishReader& files) {
    Finish finish{std::string(trimmed(material.name))};
    if (!material.diffuse_texname.empty())
        finish.image = files.image_in(trimmed(material.diffuse_texname));
    // These are tinyobjloader's for a material without a colour.
    const double unstated = material.diffuse_texname.empty() ? 0 : 0.6;
    const std::array colour = std::to_array(material.diffuse);
    if (colour != std::array{unstated, unstated, unstated}) finish.colour = colour;
    return finish;
}

Result<> add_face(const tinyobj::attrib_t& file, std::span<const tinyobj::index_t> face, Part& part,
                  std::vector<std::uint32_t>& corners) {
    corners.clear();
    for (const tinyobj::index_t& corner : face) {
        const std::size_t at = 3 * static_cast<std::size_t>(corner.vertex_index);
        if (at >= file.vertices.size())
            return wrong_index(corner.vertex_index + std::int64_t{1}, file.vertices.size() / 3);
        corners.push_back(static_cast<std::uint32_t>(part.positions.size()));
        part.positions.emplace_back(file.vertices[at], file.vertices[at + 1],
                                    file.vertices[at + 2]);
        part.colours.push_back({to_byte(file.colors[at]), to_byte(file.colors[at + 1]),
                                to_byte(file.colors[at + 2]), 255});
        const std::size_t uv = 2 * static_cast<std::size_t>(corner.texcoord_index);
        part.uvs.push_back(uv < file.texcoords.size()
                               ? to_uv(file.texcoords[uv], 1 - file.texcoords[uv + 1])
                               : Float2{});
    }
    return part.add_polygon(corners);
}

}  // namespace

Result<> read_obj(std::string_view content, ModelBuilder& model) {
    const Result<std::string_view> text = disk::as_text(content);
    Statements statements;
    if (Result<> taken = text ? statements.take(*text) : text.error(); !taken) return taken;
    tinyobj::attrib_t file;
    std::vector<tinyobj::shape_t> shapes;
    std::vector<tinyobj::material_t> unused;
    std::string warning, error;
    if (!tinyobj::LoadObj(&file, &shapes, &unused, &warning, &error, &statements.text, &statements,
                          false))
        return damaged("a face has an index that is 0, or before the first");
    statements.text = {};

    const auto known = read_libraries(
        model.wants_skin() ? statements.libraries : std::vector<std::string>(), model.finishes());
    std::vector<std::uint32_t> corners;
    std::size_t face = 0;
    for (const tinyobj::shape_t& shape : shapes) {
        const tinyobj::mesh_t& mesh = shape.mesh;
        std::span<const tinyobj::index_t> rest = mesh.indices;
        Part part;
        for (std::size_t i = 0; i < mesh.num_face_vertices.size(); ++i) {
            const std::size_t count = statements.face_sizes.at(face++);
            if (count > rest.size()) return damaged("a face has a corner that is no index");
            if (Result<> added = add_face(file, rest.first(count), part, corners); !added)
                return added;
            rest = rest.subspan(count);
            const int material = mesh.material_ids[i];
            constexpr std::size_t most_in_part = 1 << 14;
            if (i + 1 < mesh.material_ids.size() && mesh.material_ids[i + 1] == material &&
                part.positions.size() < most_in_part)
                continue;
            const auto make = [&] {
                const std::string name = material >= 0 ? statements.materials[material] : "";
                const auto found = known.find(name);
                return found != known.end() ? finish_of(found->second, model.finishes())
                                            : Finish{name};
            };
            if (Result<> added = model.add(std::exchange(part, {}), glm::dmat4(1), material, make);
                !added)
                return added;
        }
        if (!rest.empty()) return damaged("a face has a corner that is no index");
    }
    return {};
}

}  // namespace karst::formats
