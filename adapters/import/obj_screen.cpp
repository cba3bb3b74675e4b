#include <array>

#include "mesh_validation.hpp"
#include "text_cursor.hpp"

namespace karst::formats {
namespace {

template <class Number>
void append_number(std::string& text, Number number) {
    std::array<char, 32> digits{};
    text += ' ';
    text.append(digits.data(),
                std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr);
}

/// An OBJ of nothing but positions and faces, so that Assimp opens no MTL file and meets no
/// statement, indent or comment that it mishandles.
struct PlainObj {
    std::string vertex_lines, face_lines;
    std::int64_t vertices = 0;
    std::int64_t highest_index = 0;
    std::uint64_t triangles = 0;

    bool add_vertex(std::string_view words) {
        vertex_lines += 'v';
        for (int axis = 0; axis < 3; ++axis) {
            const auto value = to_number<double>(take_word(words));
            if (!value) return false;
            append_number(vertex_lines, *value);
        }
        vertex_lines += '\n';
        ++vertices;
        return true;
    }

    bool add_face(std::string_view words) {
        face_lines += 'f';
        int corners = 0;
        for (auto word = take_word(words); !word.empty(); word = take_word(words), ++corners) {
            const std::int64_t given =
                to_number<std::int32_t>(word.substr(0, word.find('/'))).value_or(0);
            const std::int64_t index = given < 0 ? vertices + 1 + given : given;
            if (index < 1) return false;
            highest_index = std::max(highest_index, index);
            append_number(face_lines, index);
        }
        face_lines += '\n';
        triangles += std::max(corners - 2, 0);
        return corners >= 3;
    }
};

/// What PlainObj leaves out. Here what cannot be read is passed over.
class ObjLooks {
public:
    void add(std::string_view kind, std::string_view words, MeshMaterials& kept) {
        if (kind == "v") add_colour(words);
        if (kind == "vt") {
            const double u = to_number<double>(take_word(words)).value_or(0);
            uvs_.push_back(to_uv(u, to_number<double>(take_word(words)).value_or(0)));
        }
        if (kind == "f") add_corners(words);
        if (kind == "mtllib") kept.libraries.emplace_back(trimmed(words));
        if (kind != "usemtl") return;
        const auto known = std::ranges::find(kept.materials, trimmed(words));
        material_ =
            static_cast<std::uint16_t>((known - kept.materials.begin()) % Skin::max_finishes);
        if (known == kept.materials.end() && material_ != 0)
            kept.materials.emplace_back(trimmed(words));
    }

    /// Only now, since a face may name what comes after it.
    void finish(MeshMaterials& kept) const {
        kept.vertices.resize(corners_.size());
        std::ranges::transform(corners_, kept.vertices.begin(), [&](const Corner& corner) {
            return MeshMaterials::Vertex{corner.uv < uvs_.size() ? uvs_[corner.uv] : Float2{},
                                         colours_[corner.vertex], corner.material};
        });
    }

private:
    struct Corner {
        std::uint32_t vertex, uv;
        std::uint16_t material;
    };

    void add_colour(std::string_view words) {
        std::array<std::optional<double>, 6> numbers;
        for (std::optional<double>& number : numbers) number = to_number<double>(take_word(words));
        auto& colour = colours_.emplace_back(MeshMaterials::Vertex{}.colour);
        for (std::size_t i = 0; i < 3 && numbers[5]; ++i)
            colour[i] = to_byte(numbers[3 + i].value_or(1));
    }

    void add_corners(std::string_view words) {
        const auto take_index = [](std::string_view& word, std::int64_t count) {
            const std::string_view digits = word.substr(0, word.find('/'));
            word.remove_prefix(std::min(digits.size() + 1, word.size()));
            const std::int64_t given = to_number<std::int32_t>(digits).value_or(0);
            return static_cast<std::uint32_t>(given < 0 ? count + given : given - 1);
        };
        for (auto word = take_word(words); !word.empty(); word = take_word(words)) {
            corners_.push_back({take_index(word, std::ssize(colours_)),
                                take_index(word, std::ssize(uvs_)), material_});
        }
    }

    std::vector<std::array<std::uint8_t, 4>> colours_;
    std::vector<Float2> uvs_;
    std::vector<Corner> corners_;
    std::uint16_t material_ = 0;
};

/// Without its comment, and joined to the lines that a backslash at its end continues it on.
void take_statement(std::string_view& text, std::int64_t& line_number, std::string& statement) {
    statement.clear();
    do {
        if (!statement.empty()) statement.back() = ' ';
        const std::string_view line = take_line(text);
        statement += line.substr(0, line.find('#'));
        ++line_number;
    } while (statement.ends_with('\\'));
}

}  // namespace

Result<> screen_obj(std::string& content, MeshMaterials* kept) {
    using std::to_string;
    if (auto dropped = drop_mark(content); !dropped) return dropped;
    PlainObj obj;
    ObjLooks looks;
    std::int64_t line = 0;
    std::string statement;
    for (std::string_view rest = content; !rest.empty();) {
        take_statement(rest, line, statement);
        std::string_view words = statement;
        const std::string_view kind = take_word(words);
        if (kept != nullptr) looks.add(kind, words, *kept);
        if (kind == "v" && !obj.add_vertex(words)) {
            return damaged("the vertex on line " + to_string(line) + " lacks three numbers");
        }
        if (kind == "f" && !obj.add_face(words)) {
            return damaged("the face on line " + to_string(line) + " lacks three valid indices");
        }
    }
    if (obj.highest_index > obj.vertices) {
        return damaged("a face has the index " + to_string(obj.highest_index) +
                       ", but there are only " + to_string(obj.vertices) + " vertices");
    }
    if (kept != nullptr) looks.finish(*kept);
    content = obj.vertex_lines + obj.face_lines;
    return check_triangle_count(obj.triangles);
}

}  // namespace karst::formats
